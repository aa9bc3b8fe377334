"""Choosing among the words' candidates: a linear-chain CRF.

A candidate scores its own features, those that it shares with the others of its parse, each of that
parse's attributes crossed with each of its word's contexts, and some of its `links` crossed with
those of the candidate before it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from segmenter import adagrad
from segmenter.arrays import Array
from segmenter.glossing import features
from segmenter.glossing.features import Rows
from segmenter.jit import inline, kernel
from segmenter.threads import in_threads

CROSSED_BITS, MOST_CHOICES = 20, 64
# A candidate's links are the keys of all its classes, its first gloss, its last, and its stem's.
# These pairs of them are crossed.
LINKED = ((0, 0), (2, 1), (3, 1), (2, 3), (1, 1))
# So many learners go through the examples in orders of their own, and their weights are averaged.
_LEARNERS = 2
_LARGEST_SCORE = 30.0

# `shared` is its parse's row of features and attributes, and `glosses` the key of its glosses.
# The chooser does not read the rest.
CANDIDATE = np.dtype(
    (
        np.record,
        [
            ("glosses", np.int64),
            ("links", np.uint32, 4),
            *((name, np.int32) for name in ("shared", "parse", "meaning", "way")),
        ],
    )
)


class Choices(NamedTuple):
    """Sentence s has the words from ``words[s]`` on, and word w the `candidates` from
    ``offsets[w]`` on. Those of one parse stand together."""

    words: Array
    offsets: Array
    candidates: Array
    own: Rows
    shared: Rows
    attributes: Rows
    contexts: Rows


class Weights(NamedTuple):
    plain: Array
    crossed: Array

    @classmethod
    def of_priors(cls) -> "Weights":
        return cls(features.priors(), np.zeros(2**CROSSED_BITS, np.float32))


class Rates(NamedTuple):
    """AdaGrad's, for each kind of feature. A smaller error than `least` teaches nothing."""

    plain: float = 0.12
    crossed: float = 0.025
    linked: float = 0.06
    patience: float = 2.0
    least: float = 2e-3


class _Trellis(NamedTuple):
    """Of one sentence, by a word's position in it. Candidates of one parse have the same links, so
    the chain runs over parses: its `states`.

    Attributes
    ----------
    counts, firsts : (words,), (words, states + 1)
        How many states each word has, and the first candidate of each.
    odds : (words, candidates)
    steps, step_errors : (words, states, states)
        The odds of each state after each of the word before.
    """

    counts: Array
    firsts: Array
    odds: Array
    steps: Array
    state_odds: Array
    forward: Array
    backward: Array
    step_errors: Array

    @classmethod
    def for_choices(cls, choices: Choices) -> "_Trellis":
        longest = int(np.diff(choices.words).max(initial=0))
        counts, firsts = np.zeros(longest, int), np.zeros((longest, MOST_CHOICES + 1), int)
        odds, state_odds, forward, backward = np.zeros((4, longest, MOST_CHOICES))
        steps, step_errors = np.zeros((2, longest, MOST_CHOICES, MOST_CHOICES))
        return cls(counts, firsts, odds, steps, state_odds, forward, backward, step_errors)


@inline
def crossed(first: Any, second: Any) -> np.uint64:
    """The index of a pair's weight."""
    mixed = (np.uint64(first) * np.uint64(0x9E3779B97F4A7C15)) ^ np.uint64(second)
    return (mixed * np.uint64(0xD6E8FEB86659FD93)) >> np.uint64(64 - CROSSED_BITS)


@inline
def _link(before: Any, after: Any, pair: int) -> np.uint64:
    left, right = LINKED[pair]
    return crossed(np.int64(before.links[left]) * 8 + pair + 2**40, after.links[right])


@inline
def _row(rows: Rows, row: int) -> slice:
    return slice(rows.offsets[row], rows.offsets[row + 1])


@inline
def _dot(rows: Rows, row: int, weights: Array) -> float:
    total = 0.0
    for k in range(rows.offsets[row], rows.offsets[row + 1]):
        total += weights[rows.items[k]] * rows.values[k]
    return total


