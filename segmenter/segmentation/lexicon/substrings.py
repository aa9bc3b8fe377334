"""An id for every short substring of a text, so that samplers index where they would hash."""

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import kernel

UNIQUE = 0


@kernel
def _extend(
    units: Array,
    room: Array,
    positions: Array,
    ids: Array,
    length: int,
    next_id: int,
    tally: Array,
    extended: Array,
) -> tuple[int, int]:
    """One pass of a radix sort: split each run of `positions` that shares a prefix.

    Repeated substrings of `length` get ids, and their positions go to `extended`, run by run.
    """
    first = kept = 0
    while first < len(positions):
        last = first + 1 if length > 1 else len(positions)
        while last < len(positions) and positions[last] >= 0:
            last += 1
        for index in range(first, last):
            position = max(positions[index], ~positions[index])
            if room[position] >= length:
                tally[units[position + length - 1], 0] += 1
        for index in range(first, last):
            position = max(positions[index], ~positions[index])
            if room[position] < length:
                continue
            left = tally[units[position + length - 1]]  # count, id, place in `extended`
            if left[1] != UNIQUE:
                extended[left[2]] = position
            elif left[0] > 1:
                left[1], left[2] = next_id, kept
                extended[kept] = ~position  # marks the start of a run
                next_id, kept = next_id + 1, kept + left[0]
            ids[position, length - 1] = left[1]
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
    room = room_at(breaks, longest)
    tally = np.zeros((int(units.max()) + 1, 3), np.int64)
    positions, count = np.arange(len(units), dtype=np.int32), UNIQUE + 1
    for length in range(1, longest + 1):
        extended = np.empty_like(positions)
        kept, count = _extend(units, room, positions, ids, length, count, tally, extended)
        positions = extended[:kept]
    return ids, count
