"""Gibbs updates of Pitman-Yor discounts and strengths, by Teh's (2006) auxiliary variables."""

import numpy as np

from segmenter.arrays import Array
from segmenter.segmentation.bayes.restaurants.franchise import NONE, Franchise, Parameters

# Discounts are uniform a priori, and strengths exponential with this rate.
STRENGTH_RATE = 0.01
_ROUNDS = 5


def _at_least(values: Array) -> Array:
    """How many of the values exceed 1, 2, 3, ..."""
    return np.cumsum(np.bincount(values)[:1:-1])[::-1]


def resample_level(
    d: float, a: float, customers: Array, tables: Array, sizes: Array, rng: np.random.Generator
) -> tuple[float, float]:
    """New (d, a), given each restaurant's customers and tables and each table's size."""
    crowds = customers[customers > 1]
    later_tables, later_customers = _at_least(tables), _at_least(sizes)
    i, j = np.arange(1, len(later_tables) + 1), np.arange(1, len(later_customers) + 1)
    for _ in range(_ROUNDS):
        log_x = np.log(rng.beta(a + 1, crowds - 1)).sum()
        y = rng.binomial(later_tables, a / (a + d * i)).sum()
        if d:
            z = rng.binomial(later_customers, (j - 1) / (j - d)).sum()
            d = rng.beta(1 + later_tables.sum() - y, 1 + later_customers.sum() - z)
        a = rng.gamma(1 + y, 1 / (STRENGTH_RATE - log_x))
    return float(d), float(a)


def resample(franchise: Franchise, rng: np.random.Generator) -> Parameters:
    totals, (_, _, d1, a1, d2, a2) = franchise.totals, franchise.parameters
    words, tables = franchise.words[: totals["words"][0]], franchise.tables[: totals["tables"][0]]
    is_unigram = tables["parent"] == NONE
    sizes = tables["customers"]
    return Parameters(
        True,
        0.0,
        *resample_level(
            d1, a1, totals["customers"], totals["unigram_tables"], sizes[is_unigram], rng
        ),
        *resample_level(
            d2, a2, words["context_customers"], words["context_tables"], sizes[~is_unigram], rng
        ),
    )
