"""Guessing a word's tag from its shape: a softmax regression, fitted to the rare words."""

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, islice

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.jit import inline, kernel
from segmenter.tagging.model import numbered

_SUFFIXES, _PREFIXES, _LONGEST_PART = 4, 3, 20
_PASSES, _RATE, _DAMPING = 5, 0.35, 1.0


@cache
def _kind(character: str) -> str:
    """Its Unicode category. Marks and letters without case are alike."""
    category = unicodedata.category(character)
    return "Lo" if category[0] == "M" else category


def traits(word: str, usual: Mapping[str, int]) -> Iterator[str]:
    """`usual` has the commonest tag of each known word. Saved models hold these names."""
    lower = word.lower()
    yield ""
    yield "shape " + "".join(islice((kind for kind, _ in groupby(map(_kind, word))), 4))
    yield f"length {min(len(word), 8)}"
    yield from (f"suffix {lower[-k:]}" for k in range(1, min(_SUFFIXES, len(word)) + 1))
    yield from (f"prefix {lower[:k]}" for k in range(1, min(_PREFIXES, len(word)) + 1))
    for other in lower, word.capitalize():
        if other != word and other in usual:
            yield f"recased {usual[other]}"
    # A compound or an inflected form holds a known word.
    lengths = range(min(len(word) - 1, _LONGEST_PART), 1, -1)
    for k in islice((k for k in lengths if lower[:k] in usual), 1):
        yield from (f"begins {lower[:k]}", f"begins as {usual[lower[:k]]}", f"adds {lower[k:]}")
    for k in islice((k for k in lengths if lower[-k:] in usual), 1):
        yield from (f"ends {lower[-k:]}", f"ends as {usual[lower[-k:]]}")


@inline
def _softmax(weights: Array, active: Array, chances: Array) -> None:
    chances[:] = 0
    for trait in active:
        for tag in range(len(chances)):
            chances[tag] += weights[trait, tag]
    top, total = max(chances), 0.0
    for tag in range(len(chances)):
        chances[tag] = math.exp(chances[tag] - top)
        total += chances[tag]
    for tag in range(len(chances)):
        chances[tag] /= total


@kernel
def _predict(weights: Array, active: Array, offsets: Array, chances: Array) -> None:
    for word in range(len(chances)):
        _softmax(weights, active[offsets[word] : offsets[word + 1]], chances[word])


@kernel
def _learn(
    weights: Array, active: Array, offsets: Array, shares: Array, order: Array, scratch: Array
) -> None:
    """AdaGrad. The last row of `scratch` holds a prediction, and the others squared errors."""
    for word in order:
        own, chances = active[offsets[word] : offsets[word + 1]], scratch[-1]
        _softmax(weights, own, chances)
        for trait in own:
            for tag in range(len(chances)):
                error = shares[word, tag] - chances[tag]
                scratch[trait, tag] += error * error
                weights[trait, tag] += _RATE * error / math.sqrt(scratch[trait, tag] + _DAMPING)


def _ragged(rows: list[list[int]]) -> tuple[Array, Array]:
    return np.array([item for row in rows for item in row], np.int64), offsets_of(map(len, rows))


@dataclass(frozen=True)
class Guesser:
    """`weights` has a row for each of the traits `names`, and a column for each tag."""

    names: tuple[str, ...]
    weights: Array

    @classmethod
    def fit(cls, words: Sequence[str], shares: Array, usual: Mapping[str, int]) -> "Guesser":
        ids: dict[str, int] = {}
        rows = [[ids.setdefault(name, len(ids)) for name in traits(w, usual)] for w in words]
        weights, rng = np.zeros((len(ids), shares.shape[1]), np.float32), np.random.default_rng(0)
        order = np.concatenate([rng.permutation(len(words)) for _ in range(_PASSES)])
        _learn(weights, *_ragged(rows), shares, order, np.zeros((len(ids) + 1, shares.shape[1])))
        return cls(tuple(ids), weights)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return numbered(self.names)

    def __call__(self, words: Sequence[str], usual: Mapping[str, int]) -> Array:
        """``p(tag | shape)``, as (words, tags)."""
        ids, chances = self._ids, np.empty((len(words), self.weights.shape[1]))
        rows = [[ids[name] for name in traits(word, usual) if name in ids] for word in words]
        _predict(self.weights, *_ragged(rows), chances)
        return chances
