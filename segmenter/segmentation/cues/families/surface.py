"""What a reader sees without counting: capitals, digits, marks, scripts and nearby edges."""

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.segmentation.cues.conventions import Kind
from segmenter.segmentation.cues.families.grams import Grams
from segmenter.segmentation.cues.reading import Reading

_SHOWN = (Kind.CAPITAL, Kind.DIGIT, Kind.LINK, Kind.SYMBOL, Kind.HANGUL)
_SCRIPTS = (Kind.HAN, Kind.KATAKANA, Kind.HIRAGANA)


class Surface:
    width = 2 * len(_SHOWN) + 13

    def __init__(self, reading: Reading, grams: Grams) -> None:
        self.reading, self.grams = reading, grams
        self.scripts = reading.kinds * np.isin(reading.kinds, _SCRIPTS)
        self.log_shares = np.log((np.bincount(self.scripts) + 1) / len(self.scripts))

    def fill(self, sites: Array, out: Array) -> None:
        corpus, scripts = self.reading.corpus, self.scripts
        before, left, right, after = (
            self.reading.kinds.take(sites + offset, mode="clip") for offset in (-1, 0, 1, 2)
        )
        known = corpus.constraints[sites - 1], corpus.constraints[sites + 1]
        cues = [
            *(kinds == kind for kinds in (left, right) for kind in _SHOWN),
            *(kinds == Kind.CAPITAL for kinds in (before, after)),
            *(each == value for each in known for value in (BREAK, JOIN)),
            *np.log(np.minimum(self.grams.room[:, sites], 30, dtype=np.float32)),
            corpus.constraints[sites] == JOIN,
            corpus.units[sites] == corpus.units[sites + 1],
            scripts[sites] != scripts[sites + 1],
            *self.log_shares[scripts[[sites, sites + 1]]],
        ]
        out[:] = np.array(cues, np.float32).T
