"""A project behind the page: keeping up with it, and handing out its sentences."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

import numpy as np

from segmenter import Sentence
from segmenter.arrays import Array
from segmenter.editor.background import Learner, Work
from segmenter.editor.contents import LONGEST, Contents, Tally, editions
from segmenter.editor.cutting import Cuts, Cutter
from segmenter.editor.desk import Desk
from segmenter.editor.guessing import Guesser
from segmenter.editor.index import Index
from segmenter.editor.recordings import Recording, recording_of
from segmenter.editor.showing import Shower, View, fits, version_of
from segmenter.editor.typed import Vocabulary
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError
from segmenter.project import listing
from segmenter.project.history import Kind
from segmenter.project.ledger import Ledger

_CUTTERS_BATCH = 3  # changes, after which it learns without waiting for a pause
_GLOSSERS_SECONDS = 0.1  # that a sentence waits for what was just accepted to be learnt
_SEARCH_SECONDS = 3.0  # between two searches for new files


class Editor:
    """Attributes
    ----------
    work
        The project as it was last seen. Everything that the page says comes from this.
    problem
        Why the files could not be read just now.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.project = workspace, workspace.project
        self.desk, self.problem = Desk(self.project.store.parent), ""
        self.lock, self._ticks = threading.RLock(), count()
        self._seen_on_disk: list[object] = []
        self._searched_at, self._file_edits = 0.0, 0
        self._index: tuple[Work, Cuts | None, Index] | None = None
        with self.project.reading(afresh=False) as ledger:
            self.work = self._read_anew(ledger)
        self.cutter = Cutter(workspace, lambda: self.work) if workspace.finds_words else None
        self.guesser = Guesser(workspace, lambda: self.work, self.cutter)
        self.learners: list[Learner] = [each for each in (self.cutter, self.guesser) if each]

    def start(self) -> None:
        for learner in self.learners:
            learner.start()

    def _read_anew(self, ledger: Ledger) -> Work:
        contents, changes = Contents(self.project, ledger), len(ledger.history)
        return Work(contents, Tally.of(contents, ledger), changes, changes)

    def _updated(self, ledger: Ledger) -> Work:
        contents, tally, seen, upheaval = self.work
        new = ledger.history[seen:]
        if editions(self.project, ledger) != contents.editions:
            self._file_edits += 1
            return self._read_anew(ledger)
        if not new:
            return self.work
        ids = {entry.sentence for change in new for entry in ledger.entries_in(change)}
        if any(change.kind == Kind.MERGE for change in new):
            ids = set(ledger.with_entries())
        if any(change.kind != Kind.ACCEPT for change in new):
            upheaval = len(ledger.history)
        return Work(contents, tally.updated(contents, ledger, ids), len(ledger.history), upheaval)

    def _catch_up(self) -> None:
        before = self.work
        with self.project.reading(afresh=False) as ledger:
            self.work = self._updated(ledger)
        if self.work is before:
            return
        self.guesser.changed_at = time.monotonic()
        self.guesser.hurry()
        if self.cutter and self.cutter.latest:
            learnt = self.cutter.latest[0]
            is_urgent = learnt.contents is not self.work.contents
            is_urgent |= learnt.upheaval != self.work.upheaval
            if is_urgent or self.work.changes - learnt.changes >= _CUTTERS_BATCH:
                self.cutter.hurry()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around whatever may change the project."""
        with self.lock:
            try:
                yield
            finally:
                self._catch_up()

    def _on_disk(self) -> list[object]:
        paths = [self.project.store, *(self.project.root / name for name in self.project.files)]
        return list(map(_last_written, paths))

    def follow(self) -> None:
        """Take in what other programs have done to the files or the store."""
        with self.changing():
            on_disk = self._on_disk()
            is_due = time.monotonic() > self._searched_at + _SEARCH_SECONDS
            has_same_files = on_disk[1:] == self._seen_on_disk[1:]
            try:
                if is_due or not has_same_files:
                    self._searched_at = time.monotonic()
                    self.project.refresh()
                    self.problem = ""
                elif on_disk != self._seen_on_disk:
                    self.project.refresh([])
            except InputError as error:
                self.problem = str(error)
            self._seen_on_disk = on_disk

    @property
    def stamp(self) -> str:
        """It changes with the store and with the files."""
        return f"{self.work.changes}.{self._file_edits}"

    @property
    def needs_gloss(self) -> bool:
        return self.workspace.is_for_glossing or bool(self.work.tally.has_gloss.any())

    @property
    def is_done(self) -> Array:
        """For each row."""
        return self.work.tally.is_glossed if self.needs_gloss else self.work.tally.is_cut

    @property
    def is_ready(self) -> bool:
        return all(each.latest or each.error for each in self.learners)

    @property
    def cuts(self) -> Cuts | None:
        return self.cutter.model if self.cutter else None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.guesser.model.vocabulary if self.guesser.model else Vocabulary()

    def shower(self) -> Shower:
        finds_words, digraphs = self.workspace.finds_words, self.workspace.digraphs
        return Shower(self.cuts, self.guesser.model, finds_words, self.needs_gloss, digraphs)

    def index(self) -> Index:
        with self.lock:
            work, cuts = self.work, self.cuts
            if self._index and self._index[0] is work and self._index[1] is cuts:
                return self._index[2]
            with self.project.reading(afresh=False) as ledger:
                sentences = [ledger.sentence(each.id) for each in work.contents.sources]
        index = Index(list(map(self.shower().cut, sentences)))
        self._index = work, cuts, index
        return index

    def following(self, after: str | None, by_doubt: bool) -> str | None:
        """The id of a sentence that is neither done nor skipped. It goes round from the end."""
        contents = self.work.contents
        is_open = contents.is_offered & ~self.is_done
        is_open[[contents.rows[name] for name in contents.rows.keys() & self.desk.skipped]] = False
        row, rows = contents.rows.get(after or "", -1), np.flatnonzero(is_open)
        wanted: Iterable[int] = [*rows[rows > row][:1], *rows[:1]]
        model = self.guesser.model or self.cuts
        if by_doubt and model:
            queue = (
                contents.rows[name]
                for name in model.queue
                if name != after and name in contents.rows
            )
            wanted = chain(queue, wanted)
        return next((contents.sources[each].id for each in wanted if is_open[each]), None)

    def neighbour(self, id: str, step: int) -> str:
        contents = self.work.contents
        row, rows = contents.row_of(id), np.flatnonzero(contents.is_offered)
        beyond = rows[rows > row] if step > 0 else rows[rows < row][::-1]
        return contents.sources[beyond[0]].id if len(beyond) else id

    def standing(self, id: str) -> Sentence:
        """Of one that can be worked on."""
        contents = self.work.contents
        if not contents.is_offered[contents.row_of(id)]:
            label = contents.by_id[id].label
            raise InputError(f"{label} has more than {LONGEST:,} characters: split it in its file")
        return self.project.sentence(id)

    def recording(self, id: str) -> Recording | None:
        self.work.contents.row_of(id)
        return recording_of(self.work.contents.by_id[id], self.project, self.desk.allowed)

    @property
    def learnt(self) -> str:
        """It changes when a model does."""
        return ".".join(str(id(each.latest)) for each in self.learners)

    def sentence(self, id: str) -> View:
        """All that the page needs to work on it."""
        if self.guesser.model:
            self.guesser.wait(_GLOSSERS_SECONDS)
        with self.lock:
            work, learnt = self.work, self.learnt
            has_upheaval = (
                not e.latest or e.latest[0].upheaval < work.upheaval for e in self.learners
            )
            is_provisional = any(has_upheaval) or self.guesser.is_behind
            sentence, typing = self.standing(id), self.desk.typing.get(id)
            with self.project.reading(afresh=False) as ledger:
                conflicts = [c for c in listing.conflicts(ledger, [id]) if c.kind == "conflict"]
            does_fit = typing is not None and fits([w["text"] for w in typing.words], sentence)
            recording = self.recording(id)
            return self.shower().to_edit(sentence, typing if does_fit else None, conflicts) | {
                "version": typing.version if typing and does_fit else version_of(sentence),
                "revision": typing.revision if typing and does_fit else work.changes,
                "hasTyping": does_fit,
                "isOvertaken": bool(typing and does_fit and typing.version != version_of(sentence)),
                "strayTyping": str(typing) if typing and not does_fit else None,
                "conflicts": list(map(str, conflicts)),
                "recording": recording and recording._asdict() | {"path": str(recording.path)},
                "seen": f"{self.stamp}.{self.desk.edition}",
                "learnt": learnt if is_provisional else None,
            }

    def status(self) -> View:
        with self.lock:
            contents, is_done, cuts = self.work.contents, self.is_done, self.cuts
            busy = [each for each in self.learners if each.is_behind]
            return {
                "tick": next(self._ticks),
                "name": self.workspace.name,
                "store": str(self.project.store),
                "stamp": self.stamp,
                "seen": f"{self.stamp}.{self.desk.edition}",
                "learnt": self.learnt,
                "findsWords": self.workspace.finds_words,
                "needsGloss": self.needs_gloss,
                "hasGlosses": bool(self.work.tally.has_gloss.any()),
                "files": [
                    {"name": name, "done": _count_in(is_done, rows), "total": len(rows)}
                    for name, rows in contents.files.items()
                ],
                "isReady": self.is_ready,
                "isLearning": bool(busy),
                "progress": next((each.progress for each in busy if each.progress), None),
                "problem": self.problem or next((e.error for e in self.learners if e.error), ""),
                "estimates": list(cuts.estimates.items()) if cuts else [],
                "changed": cuts and cuts.changes and len(cuts.changes.lines),
                "gains": list(cuts.changes.words.items())[:6] if cuts and cuts.changes else [],
            }


def _count_in(flags: Array, rows: range) -> int:
    return int(np.count_nonzero(flags[rows.start : rows.stop]))


def _last_written(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
