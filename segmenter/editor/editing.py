"""The page's work on a project, whatever its task: handing out sentences, and making changes."""

import math
import threading
import time
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Generic

import numpy as np

from segmenter import Sentence
from segmenter.arrays import Array
from segmenter.editor.background import BackgroundLearner, Snapshot, Work
from segmenter.editor.lexicon import Lexicon
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError
from segmenter.learning.items import Correction
from segmenter.learning.knowledge import Knowledge
from segmenter.project.history import Change, Kind, id_from
from segmenter.project.ledger import Ledger, Question
from segmenter.project.places import is_work, meaning
from segmenter.project.records import Snapshots

_LONGEST_SENTENCE = 3000
_LISTED = (Kind.ACCEPT, Kind.BULK, Kind.IMPORT)


def _version(sentence: Sentence) -> str:
    """Changes with anything that a person has said of the sentence."""
    return id_from(*((w.text, meaning(w), w.cut_by_person) for w in sentence.all_tokens))


def _is_corrected(ledger: Ledger, name: str) -> bool:
    """Whether a person has accepted it in the project, and that still stands."""
    entries = (each for each in ledger.standing(name).holding if is_work(each.word))
    changes = (ledger.changes[each.change] for each in entries if ledger.is_persons(each))
    return any(ledger.changes.get(each.target or "", each).kind != Kind.BULK for each in changes)


