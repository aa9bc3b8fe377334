import itertools
import math

import numpy as np
import pytest

import segmenter as sg
from segmenter.segmentation.bayes.bases.spelling import Grams, log_g0
from segmenter.segmentation.bayes.pointwise.kernel import _log_weight
from tests.segmentation.chains import make_chain

SENTENCES = ["abab", "aab", "bbaab", "a", "abba"] * 3


@pytest.mark.parametrize("order", [2, 3, 4])
def test_a_learned_base_sums_to_one(order):
    chain, _ = make_chain(SENTENCES, sg.DirichletProcess(), base=sg.LearnedBase(order, 0.5), p=0.6)
    spelling, total = chain.measure.spelling(chain.types), 0.0
    for length in range(1, 11):
        # Unit 2 stands for every unseen one.
        units = np.array(list(itertools.product(range(3), repeat=length)), np.int32).ravel()
        weights = spelling.weights(Grams.of(units, spelling.radix, order))
        total += sum(math.exp(log_g0(weights, k, k + length)) for k in range(0, len(units), length))
    assert 0.98 < total <= 1 + 1e-9


def test_prefix_sums_agree_with_a_learned_base():
    chain, _ = make_chain(SENTENCES, sg.DirichletProcess(), base=sg.LearnedBase(4, 0.5))
    for start, end in itertools.combinations(range(7, 13), 2):
        # Leaving out more tokens than there are leaves G0 alone.
        found = _log_weight(chain.counts, chain.masses, start, end, 1000)
        assert found == pytest.approx(log_g0(chain.masses.weights, start, end))
