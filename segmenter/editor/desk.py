"""The user's work on a run: handing out sentences, and taking corrections and phrases."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from segmenter.corpus import hyphens
from segmenter.corpus.alignment import bare, bits_after
from segmenter.editor.learner import Learner, Snapshot
from segmenter.editor.project import Project, Work
from segmenter.errors import InputError
from segmenter.segmentation.result import Unit
from segmenter.segmentation.supervision import Segmented, as_line

# What follows a unit.
NOTHING, WORD, MORPHEME = 0, 1, 2
_LONGEST_SENTENCE = 3000


class Conflict(InputError):
    """Another tab has corrected the sentence since this one showed it."""


class Desk:
    def __init__(self, project: Project) -> None:
        self.project, self._lock = project, threading.Lock()
        self.work = project.load()
        self._latest = self._by_text(self.work)
        self.learner = Learner(project, lambda: self.work)

    @property
    def snapshot(self) -> Snapshot:
        if self.learner.snapshot is None:
            raise InputError(self.learner.error or "the run is still being opened")
        return self.learner.snapshot

    def _key(self, sentence: Segmented) -> str:
        text = bare(sentence if isinstance(sentence, str) else as_line(sentence))
        return text.replace("\\-", "").replace("-", "") if self.project.morphemes else text

    def _by_text(self, work: Work) -> dict[str, str]:
        return {self._key(s): s if isinstance(s, str) else as_line(s) for s in work.sentences}

    def _keep(self, work: Work) -> None:
        self.project.save(work)
        self.work, self._latest = work, self._by_text(work)
        self.learner.notice()

    def _correction(self, row: int) -> str | None:
        return self._latest.get(self._key(self.snapshot.lines[row]))

    def _units(self, row: int) -> list[Unit]:
        if not (0 <= row < len(self.snapshot.lines) and self.snapshot.lines[row]):
            raise InputError(f"the text has no sentence at line {row + 1}")
        if len(self.snapshot.lines[row]) > _LONGEST_SENTENCE:
            raise InputError(f"line {row + 1} is past this page's {_LONGEST_SENTENCE:,} characters")
        return self.snapshot.model.result.units(row)

    def next_row(self, skipped: Collection[int]) -> int | None:
        snapshot = self.snapshot
        rows = (row for row in snapshot.queue if len(snapshot.lines[row]) <= _LONGEST_SENTENCE)
        return next((row for row in rows if row not in skipped and not self._correction(row)), None)

    def sentence(self, row: int) -> dict[str, Any]:
        """As the user left it or, failing that, as the model has it."""
        units, saved = self._units(row), self._correction(row)
        texts = [unit.text for unit in units]
        words, parts = [unit.ends_word for unit in units], [unit.ends_morpheme for unit in units]
        if saved:
            levels = (
                hyphens.levels(saved, "".join(texts)) if self.project.morphemes else [saved] * 2
            )
            words, parts = (bits_after(texts, level).tolist() for level in levels)
        marks = [WORD if w else MORPHEME * bool(m) for w, m in zip(words, parts, strict=True)]
        return {
            "row": row,
            "units": texts,
            "marks": marks,
            "doubts": [
                0 if saved else min(unit.probability, 1 - unit.probability) for unit in units
            ],
            "fixed": [unit.ends_in_space for unit in units],
            "note": self.project.notes[row] if row < len(self.project.notes) else "",
            "saved": saved,
        }

    def _written(self, units: list[Unit], marks: Sequence[int]) -> Segmented:
        if len(marks) != len(units) or not set(marks) <= {NOTHING, WORD, MORPHEME}:
            raise InputError("the marks do not fit the sentence: reload the page")
        words: list[list[str]] = [[]]
        for unit, mark, after in zip(units, marks, [*units[1:], None], strict=True):
            words[-1].append(unit.text)
            if mark == WORD or unit.ends_in_space or after is None:
                words.append([])
            elif mark == MORPHEME and self.project.morphemes and "-" not in (unit.text, after.text):
                words[-1].append("-")
        return words[:-1] if self.project.has_units else " ".join(map("".join, words[:-1]))

    def accept(self, row: int, marks: Sequence[int], seen: str | None) -> bool:
        """`seen` is the correction that the page showed, if any. Returns whether this is news."""
        with self._lock:
            sentence, saved = self._written(self._units(row), marks), self._correction(row)
            if saved and saved in self._by_text(Work((sentence,))).values():
                return False
            if saved != seen and saved:
                raise Conflict(saved)
            self._keep(replace(self.work, sentences=(*self.work.sentences, sentence)))
            return True

    def retract(self, row: int) -> None:
        """Forget a line's last correction."""
        with self._lock:
            self._units(row)
            sentences, key = list(self.work.sentences), self._key(self.snapshot.lines[row])
            for index in [k for k, each in enumerate(sentences) if self._key(each) == key][-1:]:
                del sentences[index]
            self._keep(replace(self.work, sentences=tuple(sentences)))

    def set_phrase(self, phrase: str, holds: bool) -> None:
        with self._lock:
            if not (phrase := " ".join(phrase.split())):
                raise InputError("write the word or words first")
            others = tuple(other for other in self.work.phrases if other != phrase)
            self._keep(replace(self.work, phrases=others + (phrase,) * holds))

    def status(self) -> dict[str, Any]:
        learner, snapshot = self.learner, self.learner.snapshot
        changes = snapshot.changes if snapshot else None
        return {
            "name": self.project.name,
            "file": str(self.project.path),
            "morphemes": self.project.morphemes,
            "saved": len(self._latest),
            "phrases": self.work.phrases,
            "ready": snapshot is not None,
            "busy": learner.busy,
            "error": learner.error,
            "version": learner.version,
            "estimates": list(learner.estimates.items()),
            "changed": changes
            and {"count": len(changes.lines), "words": list(changes.words.items())[:6]},
        }
