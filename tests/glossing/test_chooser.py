"""The chain CRF's marginals and gradient, against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest

from segmenter.glossing import chooser
from segmenter.glossing.chooser import Choices, Examples, Learner, Rates, Weights
from segmenter.glossing.features import Rows

PLAIN = 30
# For each word, how many candidates each of its parses has.
SENTENCES = [[[3]], [[1, 1], [1], [2, 1]], [[2], [1, 2], [1, 1], [2]]]


def crossed(first, second):
    mixed = ((int(first) * 0x9E3779B97F4A7C15) ^ int(second)) * 0xD6E8FEB86659FD93
    return mixed % 2**64 >> 64 - chooser.CROSSED_BITS


def made_up(words):
    rng, sizes = np.random.default_rng(0), [size for word in words for size in word]

    def pairs(count):
        items = rng.integers(PLAIN, size=2 * count, dtype=np.uint32)
        values = rng.random(2 * count, np.float32)
        return Rows(np.arange(count + 1) * 2, items, values, np.array([count, 2 * count]))

    candidates = np.zeros(sum(sizes), chooser.CANDIDATE)
    candidates["shared"] = np.repeat(range(len(sizes)), sizes)
    candidates["links"] = np.repeat(rng.integers(9, size=(len(sizes), 4)), sizes, axis=0)
    rows = map(pairs, (sum(sizes), len(sizes), len(sizes), len(words)))
    offsets = np.cumsum([0, *map(sum, words)])
    weights = (rng.random(size, np.float32) - 0.5 for size in (PLAIN, 2**chooser.CROSSED_BITS))
    return Choices(np.array([0, len(words)]), offsets, candidates, *rows), Weights(*weights)


def terms(choices, path):
    """The table, index and value of each term of a path's score."""
    for word, each in enumerate(path):
        parse = choices.candidates[each]["shared"]
        for rows, row in (choices.own, each), (choices.shared, parse):
            for k in 2 * row, 2 * row + 1:
                yield 0, int(rows.items[k]), float(rows.values[k])
        attributes = choices.attributes.items[2 * parse : 2 * parse + 2]
        for pair in product(attributes, choices.contexts.items[2 * word : 2 * word + 2]):
            yield 1, crossed(*pair), 1.0
    links = choices.candidates["links"].tolist()
    for (before, after), (k, (left, right)) in product(pairwise(path), enumerate(chooser.LINKED)):
        yield 1, crossed(links[before][left] * 8 + k + 2**40, links[after][right]), 1.0


def odds_of_paths(choices, weights):
    paths = product(*(range(*edge) for edge in pairwise(choices.offsets)))
    return {
        path: np.exp(sum(float(weights[table][at]) * x for table, at, x in terms(choices, path)))
        for path in paths
    }


@pytest.mark.parametrize("words", SENTENCES)
def test_chances_match_enumeration(words):
    choices, weights = made_up(words)
    odds, expected = odds_of_paths(choices, weights), np.zeros(len(choices.candidates))
    for path, value in odds.items():
        expected[list(path)] += value / sum(odds.values())
    assert chooser.chances_of(choices, weights) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("words", SENTENCES)
def test_a_step_follows_the_gradient(words):
    choices, weights = made_up(words)
    right = np.arange(len(choices.candidates)) % 3 == 1
    right[choices.offsets[:-1]] = True
    exact = Weights(*(each.astype(float) for each in weights))

    def log_likelihood(table, index, change):
        exact[table][index] += change
        odds = odds_of_paths(choices, exact)
        exact[table][index] -= change
        return np.log(sum(x for path, x in odds.items() if right[list(path)].all())) - np.log(
            sum(odds.values())
        )

    # With so much patience, a step of AdaGrad is the gradient itself.
    rates = Rates(plain=1e5, crossed=1e5, linked=1e5, patience=1e10, least=0.0)
    moved = Weights(*map(np.copy, weights))
    learner = Learner(moved, Weights(*map(np.zeros_like, weights)), rates)
    chooser.teach(Examples(choices, right), np.array([0]), learner)
    used = {term[:2] for path in odds_of_paths(choices, exact) for term in terms(choices, path)}
    for table, index in used:
        slope = (log_likelihood(table, index, 1e-4) - log_likelihood(table, index, -1e-4)) / 2e-4
        assert moved[table][index] - weights[table][index] == pytest.approx(slope, abs=1e-4)
    changed = {(k, int(at)) for k in (0, 1) for at in np.flatnonzero(moved[k] != weights[k])}
    assert changed and changed <= used
