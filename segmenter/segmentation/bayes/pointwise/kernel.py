"""The collapsed Gibbs sweep of the Dirichlet-process model, one boundary at a time.

A site's bit is 1 if ``odds > (u / (1 - u)) ** (1 / tau)`` for a uniform u. The leading bits of u
bracket that threshold from a table, which settles nearly every site with a few multiplications.
The rest, and words whose G0 could underflow, are settled in logarithms. The present words stay
in the counts and are subtracted, so that those are written only when a bit changes.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import FREE
from segmenter.jit import cast_int, inline, kernel, prefetch_item, rarely
from segmenter.segmentation.bayes.bases.spelling import SpanWeights, log_g0
from segmenter.segmentation.bayes.pointwise.word_counts import (
    LONGEST_INDEXED,
    WordCounts,
    change_count,
    count_of,
    same_word,
    short_id,
)

BRACKETS = 1024
# Prefix products would underflow, so their logarithms wrap around. A span across a wrap comes
# out too large by exp(_WRAP), which gives it away.
_WRAP = 500.0
_UNWRAP = math.exp(-_WRAP)
_SAFE_LOG = 240.0
# The tables of a smaller text stay in the processor's caches, and prefetching only costs time.
_UNITS_IN_CACHE = 200_000
_WRAPPED = math.exp(_WRAP / 2)


class Masses(NamedTuple):
    """``log(s G0) = log_opening[start] + log_closing[end]`` for spans longer than `short`.

    Up to the length `safe`, ``s G0`` is also ``opening[start] * closing[end]``, unwrapped.
    """

    opening: Array
    closing: Array
    log_opening: Array
    log_closing: Array
    short: int
    safe: int
    weights: SpanWeights
    log_s: float


@kernel
def _fill_prefixes(masses: Masses) -> None:
    gram, step, stop = masses.weights
    last_column = step.shape[1] - 1
    total = wrapped = 0.0
    for position in range(len(gram)):
        first = masses.log_s
        for column in range(min(last_column, len(gram) - position)):
            row = gram[position + column]
            first += step[row, column] - step[row, last_column]
        masses.log_opening[position] = first - total
        masses.opening[position] = math.exp(first - wrapped)
        row = gram[position]
        total += step[row, last_column]
        wrapped += step[row, last_column]
        if wrapped < -_WRAP:
            wrapped += _WRAP
        masses.log_closing[position + 1] = total + stop[row, last_column]
        masses.closing[position + 1] = math.exp(wrapped + stop[row, last_column])


def new_masses(weights: SpanWeights, s: float) -> Masses:
    size, order = len(weights.gram), weights.step.shape[1]
    room = _SAFE_LOG - abs(math.log(s)) - np.abs(weights.stop).max()
    safe = int(room / max(-weights.step.min(), 1))
    a, b, c, d = (np.zeros(size + 1) for _ in range(4))
    masses = Masses(a, b, c, d, max(order - 2, 0), safe, weights, math.log(s))
    _fill_prefixes(masses)
    return masses


@lru_cache(maxsize=4)
def thresholds_at(tau: float) -> Array:
    """``(u / (1 - u)) ** (1 / tau)`` at the edges of the brackets."""
    u = np.linspace(0, 1, BRACKETS + 1)
    with np.errstate(all="ignore"):
        return (u / (1 - u)) ** (1 / tau)


@inline
def _mass(masses: Masses, start: int, end: int) -> float:
    mass = masses.opening[np.uint64(start)] * masses.closing[np.uint64(end)]
    return mass * _UNWRAP if mass > _WRAPPED else mass


@inline
def _log_mass(masses: Masses, start: int, end: int) -> float:
    if end - start <= masses.short:
        return masses.log_s + log_g0(masses.weights, start, end)
    return masses.log_opening[start] + masses.log_closing[end]


@inline
def mass_of(masses: Masses, start: int, end: int) -> float:
    """``s G0`` of any span. It may underflow."""
    if masses.short < end - start <= masses.safe:
        return _mass(masses, start, end)
    return math.exp(_log_mass(masses, start, end))


@inline
def _log_weight(words: WordCounts, masses: Masses, start: int, end: int, own: int) -> float:
    log_mass = _log_mass(masses, start, end)
    count = count_of(words, start, end, own)
    return math.log(count + math.exp(log_mass)) if count > 0 else log_mass


@kernel
def site_log_odds(
    words: WordCounts, masses: Masses, start: int, cut: int, end: int, bit: int, scale: float
) -> float:
    """``log p(1) - log p(0)`` at `cut`, where `scale` is ``(1 - gamma) / (n + 1 + s)``."""
    same = int(same_word(words, start, cut, end))
    if end - start <= masses.safe and not masses.short:
        prev = count_of(words, start, cut, bit * (1 + same)) + _mass(masses, start, cut)
        next_ = count_of(words, cut, end, bit * (1 + same) - same) + _mass(masses, cut, end)
        full = count_of(words, start, end, 1 - bit) + _mass(masses, start, end)
        return math.log(scale * (prev / full) * next_)
    return (
        math.log(scale)
        + _log_weight(words, masses, start, cut, bit * (1 + same))
        + _log_weight(words, masses, cut, end, bit * (1 + same) - same)
        - _log_weight(words, masses, start, end, 1 - bit)
    )


@inline
def _weight(words: WordCounts, word: int, own: float, mass: float) -> float:
    return max(words.padded[np.uint64(word + 1)] - own, 0.0) + mass


@inline
def _prefetch_join(words: WordCounts, ends: Array, index: np.uint64) -> None:
    """Two neighbours joined are mostly a rare substring, whose count is in no cache."""
    if index < np.uint64(len(ends)):
        start = ends[index - np.uint64(2)]
        word = short_id(words, start, min(ends[index], start + LONGEST_INDEXED))
        prefetch_item(words.counts, word)


@kernel
def sweep(
    words: WordCounts,
    masses: Masses,
    labels: Array,
    constraints: Array,
    ends: Array,
    gamma: float,
    s: float,
    tau: float,
    thresholds: Array,
    brackets: Array,
    rng: np.random.Generator,
) -> None:
    """Visit every free site in order.

    `ends` are the words' ends before the sweep, and `brackets` the leading bits of each site's u.
    """
    tokens = len(ends)
    usual = 0 if masses.short else min(masses.safe, LONGEST_INDEXED)
    start, passed = 0, np.uint64(0)
    for cut in range(1, len(labels)):
        site = np.uint64(cut - 1)
        bit = cast_int(labels[site])
        passed += np.uint64(bit)
        end = ends[passed]
        if len(labels) > _UNITS_IN_CACHE:
            prefetch_item(words.ids, (cut + 160) * LONGEST_INDEXED)
            prefetch_item(words.table.windows, cut + 160)
            _prefetch_join(words, ends, passed + np.uint64(10))
        if rarely(constraints[site] != FREE):
            start = cut if bit else start
            continue
        bracket = np.uint64(brackets[site])
        drawn = settled = False
        if not rarely(end - start > usual):
            prev, next_ = short_id(words, start, cut), short_id(words, cut, end)
            full, own = short_id(words, start, end), float(bit)
            joined = _weight(words, full, 1 - own, _mass(masses, start, end)) * (tokens - bit + s)
            split = _weight(words, prev, own, _mass(masses, start, cut)) * (1 - gamma)
            split *= _weight(words, next_, own, _mass(masses, cut, end))
            if not rarely((prev | next_ | full) < 0 or prev == next_):
                drawn = split > joined * thresholds[bracket + np.uint64(bit)]
                if not rarely(drawn != bit):
                    # Arithmetic, because no processor could predict a branch on the bit.
                    start += (cut - start) & -bit
                    continue
                settled = drawn == (split > joined * thresholds[bracket + np.uint64(1 - bit)])
        if rarely(not settled):
            u = (bracket + rng.random()) / BRACKETS
            scale = (1 - gamma) / (tokens - bit + s)
            log_odds = site_log_odds(words, masses, start, cut, end, bit, scale)
            drawn = tau * log_odds > math.log(u / (1 - u))
        if drawn != bit:
            change = drawn - bit
            change_count(words, start, end, -change)
            change_count(words, start, cut, change)
            change_count(words, cut, end, change)
            tokens += change
            labels[site] = drawn
        start += (cut - start) & -int(drawn)
