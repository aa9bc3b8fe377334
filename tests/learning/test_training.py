"""The semi-Markov CRF's gradient, against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest

from segmenter.learning import training
from segmenter.learning.lattice import LENGTHS, Spans
from segmenter.learning.training import CERTAIN, UNIQUE, Rates, Sites, Targets
from tests.segmentation.chains import parse

TEXT, TRUTH = "abaabab", (0, 1, 1, 0, 1, 0, 1)
# The traits of two known words, and what their spans score before anything is learnt.
TRAITS, PRIOR = {"ab": 1, "aba": 2}, 0.5


def known_spans():
    ends = range(1, len(TEXT) + 1)
    found = [(end, word) for end in ends for word in TRAITS if TEXT[:end].endswith(word)]
    firsts = np.searchsorted([end for end, _ in found], range(1, len(TEXT) + 2))
    sizes = np.array([len(word) for _, word in found], np.int32)
    traits = np.array([[TRAITS[word]] for _, word in found], np.int32)
    targets = Targets(traits, np.full(len(found), PRIOR, np.float32))
    return Spans(firsts, sizes, traits[:, 0].copy()), targets


def score(sites, weights, cuts):
    total, edges = 0.0, [0, *(site + 1 for site, is_cut in enumerate(cuts) if is_cut)]
    for start, end in pairwise(edges):
        total += weights.lengths[min(end - start, LENGTHS)]
        if TEXT[start:end] in TRAITS:
            total += PRIOR + weights.traits[TRAITS[TEXT[start:end]]]
    for edge in edges[1:-1]:
        total += weights.pairs[sites.kinds[edge - 1], sites.kinds[edge]]
        for (start, last), gram in np.ndenumerate(sites.grams):
            if gram != UNIQUE and start <= edge <= start + last + 1:
                total += weights.grams[gram, edge - start]
    return total


def test_a_step_follows_the_gradient():
    corpus = parse([TEXT])
    sites, log_odds = Sites.of(corpus, ()), np.where(TRUTH, CERTAIN, -CERTAIN)
    # With so much patience, a step of AdaGrad is the gradient itself.
    rates = Rates(*[1e5] * 5, trust=1.0, patience=1e10, rare=1.0)
    moved = training.trained(corpus, sites, *known_spans(), log_odds, np.array([0]), 3, rates, 1)
    weights = training.Weights(*(np.zeros(each.shape) for each in moved))
    every = [(*cuts, 1) for cuts in product((0, 1), repeat=len(TEXT) - 1)]

    def log_likelihood(table, index, value):
        table[index] = value
        scores = [score(sites, weights, cuts) for cuts in every]
        table[index] = 0
        return scores[every.index(TRUTH)] - np.logaddexp.reduce(scores)

    used = {
        "grams": list(product(set(sites.grams.ravel()) - {UNIQUE}, range(training.COLUMNS))),
        "pairs": [(sites.kinds[0], sites.kinds[1])],
        "lengths": range(1, LENGTHS + 1),
        "traits": TRAITS.values(),
    }
    for name, indices in used.items():
        table, steps = getattr(weights, name), getattr(moved, name)
        assert np.abs(steps).max() > 0.01
        for index in indices:
            rise = log_likelihood(table, index, 1e-4) - log_likelihood(table, index, -1e-4)
            assert steps[index] == pytest.approx(rise / 2e-4, abs=1e-3), (name, index)