@inline
def _score_word(choices: Choices, weights: Weights, word: int, at: int, trellis: _Trellis) -> None:
    low, high = choices.offsets[word], choices.offsets[word + 1]
    scores, states, shared_score, best = trellis.odds[at], 0, 0.0, -math.inf
    for each in range(low, high):
        row = choices.candidates[each].shared
        if each == low or row != choices.candidates[each - 1].shared:
            trellis.firsts[at, states] = each
            states += 1
            shared_score = _dot(choices.shared, row, weights.plain)
            for attribute in choices.attributes.items[_row(choices.attributes, row)]:
                for context in choices.contexts.items[_row(choices.contexts, word)]:
                    shared_score += weights.crossed[crossed(attribute, context)]
        scores[each - low] = shared_score + _dot(choices.own, each, weights.plain)
        best = max(best, scores[each - low])
    trellis.counts[at], trellis.firsts[at, states] = states, high
    for k in range(high - low):
        scores[k] = math.exp(max(scores[k] - best, -_LARGEST_SCORE))


@inline
def _score(choices: Choices, weights: Weights, sentence: int, trellis: _Trellis) -> None:
    first = choices.words[sentence]
    for at in range(choices.words[sentence + 1] - first):
        _score_word(choices, weights, first + at, at, trellis)
        for j in range(trellis.counts[at - 1] if at else 0):
            before = choices.candidates[trellis.firsts[at - 1, j]]
            for k in range(trellis.counts[at]):
                after, score = choices.candidates[trellis.firsts[at, k]], 0.0
                for pair in range(len(LINKED)):
                    score += weights.crossed[_link(before, after, pair)]
                trellis.steps[at, j, k] = math.exp(min(max(score, -_LARGEST_SCORE), _LARGEST_SCORE))
                trellis.step_errors[at, j, k] = 0


@inline
def _go_forward(trellis: _Trellis, size: int, allowed: Array) -> None:
    for at in range(size):
        low, total = trellis.firsts[at, 0], 0.0
        for k in range(trellis.counts[at]):
            trellis.state_odds[at, k] = 0
            for each in range(trellis.firsts[at, k], trellis.firsts[at, k + 1]):
                trellis.state_odds[at, k] += trellis.odds[at, each - low] * allowed[each]
            arriving = 0.0 if at else 1.0
            for j in range(trellis.counts[at - 1] if at else 0):
                arriving += trellis.forward[at - 1, j] * trellis.steps[at, j, k]
            trellis.forward[at, k] = arriving * trellis.state_odds[at, k]
            total += trellis.forward[at, k]
        for k in range(trellis.counts[at]):
            trellis.forward[at, k] /= total


@kernel
def _add_marginals(
    trellis: _Trellis, size: int, allowed: Array, sign: float, chances: Array
) -> None:
    """`sign` times those of the `allowed` candidates, and of the pairs of states."""
    _go_forward(trellis, size, allowed)
    forward, backward = trellis.forward, trellis.backward
    for at in range(size - 1, -1, -1):
        later, total = trellis.counts[at + 1] if at < size - 1 else 0, 0.0
        for j in range(trellis.counts[at]):
            backward[at, j] = 0.0 if later else 1.0
            for k in range(later):
                backward[at, j] += trellis.steps[at + 1, j, k] * backward[at + 1, k]
            total += forward[at, j] * backward[at, j]
        for j in range(trellis.counts[at]):
            for k in range(later):
                together = forward[at, j] * trellis.steps[at + 1, j, k] * backward[at + 1, k]
                trellis.step_errors[at + 1, j, k] += sign * together / total
            for each in range(trellis.firsts[at, j], trellis.firsts[at, j + 1]):
                if allowed[each]:
                    share = (
                        trellis.odds[at, each - trellis.firsts[at, 0]] / trellis.state_odds[at, j]
                    )
                    chances[each] += sign * share * forward[at, j] * backward[at, j] / total
            backward[at, j] *= trellis.state_odds[at, j] / total


@kernel
def _fill_chances(
    choices: Choices, weights: Weights, trellis: _Trellis, every: Array, chances: Array
) -> None:
    for sentence in range(len(choices.words) - 1):
        _score(choices, weights, sentence, trellis)
        _add_marginals(
            trellis, choices.words[sentence + 1] - choices.words[sentence], every, 1.0, chances
        )


