"""All the words that a lattice finds likely, for a search index: also those that overlap."""

import math

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.jit import inline, kernel, record
from segmenter.learning.lattice import LENGTHS, LIMIT, LONGEST_WORD, Lattice

# A model is too sure of its best path, so its scores are scaled down. That was chosen on held-out
# parts of the Chinese and Thai training text.
SCALE = 0.7
LEAST_CHANCE = 0.003
_WORD = record(first=np.int64, last=np.int64, chance=np.float64)


@inline
def _log_add(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    if low == -math.inf or low < high - LIMIT:
        return high
    return high + math.log1p(math.exp(low - high))


@inline
def _site_score(lattice: Lattice, unit: int) -> float:
    if lattice.constraints[unit] == BREAK:
        return 0.0
    if lattice.constraints[unit] == JOIN:
        return -math.inf
    return float(min(max(lattice.sites[unit], -LIMIT), LIMIT))


@inline
def _score_words(lattice: Lattice, unit: int, scale: float, scores: Array) -> None:
    """Of those that end with this unit, by their length, and with the boundary after them."""
    site, spans = _site_score(lattice, unit), lattice.spans
    for length in range(1, len(scores)):
        scores[length] = scale * (site + lattice.lengths[min(length, LENGTHS)])
    for span in range(spans.firsts[unit], spans.firsts[unit + 1]):
        scores[spans.sizes[span]] += scale * lattice.scores[span]


@inline
def _go_forward(
    lattice: Lattice, first: int, size: int, scale: float, scores: Array, forward: Array
) -> None:
    forward[0], distant = 0.0, -math.inf  # the mass from which only an overlong word leads on
    for end in range(1, size + 1):
        _score_words(lattice, first + end - 1, scale, scores)
        if end > LONGEST_WORD:
            distant = _log_add(distant, forward[end - LONGEST_WORD - 1])
        total = distant + scores[LONGEST_WORD + 1]
        for length in range(1, min(end, LONGEST_WORD) + 1):
            total = _log_add(total, forward[end - length] + scores[length])
        forward[end] = total


@kernel
def _find_words(
    lattice: Lattice, scale: float, least_log: float, scores: Array, work: Array, found: Array
) -> int:
    """Goes forward and then backward through each stretch between known boundaries. Fills what
    there is room for in `found`, and returns how many there are."""
    forward, backward, overlong = work[0], work[1], work[2]
    first = count = 0
    for stop in range(1, len(lattice.sites) + 1):
        if lattice.constraints[stop - 1] != BREAK:
            continue
        size, distant = stop - first, -math.inf
        _go_forward(lattice, first, size, scale, scores, forward)
        backward[:size], backward[size] = -math.inf, 0.0
        for end in range(size, 0, -1):
            if end + LONGEST_WORD < size:
                distant = _log_add(distant, overlong[end + LONGEST_WORD + 1])
                backward[end] = _log_add(backward[end], distant)
            _score_words(lattice, first + end - 1, scale, scores)
            overlong[end] = scores[LONGEST_WORD + 1] + backward[end]
            for length in range(1, min(end, LONGEST_WORD) + 1):
                onward = scores[length] + backward[end]
                backward[end - length] = _log_add(backward[end - length], onward)
                log_chance = forward[end - length] + onward - forward[size]
                if log_chance > least_log:
                    if count < len(found):
                        word = found[count]
                        word.first, word.last = first + end - length, first + end - 1
                        word.chance = math.exp(log_chance)
                    count += 1
        first = stop
    return count


def likely_words(lattice: Lattice, scale: float = SCALE, least: float = LEAST_CHANCE) -> Array:
    """The `first` and `last` unit and the `chance` of each word, if that is over `least`."""
    scores, work = np.empty(LONGEST_WORD + 2), np.empty((3, len(lattice.sites) + 1))
    count, room = 4 * len(lattice.sites) + 1, 0
    while count > room:
        room = count
        found = np.empty(room, _WORD)
        count = _find_words(lattice, scale, math.log(least), scores, work, found)
    return found[:count]
