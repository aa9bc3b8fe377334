"""Features: their names, what they are worth before anything is learnt, and rows of them."""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, room_for
from segmenter.glossing.keys import key_of, mixed
from segmenter.jit import inline

SIZE = 2**19  # weights, among which all features are hashed
_PRIORS: dict[int, float] = {}


def feature(name: str, prior: float = 0.0) -> int:
    """Declare one. With a `prior`, a few glossed sentences are enough; those were chosen on the
    training files of docs/results.md. It holds for `measure`, and not for `flag`."""
    _PRIORS[key_of(name)] = prior
    return key_of(name)


def priors() -> Array:
    weights = np.zeros(SIZE, np.float32)
    weights[[name % SIZE for name in _PRIORS]] = list(_PRIORS.values())
    return weights


class Rows(NamedTuple):
    """Row r has the `items` and `values` from ``offsets[r]`` to ``offsets[r + 1]``. While it is
    being filled, `filled` has the numbers of its rows and of its items."""

    offsets: Array
    items: Array
    values: Array
    filled: Array

    @classmethod
    def with_room(cls, rows: int, items: int) -> "Rows":
        offsets, filled = np.zeros(rows + 1, np.int64), np.zeros(2, np.int64)
        return cls(offsets, room_for(items, np.uint32), room_for(items, np.float32), filled)

    def trimmed(self) -> "Rows":
        rows, items = self.filled
        parts = self.offsets[: rows + 1], self.items[:items], self.values[:items], self.filled
        return Rows(*(each.copy() for each in parts))

    @classmethod
    def joined(cls, parts: list["Rows"]) -> "Rows":
        lengths = np.concatenate([[0], *(np.diff(each.offsets) for each in parts)])
        items = np.concatenate([each.items for each in parts])
        values = np.concatenate([each.values for each in parts])
        return cls(np.cumsum(lengths), items, values, np.array([len(lengths) - 1, len(items)]))


@inline
def measure(rows: Rows, name: int, value: float) -> None:
    """Add a feature with that value to the row at hand."""
    if value != 0:
        rows.items[rows.filled[1]] = name % SIZE
        rows.values[rows.filled[1]] = value
        rows.filled[1] += 1


@inline
def flag(rows: Rows, name: int, first: int, second: int) -> None:
    """Add a feature that has a weight of its own for each pair of values."""
    measure(rows, mixed(mixed(name, first), second), 1.0)


@inline
def end_row(rows: Rows) -> None:
    rows.filled[0] += 1
    rows.offsets[rows.filled[0]] = rows.filled[1]


@inline
def bucket(count: float) -> int:
    """0 for 0, 1 for 1, 2 for 2 to 4, 3 for 5 to 10, and so on up to 6."""
    return min(int(math.log2(max(count, 0) + 1) + 0.5), 6)
