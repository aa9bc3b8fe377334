"""Gibbs sampling of tags.

``P(y_t = y | rest) ~ (p(y | y_{t-1}) p(x_t | y) p(y_{t+1} | y)) ** tau``
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.jit import inline, kernel, rarely, record, vectorised
from segmenter.mcmc.chain import Record
from segmenter.storage import expect
from segmenter.tagging.exact import log_probabilities
from segmenter.tagging.model import SentenceChain, Trellis

# Tempered factors are raised to at least exp(_FLOOR), so that a product of three is still a
# normal double. That cannot be seen in a total above _TRUSTED; any other is redone in logarithms.
_FLOOR = -230.0
_TRUSTED = 1e-80
_LANES = 8
# A token's last conditional: its own and its neighbours' tags then, and its chance of staying.
_MEMO = record(tags=np.int64, staying=np.float64)


class _Factors(NamedTuple):
    """Rows over the tag y, each relative to its largest entry and padded to whole SIMD lanes."""

    out_of: Array
    emission: Array
    into: Array


def _relative(log_rows: Array) -> Array:
    padding = -log_rows.shape[1] % _LANES
    relative = log_rows - log_rows.max(axis=1, keepdims=True)
    return np.ascontiguousarray(np.pad(relative, ((0, 0), (0, padding)), constant_values=-np.inf))


@vectorised
def _multiply(
    factors: _Factors, before: np.uint64, word: np.uint64, after: np.uint64, weights: Array
) -> float:
    total = 0.0
    for index in range(len(weights)):
        tag = np.uint64(index)
        weight = (
            factors.out_of[before, tag] * factors.emission[word, tag] * factors.into[after, tag]
        )
        weights[tag] = weight
        total += weight
    return total


@inline
def _exponentiate(
    logs: _Factors, before: np.uint64, word: np.uint64, after: np.uint64, tau: float, weights: Array
) -> float:
    top, total = -np.inf, 0.0
    for tag in range(len(weights)):
        weights[tag] = logs.out_of[before, tag] + logs.emission[word, tag] + logs.into[after, tag]
        top = max(top, weights[tag])
    for tag in range(len(weights)):
        gap = tau * (weights[tag] - top)
        weights[tag] = math.exp(gap) if gap > _FLOOR else 0.0
        total += weights[tag]
    return total


@kernel
def _sweep(
    trellis: Trellis,
    logs: _Factors,
    tempered: _Factors,
    tau: float,
    labels: Array,
    uniforms: Array,
    weights: Array,
    memos: Array,
) -> None:
    edge = len(trellis.transition) - 1
    for sentence in range(len(trellis.offsets) - 1):
        before, last = np.uint64(edge), trellis.offsets[sentence + 1] - 1
        for t in range(trellis.offsets[sentence], last + 1):
            present, memo = labels[t], memos[t]
            after = np.uint64(labels[t + 1] if t < last else edge)
            tags = (np.int64(before) << 32) + (np.int64(after) << 16) + present
            # The present tag takes the first share of the draw, since it usually stays.
            if memo.tags == tags and uniforms[t] < memo.staying:
                before = np.uint64(present)
                continue
            word = np.uint64(trellis.words[t])
            total = _multiply(tempered, before, word, after, weights)
            if rarely(total < _TRUSTED):
                total = _exponentiate(logs, before, word, after, tau, weights)
            before = np.uint64(present)
            memo.tags, memo.staying = tags, weights[before] / total
            remaining = (uniforms[t] - memo.staying) * total
            if remaining >= 0:
                weights[before] = 0.0
                for tag in range(edge):
                    remaining -= weights[tag]
                    if remaining < 0:
                        labels[t] = before = np.uint64(tag)
                        break


class TagChain(SentenceChain):
    """Starts from uniformly random tags."""

    def __init__(self, trellis: Trellis, rng: np.random.Generator) -> None:
        self.trellis, self.label_count = trellis, trellis.emission.shape[1]
        self.labels = rng.integers(self.label_count, size=len(trellis.words), dtype=np.int16)
        transition = trellis.transition
        self._logs = _Factors(
            *map(_relative, (transition[:, :-1], trellis.emission, transition[:-1].T))
        )
        self._tempered, self._tau = _Factors(*map(np.empty_like, self._logs)), 0.0
        self._weights = np.empty(self._logs.into.shape[1])
        self._memos = np.zeros(len(self.labels), _MEMO)
        self.settle()
        # Loads or compiles the kernel now, so that no sweep's time includes that.
        self._sweep(trellis._replace(offsets=trellis.offsets[:1]), np.empty(0))

    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        if tau != self._tau:
            self._tau = float(tau)
            self._memos["staying"] = 0
            for log_rows, rows in zip(self._logs, self._tempered, strict=True):
                np.multiply(log_rows, tau, out=rows)
                np.exp(np.maximum(rows, _FLOOR, out=rows), out=rows)
        self._sweep(self.trellis, rng.random(len(self.labels)))
        return {}

    def _sweep(self, trellis: Trellis, uniforms: Array) -> None:
        scratch = self._weights, self._memos
        _sweep(trellis, self._logs, self._tempered, self._tau, self.labels, uniforms, *scratch)

    def settle(self) -> None:
        self._log_joints = log_probabilities(self.trellis, self.labels)

    def state(self) -> Arrays:
        return {"labels": self.labels}

    def restore(self, state: Arrays) -> None:
        self.labels[:] = expect(
            state["labels"], np.int16, self.labels.shape, 0, self.label_count - 1
        )
        self.settle()
