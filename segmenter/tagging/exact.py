"""Exact inference in the bigram HMM: what sampling is measured against."""

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import kernel
from segmenter.tagging.model import Trellis


@kernel
def _score(trellis: Trellis, labels: Array, scores: Array) -> None:
    words, offsets, transition, emission = trellis[:4]
    edge = len(transition) - 1
    for sentence in range(len(scores)):
        previous, total = edge, 0.0
        for t in range(offsets[sentence], offsets[sentence + 1]):
            total += transition[previous, labels[t]] + emission[words[t], labels[t]]
            previous = labels[t]
        scores[sentence] = total + transition[previous, edge]


def log_probabilities(trellis: Trellis, labels: Array) -> Array:
    """``log P(x, y)`` of each sentence."""
    scores = np.empty(len(trellis.offsets) - 1)
    _score(trellis, labels, scores)
    return scores


@kernel
def _viterbi(trellis: Trellis, best: Array, labels: Array) -> None:
    words, offsets, transition, emission = trellis[:4]
    tags = len(transition) - 1
    for sentence in range(len(offsets) - 1):
        first, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for t in range(length):
            row = best[t]
            for tag in range(tags):
                row[tag] = -np.inf if t else transition[tags, tag]
            for previous in range(tags if t else 0):
                before, out = best[t - 1, previous], transition[previous]
                for tag in range(tags):
                    row[tag] = max(row[tag], before + out[tag])
            for tag in range(tags):
                row[tag] += emission[words[first + t], tag]
        following = tags
        for t in range(length - 1, -1, -1):
            chosen = 0
            for tag in range(tags):
                if (
                    best[t, tag] + transition[tag, following]
                    > best[t, chosen] + transition[chosen, following]
                ):
                    chosen = tag
            labels[first + t] = following = chosen


def viterbi(trellis: Trellis) -> Array:
    """The most probable tags."""
    labels = np.empty(len(trellis.words), np.int16)
    longest = np.diff(trellis.offsets).max(initial=0)
    _viterbi(trellis, np.empty((longest, trellis.emission.shape[1])), labels)
    return labels


def marginals(trellis: Trellis) -> Array:
    """``P(y_t = y | x)`` by forward-backward, as (n, tags). All sentences advance together."""
    transition, emission = np.exp(trellis.transition), np.exp(trellis.emission)[trellis.words]
    inner, starts, lengths = transition[:-1, :-1], trellis.offsets[:-1], np.diff(trellis.offsets)
    forward, backward = np.empty_like(emission), np.empty_like(emission)
    for t in range(lengths.max(initial=0)):
        at, back = starts[lengths > t] + t, (starts + lengths - 1)[lengths > t] - t
        forward[at] = _normalised(
            (forward[at - 1] @ inner if t else transition[-1, :-1]) * emission[at]
        )
        backward[back] = (
            _normalised((backward[back + 1] * emission[back + 1]) @ inner.T)
            if t
            else transition[:-1, -1]
        )
    return _normalised(forward * backward)


def _normalised(rows: Array) -> Array:
    return rows / rows.sum(axis=1, keepdims=True)
