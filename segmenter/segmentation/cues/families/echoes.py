"""What the last round believed of the other sites that have the same units around them."""

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel, record
from segmenter.segmentation.cues.families.grams import LEFT, Grams, across, beside, log
from segmenter.segmentation.lexicon.substrings import UNIQUE

_ORDERS = 8
# Units before and after the site, from the narrowest window.
_WINDOWS = ((1, 1), (1, 2), (2, 1), (2, 2), (3, 3), (4, 4))
_PRIOR_SITES = 1.5
# The probabilities of a boundary, summed over a substring's occurrences. One of odd length has
# two middles.
_SUMS = record(before=np.float32, after=np.float32, early=np.float32, late=np.float32)


@kernel
def _sum(grams: Grams, chances: Array, sums: Array) -> None:
    for start in range(len(chances)):
        for length in range(1, _ORDERS + 1):
            gram = np.uint64(grams.ids[start, length - 1])
            if gram == UNIQUE:
                break
            total = sums[gram]
            total.before += chances[start - 1]
            total.after += chances[start + length - 1]
            total.early += chances[start + length // 2 - 1]
            total.late += chances[start + (length + 1) // 2 - 1]


@inline
def _smoothed(count: int, total: float, own: float, prior: float) -> float:
    return (total - own + _PRIOR_SITES * prior) / (count - 1 + _PRIOR_SITES) if count > 1 else prior


@inline
def _log_odds(p: float) -> float:
    return log((p + 0.002) / (1.002 - p))


@kernel
def _fill(grams: Grams, chances: Array, sums: Array, rate: float, sites: Array, out: Array) -> None:
    for index, site in enumerate(sites):
        own, column = chances[site], 0
        for side in range(2):
            mean = rate
            for order in range(1, _ORDERS + 1):
                gram = beside(grams, site, side, order)
                total = sums[gram].after if side == LEFT else sums[gram].before
                mean = _smoothed(grams.counts[gram], total, own, mean)
                out[index, column], column = _log_odds(mean), column + 1
        prior = rate
        for left, right in _WINDOWS:
            gram = across(grams, site, left, right)
            total = sums[gram].early if left <= right else sums[gram].late
            mean = _smoothed(grams.counts[gram], total, own, prior)
            out[index, column], column = _log_odds(mean), column + 1
            prior = mean if left == right else prior


class Echoes:
    width = 2 * _ORDERS + len(_WINDOWS)

    def __init__(self, grams: Grams, chances: Array) -> None:
        self.grams, self.chances, self.rate = grams, chances, float(chances.mean())
        self.sums = np.zeros(len(grams.counts), _SUMS)
        _sum(grams, chances, self.sums)

    def fill(self, sites: Array, out: Array) -> None:
        _fill(self.grams, self.chances, self.sums, self.rate, sites, out)
