"""What every kind of table is: rows of cells, of which some can be changed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

TITLE_ROWS = 10  # the most that may stand above the header
_FORMULA = ("=", "+", "-", "@", "'")

# By the index of a row, and then of a column.
Changes = Mapping[int, Mapping[int, str]]


def inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from reading text as a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell


def as_typed(cell: str) -> str:
    """The inverse of `inert`."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA) else cell


class Grid(ABC):
    """Attributes
    ----------
    header
        The index of the row that names the columns, if any does.
    needs_guards
        Whether a spreadsheet would take some of its text for formulas.
    """

    rows: list[list[str]]
    header: int
    suffix: str
    needs_guards: bool

    @abstractmethod
    def written(self, changes: Changes, is_copy: bool) -> bytes: ...
