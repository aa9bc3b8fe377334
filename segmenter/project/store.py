"""The project's SQLite file.

Every row has a checksum, since SQLite itself notices a damaged page but not a changed letter. No
connection stays open, so the folder can be moved or copied at any time between two changes.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from segmenter import storage
from segmenter.documents import json_form
from segmenter.documents.sentence import Sentence, Word
from segmenter.errors import InputError
from segmenter.learning import knowledge_file
from segmenter.project.history import Change, Entry, Kind, new_id
from segmenter.project.ledger import KnownFile, Ledger, Unsaved

NAME = "project.sqlite"
_APPLICATION = 0x5345474D  # SEGM
_WAIT_SECONDS = 3.0  # for another writer
_TABLES = ("settings", "files", "changes", "entries")
_SCHEMA = (
    "CREATE TABLE {} (name TEXT PRIMARY KEY, contents TEXT NOT NULL, checksum INTEGER NOT NULL)"
)
_PUT = (
    "INSERT INTO {} VALUES (?, ?, ?) ON CONFLICT (name) "
    "DO UPDATE SET contents = excluded.contents, checksum = excluded.checksum"
)
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)


def _checksum(name: str, contents: str) -> int:
    return zlib.crc32(contents.encode(), zlib.crc32(name.encode()))


def _beyond_equality(word: Word) -> object:
    """What equal words may differ in."""
    return word.cut_by_person, *(each.type for each in word.morphemes)


def _file_as_json(file: KnownFile) -> dict[str, Any]:
    """Each distinct word is written once, and a sentence has its words' numbers."""
    numbers: dict[tuple[Word, object], int] = {}

    def sentence_as_json(sentence: Sentence) -> dict[str, Any]:
        values = json_form.from_sentence(sentence)
        values.pop("file", None)
        if sentence.tokens is not None:
            keys = ((word, _beyond_equality(word)) for word in sentence.tokens)
            values["words"] = [numbers.setdefault(key, len(numbers)) for key in keys]
        return values

    return vars(file) | {
        "sentences": list(map(sentence_as_json, file.sentences)),
        "removed": list(map(sentence_as_json, file.removed)),
        "words": [json_form.from_word(word) for word, _ in numbers],
    }


def _file_from_json(values: dict[str, Any], shared: dict[str, Word]) -> KnownFile:
    words = [_shared_word(each, shared) for each in values.pop("words")]

    def sentence_from_json(own: dict[str, Any]) -> Sentence:
        tokens = tuple(map(words.__getitem__, own["words"])) if "words" in own else None
        sentence = json_form.to_sentence(own, tokens)
        sentence.file = values["name"]
        return sentence

    for key in "sentences", "removed":
        values[key] = list(map(sentence_from_json, values[key]))
    return KnownFile(**values)


def _shared_word(values: Any, shared: dict[str, Word]) -> Word:
    key = str(values)
    if key not in shared:
        shared[key] = json_form.to_word(values)
    return shared[key]


def _change_as_json(change: Change) -> dict[str, Any]:
    return vars(change) | {
        "teaching": change.teaching and knowledge_file.from_item(change.teaching)
    }


def _change_from_json(values: dict[str, Any]) -> Change:
    change = Change(**values)
    change.kind = Kind(values["kind"])
    change.teaching = values["teaching"] and knowledge_file.to_item(values["teaching"])
    return change


def _entry_as_json(entry: Entry) -> list[Any]:
    place = entry.sentence, entry.start, entry.end
    word = json_form.from_word(entry.word)
    return [entry.id, entry.change, word, entry.replaces, *place, entry.is_origin]


def _entry_from_json(values: list[Any], shared: dict[str, Word]) -> Entry:
    name, change, word, replaces, *rest = values
    return Entry(name, change, _shared_word(word, shared), tuple(replaces), *rest)


