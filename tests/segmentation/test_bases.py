import itertools
import math
from collections import Counter

import numpy as np
import pytest

import segmenter as sg
from segmenter.segmentation.bayes.bases.spelling import Grams, log_g0
from segmenter.segmentation.bayes.pointwise.kernel import _log_weight
from tests import oracles
from tests.helpers import UNSPACED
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


def kneser_ney(types, order, discount, size):
    """p(symbol | history), where ^ pads the start and also ends a word."""
    padded = ["^" * (order - 1) + word + "^" for word in types]
    grams = {order: Counter(w[k : k + order] for w in padded for k in range(len(w) - order + 1))}
    for n in range(order - 1, 0, -1):
        grams[n] = Counter()
        for gram, count in grams[n + 1].items():
            grams[n][gram[1:]] += count if n > 1 and gram[1] == "^" else 1

    def p(history, symbol):
        if not history:
            return (grams[1][symbol] + 1) / (grams[1].total() + size)
        seen = {g[-1]: c for g, c in grams[len(history) + 1].items() if g[:-1] == history}
        if not seen:
            return p(history[1:], symbol)
        spared = sum(min(count, discount) for count in seen.values())
        own = max(seen.get(symbol, 0) - discount, 0)
        return (own + spared * p(history[1:], symbol)) / sum(seen.values())

    return p


def test_kneser_ney_at_its_shipped_discount():
    sentences = UNSPACED[:200]
    chain, _ = make_chain(sentences, sg.DirichletProcess(), base=sg.LearnedBase(), p=0.25)
    types = {word for words in oracles.split(sentences, chain.labels) for word in words}
    p = kneser_ney(types, 4, 3.0, len(set("".join(sentences))) + 2)
    weights = chain.measure.weights(chain.types)
    for start, end in itertools.combinations(range(12), 2):
        word = f"^^^{sentences[0][start:end]}^"
        expected = math.prod(p(word[k - 3 : k], word[k]) for k in range(3, len(word)))
        assert math.exp(log_g0(weights, start, end)) == pytest.approx(
            expected / (1 - p("^^^", "^"))
        )


def test_an_order_too_high_for_the_alphabet():
    line = "".join(map(chr, range(0x4E00, 0x4E00 + 6300)))
    with pytest.raises(sg.InputError, match="too high for 6,300 distinct units"):
        sg.Segmenter(base=sg.LearnedBase(order=6)).fit([line])
