"""A linguist's texts, and all the work that has been done on them."""

import getpass
import os
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from segmenter.corpus.alignment import is_filled
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Pending, Sentence, Word, as_checked
from segmenter.documents.sources import speaker_test
from segmenter.errors import InputError, warn
from segmenter.learning.items import Item, Renaming
from segmenter.learning.knowledge import Knowledge
from segmenter.project import accepting, copies, listing, records, runs, saving
from segmenter.project.history import Change, Entry, Kind, new_id
from segmenter.project.ledger import Ledger
from segmenter.project.listing import Conflict
from segmenter.project.merging import Merged, merge
from segmenter.project.renaming import Relabelling
from segmenter.project.saving import SavedFile
from segmenter.project.statements import Statement
from segmenter.project.store import Store
from segmenter.project.texts import Texts, reading_keys
from segmenter.storage import PathLike

_APPROVABLE = (Pending.EDITED, Pending.RESPELLED)
_UNDOABLE = (Kind.ACCEPT, Kind.BULK, Kind.IMPORT)


def usual_author() -> str:
    with suppress(OSError, KeyError):
        return os.environ.get("SEGMENTER_AUTHOR") or getpass.getuser()
    return "someone"


class Project:
    """Opens or creates the store of a file, a folder or a pattern, or of a run's texts.

    >>> project = Project("texts/")  # doctest: +SKIP
    >>> project.rename("PST", "PFV")  # doctest: +SKIP
    >>> project.save()  # doctest: +SKIP

    `keys` are the reading keys of `data`. Without any, files are read as they were last time.
    `home` is a folder for the store, if it cannot lie beside the texts.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        author: str | None = None,
        home: PathLike | None = None,
        **keys: Any,
    ) -> None:
        morphemes = bool(keys.pop("morphemes", False))
        run = runs.StoredRun(Path(path)) if runs.is_run(Path(path)) else None
        options = _options_of(run) if run else ReadOptions.given(path, keys, "Project")
        stated = reading_keys(options, morphemes or bool(run and run.morphemes))
        is_stated = bool(run or keys.keys() - {"speakers", "skip_speakers"})
        self.author = author or usual_author()
        self._texts = Texts(options, stated if is_stated else None, Path(home) if home else None)
        self._is_wanted = speaker_test(options)
        self._lock = threading.RLock()
        self._own_changes: set[str] = set()
        self._open()
        if run:
            self.take_in(run.record(self._in_run()))

    def _open(self) -> None:
        texts = self._texts
        first_reading = None
        if not texts.store.path.exists():
            # Texts that cannot be read must not leave a store behind.
            first_reading = Ledger()
            texts.catch_up(first_reading, texts.names(first_reading), self.author)
            texts.store.create(first_reading)
        self._ledger = first_reading or texts.store.read()
        self.refresh()
        for path in texts.inner_stores():
            with self._changing() as ledger:
                merge(ledger, Store(path).read(), self.author, texts.name_of(path.parents[1]))
            path.replace(path.with_name(f"merged-{new_id()}.sqlite"))
        texts.claim_subfolders()

    def __repr__(self) -> str:
        return f"Project({str(self._texts.path)!r})"

    @property
    def store(self) -> Path:
        """The file that holds the work."""
        return self._texts.store.path

    @property
    def root(self) -> Path:
        """The folder that each sentence's `file` is named from."""
        return self._texts.root

    @property
    def files(self) -> list[str]:
        """The names of those that it was opened on, when they were last read."""
        return list(self._names)

    @contextmanager
    def _changing(self, names: Sequence[str] = ()) -> Iterator[Ledger]:
        """One transaction, which begins with those files read afresh."""
        store = self._texts.store
        with self._lock:
            generation = store.generation
            try:
                with store.transaction(writes=True) as connection:
                    if store.has_changed(connection):
                        self._ledger = store.load(connection)
                    if names:
                        self._texts.catch_up(self._ledger, list(names), self.author)
                    yield self._ledger
                    store.write(connection, self._ledger)
            except BaseException:
                if self._ledger.unsaved or store.generation != generation:
                    store.generation = None  # the next use loads what the store really has
                raise

    def _reload(self) -> None:
        """If another program has changed the store."""
        store = self._texts.store
        with store.transaction(writes=False) as connection:
            if store.has_changed(connection):
                self._ledger = store.load(connection)

    def refresh(self, ids: Iterable[str] | None = None) -> None:
        """Take in what other programs have stored, and what has been edited in the files: in all,
        or at least in those of the sentences with these ids."""
        with self._lock:
            self._reload()
            if ids is not None and not self._files_to_read(ids):
                return
            self._names = self._texts.names(self._ledger)
            if self._texts.is_ahead_of(self._ledger, self._names):
                with self._changing(self._names):
                    pass

    @contextmanager
    def reading(self, afresh: bool = True) -> Iterator[Ledger]:
        """The ledger, which no other thread changes meanwhile. It is not part of the API."""
        with self._lock:
            if afresh or self._texts.store.generation is None:
                self.refresh()
            yield self._ledger

    def sources(self) -> list[Sentence]:
        """The sentences as their files had them when last read. Nobody may change these."""
        with self.reading(afresh=False) as ledger:
            files = (ledger.files[name] for name in self._names if name in ledger.files)
            every = (each for file in files for each in file.sentences)
            return [each for each in every if is_filled(each.text) and self._is_wanted(each)]

    def _handed_out(self, name: str) -> Sentence:
        sentence = copy(self._ledger.sentence(name))
        sentence.revision = len(self._ledger.history)
        return sentence

    @property
    def sentences(self) -> list[Sentence]:
        """As they stand, with the files read afresh."""
        with self.reading():
            return [self._handed_out(each.id) for each in self.sources()]

    def sentence(self, id: str) -> Sentence:
        """One of them, as it stood when the files were last read."""
        with self.reading(afresh=False) as ledger:
            accepting.source_of(ledger, id)
            return self._handed_out(id)

    @property
    def conflicts(self) -> list[Conflict]:
        """Words that were changed in two ways, and work whose words have gone."""
        with self.reading() as ledger:
            in_view = set(self._names) | {n for n, file in ledger.files.items() if not file.digest}
            sources = (ledger.sources[name] for name in ledger.with_entries())
            wanted = [each for each in sources if each.file in in_view and self._is_wanted(each)]
            wanted.sort(key=lambda each: (each.file, each.row))
            return list(listing.conflicts(ledger, [each.id for each in wanted]))

    @property
    def pending(self) -> list[tuple[Sentence, Word]]:
        """Edited guesses and respelled words, which `approve` would check."""
        return [(s, w) for s in self.sentences for w in s.tokens or () if w.pending in _APPROVABLE]

    @property
    def history(self) -> list[Change]:
        """Every change, the oldest first."""
        with self.reading() as ledger:
            return list(map(copy, ledger.history))

    def _files_to_read(self, ids: Iterable[str]) -> list[str]:
        """Those of these sentences, or all if one of them may have moved."""
        known = (self._ledger.sources.get(name) for name in ids)
        names = {source.file if source else None for source in known}
        if all(name and self._texts.is_unchanged(self._ledger, name) for name in names):
            return []
        self._names = self._texts.names(self._ledger)
        return self._names

    def accept(
        self,
        sentences: Sentence | Iterable[Sentence],
        words: Collection[int] | None = None,
        *,
        as_stranger: bool = False,
    ) -> Change | None:
        """Check a sentence as it is given, or several, or only the tokens with these indices.

        Returns the change, or None if the project said so already. What was changed after the
        sentence was handed out is not overruled, unless this object changed it and is not told to
        act `as_stranger`.
        """
        given = accepting.listed(sentences)
        with self._lock, self._changing(self._files_to_read(s.id for s in given)) as ledger:
            change = Change(Kind.ACCEPT, self.author, accepting.summary(ledger, given))
            seen = () if as_stranger else self._own_changes
            entries = accepting.entries(ledger, given, words, change, seen)
            return self._record(change, entries)

    def _record(self, change: Change, entries: Sequence[Entry]) -> Change | None:
        if not (entries or change.teaching):
            return None
        self._own_changes.add(change.id)
        return self._ledger.add(change, entries)

    def edit(
        self, sentences: Sequence[Sentence], summary: str, teaching: Item | None = None
    ) -> Change | None:
        """An action on many sentences. It sets the words of them that are no guesses."""
        with self._lock, self._changing(self._files_to_read(s.id for s in sentences)) as ledger:
            change = Change(Kind.BULK, self.author, summary)
            entries = accepting.bulk_entries(ledger, sentences, change)
            if entries and teaching:
                change.teaching = teaching
                change.files = [ledger.files[name].id for name in self._names]
            return self._record(change, entries)

    def rename(
        self, old: str, new: str, form: str | None = None, inside: bool = True
    ) -> Change | None:
        """Give a gloss a new name wherever a person has written it so far. With a `form`, only
        for that morpheme; and unless `inside` is off, also in glosses such as `go.PST`."""
        renaming = Relabelling(old, new, form, inside)
        with self._lock:
            renamed = list(filter(None, map(renaming.of, self.sentences)))
            return self.edit(renamed, f"renamed {renaming}", Renaming(old, new, form, ()))

    def approve(self) -> Change | None:
        """Check all `pending` words as they stand."""
        with self._lock:
            pending, approved = self.pending, []
            for sentence in {each.id: each for each, _ in pending}.values():
                words = (
                    as_checked(w) if w.pending in _APPROVABLE else w for w in sentence.all_tokens
                )
                approved.append(replace(sentence, tokens=tuple(words)))
            return self.edit(approved, f"approved {len(pending):,} edited words")

    def dismiss(self, conflict: Conflict) -> Change | None:
        """Stop listing work whose words have gone. The history keeps it."""
        if conflict.kind != "gone":
            raise InputError("a conflict is settled by accepting its sentence as it should be")
        with self._changing() as ledger:
            change = Change(Kind.ACCEPT, self.author, f"dismissed {conflict.text}")
            gone = (ledger.entries[name] for name in conflict.entries)
            blanks = [
                replace(e, id=new_id(), change=change.id, word=Word(e.word.text), replaces=(e.id,))
                for e in gone
            ]
            return self._record(change, blanks)

    def undo(self, number: int | None = None, *, force: bool = False) -> Change:
        """Take back the change with that number, or else the last that was made here. If its words
        have been changed since, that is an error unless it is done by `force`."""
        return self._turn(Kind.UNDO, number, force)

    def redo(self, number: int | None = None, *, force: bool = False) -> Change:
        """Bring back the change with that number, or else the last that was undone here."""
        return self._turn(Kind.REDO, number, force)

    def _turn(self, kind: Kind, number: int | None, force: bool) -> Change:
        with self.reading(), self._changing() as ledger:
            target = _target(ledger, kind, number)
            verb = "undid" if kind == Kind.UNDO else "redid"
            turn = Change(kind, self.author, f"{verb}: {target.summary}")
            self._own_changes.add(turn.id)
            return ledger.turn(target, turn, force)

    @property
    def unsaved(self) -> dict[str, list[Sentence]]:
        """By file, the sentences that `save` would write."""
        with self.reading() as ledger:
            found = {name: saving.unsaved_in(ledger, ledger.files[name]) for name in self._names}
            return {name: list(own.values()) for name, own in found.items() if own}

    def save(self, trial: bool = False) -> list[SavedFile]:
        """Write the work into the user's own files. Each is backed up, and replaced whole. A
        `trial` only says what would be written."""
        with self.reading(), self._changing(self._names) as ledger:
            saver = saving.Saver(self._texts, ledger, trial)
            saved = list(filter(None, (saver.save(ledger.files[name]) for name in self._names)))
        self.refresh()
        for file in saved:
            if file.left and not trial:
                warn(
                    f"{file.name} cannot hold the work on {len(file.left):,} of its sentences, "
                    f"such as {file.left[0].label}: the project keeps it"
                )
        return saved

    @contextmanager
    def statement(self) -> Iterator[Statement]:
        """What is stated for publishing. Even reading it stores the sentences that its omissions
        have come to cover. It is not part of the API."""
        with self.reading(), self._changing() as ledger:
            statement = Statement(ledger)
            yield statement
            statement.keep()

    def merge(self, path: PathLike) -> Merged:
        """Take in the work of another copy of the project, which stays as it is."""
        with self.reading():
            theirs = copies.other_copy(Path(path).expanduser(), self._texts, self._ledger)
            with self._changing() as ledger:
                merged = merge(ledger, theirs, self.author, Path(path).absolute().name)
        if merged.missing_files:
            warn(
                f"{path} has {len(merged.missing_files):,} files that this project lacks, such as "
                f"{merged.missing_files[0]}: copy them here, and their work follows"
            )
        return merged

    def _in_run(self) -> list[Sentence]:
        """The `sources`, as a run of this path names them."""
        sources = self.sources()
        names = self._texts.names_in_a_run(self._names)
        return records.as_in_a_run(sources, names)

    def take_in(self, record: Knowledge) -> None:
        """Make changes of what a run was told, unless the project has them already."""
        if record.items:
            with self.reading(), self._changing() as ledger:
                records.take_in(ledger, record, self.sources(), self._in_run(), self.author)


def _options_of(run: runs.StoredRun) -> ReadOptions:
    if not run.options.path:
        raise InputError(f"{run.folder} is a run that read no files of yours, so it has no project")
    return run.options


def _target(ledger: Ledger, kind: Kind, number: int | None) -> Change:
    wants_undone = kind == Kind.REDO
    if number is None:
        for change in reversed(ledger.history):
            target = ledger.changes.get(change.target or "") if wants_undone else change
            is_ours = change.is_local and change.kind in (
                (Kind.UNDO,) if wants_undone else _UNDOABLE
            )
            if target and is_ours and ledger.is_undone(target) == wants_undone:
                return target
        raise InputError(f"there is nothing to {kind}")
    if not (isinstance(number, int) and 1 <= number <= len(ledger.history)):
        raise InputError(f"the history has no change {number!r}")
    target = ledger.history[number - 1]
    if target.kind not in (*_UNDOABLE, Kind.FILE):
        raise InputError(f"change {number} ({target.summary}) has no words of its own to {kind}")
    if ledger.is_undone(target) != wants_undone:
        raise InputError(f"change {number} is {'in force' if wants_undone else 'undone'} already")
    return target
