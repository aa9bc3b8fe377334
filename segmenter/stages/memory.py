"""Corrected sentences, as a trained model keeps them: to cut them as they were corrected."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from segmenter.arrays import Array, Arrays, look_up, offsets_of, positions_of
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.span_index import span_keys
from segmenter.storage import expect, expect_offsets


def _keys(corpus: Corpus) -> Array:
    return span_keys(corpus.units, corpus.offsets[:-1], corpus.offsets[1:])


@dataclass(frozen=True)
class Memory:
    """Each sentence's hash, and its labels. Of two with one hash, the later counts."""

    keys: Array
    offsets: Array
    labels: Array

    @classmethod
    def of(cls, corpus: Corpus, labels: Array, sentences: Array) -> "Memory":
        own, positions = corpus.select(sentences)
        return cls(_keys(own), own.offsets, labels[positions].astype(np.uint8))

    def updated(self, newer: "Memory", forgotten: Corpus) -> "Memory":
        kept = np.flatnonzero(~np.isin(self.keys, _keys(forgotten)))
        starts, ends = self.offsets[kept], self.offsets[kept + 1]
        return Memory(
            np.concatenate((self.keys[kept], newer.keys)),
            offsets_of(np.concatenate((ends - starts, np.diff(newer.offsets)))),
            np.concatenate((self.labels[positions_of(starts, ends)], newer.labels)),
        )

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        keys, last = np.unique(self.keys[::-1], return_index=True)
        return keys, len(self.keys) - 1 - last

    @cached_property
    def key_set(self) -> frozenset[int]:
        return frozenset(self.keys.tolist())

    def recall(self, corpus: Corpus, labels: Array, gaps: Array) -> Array:
        """`labels`, but for the sentences that it has. A space in the text stays a boundary."""
        if not len(self.keys):
            return labels
        if corpus.sentences == 1 and int(_keys(corpus)[0]) not in self.key_set:
            return labels  # the usual query, for which the arrays below would take too long
        old = look_up(*self._index, _keys(corpus), -1)
        new = np.flatnonzero((old >= 0) & (np.diff(self.offsets)[old] == np.diff(corpus.offsets)))
        here, labels = positions_of(corpus.offsets[new], corpus.offsets[new + 1]), labels.copy()
        there = positions_of(self.offsets[old[new]], self.offsets[old[new] + 1])
        labels[here] = self.labels[there] | gaps[here]
        return labels

    def arrays(self) -> Arrays:
        return {"keys": self.keys, "offsets": self.offsets, "labels": self.labels}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Memory":
        if not arrays:
            return NOTHING
        labels = expect(arrays["labels"], np.uint8, (None,), 0, 1)
        offsets = expect_offsets(arrays["offsets"], len(labels))
        return cls(expect(arrays["keys"], np.uint64, (len(offsets) - 1,)), offsets, labels)


NOTHING = Memory(np.zeros(0, np.uint64), offsets_of([]), np.zeros(0, np.uint8))
