"""The model of the methods that look only at the two units beside a site."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays, look_up
from segmenter.corpus.corpus import Corpus
from segmenter.segmentation.methods import TrainedModel
from segmenter.storage import Header, expect, expect_names, require

EDGE, _BITS = 0, 32


def stream(corpus: Corpus) -> tuple[Array, Array]:
    """The units plus 1, with an EDGE around each sentence, and the place of each unit there."""
    symbols = np.insert(corpus.units.astype(np.int64) + 1, corpus.offsets, EDGE)
    return symbols, np.flatnonzero(symbols)


def pair_keys(symbols: Array) -> Array:
    return symbols[:-1] << _BITS | symbols[1:]


def halves(keys: Array) -> tuple[Array, Array]:
    return keys >> _BITS, keys & (2**_BITS - 1)


@dataclass(frozen=True)
class Diphones(TrainedModel):
    """Cuts where the cohesion is at most `threshold` or, without one, lower than on both sides.

    Attributes
    ----------
    keys, cohesions : (pairs,)
        Sorted by key. A pair that is not among them has the least cohesion of all.
    """

    kind: ClassVar[str] = "diphones"

    alphabet: tuple[str, ...]
    keys: Array
    cohesions: Array
    threshold: float | None

    def segment(self, corpus: Corpus) -> Array:
        symbols, places = stream(corpus)
        along = look_up(self.keys, self.cohesions, pair_keys(symbols), -np.inf)
        own = along[places]
        if self.threshold is not None:
            return corpus.constrain(own <= self.threshold)
        return corpus.constrain(own < np.minimum(np.roll(along, 1), np.roll(along, -1))[places])

    def contents(self) -> tuple[Header, Arrays]:
        header = {"alphabet": self.alphabet, "threshold": self.threshold}
        return header, {"keys": self.keys, "cohesions": self.cohesions}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Diphones":
        keys, threshold = expect(arrays["keys"], np.int64, (None,), 0), header["threshold"]
        require((np.diff(keys) > 0).all() and (threshold is None or np.isfinite(threshold)))
        cohesions = expect(arrays["cohesions"], float, keys.shape)
        return cls(expect_names(header["alphabet"]), keys, cohesions, threshold)