class Editor(ABC, Generic[Snapshot]):
    """Attributes
    ----------
    batch
        It learns after so many sentences.
    patience
        The next sentence waits so many seconds for that.
    """

    task: ClassVar[str]
    batch: ClassVar[int] = 1
    patience: ClassVar[float] = 0.0

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.project = workspace, workspace.project
        self.sentences, self.saved_at = workspace.sentences, -math.inf
        self._lock = threading.RLock()
        self._rows = {each.id: row for row, each in enumerate(self.sentences)}
        self._is_offered = np.array([len(each) <= _LONGEST_SENTENCE for each in self.sentences])
        self._was_checked = np.array(list(map(self._is_checked, self.sentences)))
        self._files = np.unique([each.file for each in self.sentences], return_inverse=True)
        self._snapshots = Snapshots({each.id: each for each in self.sentences}, self.task)
        self._catch_up()
        self.learner = BackgroundLearner(self._learnt, lambda: self.work)

    @abstractmethod
    def _learnt(self, known: Knowledge, before: Snapshot | None) -> Snapshot: ...

    @abstractmethod
    def _is_checked(self, sentence: Sentence) -> bool: ...

    @abstractmethod
    def _by_doubt(self, snapshot: Snapshot) -> Iterable[int]: ...

    @abstractmethod
    def _shown(self, snapshot: Snapshot, row: int) -> dict[str, Any]:
        """As the user left it or, failing that, as the model has it."""

    @abstractmethod
    def _corrected(self, snapshot: Snapshot, row: int, given: dict[str, Any]) -> Sentence:
        """From what the page sent."""

    @abstractmethod
    def _lexicon(self, snapshot: Snapshot) -> Lexicon: ...

    def _figures(self, snapshot: Snapshot) -> dict[str, Any]:
        return {}

    def _catch_up(self) -> None:
        """With the project's changes."""
        with self.project.reading(afresh=False) as ledger:
            items = tuple(item for _, item in self._snapshots.of(ledger).items)
            names = [name for name in ledger.with_entries() if name in self._rows]
            checked = self._was_checked.copy()
            for name in names:
                checked[self._rows[name]] = self._is_checked(ledger.sentence(name))
            self.checked: Array = checked
            self._corrected_ids = {name for name in names if _is_corrected(ledger, name)}
            everywhere = (c for c in ledger.history if c.kind == Kind.BULK or c.teaching)
            rules = " ".join(str(c.number) for c in everywhere if not ledger.is_undone(c))
            self.work = Work(Knowledge(items), len(ledger.history), rules)

    def standing(self, row: int) -> Sentence:
        return self.project.sentence(self.sentences[row].id)

    @property
    def snapshot(self) -> Snapshot:
        return self.learner.wait(lambda known: True)[1]

    def row_of(self, id: str) -> int:
        if id not in self._rows:
            raise InputError("the text has no such sentence: reload the page")
        return self._rows[id]

    def next_row(self, by_doubt: bool, after: int, skipped: Collection[str]) -> int | None:
        """One that is not checked. In the text's order, it goes round from the end."""
        is_open = self._is_offered & ~self.checked
        is_open[[self._rows[id] for id in skipped if id in self._rows]] = False
        rows = np.flatnonzero(is_open)
        first = self._by_doubt(self.snapshot) if by_doubt else rows[rows > after][:1]
        return next((int(row) for row in (*first, *rows[:1]) if is_open[row]), None)

    def neighbour(self, row: int, step: int) -> int:
        rows = np.flatnonzero(self._is_offered)
        beyond = rows[rows > row] if step > 0 else rows[rows < row][::-1]
        return int(beyond[0]) if len(beyond) else row

    def _check(self, row: int) -> None:
        if not 0 <= row < len(self.sentences):
            raise InputError(f"the text has no sentence at line {row + 1}")
        if not self._is_offered[row]:
            raise InputError(f"line {row + 1} is past this page's {_LONGEST_SENTENCE:,} characters")

    def sentence(self, row: int) -> dict[str, Any]:
        self._check(row)
        wanted = self.work
        learnt, snapshot = self.learner.wait(lambda work: work.rules == wanted.rules)
        if self.patience:
            learnt, snapshot = self.learner.wait(lambda work: work is self.work, self.patience)
        standing = self.standing(row)
        return {
            "id": standing.id,
            "row": row,
            "file": standing.file if len(self._files[0]) > 1 else "",
            "note": standing.translation or standing.note,
            "times": standing.times if self.workspace.recording(standing) else None,
            "saved": standing.id in self._corrected_ids,
            "version": _version(standing),
            "revision": standing.revision,
            "rules": wanted.rules if self.learner.error else learnt.rules,
            "behind": bool(self.patience) and learnt is not self.work and self.learner.busy,
            **self._shown(snapshot, row),
        }

    def _after(self, changes: Sequence[Change | None]) -> list[int]:
        """Returns the numbers of those that were made."""
        self.saved_at = time.monotonic()
        self._catch_up()
        learnt = self.learner.latest[0].changes if self.learner.latest else 0
        made = [each for each in changes if each]
        is_urgent = any(each.kind != Kind.ACCEPT for each in made)
        if is_urgent or self.work.changes - learnt >= self.batch:
            self.learner.hurry()
        return [each.number for each in made]

    def accept(self, row: int, given: dict[str, Any], seen: str, revision: int) -> list[int]:
        """`seen` is the version that the page showed, at that `revision` of the project."""
        self._check(row)
        snapshot = self.snapshot
        with self._lock:
            self.project.refresh([self.sentences[row].id])
            corrected, standing = self._corrected(snapshot, row, given), self.standing(row)
            if _version(standing) == seen:
                revision = standing.revision or 0
            elif str(Correction(standing)) != str(Correction(corrected)):
                raise Question(
                    f"Another tab or your file has changed this line to “{Correction(standing)}”. "
                    "Accept again to overrule it, or skip.",
                    version=_version(standing),
                )
            # Even a repeat is a change, so that the other tab's undo does not take it back.
            corrected = replace(corrected, revision=revision)
            return self._after([self.project.accept(corrected, as_stranger=True)])

    def change(self, taken_back: Sequence[int], redone: Sequence[int]) -> None:
        with self._lock:
            turns = []
            try:
                for number in sorted(taken_back, reverse=True):
                    turns.append(self.project.undo(number))
                for number in sorted(redone):
                    turns.append(self.project.redo(number))
            finally:
                self._after(turns)

    def lexicon(self) -> tuple[Lexicon, str]:
        """With all that is saved learnt, and a stamp of that for `apply`."""
        work, snapshot = self.learner.wait(lambda work: work is self.work)
        return self._lexicon(snapshot), str(work.changes)

    def apply(self, key: list[str], text: str, chosen: list[str], previewed: str) -> list[int]:
        lexicon, stamp = self.lexicon()
        proposal = lexicon.proposal(key, text, chosen)
        with self._lock:
            if not previewed == stamp == str(self.work.changes):
                raise InputError("more has been saved since that preview: preview it again")
            change = self.project.edit(proposal.sentences, proposal.summary, proposal.teaching)
            return self._after([change])

    def _listed(self, ledger: Ledger, change: Change) -> dict[str, Any]:
        entries, holds = ledger.entries_in(change), not ledger.is_undone(change)
        listed: dict[str, Any] = {"holds": holds, "numbers": [], "text": change.summary}
        if change.kind == Kind.BULK:
            return listed | {"kind": "phrase" if self.task == "segment" else "renaming"}
        if change.teaching or not entries:
            item = change.teaching
            return listed | {"kind": item.kind if item else "sentence", "text": str(item or "")}
        name = entries[0].sentence
        words = Sentence.of_words(each.word for each in entries if each.sentence == name)
        text = str(Correction(ledger.sentence(name) if holds else words))
        return listed | {"kind": "sentence", "text": text, "row": self._rows.get(name), "id": name}

    def record(self) -> list[dict[str, Any]]:
        """The last change first. A sentence's versions are one entry, with all their numbers."""
        found: dict[object, dict[str, Any]] = {}
        with self.project.reading(afresh=False) as ledger:
            for change in reversed(ledger.history):
                if change.kind in _LISTED and (listed := self._listed(ledger, change))["text"]:
                    key = listed.get("id", change.id), listed["holds"]
                    found.setdefault(key, listed)["numbers"].append(change.number)
        return list(found.values())

    @cached_property
    def _direction(self) -> str:
        """That of most letters, in an even sample."""
        sample = self.sentences[:: len(self.sentences) // 200 + 1]
        kinds = [unicodedata.bidirectional(letter) for s in sample for letter in s.text[:500]]
        return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"

    def status(self) -> dict[str, Any]:
        learner, work, (names, files) = self.learner, self.work, self._files
        counts = np.bincount(files, self.checked).astype(int), np.bincount(files)
        firsts = np.full(len(names), len(files))
        np.minimum.at(firsts, files[self._is_offered], np.flatnonzero(self._is_offered))
        columns = (each.tolist() for each in (names, firsts, *counts))
        return {
            "task": self.task,
            "name": self.workspace.name,
            "file": str(self.project.store),
            "direction": self._direction,
            "files": list(zip(*columns, strict=True)),
            "saved": len(self._corrected_ids),
            "stamp": str(work.changes),
            "rules": work.rules,
            "ready": learner.latest is not None,
            "busy": learner.busy,
            "error": learner.error,
            **(self._figures(learner.latest[1]) if learner.latest else {}),
        }
