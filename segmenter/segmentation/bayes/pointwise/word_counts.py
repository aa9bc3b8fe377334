"""The pointwise sampler's counts: an array for short words, a hash table for the others."""

from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK
from segmenter.jit import inline, kernel, rarely
from segmenter.reuse import reused
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.lexicon import word_table
from segmenter.segmentation.lexicon.substrings import UNIQUE, substring_ids
from segmenter.segmentation.lexicon.word_table import WordTable

HASHED = -1
LONGEST_INDEXED = 16


class WordCounts(NamedTuple):
    """Counts of the words of one segmentation.

    Attributes
    ----------
    ids : (n * LONGEST_INDEXED,) int32
        Of the substrings; HASHED for listed words, whose bonus is in `table`.
    counts : (ids,) int32
        That of UNIQUE stays 0: such a word has no token but the one being resampled.
    padded
        `counts` after one more element, since the sweep reads a count before it checks for HASHED.
    """

    ids: Array
    counts: Array
    padded: Array
    table: WordTable


def new_counts(measure: BaseMeasure) -> WordCounts:
    words = measure.units[len(measure.corpus) :].tobytes(), measure.listed.tobytes()
    text = measure.corpus.fingerprint(), words
    ids, count = reused("substring ids", text, lambda: _number_substrings(measure))
    padded = np.zeros(count + 1, np.int32)
    return WordCounts(ids, padded[1:], padded, word_table.empty_like(measure.table))


def _number_substrings(measure: BaseMeasure) -> tuple[Array, int]:
    """`WordCounts.ids`, and one more than the highest of them."""
    breaks = np.zeros(len(measure.units), bool)
    breaks[: len(measure.corpus)] = measure.corpus.constraints == BREAK
    breaks[measure.listed[1:] - 1] = True
    ids, count = substring_ids(measure.units, breaks, LONGEST_INDEXED)
    starts, lengths = measure.listed[:-1], np.diff(measure.listed)
    listed = np.zeros(count, bool)
    listed[ids[starts[lengths <= LONGEST_INDEXED], lengths[lengths <= LONGEST_INDEXED] - 1]] = True
    listed[UNIQUE] = False
    if listed.any():
        ids[listed[ids]] = HASHED
    return ids.ravel(), count


def refill(words: WordCounts, measure: BaseMeasure, labels: Array, bonus: float) -> None:
    words.counts[:] = 0
    word_table.clear(words.table)
    word_table.favour(words.table, measure.listed, bonus)
    _add_all(words, word_table.word_ends(labels))


@inline
def short_id(words: WordCounts, start: int, end: int) -> int:
    # Unsigned indices spare Numba's test for negative ones.
    return words.ids[np.uint64(start * (LONGEST_INDEXED - 1) + end - 1)]


@inline
def id_of(words: WordCounts, start: int, end: int) -> int:
    return HASHED if rarely(end - start > LONGEST_INDEXED) else short_id(words, start, end)


@inline
def count_of(words: WordCounts, start: int, end: int, own: int) -> float:
    """The word's count and bonus, leaving out `own` of its tokens."""
    word = id_of(words, start, end)
    if word != HASHED:
        return float(max(words.counts[word] - own, 0))
    slot = word_table.find(words.table, start, end)
    return words.table.slots[slot].count - own + words.table.details[slot].bonus


@inline
def same_word(words: WordCounts, start: int, cut: int, end: int) -> bool:
    """Whether the words on the two sides of `cut` are the same."""
    return (
        cut - start == end - cut
        and id_of(words, start, cut) == id_of(words, cut, end)
        and word_table.same_units(words.table.units, start, cut, end - cut)
    )


@kernel
def _change_hashed(table: WordTable, start: int, end: int, change: int) -> None:
    if change > 0:
        word_table.add(table, start, end)
    else:
        word_table.remove(table, word_table.find(table, start, end))


@inline
def change_count(words: WordCounts, start: int, end: int, change: int) -> None:
    word = id_of(words, start, end)
    if rarely(word == HASHED):
        _change_hashed(words.table, start, end, change)
    else:
        words.counts[np.uint64(word)] += change * (word != UNIQUE)


@kernel
def _add_all(words: WordCounts, ends: Array) -> None:
    start = 0
    for end in ends:
        change_count(words, start, end, 1)
        start = end
