"""A unigram model of all short substrings, fitted by stepwise EM (Liang and Klein 2009).

A word's weight is its probability times ``exp(-length ** exponent)``. Without that penalty,
maximum likelihood would make each sentence one word.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, positions_of
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import kernel, record
from segmenter.segmentation.lexicon.substrings import UNIQUE, room_at, substring_ids

LONGEST_WORD = 12
_BATCHES = 30
_DECAY = 0.7
_PIECE = 1000  # longer stretches are cut, so that a one-line file still has mini-batches
_NEGLIGIBLE = 1e-9
_TINY = 1e-250
# Of the position j: ``alpha[j] / alpha[j - 1]``, its inverse, whether a word may start there, and
# the chance that one does.
_ROW = record(growth=np.float64, shrink=np.float64, opens=np.float64, boundary=np.float64)


@kernel
def _forward(
    ids: Array,
    constraints: Array,
    counts: Array,
    weights: Array,
    first: int,
    last: int,
    best: bool,
    arcs: Array,
    rows: Array,
) -> None:
    """``alpha[j] = sum_l alpha[j - l - 1] weight(the word of l + 1 units that ends at j)``.

    ``arcs[j, l]`` is a term of that sum over ``alpha[j - 1]``. With `best`, the sum is a maximum.
    Alpha only sets the scale after a JOIN, where no word starts.
    """
    for row in range(1, last - first + 1):
        factor, total = 1.0, 0.0
        for column in range(min(row, LONGEST_WORD)):
            word = ids[np.uint64(first + row - column - 1), np.uint64(column)]
            arc = counts[np.uint64(word)] * weights[column] * factor
            arc *= rows[np.uint64(row - column - 1)].opens
            arcs[np.uint64(row), np.uint64(column)] = arc
            total = max(total, arc) if best else total + arc
            factor *= rows[np.uint64(row - column - 1)].shrink
        rows[row].growth, rows[row].shrink = total, 1 / max(total, _TINY)
        rows[row].opens = constraints[first + row - 1] != JOIN


@kernel
def _expect(
    ids: Array,
    constraints: Array,
    counts: Array,
    weights: Array,
    starts: Array,
    ends: Array,
    arcs: Array,
    rows: Array,
    words: Array,
    expected: Array,
) -> int:
    """List the expected tokens of the pieces in `words` and `expected`; return how many."""
    found = 0
    for piece in range(len(starts)):
        first, size = starts[piece], ends[piece] - starts[piece]
        _forward(ids, constraints, counts, weights, first, first + size, False, arcs, rows)
        for row in range(size + 1):
            rows[row].boundary = row == size
        for row in range(size, 0, -1):
            share = rows[row].boundary * rows[row].shrink
            for column in range(min(row, LONGEST_WORD)):
                tokens = share * arcs[np.uint64(row), np.uint64(column)]
                rows[np.uint64(row - column - 1)].boundary += tokens
                words[found] = ids[np.uint64(first + row - column - 1), np.uint64(column)]
                expected[found] = tokens
                found += tokens > _NEGLIGIBLE
    return found


@kernel
def _accumulate(counts: Array, words: Array, expected: Array, weight: float) -> float:
    total = 0.0
    for index in range(len(words)):
        counts[np.uint64(words[index])] += weight * expected[index]
        total += weight * expected[index]
    return total


@kernel
def _viterbi(
    ids: Array,
    constraints: Array,
    counts: Array,
    weights: Array,
    starts: Array,
    ends: Array,
    arcs: Array,
    rows: Array,
    labels: Array,
) -> None:
    for piece in range(len(starts)):
        first, row = starts[piece], ends[piece] - starts[piece]
        _forward(ids, constraints, counts, weights, first, first + row, True, arcs, rows)
        while row > 0:
            labels[first + row - 1] = 1
            column = 0
            while column + 1 < min(row, LONGEST_WORD) and arcs[row, column] < rows[row].growth:
                column += 1
            row -= column + 1


class Fit(NamedTuple):
    """A substring's probability is its count over `total`; `penalty` is by its length."""

    counts: Array
    total: float
    penalty: Array


def _scratch() -> tuple[Array, Array]:
    return np.zeros((_PIECE + 1, LONGEST_WORD)), np.ones(_PIECE + 1, _ROW)


class StepwiseEM:
    """The substrings of a corpus, ready to be fitted with any exponent, from any thread."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        breaks = corpus.isolating(LONGEST_WORD) == BREAK
        self.given = breaks.astype(np.uint8)
        edges = np.concatenate(([0], np.flatnonzero(breaks) + 1))
        for index in np.flatnonzero(np.diff(edges) > _PIECE):
            breaks[edges[index] + _PIECE - 1 : edges[index + 1] : _PIECE] = True
        self.ends = np.flatnonzero(breaks) + 1
        self.starts = np.concatenate(([0], self.ends[:-1]))
        # Words that are too long to list, and cannot be cut, have no say.
        known = np.zeros(len(corpus), bool)
        known[positions_of(*corpus.unbreakable(LONGEST_WORD))] = True
        self.starts, self.ends = self.starts[~known[self.starts]], self.ends[~known[self.starts]]
        self.ids, repeated = substring_ids(corpus.units, breaks, LONGEST_WORD)
        unique = (self.ids == UNIQUE) & (
            np.arange(LONGEST_WORD) < room_at(breaks, LONGEST_WORD)[:, None]
        )
        self.size = repeated + int(np.count_nonzero(unique))
        self.ids[unique] = np.arange(repeated, self.size, dtype=np.int32)

    def fit(
        self, exponent: float, passes: int, rng: np.random.Generator, tick: Callable[[], object]
    ) -> Fit:
        """`tick` is called after each pass."""
        penalty = np.exp(-(np.arange(1.0, LONGEST_WORD + 1) ** exponent))
        arcs, rows = _scratch()
        counts, total = np.ones(self.size), float(self.size)
        # Only ratios matter, so instead of old counts decaying, new ones weigh ever more.
        inflation, updates = 1.0, 0
        for _ in range(passes):
            order = rng.permutation(len(self.starts))
            for batch in np.array_split(order, max(min(_BATCHES, len(order)), 1)):
                batch.sort()
                starts, ends = self.starts[batch], self.ends[batch]
                most = int((ends - starts).sum()) * LONGEST_WORD + 1
                words, expected = np.empty(most, np.int32), np.empty(most)
                found = _expect(
                    self.ids,
                    self.corpus.constraints,
                    counts,
                    penalty / total,
                    starts,
                    ends,
                    arcs,
                    rows,
                    words,
                    expected,
                )
                step = (updates + 2) ** -_DECAY
                inflation, updates = inflation / (1 - step), updates + 1
                total += _accumulate(counts, words[:found], expected[:found], step * inflation)
            tick()
        return Fit(counts, total, penalty)

    def decode(self, fit: Fit) -> Array:
        """The most probable labels."""
        (counts, total, penalty), (arcs, rows) = fit, _scratch()
        labels = np.zeros(len(self.corpus), np.uint8)
        _viterbi(
            self.ids,
            self.corpus.constraints,
            counts,
            penalty / total,
            self.starts,
            self.ends,
            arcs,
            rows,
            labels,
        )
        return self.corpus.constrain(labels | self.given)
