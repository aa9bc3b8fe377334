"""Guessing a word's tag from its shape: a softmax regression, fitted to the rare words.

A trait is a number and a value, hashed together. Saved models hold those hashes, so a trait must
never change its meaning.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import code_points
from segmenter.corpus.span_index import (
    MISSING,
    SpanIndex,
    extended,
    index_of,
    number_of,
    span_key,
    span_keys,
)
from segmenter.jit import inline, kernel

_SUFFIXES, _PREFIXES, _LONGEST_PART, _RUNS = 4, 3, 20, 4
# The columns of a word's traits. The suffixes and then the prefixes follow, by length.
_BIAS, _KINDS, _LENGTH, _IN_LOWER, _CAPITALISED, _HEAD, _HEAD_TAG, _REST, _TAIL, _TAIL_TAG = range(
    10
)
_SUFFIX, _PREFIX, _TRAITS = 10, 10 + _SUFFIXES, 10 + _SUFFIXES + _PREFIXES
_PASSES, _RATE, _DAMPING = 5, 0.35, 1.0


class Vocabulary(NamedTuple):
    """The known words, numbered from 1, and each one's commonest tag."""

    spellings: SpanIndex
    usual: Array

    @classmethod
    def of(cls, words: Sequence[str], emitted: Array) -> "Vocabulary":
        codes, offsets = _spelled(words)
        index = index_of(span_keys(codes, offsets[:-1], offsets[1:]))
        return cls(index, np.append(0, emitted.argmax(axis=1)))


def _spelled(words: Sequence[str]) -> tuple[Array, Array]:
    return code_points("".join(words)).astype(np.int32), offsets_of(map(len, words))


def _kinds(codes: Array) -> Array:
    """Unicode's categories, with marks as letters without case."""
    present = np.flatnonzero(np.bincount(codes))
    names = ("Lo" if (name := unicodedata.category(chr(c)))[0] == "M" else name for c in present)
    table = np.zeros(codes.max(initial=0) + 1, np.int32)
    table[present] = [int(name, 36) for name in names]
    return table[codes]


@inline
def _note(row: Array, trait: int, value: int | np.uint64) -> None:
    row[trait] = extended(extended(np.uint64(value), 0), trait)


@inline
def _note_parts(known: Vocabulary, lower: Array, row: Array) -> None:
    """A compound or an inflected form begins or ends with a known word. The longest counts."""
    size = len(lower)
    for length in range(2, min(size - 1, _LONGEST_PART) + 1):
        head, tail = span_key(lower, 0, length), span_key(lower, size - length, size)
        word = number_of(known.spellings, head)
        if word != MISSING:
            _note(row, _HEAD, head)
            _note(row, _HEAD_TAG, known.usual[word])
            _note(row, _REST, span_key(lower, length, size))
        word = number_of(known.spellings, tail)
        if word != MISSING:
            _note(row, _TAIL, tail)
            _note(row, _TAIL_TAG, known.usual[word])


@kernel
def _describe(known: Vocabulary, codes: Array, offsets: Array, kinds: Array, rows: Array) -> None:
    """`codes` spell all the words as they are, then in lower case, and then capitalised."""
    for word, row in enumerate(rows):
        start, end, runs, shape = offsets[word], offsets[word + 1], 0, np.uint64(0)
        for position in range(start, end):
            if runs < _RUNS and (position == start or kinds[position] != kinds[position - 1]):
                runs, shape = runs + 1, extended(shape, kinds[position])
        _note(row, _BIAS, 0)
        _note(row, _KINDS, shape)
        _note(row, _LENGTH, min(end - start, 8))
        for case in range(2):
            other = word + (case + 1) * len(rows)
            key = span_key(codes, offsets[other], offsets[other + 1])
            if key != span_key(codes, start, end) and number_of(known.spellings, key) != MISSING:
                _note(row, _IN_LOWER + case, known.usual[number_of(known.spellings, key)])
        lower = codes[offsets[word + len(rows)] : offsets[word + len(rows) + 1]]
        for length in range(1, min(_SUFFIXES, len(lower)) + 1):
            _note(row, _SUFFIX + length - 1, span_key(lower, len(lower) - length, len(lower)))
        for length in range(1, min(_PREFIXES, len(lower)) + 1):
            _note(row, _PREFIX + length - 1, span_key(lower, 0, length))
        _note_parts(known, lower, row)


def _traits(words: Sequence[str], known: Vocabulary) -> Array:
    """As (words, traits), with 0 for one that a word lacks."""
    codes, offsets = _spelled([*words, *map(str.lower, words), *map(str.capitalize, words)])
    rows = np.zeros((len(words), _TRAITS), np.uint64)
    _describe(known, codes, offsets, _kinds(codes[: offsets[len(words)]]), rows)
    return rows


@inline
def _softmax(index: SpanIndex, weights: Array, traits: Array, chances: Array) -> None:
    chances[:] = 0
    for trait in traits:
        row = weights[np.uint64(number_of(index, trait))]
        for tag in range(len(chances)):
            chances[tag] += row[tag]
    top, total = max(chances), 0.0
    for tag in range(len(chances)):
        chances[tag] = math.exp(chances[tag] - top)
        total += chances[tag]
    for tag in range(len(chances)):
        chances[tag] /= total


@kernel
def _predict(index: SpanIndex, weights: Array, traits: Array, chances: Array) -> None:
    for word in range(len(chances)):
        _softmax(index, weights, traits[word], chances[word])


@kernel
def _learn(
    index: SpanIndex, weights: Array, traits: Array, shares: Array, order: Array, squares: Array
) -> None:
    """AdaGrad. The row of no trait has no squared errors, and holds the prediction."""
    chances = squares[MISSING]
    for word in order:
        _softmax(index, weights, traits[word], chances)
        for trait in traits[word]:
            row = number_of(index, trait)
            for tag in range(len(chances) if row != MISSING else 0):
                error = shares[word, tag] - chances[tag]
                squares[row, tag] += error * error
                weights[row, tag] += _RATE * error / math.sqrt(squares[row, tag] + _DAMPING)


@dataclass(frozen=True)
class Guesser:
    """`weights` has a column for each tag: a row of zeros, then one for each of `traits`."""

    traits: Array
    weights: Array

    @classmethod
    def fit(cls, words: Sequence[str], shares: Array, known: Vocabulary) -> "Guesser":
        rows, rng = _traits(words, known), np.random.default_rng(0)
        traits = np.unique(rows[rows != 0])
        weights = np.zeros((len(traits) + 1, shares.shape[1]), np.float32)
        order = np.concatenate([rng.permutation(len(words)) for _ in range(_PASSES)])
        _learn(index_of(traits), weights, rows, shares, order, np.zeros(weights.shape))
        return cls(traits, weights)

    @cached_property
    def _index(self) -> SpanIndex:
        return index_of(self.traits)

    def __call__(self, words: Sequence[str], known: Vocabulary) -> Array:
        """``p(tag | shape)``, as (words, tags)."""
        chances = np.empty((len(words), self.weights.shape[1]))
        _predict(self._index, self.weights, _traits(words, known), chances)
        return chances
