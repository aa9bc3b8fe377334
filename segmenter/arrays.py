"""Array aliases, and idioms for ragged and sparse data."""

import mmap
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def offsets_of(lengths: Iterable[int] | Array) -> Array:
    """Where each of several concatenated sequences starts, and where the last one ends."""
    if not isinstance(lengths, np.ndarray):
        lengths = np.fromiter(lengths, np.int64)
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def room_for(count: int, dtype: DTypeLike) -> Array:
    """An array of which only the part that gets written costs memory, and only while it lives."""
    return np.frombuffer(mmap.mmap(-1, max(count, 1) * np.dtype(dtype).itemsize), dtype)


def positions_of(starts: Array, ends: Array) -> Array:
    """The concatenation of ``range(start, end)`` over the spans."""
    offsets = offsets_of(ends - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)


def look_up(keys: Array, values: Array, wanted: Array, default: float) -> Array:
    """`keys` are sorted."""
    if not len(keys):
        return np.full(wanted.shape, default)
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[found] == wanted, values[found], default)


def logistic(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))
