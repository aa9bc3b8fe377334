"""A hash table that counts the words of one text, each held as a span of it.

Words are compared exactly, so two that differ never share a count. A short word is its own key
and usually sits in its home slot, where it is found without a branch. Long words, listed words
and the losers of collisions are chained behind the home slot.
"""

from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel, rarely, record

ABSENT = 0
_SLOT = record(key=np.uint64, count=np.int32, next=np.uint32)
_DETAIL = record(start=np.int32, length=np.int32, bonus=np.float64)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LONG = np.uint64(2**63)


class WordTable(NamedTuple):
    """Slot ABSENT stands for any word that is not there; then come the homes, then the chains.

    Attributes
    ----------
    windows : (n,) uint64
        As many of the units from each position on as fit, packed. Cut to a word's length by
        `masks`, this is the word's key. Only the key of a word that does not fit keeps `_LONG`.
    details
        What is seldom read of each slot. A word with a bonus (a pseudo-count) never leaves.
    cursors : (2,)
        The first slot never used, and the head of the list of freed ones.
    """

    units: Array
    windows: Array
    masks: Array
    shift: np.uint64
    slots: Array
    details: Array
    cursors: Array


@kernel
def _pack(units: Array, bits: np.uint64, windows: Array) -> None:
    window = np.uint64(0)
    for position in range(len(units) - 1, -1, -1):
        window = (window << bits) | np.uint64(units[position] + 1)
        windows[position] = window | _LONG


