"""An id for every short substring of a text, so that samplers index where they would hash."""

from collections.abc import Iterator

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel, prefetch_item

UNIQUE = 0
_AHEAD = 24


@inline
def _unmarked(position: int) -> np.uint64:
    return np.uint64(max(position, ~position))


@kernel
def _gather(units: Array, room: Array, positions: Array, length: int, symbols: Array) -> None:
    """The last unit of each substring, or -1 if it would cross a break."""
    for index, marked in enumerate(positions):
        position = _unmarked(marked)
        unit = units[min(position + np.uint64(length - 1), np.uint64(len(units) - 1))]
        symbols[index] = unit | -np.int32(room[position] < length)


@kernel
def _extend(
    positions: Array, symbols: Array, ids: Array, next_id: int, tally: Array, extended: Array
) -> tuple[int, int]:
    """One pass of a radix sort: split each run of `positions` that shares a prefix.

    Repeated substrings get `ids`, and their positions go to `extended`, run by run.
    """
    first = kept = 0
    while first < len(positions):
        last = first + 1
        tally[symbols[first], 0] += 1
        while last < len(positions) and positions[last] >= 0:
            tally[symbols[last], 0] += 1
            last += 1
        for index in range(first, last):
            prefetch_item(ids, _unmarked(positions[min(index + _AHEAD, len(positions) - 1)]))
            if symbols[index] < 0:
                continue
            position = np.int64(_unmarked(positions[index]))
            left = tally[symbols[index]]  # count, id, place in `extended`
            if left[1] != UNIQUE:
                extended[left[2]] = position
            elif left[0] > 1:
                left[1], left[2] = next_id, kept
                extended[kept] = ~position  # marks the start of a run
                next_id, kept = next_id + 1, kept + left[0]
            ids[position] = left[1]
            left[0], left[2] = left[0] - 1, left[2] + 1
            if left[0] == 0:
                left[1] = UNIQUE
        first = last
    return kept, next_id


@kernel
def _fill_room(breaks: Array, longest: int, room: Array) -> None:
    left = 0
    for position in range(len(breaks) - 1, -1, -1):
        left = 1 if breaks[position] else min(left + 1, longest)
        room[position] = left


def room_at(breaks: Array, longest: int) -> Array:
    """The length, up to `longest`, of the longest span from each position that has no break."""
    room = np.empty(len(breaks), np.uint8)
    _fill_room(breaks, longest, room)
    return room


def substring_ids(units: Array, breaks: Array, longest: int) -> tuple[Array, int]:
    """Number the substrings that cross no break.

    Returns
    -------
    ids : (n, longest) int32
        At ``[start, length - 1]``. All substrings that occur once share UNIQUE.
    count
        One more than the highest id.
    """
    ids = np.zeros((len(units), longest), np.int32)
    count = UNIQUE + 1
    for _, highest in _sorted_by_length(units, breaks, list(ids.T)):
        count = highest
    return ids, count


def repeated_substrings(units: Array, breaks: Array, longest: int) -> Iterator[Array]:
    """For each length from 1, where the substrings that recur and cross no break start.

    Those of one substring stand together in ascending order, and the first is marked as `~start`.
    """
    # A column of a table, as in `substring_ids`, so that the kernel is compiled once.
    unread = np.empty((len(units), 2), np.int32)[:, 0]
    for positions, _ in _sorted_by_length(units, breaks, [unread] * longest):
        yield positions


def _sorted_by_length(
    units: Array, breaks: Array, id_columns: list[Array]
) -> Iterator[tuple[Array, int]]:
    """Fill a column for each length, and give its repeated substrings and the next free id."""
    room = room_at(breaks, len(id_columns))
    tally = np.zeros((int(units.max()) + 2, 3), np.int64)  # the last row takes the -1s
    positions, count = np.arange(len(units), dtype=np.int32), UNIQUE + 1
    for length, ids in enumerate(id_columns, 1):
        symbols, extended = np.empty_like(positions), np.empty_like(positions)
        _gather(units, room, positions, length, symbols)
        kept, count = _extend(positions, symbols, ids, count, tally, extended)
        positions = extended[:kept]
        yield positions, count
