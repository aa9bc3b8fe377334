"""Which sentences teach most for their length.

A doubt is worth settling as far as the same doubt recurs, so sites are grouped by the units around
them. Sentences are taken greedily, and a group that one has covered is worth little to the next.
"""

import heapq
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.span_index import span_keys
from segmenter.jit import kernel

_DOUBTFUL = 0.003
_POWER, _LEFT_OVER = 0.7, 0.3
# Reading a sentence costs about this many letters more than it has.
_OVERHEAD = 15
_CANDIDATES = 2000


@kernel
def _value(groups: Array, weights: Array, worth: Array, counted: Array) -> float:
    """Each group counts once. `counted` is all false, before and after."""
    total = 0.0
    for index, group in enumerate(groups):
        total += weights[index] * worth[group] * (not counted[group])
        counted[group] = True
    for group in groups:
        counted[group] = False
    return total


def most_instructive(corpus: Corpus, doubts: Array, count: int) -> list[int]:
    """Sentences, the best first. `doubts` has each site's chance of being wrong."""
    sites = np.flatnonzero(doubts > min(_DOUBTFUL, doubts.max() / 2))
    reach = 4 if corpus.entropy() < 4 else 3
    spans = (sites + 1 - reach, sites + 1), (sites + 1, sites + 1 + reach)
    sides = [span_keys(corpus.units, *np.clip(span, 0, len(corpus))) for span in spans]
    # Groups are the keys' leading bits. The few that collide cost less than sorting would.
    shift = np.uint64(64 - min(len(sites).bit_length() + 4, 20))
    groups = (np.stack((sides[0], ~sides[1]), axis=1).ravel() >> shift).astype(np.int64)
    # A draft is too sure of itself, so small doubts count for more than their size.
    weights = np.repeat(np.sqrt(doubts[sites]), 2)
    worth = np.bincount(groups, weights) ** _POWER
    edges, costs = 2 * np.searchsorted(sites, corpus.offsets), np.diff(corpus.offsets) + _OVERHEAD
    sums = np.append(0, np.cumsum(weights * worth[groups]))
    values = np.diff(sums[edges]) / costs
    best = np.argsort(-values, kind="stable")[: max(_CANDIDATES, 4 * count)]
    best = best[values[best] > 0]
    heap = list(zip((-values[best]).tolist(), best.tolist(), strict=True))
    chosen: list[int] = []
    covered, counted = np.zeros((2, len(worth)), bool)
    pairs = cache(partial(_pairs, corpus))
    while heap and len(chosen) < count:
        _, sentence = heapq.heappop(heap)
        span = slice(edges[sentence], edges[sentence + 1])
        value = _value(groups[span], weights[span], worth, counted) / costs[sentence]
        if heap and value < -heap[0][0] - 1e-12:
            heapq.heappush(heap, (-value, sentence))
            continue
        own = list(set(groups[span].tolist()))
        if not _is_near_repeat(pairs, sentence, chosen, covered[own]):
            chosen.append(sentence)
            covered[own] = True
            worth[own] *= _LEFT_OVER
    return chosen


def _pairs(corpus: Corpus, k: int) -> set[tuple[int, int]]:
    return set(pairwise([-1, *corpus.units[corpus.offsets[k] : corpus.offsets[k + 1]].tolist()]))


def _is_near_repeat(
    pairs: Callable[[int], set[tuple[int, int]]], sentence: int, chosen: list[int], covered: Array
) -> bool:
    if np.count_nonzero(covered) / len(covered) < 0.6:
        return False
    own = pairs(sentence)
    for other in map(pairs, chosen):
        shared = len(own & other)
        if shared > 0.75 * (len(own) + len(other) - shared):
            return True
    return False