def chances_of(choices: Choices, weights: Weights) -> Array:
    """Of each candidate."""
    every, chances = np.ones(len(choices.candidates), bool), np.zeros(len(choices.candidates))
    _fill_chances(choices, weights, _Trellis.for_choices(choices), every, chances)
    return chances


class Learner(NamedTuple):
    weights: Weights
    squares: Weights
    rates: Rates


@inline
def _teach_row(rows: Rows, row: int, error: float, learner: Learner) -> None:
    weights, squares, rates = learner
    for k in range(rows.offsets[row], rows.offsets[row + 1]):
        gradient = error * rows.values[k]
        adagrad.step(
            weights.plain, squares.plain, rows.items[k], gradient, rates.plain, rates.patience
        )


@inline
def _teach_crossed(index: np.uint64, error: float, rate: float, learner: Learner) -> None:
    weights, squares = learner.weights.crossed, learner.squares.crossed
    adagrad.step(weights, squares, index, error, rate, learner.rates.patience)


@inline
def _teach_state(
    choices: Choices, word: int, candidates: range, errors: Array, learner: Learner
) -> None:
    total, row = 0.0, choices.candidates[candidates.start].shared
    for each in candidates:
        total += errors[each]
        if abs(errors[each]) > learner.rates.least:
            _teach_row(choices.own, each, errors[each], learner)
    if abs(total) > learner.rates.least:
        _teach_row(choices.shared, row, total, learner)
        for attribute in choices.attributes.items[_row(choices.attributes, row)]:
            for context in choices.contexts.items[_row(choices.contexts, word)]:
                _teach_crossed(crossed(attribute, context), total, learner.rates.crossed, learner)


@kernel
def _teach(
    choices: Choices,
    right: Array,
    order: Array,
    learner: Learner,
    trellis: _Trellis,
    every: Array,
    errors: Array,
) -> None:
    """The gradient is the marginals among the `right` candidates, less those among all."""
    for sentence in order:
        first, last = choices.words[sentence], choices.words[sentence + 1]
        _score(choices, learner.weights, sentence, trellis)
        errors[choices.offsets[first] : choices.offsets[last]] = 0
        _add_marginals(trellis, last - first, right, 1.0, errors)
        _add_marginals(trellis, last - first, every, -1.0, errors)
        for at in range(last - first):
            for k in range(trellis.counts[at]):
                candidates = range(trellis.firsts[at, k], trellis.firsts[at, k + 1])
                _teach_state(choices, first + at, candidates, errors, learner)
                for j in range(trellis.counts[at - 1] if at else 0):
                    error = trellis.step_errors[at, j, k]
                    if abs(error) <= learner.rates.least:
                        continue
                    before = choices.candidates[trellis.firsts[at - 1, j]]
                    for pair in range(len(LINKED)):
                        index = _link(before, choices.candidates[candidates.start], pair)
                        _teach_crossed(index, error, learner.rates.linked, learner)


class Examples(NamedTuple):
    """`right` has a flag for each candidate. Each word needs one that is set."""

    choices: Choices
    right: Array


def teach(examples: Examples, order: Array, learner: Learner) -> None:
    """The sentences with those indices, in turn."""
    size, trellis = len(examples.right), _Trellis.for_choices(examples.choices)
    _teach(*examples, order, learner, trellis, np.ones(size, bool), np.zeros(size))


def trained(parts: Sequence[Examples], passes: int) -> Weights:
    """The mean of the weights after each pass of each learner."""

    def learn(seed: int) -> Weights:
        weights, rng = Weights.of_priors(), np.random.default_rng(seed)
        learner = Learner(weights, Weights(*map(np.zeros_like, weights)), Rates())
        sums = Weights(*map(np.zeros_like, weights))
        for _ in range(passes):
            for index in rng.permutation(len(parts)):
                teach(parts[index], rng.permutation(len(parts[index].choices.words) - 1), learner)
            for total, now in zip(sums, weights, strict=True):
                total += now
        return sums

    learnt = in_threads(learn, range(_LEARNERS), None)
    plain, crossed_pairs = (np.sum(each, axis=0) for each in zip(*learnt, strict=True))
    count = _LEARNERS * passes
    return Weights(plain / count, crossed_pairs / count)
