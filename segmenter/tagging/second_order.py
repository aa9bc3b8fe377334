"""Inference when a tag depends on the two before it.

The sentences are laid out as one path, with two edges before, between and after them. An edge is a
word with one possible tag, so no recurrence has a case for a sentence's ends. A cell is a choice
among the possible tags of a position and of the one before::

    alpha[t, u, v] = p(x_t | v) r_t(u, v) sum_s alpha[t - 1, s, u] p(v | s, u)

Here r_t is what the two words add for each other's tags. Viterbi takes the maximum for the sum.
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, Arrays, offsets_of
from segmenter.jit import inline, kernel
from segmenter.mcmc.chain import Record
from segmenter.storage import expect, require
from segmenter.tagging.model import Inference, SentenceChain, Trellis


class _Path(NamedTuple):
    """Attributes
    ----------
    starts, counts : (positions,)
        The stretch of `tags`, `emission` and `rows` that holds a position's possible tags.
    cells : (positions + 1,)
        Where each position's cells start.
    """

    starts: Array
    counts: Array
    tags: Array
    emission: Array
    rows: Array
    company: Array
    transition: Array
    cells: Array


def _places(trellis: Trellis) -> Array:
    """Of each token in the path."""
    lengths = np.diff(trellis.offsets)
    return np.arange(len(trellis.words)) + 2 * np.repeat(np.arange(len(lengths)) + 1, lengths)


def _padded(trellis: Trellis, values: Array, edge: int) -> Array:
    return np.insert(values, np.repeat(trellis.offsets, 2), edge)


def _path(trellis: Trellis) -> _Path:
    possible = np.flatnonzero(np.isfinite(trellis.emission))
    owners, tags = np.divmod(possible, edge := trellis.emission.shape[1])
    counts = np.append(np.bincount(owners), 1)
    words = _padded(trellis, trellis.words, len(trellis.emission))
    return _Path(
        offsets_of(counts)[words],
        own := counts[words],
        np.append(tags, edge).astype(np.uint16),
        np.append(trellis.emission.take(possible), 0.0),
        np.append(trellis.company_rows.take(possible), 0).astype(np.uint32),
        trellis.company,
        trellis.transition,
        offsets_of(own * np.roll(own, 1)),
    )


def log_probabilities(trellis: Trellis, labels: Array) -> Array:
    """``log P(x, y)`` of each sentence."""
    tags = _padded(trellis, labels, trellis.emission.shape[1])
    steps, places = trellis.transition[tags[:-2], tags[1:-1], tags[2:]], _places(trellis) - 2
    steps[places] += trellis.emission[trellis.words, labels]
    rows = trellis.company_rows[trellis.words, labels]
    steps[places] += trellis.company[rows, 0, tags[places + 1]]
    steps[places] += trellis.company[rows, 1, tags[places + 3]]
    return np.add.reduceat(steps, places[trellis.offsets[:-1]])


@inline
def _cell(path: _Path, t: int, u: int, v: int) -> np.uint64:
    # Unsigned indices spare Numba's test for negative ones.
    return np.uint64(path.cells[np.uint64(t)] + u * path.counts[np.uint64(t)] + v)


@inline
def _option(path: _Path, t: int, v: int) -> np.uint64:
    return np.uint64(path.starts[np.uint64(t)] + v)


@inline
def _words(path: _Path, t: int, u: int, v: int) -> float:
    """``log p(x_t | v) r_t(u, v)``, for choices among the possible tags."""
    before, own, company = _option(path, t - 1, u), _option(path, t, v), path.company
    looking_back = company[path.rows[own], 0, path.tags[before]]
    return path.emission[own] + looking_back + company[path.rows[before], 1, path.tags[own]]


@inline
def _tags(path: _Path, t: int, s: int, u: int, v: int) -> float:
    """``log p(v | s, u)``"""
    first, second = path.tags[_option(path, t - 2, s)], path.tags[_option(path, t - 1, u)]
    return path.transition[first, second, path.tags[_option(path, t, v)]]


@inline
def _step(path: _Path, t: int, s: int, u: int, v: int) -> float:
    return _tags(path, t, s, u, v) + _words(path, t, u, v)


@kernel
def _viterbi(path: _Path, best: Array, back: Array, tags: Array) -> None:
    for t in range(2, len(tags)):
        for u in range(path.counts[t - 1]):
            for v in range(path.counts[t]):
                top, chosen = -np.inf, 0
                for s in range(path.counts[t - 2]):
                    score = best[_cell(path, t - 1, s, u)] + _tags(path, t, s, u, v)
                    chosen, top = s if score > top else chosen, max(top, score)
                cell = _cell(path, t, u, v)
                best[cell], back[cell] = top + _words(path, t, u, v), chosen
        if path.cells[t + 1] - path.cells[t] == 1:
            best[path.cells[t]] = 0  # or rounding would depend on the sentences before
    u = v = 0
    for t in range(len(tags) - 1, 1, -1):
        tags[t], u, v = path.tags[path.starts[t] + v], back[_cell(path, t, u, v)], u


def viterbi(trellis: Trellis) -> Array:
    path = _path(trellis)
    tags, size = np.empty(len(path.starts), np.int16), path.cells[-1]
    _viterbi(path, np.zeros(size), np.zeros(size, np.int16), tags)
    return tags[_places(trellis)]


@inline
def _normalise(values: Array) -> None:
    total = sum(values)
    for index in range(len(values)):
        values[index] /= total


@kernel
def _forward(path: _Path, alpha: Array) -> None:
    alpha[path.cells[1]] = 1
    for t in range(2, len(path.starts)):
        for u in range(path.counts[t - 1]):
            for v in range(path.counts[t]):
                for s in range(path.counts[t - 2]):
                    step = math.exp(_step(path, t, s, u, v))
                    alpha[_cell(path, t, u, v)] += alpha[_cell(path, t - 1, s, u)] * step
        _normalise(alpha[path.cells[t] : path.cells[t + 1]])


@kernel
def _backward(path: _Path, alpha: Array, beta: Array, shares: Array) -> None:
    beta[-1] = 1
    for t in range(len(path.starts) - 1, 1, -1):
        for u in range(path.counts[t - 1]):
            for v in range(path.counts[t]):
                cell = _cell(path, t, u, v)
                shares[t, path.tags[path.starts[t] + v]] += alpha[cell] * beta[cell]
                for s in range(path.counts[t - 2]):
                    beta[_cell(path, t - 1, s, u)] += beta[cell] * math.exp(_step(path, t, s, u, v))
        _normalise(beta[path.cells[t - 1] : path.cells[t]])
        _normalise(shares[t])


def marginals(trellis: Trellis) -> Array:
    """``P(y_t = y | x)``, as (n, tags)."""
    path = _path(trellis)
    alpha, beta = np.zeros((2, path.cells[-1]))
    _forward(path, alpha)
    _backward(path, alpha, beta, shares := np.zeros((len(path.starts), len(path.transition))))
    return shares[_places(trellis), :-1]


@kernel
def _sweep(path: _Path, tau: float, uniforms: Array, weights: Array, y: Array) -> None:
    """A tag's conditional is the product of the three steps that it is part of, to the power tau.

    `y` has each position's choice among its possible tags.
    """
    for t in range(2, len(y) - 2):
        count, top, total = path.counts[t], -np.inf, 0.0
        if count == 1:
            continue
        for v in range(count):
            weights[v] = (
                _step(path, t, y[t - 2], y[t - 1], v)
                + _step(path, t + 1, y[t - 1], v, y[t + 1])
                + _step(path, t + 2, v, y[t + 1], y[t + 2])
            )
            top = max(top, weights[v])
        for v in range(count):
            total += math.exp(tau * (weights[v] - top))
            weights[v] = total
        y[t] = 0
        while y[t] < count - 1 and weights[y[t]] <= uniforms[t] * total:
            y[t] += 1


class TrigramChain(SentenceChain):
    """Starts from each word's possible tags, uniformly at random."""

    def __init__(self, trellis: Trellis, rng: np.random.Generator) -> None:
        self.trellis, self.label_count = trellis, trellis.emission.shape[1]
        self._path, self._places = _path(trellis), _places(trellis)
        self._choices = rng.integers(self._path.counts)
        self.labels = self._chosen().astype(np.int16)
        self.settle()
        # Loads or compiles the kernel now, so that no sweep's time includes that.
        _sweep(self._path, 1.0, np.empty(0), np.empty(0), self._choices[:0])

    def _chosen(self) -> Array:
        return self._path.tags[(self._path.starts + self._choices)[self._places]]

    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        uniforms = rng.random(len(self._choices))
        _sweep(self._path, float(tau), uniforms, np.empty(self.label_count), self._choices)
        self.labels[:] = self._chosen()
        return {}

    def settle(self) -> None:
        self._log_joints = log_probabilities(self.trellis, self.labels)

    def state(self) -> Arrays:
        return {"choices": self._choices}

    def restore(self, state: Arrays) -> None:
        self._choices = expect(state["choices"], np.int64, self._choices.shape, 0)
        require((self._choices < self._path.counts).all())
        self.labels[:] = self._chosen()
        self.settle()


INFERENCE = Inference(log_probabilities, viterbi, marginals, TrigramChain)