def new_table(units: Array) -> WordTable:
    bits = (int(units.max()) + 1).bit_length()
    windows = np.empty(len(units), np.uint64)
    _pack(units, np.uint64(bits), windows)
    masks = [2 ** (bits * length) - 1 for length in range(63 // bits + 1)] + [2**64 - 1]
    # Word types grow more slowly than the text does.
    shift = np.uint64(64 - max((len(units).bit_length() + 14) // 2, 8))
    return empty_like(WordTable(units, windows, np.array(masks, np.uint64), shift, *[units] * 3))


def empty_like(table: WordTable) -> WordTable:
    """An empty table over the same text."""
    chains = 2 ** (64 - int(table.shift)) + 1
    # Room for the worst case costs nothing: untouched pages are never resident.
    size = chains + len(table.units) + 2
    return table._replace(
        # For a record type, NumPy would write the zeros itself.
        slots=np.zeros(size * _SLOT.itemsize, np.uint8).view(_SLOT),
        details=np.zeros(size * _DETAIL.itemsize, np.uint8).view(_DETAIL),
        cursors=np.array([chains, ABSENT]),
    )


@inline
def _first_chained(table: WordTable) -> np.uint64:
    return (~np.uint64(0) >> table.shift) + np.uint64(2)


@inline
def _key(table: WordTable, start: int, end: int) -> np.uint64:
    # Unsigned indices spare Numba's test for negative ones.
    mask = table.masks[np.uint64(min(end - start, len(table.masks) - 1))]
    return table.windows[np.uint64(start)] & mask


@inline
def _home(table: WordTable, start: int, end: int) -> np.uint64:
    mixed = (_key(table, start, end) + np.uint64(end - start)) * _MULTIPLIER
    return (mixed >> table.shift) + np.uint64(1)


@inline
def same_units(units: Array, first: int, second: int, length: int) -> bool:
    offset = length if first == second else 0
    while offset < length and units[first + offset] == units[second + offset]:
        offset += 1
    return offset == length


@inline
def find(table: WordTable, start: int, end: int) -> np.uint64:
    key, home = _key(table, start, end), _home(table, start, end)
    slot = table.slots[home]
    hit = np.uint64(0) - np.uint64(slot.key == key)
    word = np.uint64(slot.next) & ~hit
    if rarely(word != ABSENT):
        while word != ABSENT:
            detail = table.details[word]
            if table.slots[word].key == key and (
                key < _LONG
                or (
                    detail.length == end - start
                    and same_units(table.units, detail.start, start, end - start)
                )
            ):
                return word
            word = np.uint64(table.slots[word].next)
    return home & hit


@inline
def _insert(table: WordTable, start: int, end: int, bonus: float) -> np.uint64:
    key, word = _key(table, start, end), _home(table, start, end)
    home = table.slots[word]
    if home.count > 0 or key >= _LONG or bonus > 0:
        word = np.uint64(table.cursors[1])
        if word != ABSENT:
            table.cursors[1] = table.slots[word].next
        else:
            word = np.uint64(table.cursors[0])
            table.cursors[0] += 1
        table.slots[word].next, home.next = home.next, word
    detail = table.details[word]
    table.slots[word].key, detail.start, detail.length, detail.bonus = (
        key,
        start,
        end - start,
        bonus,
    )
    return word


@inline
def add(table: WordTable, start: int, end: int) -> None:
    word = find(table, start, end)
    if word == ABSENT:
        word = _insert(table, start, end, 0.0)
    table.slots[word].count += 1


@inline
def _unchain(table: WordTable, word: np.uint64) -> None:
    slot, detail = table.slots[word], table.details[word]
    before = _home(table, detail.start, detail.start + detail.length)
    while table.slots[before].next != word:
        before = np.uint64(table.slots[before].next)
    table.slots[before].next = slot.next
    slot.count, slot.next, table.cursors[1] = 0, table.cursors[1], word


@inline
def remove(table: WordTable, word: np.uint64) -> None:
    table.slots[word].count -= 1
    if rarely(word >= _first_chained(table)) and (
        table.slots[word].count == 0 and table.details[word].bonus == 0
    ):
        _unchain(table, word)


@kernel
def favour(table: WordTable, offsets: Array, bonus: float) -> None:
    """Give each of the distinct words between `offsets` a pseudo-count, in an empty table."""
    for index in range(len(offsets) - 1):
        _insert(table, offsets[index], offsets[index + 1], bonus)


@kernel
def add_all(table: WordTable, ends: Array) -> None:
    start = 0
    for end in ends:
        add(table, start, end)
        start = end


@kernel
def _find_each(table: WordTable, starts: Array, ends: Array, words: Array) -> None:
    for index in range(len(starts)):
        words[index] = find(table, starts[index], ends[index])


def find_all(table: WordTable, starts: Array, ends: Array) -> Array:
    words = np.empty(len(starts), np.int64)
    _find_each(table, starts, ends, words)
    return words


def word_ends(labels: Array) -> Array:
    ends = np.flatnonzero(labels.view(bool))
    ends += 1
    return ends


class WordTypes(NamedTuple):
    """One span for each distinct word, and its number of tokens."""

    starts: Array
    ends: Array
    counts: Array


def clear(table: WordTable) -> None:
    table.slots[: table.cursors[0]].view(np.uint64)[:] = 0
    table.cursors[:] = 2 ** (64 - int(table.shift)) + 1, ABSENT


def count_types(table: WordTable, labels: Array) -> WordTypes:
    """Empty the table and count the words of a segmentation, each at its first occurrence."""
    clear(table)
    add_all(table, word_ends(labels))
    return live_types(table)


@kernel
def _list_live(table: WordTable, live: Array) -> int:
    found = 0
    for word in range(len(live)):
        # The write is unconditional, since no processor could predict which slots are live.
        live[np.uint64(found)] = word
        found += table.slots[np.uint64(word)].count > 0
    return found


@kernel
def _describe(table: WordTable, live: Array, types: WordTypes) -> None:
    for index, word in enumerate(live):
        detail = table.details[word]
        types.starts[index] = detail.start
        types.ends[index] = detail.start + detail.length
        types.counts[index] = table.slots[word].count


def live_types(table: WordTable) -> WordTypes:
    """The words that have a token, in the order of their slots."""
    live = np.empty(table.cursors[0], np.uint32)
    size = _list_live(table, live)
    types = WordTypes(np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int32))
    _describe(table, live[:size], types)
    return types
