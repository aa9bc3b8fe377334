"""A unigram model of all short substrings, fitted by stepwise EM (Liang and Klein 2009).

A word's weight is its probability times ``exp(-length ** exponent)``. Without that penalty,
maximum likelihood would make each sentence one word.
"""

from collections.abc import Callable

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import kernel
from segmenter.segmentation.lexicon.substrings import UNIQUE, room_at, substring_ids

LONGEST_WORD = 12
_BATCHES = 30
_DECAY = 0.7
_PIECE = 1000  # longer stretches are cut, so that a one-line file still has mini-batches
_NEGLIGIBLE = 1e-9
_TINY = 1e-250


@kernel
def _forward(
    ids: Array,
    counts: Array,
    weights: Array,
    first: int,
    last: int,
    best: bool,
    arcs: Array,
    totals: Array,
) -> None:
    """``arcs[j, l] / totals[j]`` is the chance that a word which ends at j has l + 1 units."""
    for row in range(1, last - first + 1):
        factor, total = 1.0, 0.0
        for column in range(min(row, LONGEST_WORD)):
            word = ids[np.uint64(first + row - column - 1), np.uint64(column)]
            arc = counts[np.uint64(word)] * weights[column] * factor
            arcs[np.uint64(row), np.uint64(column)] = arc
            total = max(total, arc) if best else total + arc
            factor *= totals[np.uint64(row - column - 1), 1]
        totals[row, 0], totals[row, 1] = total, 1 / max(total, _TINY)


@kernel
def _expect(
    ids: Array,
    constraints: Array,
    counts: Array,
    weights: Array,
    starts: Array,
    ends: Array,
    arcs: Array,
    totals: Array,
    words: Array,
    expected: Array,
) -> int:
    """List the expected tokens of the pieces in `words` and `expected`; return how many."""
    found = 0
    for piece in range(len(starts)):
        first, size = starts[piece], ends[piece] - starts[piece]
        if constraints[first] == JOIN:
            if size <= LONGEST_WORD:
                words[found], expected[found], found = ids[first, size - 1], 1.0, found + 1
            continue
        _forward(ids, counts, weights, first, first + size, False, arcs, totals)
        # Going back, the first column becomes the chance of a boundary at each position.
        totals[:size, 0], totals[size, 0] = 0.0, 1.0
        for row in range(size, 0, -1):
            share = totals[row, 0] * totals[row, 1]
            for column in range(min(row, LONGEST_WORD)):
                tokens = share * arcs[np.uint64(row), np.uint64(column)]
                totals[np.uint64(row - column - 1), 0] += tokens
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
    counts: Array,
    weights: Array,
    starts: Array,
    ends: Array,
    arcs: Array,
    totals: Array,
    labels: Array,
) -> None:
    for piece in range(len(starts)):
        first, row = starts[piece], ends[piece] - starts[piece]
        _forward(ids, counts, weights, first, first + row, True, arcs, totals)
        while row > 0:
            labels[first + row - 1] = 1
            column = 0
            while column + 1 < min(row, LONGEST_WORD) and arcs[row, column] < totals[row, 0]:
                column += 1
            row -= column + 1


class StepwiseEM:
    """The substrings of a corpus, ready to be fitted with any exponent, from any thread."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        breaks = corpus.constraints == BREAK
        edges = np.concatenate(([0], np.flatnonzero(breaks) + 1))
        for index in np.flatnonzero(np.diff(edges) > _PIECE):
            breaks[edges[index] + _PIECE - 1 : edges[index + 1] : _PIECE] = True
        self.ends = np.flatnonzero(breaks) + 1
        self.starts = np.concatenate(([0], self.ends[:-1]))
        self.ids, repeated = substring_ids(corpus.units, breaks, LONGEST_WORD)
        unique = (self.ids == UNIQUE) & (
            np.arange(LONGEST_WORD) < room_at(breaks, LONGEST_WORD)[:, None]
        )
        self.size = repeated + int(np.count_nonzero(unique))
        self.ids[unique] = np.arange(repeated, self.size, dtype=np.int32)

    def segment(
        self, exponent: float, passes: int, rng: np.random.Generator, tick: Callable[[], object]
    ) -> Array:
        """Fit, calling `tick` after each pass, and return the most probable labels."""
        penalty = np.exp(-(np.arange(1.0, LONGEST_WORD + 1) ** exponent))
        arcs, totals = np.zeros((_PIECE + 1, LONGEST_WORD)), np.ones((_PIECE + 1, 2))
        counts, total = np.ones(self.size), float(self.size)
        # Only ratios matter, so instead of old counts decaying, new ones weigh ever more.
        inflation, updates = 1.0, 0
        for _ in range(passes):
            order = rng.permutation(len(self.starts))
            for batch in np.array_split(order, min(_BATCHES, len(order))):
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
                    totals,
                    words,
                    expected,
                )
                step = (updates + 2) ** -_DECAY
                inflation, updates = inflation / (1 - step), updates + 1
                total += _accumulate(counts, words[:found], expected[:found], step * inflation)
            tick()
        labels = np.zeros(len(self.corpus), np.uint8)
        _viterbi(self.ids, counts, penalty / total, self.starts, self.ends, arcs, totals, labels)
        return self.corpus.constrain(labels)
