"""A word list as evidence: each listed word multiplies the odds of the segmentations that use it.

With odds o[j] of a boundary at j, and ``e^bonus`` for a listed word or else 1 as its factor::

    alpha[j] = o[j] sum_i alpha[i] factor(i, j)

The sum over all i is a running one, so only the listed words need be visited.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from segmenter.arrays import Array, Arrays, offsets_of, positions_of
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.span_index import (
    MISSING,
    SpanIndex,
    extended,
    index_of,
    number_of,
    span_keys,
)
from segmenter.jit import inline, kernel
from segmenter.storage import TINY, expect, expect_offsets

_LONGEST = 40
# The odds that the cues give rest on the same repetitions, so a word's own are discounted.
_TRUST, _MOST = 0.5, 15.0
_LIMIT = 30.0


@inline
def _add(first: float, second: float) -> float:
    """Of two logarithms."""
    high, low = max(first, second), min(first, second)
    return high if low <= high - _LIMIT else high + math.log1p(math.exp(low - high))


@kernel
def _weigh(
    index: SpanIndex,
    extras: Array,
    symbols: Array,
    ends: Array,
    log_odds: Array,
    arriving: Array,
    leaving: Array,
) -> None:
    """`extras` are ``log(e^bonus - 1)``. In each stretch, `arriving` and `leaving` are the log
    masses of the paths up to a boundary, without its own odds, and of those on from it."""
    first = 0
    for last in ends:
        unlisted = -np.inf
        arriving[first : last + 1] = -np.inf
        for start in range(first, last):
            mass = arriving[start] + log_odds[start - 1] if start > first else 0.0
            unlisted, key = _add(unlisted, mass), np.uint64(0)
            arriving[start + 1] = _add(arriving[start + 1], unlisted)
            for end in range(start + 1, min(start + _LONGEST, last) + 1):
                key = extended(key, symbols[end - 1])
                word = number_of(index, key)
                if word == MISSING:
                    break
                arriving[end] = _add(arriving[end], mass + extras[word])
        unlisted, leaving[last], total = -np.inf, 0.0, arriving[last]
        for start in range(last - 1, first, -1):
            unlisted = mass = _add(unlisted, leaving[start + 1])
            key = np.uint64(0)
            for end in range(start + 1, min(start + _LONGEST, last) + 1):
                key = extended(key, symbols[end - 1])
                word = number_of(index, key)
                if word == MISSING:
                    break
                mass = _add(mass, leaving[end] + extras[word])
            leaving[start] = mass + log_odds[start - 1]
            log_p = min(arriving[start] + leaving[start] - total, -1e-9)
            log_odds[start - 1] = log_p - math.log(-math.expm1(log_p))
        first = last


@dataclass(frozen=True)
class Dictionary:
    """Words in some model's symbols. Of two equal ones, the later counts."""

    symbols: Array
    offsets: Array
    bonuses: Array

    @classmethod
    def of(
        cls, symbols: Array, offsets: Array, counts: Array, weight: float, text_counts: Array
    ) -> "Dictionary":
        """A word's bonus grows with how much likelier it is from the list, which has the share
        `weight` of the text's words, than from letters drawn by `text_counts`."""
        known = np.pad(text_counts, (0, symbols.max(initial=0) + 1)) + 0.5
        surprisals = np.append(0, np.cumsum(-np.log(known[symbols] / known.sum())))
        log_ratios = np.log(counts / counts.sum()) + np.diff(surprisals[offsets])
        bonuses = _TRUST * np.logaddexp(0, log_ratios + math.log(weight / (1 - weight)))
        return cls(symbols, offsets, bonuses.clip(1e-3, _MOST).astype(np.float32))

    def __add__(self, other: "Dictionary") -> "Dictionary":
        return Dictionary(
            np.concatenate((self.symbols, other.symbols)),
            np.concatenate((self.offsets, other.offsets[1:] + len(self.symbols))),
            np.concatenate((self.bonuses, other.bonuses)),
        )

    @cached_property
    def _lookup(self) -> tuple[SpanIndex, Array]:
        """Of the words and, so that a search knows when to give up, their beginnings."""
        starts, ends = self.offsets[:-1], np.minimum(self.offsets[1:], self.offsets[:-1] + _LONGEST)
        inner = np.repeat(starts, ends - starts), positions_of(starts, ends) + 1
        beginnings = np.unique(span_keys(self.symbols, *inner))
        keys = np.concatenate((beginnings, span_keys(self.symbols, starts, self.offsets[1:])))
        extras = np.full(len(beginnings) + 1, -np.inf), np.log(np.expm1(self.bonuses))
        return index_of(keys), np.concatenate(extras)

    def weigh(self, corpus: Corpus, symbols: Array, log_odds: Array) -> Array:
        """The log odds of each boundary, with the list taken into account."""
        if not len(self.bonuses):
            return log_odds
        weighed = np.where(corpus.constraints == JOIN, -10 * _LIMIT, log_odds).astype(float)
        ends = np.flatnonzero(corpus.constraints == BREAK) + 1
        arriving, leaving = np.empty((2, len(corpus) + 1))
        _weigh(*self._lookup, symbols, ends, weighed, arriving, leaving)
        return weighed.clip(-_LIMIT, _LIMIT).astype(np.float32)

    def arrays(self) -> Arrays:
        return {"symbols": self.symbols, "offsets": self.offsets, "bonuses": self.bonuses}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Dictionary":
        symbols = expect(arrays["symbols"], np.int32, (None,), 0)
        offsets = expect_offsets(arrays["offsets"], len(symbols))
        bonuses = expect(arrays["bonuses"], np.float32, (len(offsets) - 1,), TINY, _MOST)
        return cls(symbols, offsets, bonuses)


NO_WORDS = Dictionary(np.zeros(0, np.int32), offsets_of([]), np.zeros(0, np.float32))
