"""Changes, and the entries that they consist of. Neither is ever removed."""

import hashlib
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from segmenter.documents.sentence import Word
from segmenter.learning.items import Item
from segmenter.project.places import Placed


class Kind(StrEnum):
    ACCEPT = "accept"
    BULK = "bulk"  # a renaming, or a split or join everywhere
    FILE = "file"  # what was found edited in a file
    IMPORT = "import"  # an item of a run's record
    MERGE = "merge"
    UNDO = "undo"
    REDO = "redo"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_id() -> str:
    return uuid.uuid4().hex[:20]


def id_from(*facts: object) -> str:
    """For what two copies of a project may both come upon, so that they agree on it."""
    written = repr(facts).encode("utf-8", "surrogatepass")
    return hashlib.blake2s(written, digest_size=10).hexdigest()


@dataclass
class Change:
    """Attributes
    ----------
    summary
        What was done, for people to read.
    target
        The id of the change that it undoes or redoes.
    teaching
        What it tells the models beside any words, such as a word list.
    files
        The ids of the files that the teaching is about.
    number
        Its place in this copy's history, from 1.
    is_local
        Whether it was made in this copy, and not merged into it.
    """

    kind: Kind
    author: str
    summary: str
    id: str = field(default_factory=new_id)
    time: str = field(default_factory=_now)
    target: str | None = None
    teaching: Item | None = None
    files: list[str] = field(default_factory=list)
    number: int = 0
    is_local: bool = True


@dataclass(slots=True)
class Entry:
    """One version of one word. It is live until another `replaces` it.

    Attributes
    ----------
    word
        As it was written. If the text at its place differs now, it has been respelled.
    sentence, start, end
        Its place, which follows the text. It is empty once the word has gone from its sentence.
    is_origin
        Whether it only notes what a file said before any change.
    """

    id: str
    change: str
    word: Word
    replaces: tuple[str, ...]
    sentence: str
    start: int
    end: int
    is_origin: bool = False

    @property
    def placed(self) -> Placed:
        return Placed(self.start, self.end, self.word)

    @property
    def has_place(self) -> bool:
        return self.start < self.end
