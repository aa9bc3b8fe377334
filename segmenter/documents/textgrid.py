"""Praat's TextGrids. A tier belongs to a text if it has the same speaker, and then by its times."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from segmenter.documents import added_lines, interlinear
from segmenter.documents.added_lines import AddedLines
from segmenter.documents.document import (
    PAUSE,
    AnnotatedDocument,
    Layout,
    one_line,
    optional,
    with_usual_name,
)
from segmenter.documents.sentence import Sentence, Word
from segmenter.errors import InputError

_ROLES = ("words", "morphemes", "glosses", "categories", "translation")


def _within(intervals: list[Any], outer: Any) -> list[Any]:
    first, last = (
        bisect_left(intervals, 2 * edge, key=lambda i: i.start + i.end) for edge in outer[:2]
    )
    return intervals[first:last]


def _labels(intervals: list[Any], outer: Any) -> str:
    return one_line(" ".join(each.label for each in _within(intervals, outer)))


class TextGrid(AnnotatedDocument):
    suffix = ".TextGrid"

    def _open(self) -> tuple[Any, dict[str, list[Any]]]:
        """The grid, and what each of its interval tiers says."""
        praat = optional("praatio.textgrid", "praat", f"reading {self.path}")
        with TemporaryDirectory() as scratch:
            (copy := Path(scratch, "grid")).write_bytes(self.data)
            try:
                grid = praat.openTextgrid(str(copy), False, "silence", "rename")
            except Exception as error:  # praatio raises whatever its parser runs into
                raise InputError(
                    f"{self.path} is not a TextGrid, or is damaged ({type(error).__name__})"
                ) from None
        tiers = (tier for tier in grid.tiers if isinstance(tier, praat.IntervalTier))
        return grid, {
            tier.name: [each for each in tier.entries if each.label != PAUSE] for tier in tiers
        }

    def _read(self) -> None:
        _, tiers = self._open()
        used = [name for name in tiers if tiers[name]]
        self._check_tiers(list(tiers))
        self.texts = self._text_fields(tiers, with_usual_name(used) or used * (len(used) == 1))
        found = []
        for text in self.texts:
            speaker = text.partition("@")[2]
            others = [name for name in tiers if name != text and name.partition("@")[2] == speaker]
            roles = [tiers.get(self._field_for(role, others) or "", []) for role in _ROLES]
            sentences = [self._sentence(each, speaker, *roles) for each in tiers[text]]
            if added := AddedLines.to_read(f"{text}_", tiers):
                lines = [
                    {role: _labels(tiers[added.name(role)], each) for role in added.present}
                    for each in tiers[text]
                ]
                added_lines.read_into(sentences, lines, added, self.path)
            found += [(text, each) for each in sentences]
        found.sort(key=lambda pair: pair[1].times or (0, 0))
        self.tier_of, self.sentences = [text for text, _ in found], [each for _, each in found]
        self.recordings = [Path(self.path).with_suffix(".wav")]

    @staticmethod
    def _sentence(
        interval: Any,
        speaker: str,
        words: list[Any],
        morphemes: list[Any],
        glosses: list[Any],
        categories: list[Any],
        translations: list[Any],
    ) -> Sentence:
        def word(own: Any) -> Word:
            parts = _within(morphemes, own)
            return interlinear.word_of(
                own.label, [(p.label, _labels(glosses, p), _labels(categories, p)) for p in parts]
            )

        tokens, said = tuple(map(word, _within(words, interval))), _labels(translations, interval)
        return Sentence(
            one_line(interval.label),
            tokens or None,
            "",
            speaker or None,
            said or None,
            tuple(interval[:2]),
        )

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        rows = [
            (tier, old, new)
            for tier, old, new in zip(self.tier_of, self.sentences, sentences, strict=True)
            if new and (layout.levels or new.tokens != old.tokens)
        ]
        if not rows:
            return self.data
        grid, tiers = self._open()
        for text in self.texts:
            added = AddedLines.to_write(f"{text}_", tiers, layout)
            for role in added.roles_for(sentences, layout):
                name = added.name(role)
                labels = {tuple(each[:2]): each.label for each in tiers.get(name, ())}
                for tier, old, new in rows:
                    if tier == text:
                        labels[old.times or ()] = added_lines.line_for(role, new, layout)
                entries = [(*times, label) for times, label in labels.items() if label]
                if name in tiers:
                    grid.removeTier(name)
                grid.addTier(grid.getTier(text).new(name, entries))
        with TemporaryDirectory() as scratch:
            grid.save(
                str(copy := Path(scratch, "grid")),
                "long_textgrid",
                True,
                minimumIntervalLength=None,
            )
            return copy.read_bytes()
