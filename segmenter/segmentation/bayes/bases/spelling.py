"""Distributions over spellings, and the weights that they give the spans of a text.

Symbols are the units 0 .. V - 1, then one for any unseen unit, then the word's edge. An n-gram
is one integer: its symbols are the digits, in base V + 2.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, Arrays, look_up
from segmenter.errors import InputError
from segmenter.jit import inline, kernel
from segmenter.storage import expect, nest, require, unnest


class Level(NamedTuple):
    """``p(x | h) = direct[h, x] + backoff[h] * p(x | h without its oldest symbol)``."""

    grams: Array
    direct: Array
    histories: Array
    backoff: Array

    @classmethod
    def discounted(cls, grams: Array, counts: Array, radix: int, discount: float) -> "Level":
        """Absolute discounting of the counts of sorted, distinct n-grams."""
        histories, owner = np.unique(grams // radix, return_inverse=True)
        totals = np.bincount(owner, counts, len(histories))
        direct = np.maximum(counts - discount, 0) / totals[owner]
        backoff = np.bincount(owner, np.minimum(counts, discount), len(histories)) / totals
        return cls(grams, direct, histories, backoff)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Level":
        parts = []
        for keys, values in ("grams", "direct"), ("histories", "backoff"):
            found = expect(arrays[keys], np.int64, (None,), 0)
            require((np.diff(found) > 0).all())
            parts += [found, expect(arrays[values], float, found.shape, 0, 1 + 1e-9)]
        return cls(*parts)


def check_order(order: int, radix: int) -> None:
    if radix**order >= 2**63:
        raise InputError(f"base.order={order} is too high for {radix - 2:,} distinct units")


def _distinct(keys: Array, bound: int) -> tuple[Array, Array]:
    """The distinct keys, all below `bound`, in order, and the place of each key among them."""
    if bound < 20 * len(keys):  # a table of all n-grams is then quicker than sorting
        seen, numbers = np.zeros(bound, bool), np.empty(bound, np.int32)
        seen[keys] = True
        distinct = np.flatnonzero(seen)
        numbers[distinct] = np.arange(len(distinct))
        return distinct, numbers[keys]
    distinct, at = np.unique(keys, return_inverse=True)
    return distinct, at.astype(np.int32)


class Grams(NamedTuple):
    """The distinct n-grams of a text, and which of them ends at each position."""

    keys: Array
    at: Array

    @classmethod
    def of(cls, units: Array, radix: int, order: int) -> "Grams":
        if order == 1:
            return cls(np.arange(radix), units)
        check_order(order, radix)
        keys = units.astype(np.int64)
        for back in range(1, order):
            keys[back:] += units[:-back] * np.int64(radix**back)
        return cls(*_distinct(keys, radix**order))


class SpanWeights(NamedTuple):
    """Log weights from which any span's log G0 is a sum.

    Attributes
    ----------
    gram : (n,) int32
        The row of each position.
    step, stop : (grams, order)
        For the unit at a position, and for ending the word after it. The column is the number
        of the word's units before it, capped at the last column.
    """

    gram: Array
    step: Array
    stop: Array


@inline
def log_g0(weights: SpanWeights, start: int, end: int) -> float:
    last_column = weights.step.shape[1] - 1
    total = weights.stop[weights.gram[end - 1], min(end - 1 - start, last_column)]
    for position in range(start, end):
        total += weights.step[weights.gram[position], min(position - start, last_column)]
    return total


@kernel
def fill_log_g0(weights: SpanWeights, starts: Array, ends: Array, values: Array) -> None:
    for index in range(len(values)):
        values[index] = log_g0(weights, starts[index], ends[index])


@dataclass(frozen=True)
class Spelling:
    """An interpolated n-gram model of words, which every base distribution is a case of.

    Attributes
    ----------
    unigram : (V + 2,)
    levels
        For histories of 1, 2, ... symbols, padded with edges before the word's start.
    beta
        The probability of stopping after each unit, or 0 if the edge is predicted like a unit.
    """

    unigram: Array
    levels: tuple[Level, ...] = ()
    beta: float = 0.0

    @property
    def order(self) -> int:
        return len(self.levels) + 1

    @property
    def radix(self) -> int:
        return len(self.unigram)

    def _probability(self, grams: Array, real: int) -> Array:
        """Of each n-gram's last symbol, when only its last `real` symbols are inside the word."""
        padding = self.radix**self.order - self.radix**real
        distinct, at = _distinct(grams % self.radix**real, self.radix**real)
        return self._interpolated(distinct + padding, self.order)[at]

    def _interpolated(self, grams: Array, length: int) -> Array:
        """For sorted n-grams of that length, which are far quicker to look up."""
        if length == 1:
            return self.unigram[grams]
        bound = self.radix ** (length - 1)
        shorter, at = _distinct(grams % bound, bound)
        level, lower = self.levels[length - 2], self._interpolated(shorter, length - 1)[at]
        backoff = look_up(level.histories, level.backoff, grams // self.radix, 1.0)
        return look_up(level.grams, level.direct, grams, 0.0) + backoff * lower

    def weights(self, grams: Grams) -> SpanWeights:
        columns = range(1, self.order + 1)
        step = np.column_stack([self._probability(grams.keys, real) for real in columns])
        if self.beta:
            step[:, 1:] *= 1 - self.beta
            stop = np.full_like(step, self.beta)
            if self.order == 1:
                # One column serves the first unit too, which pays no 1 - beta.
                step *= 1 - self.beta
                stop /= 1 - self.beta
        else:
            ended = grams.keys % self.radix ** (self.order - 1) * self.radix + self.radix - 1
            stop = np.column_stack(
                [self._probability(ended, min(real + 1, self.order)) for real in columns]
            )
            # No word is empty.
            step[:, 0] /= 1 - self._probability(np.array([self.radix - 1]), 1)
        return SpanWeights(grams.at, np.log(step), np.log(stop))

    def arrays(self) -> Arrays:
        arrays = {"unigram": self.unigram, "beta": np.array(self.beta)}
        for length, level in enumerate(self.levels, 2):
            arrays |= nest(f"level{length}", level._asdict())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Spelling":
        levels: list[Level] = []
        while level := unnest(f"level{len(levels) + 2}", arrays):
            levels.append(Level.from_arrays(level))
        unigram, beta = expect(arrays["unigram"], float, (None,), 0), float(arrays["beta"])
        require(len(unigram) > 2 and 0 <= beta < 1 and (beta or levels))
        return cls(unigram, tuple(levels), beta)
