"""Numbers that stand for strings and pairs, and counts by those, for kernels to read."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel

# As the second of a pair, it stands for the first alone.
ALONE = 0


@lru_cache(maxsize=2**17)
def key_of(text: str) -> int:
    """Never 0, which stands for nothing."""
    return zlib.crc32(text.encode("utf-8", "replace")) + 1


@inline
def mixed(first: int, second: int) -> int:
    """The key of a pair. It is positive."""
    value = (np.uint64(first) * np.uint64(0x9E3779B97F4A7C15)) ^ np.uint64(second)
    value *= np.uint64(0xD6E8FEB86659FD93)
    value ^= value >> np.uint64(32)
    return np.int64((value >> np.uint64(2)) + np.uint64(1))  # type: ignore[return-value]


class Table(NamedTuple):
    """A hash table whose size is a power of two. A key of 0 marks a free place."""

    keys: Array
    values: Array


@inline
def _place(table: Table, key: int) -> int:
    mask = len(table.keys) - 1
    place = key & mask
    while table.keys[place] != key and table.keys[place] != 0:
        place = (place + 1) & mask
    return place


@inline
def count_of(table: Table, first: int, second: int) -> float:
    return float(table.values[_place(table, mixed(first, second))])


@kernel
def _move(old: Table, new: Table) -> None:
    for index in range(len(old.keys)):
        if old.keys[index]:
            place = _place(new, old.keys[index])
            new.keys[place] = old.keys[index]
            new.values[place] = old.values[index]


def _empty(size: int) -> Table:
    return Table(np.zeros(size, np.int64), np.zeros(size, np.float32))


@kernel
def _add_products(table: Table, keys: Array, sizes: Array, amounts: Array) -> int:
    """`keys` has the firsts and then the seconds of each group. Returns how many pairs were new."""
    new, start = 0, 0
    for group in range(len(amounts)):
        middle = start + sizes[2 * group]
        end = middle + sizes[2 * group + 1]
        for first in keys[start:middle]:
            for second in keys[middle:end]:
                key = mixed(first, second)
                place = _place(table, key)
                new += table.keys[place] == 0
                table.keys[place] = key
                table.values[place] += amounts[group]
        start = end
    return new


class PairCounts:
    """Counts of pairs of keys, which can be added to at any time."""

    _AT_ONCE = 50_000  # pairs

    def __init__(self) -> None:
        self._table, self._used = _empty(64), 0
        self._begin_waiting()

    def _begin_waiting(self) -> None:
        self._keys: list[int] = []
        self._sizes: list[int] = []
        self._amounts: list[float] = []
        self._waiting = 0

    def copy(self) -> "PairCounts":
        other = PairCounts()
        other._table = Table(*(each.copy() for each in self.table))
        other._used = self._used
        return other

    def add_pairs(self, keys: Sequence[int], amount: float) -> None:
        """The first key with the second, the third with the fourth, and so on."""
        self._keys += keys
        self._sizes += [1] * len(keys)
        self._amounts += [amount] * (len(keys) // 2)
        self._waiting += len(keys) // 2

    def add_all(self, firsts: Sequence[int], seconds: Sequence[int], amount: float) -> None:
        """Each of the one with each of the other."""
        self._keys += *firsts, *seconds
        self._sizes += len(firsts), len(seconds)
        self._amounts.append(amount)
        self._waiting += len(firsts) * len(seconds)
        if self._waiting > self._AT_ONCE:
            self._take_in()

    def _take_in(self) -> None:
        while 2 * (self._used + self._waiting) > len(self._table.keys):
            old, self._table = self._table, _empty(2 * len(self._table.keys))
            _move(old, self._table)
        keys, sizes = np.array(self._keys, np.int64), np.array(self._sizes, np.int64)
        self._used += _add_products(self._table, keys, sizes, np.array(self._amounts, float))
        self._begin_waiting()

    @property
    def table(self) -> Table:
        if self._waiting:
            self._take_in()
        return self._table
