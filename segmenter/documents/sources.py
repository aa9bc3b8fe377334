"""Reading files in the way that the `data` keys say."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from segmenter.corpus.alignment import unspaced
from segmenter.corpus.characters import ZERO_WIDTH_SPACE
from segmenter.corpus.lines import check_corpus, read_lines, stream_lines
from segmenter.documents import marks, plain, projects, tagged
from segmenter.documents.document import Document, Findings
from segmenter.documents.options import ReadOptions
from segmenter.documents.phonemes import Transcriber
from segmenter.documents.plain import UNIT_FORMATS, Example
from segmenter.documents.sentence import Sentence
from segmenter.documents.tagged import TaggedSentence
from segmenter.errors import InputError, InputWarning, check_choice

_FORMATS = ("text", "boundaries", *UNIT_FORMATS, "conllu", "tagged", *projects.DOCUMENTS)


def _names(given: object) -> set[str]:
    return {
        str(each).lower()
        for each in (given if isinstance(given, list | tuple) else [given])
        if each is not None
    }


class Sources:
    """With `streaming`, files of lines are read as they are needed, and may be of any size."""

    def __init__(self, data: ReadOptions, morphemes: bool = False, streaming: bool = False) -> None:
        self.data, self.morphemes = data, morphemes
        self._read: Callable[..., Iterable[str]] = stream_lines if streaming else read_lines
        # For each file that has been read, which of its sentences were taken.
        self._taken: dict[str, bytearray] = {}
        check_choice("data.spaces", data.spaces, ("fixed", "gold", "symbol"))
        check_choice("data.unit", data.unit, ("phone", "syllable"))
        check_choice("data.tagset", self.tagset, ("upos", "xpos", "none"))
        self.transcriber = Transcriber(data.phonemes) if data.phonemes else None
        if data.phonemes and (morphemes or data.digraphs or data.spaces == "symbol"):
            raise InputError(
                "data.phonemes makes its own units: no morphemes=true, data.digraphs or "
                "data.spaces=symbol"
            )

    @property
    def tagset(self) -> str:
        return self.data.tagset or "upos"

    def lines(self, path: str) -> Iterable[str]:
        return self._read(path, str(self.data.encoding))

    def _format(self, path: str, default: str, key: str = "format") -> str:
        return getattr(self.data, key) or ("conllu" if plain.is_conllu(path) else default)

    def _prose(self, path: str, key: str) -> Iterable[str]:
        if getattr(self.data, key) == "text":
            return self.lines(path)
        return plain.prose(self.lines(path), path, f"set data.{key} to {{}}, or else to text")

    def predicted(self, path: str) -> Iterable[str]:
        encoding = self.data.predicted_encoding or self.data.encoding
        return self._read(path, str(encoding), "data.predicted_encoding")

    @cached_property
    def files(self) -> dict[str, str]:
        """Of `data.path`. A folder or a pattern does not give those that are for testing."""
        files = projects.files_of(str(self.data.path), self.data)
        if not self.data.test or "" in files:
            return files
        test_options = replace(self.data, format=self.data.test_format or self.data.format)
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            tested = projects.files_of(self.data.test, test_options).values()
        held_out = {Path(path).resolve() for path in tested}
        files = {name: path for name, path in files.items() if Path(path).resolve() not in held_out}
        if not files:
            raise InputError(
                "data.test has every file of data.path, which leaves none to learn from"
            )
        return files

    @cached_property
    def documents(self) -> dict[str, Document]:
        """Those of `files` in which the text is one field among others."""
        forms = {name: projects.format_of(path, self.data) for name, path in self.files.items()}
        found = {}
        for name, form in forms.items():
            check_choice("data.format", form, _FORMATS)
            if form in projects.DOCUMENTS:
                found[name] = projects.opened(self.files[name], form, self.data)
            elif self.data.field is not None:
                raise InputError(f"data.field needs data.format={', '.join(projects.DOCUMENTS)}")
        check_corpus(
            sum(len(s) for each in found.values() for s in each.sentences), str(self.data.path)
        )
        return found

    def _speakers(self) -> Callable[[Sentence], bool]:
        wanted, unwanted = _names(self.data.speakers), _names(self.data.skip_speakers)
        there = {s.speaker for each in self.documents.values() for s in each.sentences if s.speaker}
        for name in sorted((wanted | unwanted) - _names(list(there)))[:1]:
            listed = ", ".join(sorted(there))[:300] or "not named"
            raise InputError(f"{self.data.path} has no speaker {name!r}: its speakers are {listed}")
        if not (wanted or unwanted):
            return bool
        return lambda s: (
            (name := (s.speaker or "").lower()) not in unwanted and (name in wanted or not wanted)
        )

    def examples(self) -> Iterator[Example]:
        """The sentences of all files, as one corpus."""
        if self.transcriber:
            return self.transcriber.transcribed(self._as_written(), self.data.unit)
        return self._as_written()

    def _as_written(self) -> Iterator[Example]:
        is_wanted = self._speakers()
        for name, path in self.files.items():
            taken = self._taken[name] = bytearray()
            for sentence, gold in self._examples(path, self.documents.get(name)):
                taken.append(is_wanted(sentence))
                if self.morphemes and gold and sentence.units is None and "-" in sentence.text:
                    sentence = replace(sentence, text=unspaced(marks.levels(gold).words))
                if name:
                    sentence = replace(
                        sentence, file=name, id=sentence.id and f"{name}:{sentence.id}"
                    )
                if taken[-1]:
                    yield Example(sentence, gold)

    @property
    def has_copies(self) -> bool:
        """Phonemes do not spell a file's own text, so they cannot be its words."""
        return not self.transcriber and (bool(self.documents) or "" not in self.files)

    def copies(self, found: Findings, stem: Path) -> Iterator[tuple[Path, bytes]]:
        """Each file with the findings on its `examples`: at `stem` with the file's suffix, or in
        a folder of that name. A file of lines gives the first of the findings' lines."""
        sentences, lines = iter(found.sentences), {k: iter(v) for k, v in found.lines.items()}
        for name, taken in self._taken.items():
            own = Findings(
                [next(sentences) if flag else None for flag in taken],
                {k: [next(v) if flag else None for flag in taken] for k, v in lines.items()},
            )
            if document := self.documents.get(name):
                path = stem / name if name else stem.with_suffix(document.suffix)
                yield path, document.written(own, path)
            else:
                text = (
                    line or "" for values in islice(own.as_lines().values(), 1) for line in values
                )
                yield (
                    stem / (name + ".txt" * (not name.endswith(".txt"))),
                    "".join(f"{line}\n" for line in text).encode(),
                )

    def _examples(self, path: str, document: Document | None) -> Iterator[Example]:
        gold, spaces, form = self.data.gold, self.data.spaces, projects.format_of(path, self.data)
        if (form == "boundaries") != bool(gold):
            raise InputError(
                "data.format=boundaries and data.gold=FILE go together "
                "(spaced gold is data.spaces=gold)"
            )
        if form in UNIT_FORMATS and (spaces == "symbol" or self.data.digraphs):
            raise InputError(
                f"data.format={form} has its own units: no data.spaces=symbol or data.digraphs"
            )
        if form in UNIT_FORMATS and self.transcriber:
            raise InputError(f"data.phonemes is for spelling, and data.format={form} has phones")
        if self.data.unit == "syllable" and form not in UNIT_FORMATS and not self.transcriber:
            raise InputError("data.unit=syllable needs data.format=wordseg, or data.phonemes")
        if document:
            return map(
                plain.hiding_gold if spaces == "gold" else plain.without_gold, document.sentences
            )
        lines = self._prose(path, "format") if form == "text" else self.lines(path)
        match form:
            case "text":
                return plain.spaced_gold(lines) if spaces == "gold" else plain.plain(lines)
            case "prepared":
                return plain.prepared(lines, path)
            case "wordseg":
                return plain.wordseg(lines, path, self.data.unit)
            case "boundaries":
                examples = plain.boundaries(lines, path, self.lines(str(gold)), str(gold))
            case "conllu" if spaces == "symbol":
                return plain.plain(tagged.surface_text(lines, path))
            case "conllu":
                examples = plain.conllu(lines, path)
            case _:
                pairs = tagged.word_tag_lines(lines, path)
                examples = plain.from_words([word for word, _ in sentence] for sentence in pairs)
        return plain.plain(each.gold or "" for each in examples) if spaces == "symbol" else examples

    def training_tags(self) -> list[TaggedSentence]:
        path = str(self.data.path)
        form = self._format(path, "tagged")
        check_choice("data.format", form, ("tagged", "conllu"))
        tagset = self.tagset
        check_choice("data.tagset", tagset, ("upos", "xpos"))
        paths = self.files.values()
        return [each for own in paths for each in self._tagged(own, self._format(own, form))]

    def _tagged(self, path: str, form: str) -> Iterator[TaggedSentence]:
        if form == "tagged":
            return tagged.word_tag_lines(self.lines(path), path)
        return tagged.conllu_words(self.lines(path), path, self.tagset)

    @property
    def file_to_tag(self) -> tuple[str, str, str]:
        """`data.test` or else `data.path`, its format, and the key that sets that."""
        path, key, usual = str(self.data.path), "format", "text"
        if self.data.test:
            path, key, usual = self.data.test, "test_format", self.data.format or "tagged"
        form = self._format(path, usual, key)
        check_choice(f"data.{key}", form, ("tagged", "conllu", "text"))
        return path, form, key

    def to_tag(self) -> Iterator[tuple[list[str], list[str | None] | None]]:
        """The words of `file_to_tag`, and their tags if it has any."""
        path, form, key = self.file_to_tag
        if form != "text":
            has_tags = form == "tagged" or self.tagset != "none"
            for sentence in self._tagged(path, form):
                yield (
                    [word for word, _ in sentence],
                    [tag for _, tag in sentence] if has_tags else None,
                )
            return
        for line in filter(str.strip, self._prose(path, key)):
            yield line.replace(ZERO_WIDTH_SPACE, " ").split(), None
