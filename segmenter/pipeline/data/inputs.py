"""The files that the `data` keys name, or those of a named corpus."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path

from segmenter.corpus.alignment import is_filled
from segmenter.documents.document import Example, Layout
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Sentence
from segmenter.documents.sources import Sources
from segmenter.errors import InputError
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.corpora import CORPORA, locate
from segmenter.pipeline.data.portions import Portion


class Inputs(Sources):
    """Attributes
    ----------
    places
        With a `portion`, for each filled sentence of the corpus, its index in `examples` or None.
    """

    def __init__(self, config: Config, streaming: bool = False, unit: str | None = None) -> None:
        data, name = replace(config.data, unit=unit or config.data.unit), config.data.name
        self.bundled = locate(name) if name in CORPORA else {}
        for key, path in ("path", data.path), ("gold", data.gold), ("test", data.test):
            if path and self.bundled:
                raise InputError(f"data.{key} needs data=file, not data={name}")
        if not (self.bundled or data.path):
            raise InputError("data=file needs data.path=FILE, the text to work on")
        super().__init__(ReadOptions.of(asdict(data) | self.bundled), config.morphemes, streaming)
        self.portion = Portion(data.size, data.shuffle, data.hold_out)
        self.places: list[int | None] | None = None
        self._is_held_out, self._filled = False, list[bool]()
        if self.data.test and self.portion.hold_out is not None:
            raise InputError("give data.test or data.hold_out, not both")

    @staticmethod
    def are_named(config: Config) -> bool:
        """A segmenter may have corrected sentences for its only text."""
        data, has_sentences = config.data, config.supervision.sentences or config.revise
        return bool(data.name != "file" or data.path or not has_sentences)

    def of_test(self, spaces: str | None = None) -> "Inputs | None":
        """The same for `data.test`, whose `spaces` may differ, or for `data.hold_out`."""
        if self.portion.hold_out is not None:
            (test := copy(self))._is_held_out = True
            return test
        if not self.data.test:
            return None
        (test := object.__new__(Inputs)).bundled = self.bundled
        own = replace(
            self.data,
            path=self.data.test,
            test=None,
            gold=None,
            format=self.data.test_format or self.data.format,
            spaces=spaces or self.data.spaces,
        )
        Sources.__init__(test, own, self.morphemes)
        test.portion, test.places, test.transcriber = Portion(), None, self.transcriber
        return test

    def examples(self) -> Iterator[Example]:
        if not self.portion:
            return super().examples()
        every = list(super().examples())
        self._filled = [is_filled(each.sentence.text) for each in every]
        filled = list(compress(every, self._filled))
        if not filled:
            raise InputError("there is no text to segment")
        rows = self.portion.rows(len(filled), self._is_held_out)
        self.places = list(map({row: k for k, row in enumerate(rows)}.get, range(len(filled))))
        return map(filled.__getitem__, rows)

    def copies(
        self, sentences: Sequence[Sentence | None], stem: Path, layout: Layout
    ) -> Iterator[tuple[Path, bytes]]:
        if self.portion:
            taken = (None if k is None else sentences[k] for k in self.places or ())
            sentences = [next(taken) if has_text else None for has_text in self._filled]
        return super().copies(sentences, stem, layout)

    def lines(self, path: str) -> Iterable[str]:
        # Named corpora have one encoding, whatever the user's other files have.
        return self._read(path, "utf-8") if path in self.bundled.values() else super().lines(path)
