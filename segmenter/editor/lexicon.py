"""What the page asks of a lexicon, whether of words or of morphemes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from segmenter import Sentence
from segmenter.corpus.characters import nfc, visible
from segmenter.learning.items import Item

_CONTEXT = 8


class Row(NamedTuple):
    """`key` names an entry in later requests."""

    key: list[str]
    cells: list[str]


class Occurrence(NamedTuple):
    row: int
    before: str
    word: str
    after: str
    analysis: str = ""

    @classmethod
    def of(cls, row: int, words: Sequence[str], at: int, analysis: str = "") -> "Occurrence":
        before, after = words[max(at - _CONTEXT, 0) : at], words[at + 1 : at + 1 + _CONTEXT]
        return cls(row, " ".join(before), words[at], " ".join(after), analysis)


class Suggestion(NamedTuple):
    """A `text` to propose."""

    text: str
    label: str
    lines: int


class Proposal(NamedTuple):
    """An action on many sentences.

    Attributes
    ----------
    lines
        Each that it would change, as its row, before and after. With none, the `note` says why.
    options
        Ways to change more or less, by their names.
    sentences, summary, teaching
        For `Project.edit`.
    """

    lines: list[tuple[int, str, str]]
    note: str
    options: dict[str, str]
    sentences: Sequence[Sentence] = ()
    summary: str = ""
    teaching: Item | None = None


def as_searched(text: str) -> str:
    return nfc(visible(text)).lower()


class Lexicon(ABC):
    columns: tuple[str, ...]

    @abstractmethod
    def search(self, text: str, by_doubt: bool) -> list[Row]:
        """An exact match comes first."""

    @abstractmethod
    def occurrences(self, key: list[str]) -> list[Occurrence]:
        """One for each line that has the entry."""

    def suggestions(self, key: list[str]) -> list[Suggestion]:
        return []

    @abstractmethod
    def proposal(self, key: list[str], text: str, chosen: list[str]) -> Proposal:
        """For rewriting the entry as `text` everywhere, with the options `chosen`."""
