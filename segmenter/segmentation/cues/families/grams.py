"""The short substrings of a text, which every family of cues counts."""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import Corpus
from segmenter.jit import inline, kernel
from segmenter.segmentation.lexicon.substrings import UNIQUE, room_at, substring_ids

LONGEST_GRAM = 10
LEFT, RIGHT = 0, 1


class Grams(NamedTuple):
    """Attributes
    ----------
    ids : (n, LONGEST_GRAM)
        Of the substring at ``[start, length - 1]``; UNIQUE if it occurs once or crosses an edge.
    counts : (ids,)
    room : (2, n)
        How many units lie between each site and the edge on its LEFT, and on its RIGHT.
    """

    ids: Array
    counts: Array
    room: Array


@kernel
def _count(ids: Array, counts: Array) -> None:
    for gram in ids:
        counts[np.uint64(gram)] += 1


def count_grams(corpus: Corpus) -> Grams:
    edges = np.zeros(len(corpus), bool)
    edges[corpus.offsets[1:] - 1] = True
    ids, size = substring_ids(corpus.units, edges, LONGEST_GRAM)
    counts = np.zeros(size, np.int32)
    _count(ids.ravel(), counts)
    counts[UNIQUE] = 1
    left = room_at(np.roll(edges, 1)[::-1].copy(), 255)[::-1]
    right = np.roll(room_at(edges, 255), -1) * ~edges
    return Grams(ids, counts, np.stack((left, right)))


@inline
def beside(grams: Grams, site: int, side: int, length: int) -> np.uint64:
    """The substring of `length` units that touches the site on that side."""
    if length > grams.room[side, site]:
        return np.uint64(UNIQUE)
    start = site + 1 - length * (side == LEFT)
    return np.uint64(grams.ids[np.uint64(start), np.uint64(length - 1)])


@inline
def across(grams: Grams, site: int, left: int, right: int) -> np.uint64:
    """The substring of `left` units before the site and `right` after it."""
    if left > grams.room[LEFT, site] or left + right > LONGEST_GRAM:
        return np.uint64(UNIQUE)
    return np.uint64(grams.ids[np.uint64(site + 1 - left), np.uint64(left + right - 1)])


@inline
def log(value: float) -> float:
    """In single precision, which is twice as fast."""
    return np.float64(math.log(np.float32(value)))


@inline
def put(row: Array, column: int, cues: tuple[float, ...]) -> int:
    """Write `cues` from `column` on, and return the next column."""
    for offset in range(len(cues)):
        row[np.uint64(column + offset)] = cues[offset]
    return column + len(cues)
