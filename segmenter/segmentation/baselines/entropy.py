"""Normalised variation of branching entropy (Magistry and Sagot 2012).

h(w) is the entropy of the unit that follows w. Its variation is ``h(w) - h(w without its last
unit)``, standardised among the strings of that length. A string's autonomy is that plus the same
leftwards, and the best segmentation has the highest ``sum_w len(w) autonomy(w)``.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.span_index import (
    MISSING,
    SpanIndex,
    extended,
    index_of,
    number_of,
    span_keys,
)
from segmenter.errors import check_integer
from segmenter.jit import kernel
from segmenter.segmentation.baselines.baseline import Baseline
from segmenter.segmentation.lexicon.substrings import UNIQUE, substring_ids
from segmenter.segmentation.methods import Problem, TrainedModel
from segmenter.storage import Header, expect, expect_names

_LONGEST = 20
# The autonomy of an unknown string, which is a word only if it cannot be cut.
_STRANGE = -5.0


@kernel
def _decode(
    index: SpanIndex,
    autonomies: Array,
    units: Array,
    constraints: Array,
    max_length: int,
    best: Array,
    back: Array,
    labels: Array,
) -> None:
    for start in range(len(units)):
        if start and constraints[start - 1] == JOIN:
            continue
        before = best[start] if start and constraints[start - 1] != BREAK else 0.0
        key, shortest = np.uint64(0), True
        for end in range(start + 1, len(units) + 1):
            key = extended(key, units[end - 1])
            if constraints[end - 1] == JOIN:
                continue
            word = number_of(index, key)
            score = before + (end - start) * autonomies[word]
            if (shortest or word != MISSING) and score > best[end]:
                best[end], back[end] = score, start
            if constraints[end - 1] == BREAK or end - start >= max_length:
                break
            shortest = False
    end = len(units)
    while end > 0:
        labels[end - 1], end = 1, back[end]


@dataclass(frozen=True)
class Autonomies(TrainedModel):
    """`keys` are the hashes of the strings that `values` belong to."""

    kind: ClassVar[str] = "autonomies"

    alphabet: tuple[str, ...]
    max_length: int
    keys: Array
    values: Array

    @cached_property
    def _tables(self) -> tuple[SpanIndex, Array]:
        return index_of(self.keys), np.append(_STRANGE, self.values)

    def segment(self, corpus: Corpus) -> Array:
        size, text = len(corpus), (corpus.units, corpus.constraints)
        paths = np.full(size + 1, -np.inf), np.zeros(size + 1, np.int64)
        _decode(*self._tables, *text, self.max_length, *paths, labels := np.zeros(size, np.uint8))
        return labels

    def contents(self) -> tuple[Header, Arrays]:
        header = {"alphabet": self.alphabet, "max_length": self.max_length}
        return header, {"keys": self.keys, "values": self.values}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Autonomies":
        keys = expect(arrays["keys"], np.uint64, (None,))
        values = expect(arrays["values"], float, keys.shape, -1e6, 1e6)
        max_length = BranchingEntropy(header["max_length"]).max_length
        return cls(expect_names(header["alphabet"]), max_length, keys, values)


def _entropies(ids: Array, counts: Array, shift: int) -> Array:
    """Of the unit after each string or, with `shift` 1, before it. Each edge is a unit of its own.

    ``h(w) = log c(w) - sum_x c(wx) log c(wx) / c(w)``, to which a unique wx adds nothing.
    """
    logs, sums = np.log(counts), np.zeros(len(counts))
    for column in range(1, ids.shape[1]):
        sums += np.bincount(np.roll(ids[:, column - 1], -shift), logs[ids[:, column]], len(counts))
    sums[UNIQUE] = 0
    return logs - sums / counts


@dataclass(frozen=True)
class BranchingEntropy(Baseline):
    """Words are strings that recur, of up to `max_length` units."""

    max_length: int = 7

    def __post_init__(self) -> None:
        check_integer("model.max_length", self.max_length, 1, _LONGEST)

    def train(self, problem: Problem) -> Autonomies:
        corpus, keys, values = problem.corpus, [np.zeros(0, np.uint64)], [np.zeros(0)]
        ids, size = substring_ids(corpus.units, corpus.constraints == BREAK, self.max_length + 1)
        counts = sum(np.bincount(column, minlength=size) for column in ids.T) + np.zeros(size)
        counts[UNIQUE] = 1
        sides = [_entropies(ids, counts, shift) for shift in (0, 1)]
        for length in range(1, self.max_length + 1):
            strings, starts = np.unique(ids[:, length - 1], return_index=True)
            strings, starts = strings[strings != UNIQUE], starts[strings != UNIQUE]
            if not len(strings):
                break
            keys.append(span_keys(corpus.units, starts, starts + length))
            values.append(np.zeros(len(strings)))
            for shift, entropies in enumerate(sides):
                # Single units all have the same parent, which standardising takes away.
                parents = entropies[ids[starts + shift, length - 2]] if length > 1 else 0
                variations = entropies[strings] - parents
                values[-1] += (variations - variations.mean()) / max(variations.std(), 1e-6)
        return Autonomies(corpus.alphabet, self.max_length, np.hstack(keys), np.hstack(values))
