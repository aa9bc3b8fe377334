"""All that a project's store holds, in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError
from segmenter.project.edits import Edits
from segmenter.project.history import Change, Entry, Kind, new_id
from segmenter.project.standing import Standing


class Question(InputError):
    """A person must look again before anything changes. `details` are for the page."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


@dataclass
class KnownFile:
    """A file as it was last read.

    Attributes
    ----------
    name
        Its path from the project's folder.
    id
        Outlives a renaming.
    digest
        Of its bytes. It is empty once the file has gone.
    keys
        The reading keys that do not have their defaults.
    removed
        The sentences that it no longer has, and that have entries.
    recordings
        As a `Document` has them, by their paths from the project's folder.
    """

    name: str
    id: str
    digest: str = ""
    keys: dict[str, Any] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    removed: list[Sentence] = field(default_factory=list)
    recordings: dict[str, float] = field(default_factory=dict)


@dataclass
class Unsaved:
    """What the store does not have yet. `files` has names, also of those that are no more."""

    files: set[str] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    has_settings: bool = False

    def __bool__(self) -> bool:
        return bool(self.files or self.changes or self.entries or self.has_settings)


class Ledger:
    """Attributes
    ----------
    settings
        The project's `id`, which its copies share, and whatever else the user has stated once.
    sources
        By id, each sentence as its file had it, even if it has gone since.
    """

    def __init__(self) -> None:
        self.settings: dict[str, Any] = {"id": new_id()}
        self.files: dict[str, KnownFile] = {}
        self.sources: dict[str, Sentence] = {}
        self.changes: dict[str, Change] = {}
        self.history: list[Change] = []
        self.entries: dict[str, Entry] = {}
        self.unsaved = Unsaved()
        self._of_sentence = defaultdict[str, dict[str, Entry]](dict)
        self._of_change = defaultdict[str, list[Entry]](list)
        self._last_turn: dict[str, Change] = {}
        self._standing: dict[str, Standing] = {}
        self._sentences: dict[str, Sentence] = {}

    def set_setting(self, name: str, value: object) -> None:
        if self.settings.get(name) != value:
            self.settings[name] = value
            self.unsaved.has_settings = True

    def put_file(self, file: KnownFile) -> None:
        self.files[file.name] = file
        self.unsaved.files.add(file.name)
        for sentence in *file.sentences, *file.removed:
            self.sources[sentence.id] = sentence
            self._forget(sentence.id)

    def drop_file(self, name: str) -> KnownFile:
        file = self.files.pop(name)
        self.unsaved.files.add(name)
        for sentence in *file.sentences, *file.removed:
            self.sources.pop(sentence.id, None)
        return file

    def _forget(self, sentence: str) -> None:
        self._standing.pop(sentence, None)
        self._sentences.pop(sentence, None)

    def add(self, change: Change, entries: Iterable[Entry] = ()) -> Change:
        if change.id not in self.changes:
            change.number = len(self.history) + 1
            self.changes[change.id] = change
            self.history.append(change)
            self.unsaved.changes.append(change)
        if change.target:
            last = self._last_turn.get(change.target, change)
            self._last_turn[change.target] = max(change, last, key=lambda c: (c.time, c.id))
        self.add_entries(entries)
        return change

    def add_entries(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.entries[entry.id] = self.unsaved.entries[entry.id] = entry
            self._of_sentence[entry.sentence][entry.id] = entry
            self._of_change[entry.change].append(entry)
            self._forget(entry.sentence)

    def move(self, entry: Entry, sentence: str, start: int, end: int) -> None:
        if (entry.sentence, entry.start, entry.end) == (sentence, start, end):
            return
        self._forget(entry.sentence)
        if sentence != entry.sentence:
            del self._of_sentence[entry.sentence][entry.id]
            self._of_sentence[sentence][entry.id] = entry
        entry.sentence, entry.start, entry.end = sentence, start, end
        self.unsaved.entries[entry.id] = entry
        self._forget(sentence)

    def entries_of(self, sentence: str) -> list[Entry]:
        return list(self._of_sentence.get(sentence, {}).values())

    def entries_in(self, change: Change) -> list[Entry]:
        return [entry for entry in self._of_change.get(change.id, ()) if not entry.is_origin]

    def with_entries(self) -> Iterator[str]:
        """The ids of the sentences that have any."""
        return (name for name, entries in list(self._of_sentence.items()) if entries)

    def standing(self, sentence: str) -> Standing:
        if sentence not in self._standing:
            self._standing[sentence] = Standing(self.sources[sentence], self.entries_of(sentence))
        return self._standing[sentence]

    def sentence(self, name: str) -> Sentence:
        """As it stands. Nobody may change it."""
        if not self._of_sentence.get(name):
            return self.sources[name]
        if name not in self._sentences:
            self._sentences[name] = self.standing(name).sentence()
        return self._sentences[name]

    def edits(self, sentence: str, change: Change) -> Edits:
        return Edits(self.standing(sentence), change.id, self.entries)

    def is_present(self, sentence: Sentence) -> bool:
        """Whether its file is there, and still has it."""
        file = self.files.get(sentence.file)
        in_its_row = file.sentences[sentence.row : sentence.row + 1] if file and file.digest else []
        return any(each.id == sentence.id for each in in_its_row)

    def is_persons(self, entry: Entry) -> bool:
        """Whether it was made in a project, and not found in a file."""
        return not entry.is_origin and self.changes[entry.change].kind != Kind.FILE

    def last_turn(self, change: Change) -> Change:
        """Its latest undo or redo, or else itself."""
        return self._last_turn.get(change.id, change)

    def is_undone(self, change: Change) -> bool:
        return self.last_turn(change).kind == Kind.UNDO

    def turn(self, target: Change, turn: Change, even_if_touched: bool) -> Change:
        """Undo `target` by the opposite of what was last done about it, or do it again."""
        by_sentence = defaultdict[str, list[Entry]](list)
        for entry in self.entries_in(self.last_turn(target)):
            if entry.has_place:
                by_sentence[entry.sentence].append(entry)
        new: list[Entry] = []
        for name, entries in by_sentence.items():
            edits = self.edits(name, turn)
            if not (even_if_touched or edits.is_untouched(entries)):
                raise Question(
                    f"{self.sources[name].label} has been changed since, and this {turn.kind} "
                    "would overrule that",
                    sentence=name,
                )
            if turn.kind == Kind.REDO:
                edits.restore([e for e in self.entries_in(target) if e.sentence == name], entries)
            else:
                edits.revert(entries)
            new += edits.new
        turn.target = target.id
        return self.add(turn, new)
