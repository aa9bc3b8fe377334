"""Breaking an example's columns into lines, between whole words."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from segmenter.publishing.examples import Column, Example, Run

Cell = Sequence[Run]
Measured = tuple[Column, float]


def cells_of(example: Example, columns: Sequence[Column]) -> list[list[Cell]]:
    """Row by row: the words, their morphemes if those say more, and their glosses."""
    rows: list[list[Cell]] = [[[Run(each.text)] for each in columns]]
    if example.needs_forms:
        rows.append([[Run(each.forms)] for each in columns])
    if any(each.runs for each in example.columns):
        rows.append([each.runs for each in columns])
    return rows


def text_of(cell: Cell) -> str:
    return "".join(run.text for run in cell)


@lru_cache(maxsize=2**12)
def places_of(character: str) -> int:
    """How many it takes in a terminal."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def lines_of(
    example: Example, width_of: Callable[[str], float], gap: float, room: float
) -> list[list[Measured]]:
    """Each column with its width, the gap included. One that is too wide has a line to itself."""
    lines: list[list[Measured]] = []
    used = room
    for column in example.columns:
        width = gap + max(map(width_of, (column.text, column.forms, column.glosses)))
        if used + width > room + gap or not lines:
            lines.append([])
            used = 0
        lines[-1].append((column, width))
        used += width
    return lines