class Store:
    """Attributes
    ----------
    generation
        Of the contents that were last loaded or written. Every write makes a new one.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.generation: str | None = None

    def create(self, ledger: Ledger) -> None:
        """Whole or not at all, so that an empty file is always a damaged one."""
        with self._explaining():
            self.path.parent.mkdir(exist_ok=True)
            with storage.replacing(self.path) as partial:
                with closing(sqlite3.connect(partial)) as connection, connection:
                    connection.execute(f"PRAGMA application_id = {_APPLICATION}")
                    connection.execute(f"PRAGMA user_version = {storage.VERSIONS['project']}")
                    for table in _TABLES:
                        connection.execute(_SCHEMA.format(table))
                    ledger.unsaved.has_settings = True
                    self.write(connection, ledger)
                if self.path.exists():
                    raise InputError(self._busy)

    @property
    def _busy(self) -> str:
        return f"another program is changing {self.path}: try again when it has finished"

    @property
    def _damaged(self) -> str:
        return (
            f"{self.path} is damaged, and is left as it is: put a backup of it in its place, or "
            "move it away to begin anew from your files"
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write in {self.path.parent}: {error.strerror}") from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _BUSY:
                raise InputError(self._busy) from None
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                cause = "the disk is full or failing"
            elif code in _UNWRITABLE:
                cause = "it is read-only" if self.path.exists() else "it has been moved or deleted"
            else:
                raise InputError(self._damaged) from None
            raise InputError(f"cannot write {self.path}: {cause}; nothing has changed") from None

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[sqlite3.Connection]:
        """It is committed if the block ends well. One that `writes` keeps other writers out."""
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        with self._explaining():
            connection = sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(connection):
                connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                self._check_version(connection)
                yield connection
                connection.execute("COMMIT")

    def _check_version(self, connection: sqlite3.Connection) -> None:
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(self._damaged)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        header = {"format": "segmenter-project", "version": version}
        storage.check_version(header, "project", self.path)

    def _rows(self, connection: sqlite3.Connection, table: str) -> Iterator[Any]:
        for name, contents, checksum in connection.execute(f"SELECT * FROM {table} ORDER BY rowid"):
            if not isinstance(name, str) or _checksum(name, str(contents)) != checksum:
                raise InputError(self._damaged)
            yield json.loads(contents)

    def _head(self, connection: sqlite3.Connection) -> dict[str, Any]:
        heads = list(self._rows(connection, "settings"))
        if len(heads) != 1:
            raise InputError(self._damaged)
        return dict(heads[0])

    def has_changed(self, connection: sqlite3.Connection) -> bool:
        return bool(self._head(connection)["generation"] != self.generation)

    def load(self, connection: sqlite3.Connection) -> Ledger:
        head, ledger = self._head(connection), Ledger()
        shared: dict[str, Word] = {}
        ledger.settings = head["settings"]
        for values in self._rows(connection, "files"):
            ledger.put_file(_file_from_json(values, shared))
        for values in self._rows(connection, "changes"):
            ledger.add(_change_from_json(values))
        ledger.add_entries(_entry_from_json(v, shared) for v in self._rows(connection, "entries"))
        if head["counts"] != _counts(ledger):
            raise InputError(self._damaged)
        ledger.unsaved, self.generation = Unsaved(), head["generation"]
        return ledger

    def read(self) -> Ledger:
        with self.transaction(writes=False) as connection:
            return self.load(connection)

    def _put(self, connection: sqlite3.Connection, table: str, name: str, values: Any) -> None:
        name, contents = json.dumps(name), json.dumps(values, separators=(",", ":"))
        connection.execute(_PUT.format(table), (name, contents, _checksum(name, contents)))

    def _put_settings(self, connection: sqlite3.Connection, ledger: Ledger) -> str:
        head = {"generation": new_id(), "counts": _counts(ledger), "settings": ledger.settings}
        self._put(connection, "settings", "head", head)
        return str(head["generation"])

    def write(self, connection: sqlite3.Connection, ledger: Ledger) -> None:
        """What the ledger has not saved yet."""
        unsaved = ledger.unsaved
        if not unsaved:
            return
        for name in sorted(unsaved.files):
            if name in ledger.files:
                self._put(connection, "files", name, _file_as_json(ledger.files[name]))
            else:
                connection.execute("DELETE FROM files WHERE name = ?", (json.dumps(name),))
        for change in unsaved.changes:
            self._put(connection, "changes", change.id, _change_as_json(change))
        for entry in unsaved.entries.values():
            self._put(connection, "entries", entry.id, _entry_as_json(entry))
        self.generation = self._put_settings(connection, ledger)
        ledger.unsaved = Unsaved()


def _counts(ledger: Ledger) -> list[int]:
    return [len(ledger.files), len(ledger.changes), len(ledger.entries)]
