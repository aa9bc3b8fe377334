"""A base distribution bound to a corpus, mixed with the user's word list."""

from copy import copy
from dataclasses import replace

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import Corpus
from segmenter.segmentation.bayes.bases.options import Base
from segmenter.segmentation.bayes.bases.spelling import Grams, SpanWeights, Spelling
from segmenter.segmentation.lexicon.word_table import WordTypes, favour, find_all, new_table


class BaseMeasure:
    """``G0(w) = (1 - share) * spelling(w) + share * [w is listed] / listed words``.

    It never changes, so chains in several threads can share one.

    Attributes
    ----------
    units
        Those of the corpus and then of the listed words, so that any word is a span.
    listed : (listed words + 1,)
        The offsets of the listed words in `units`.
    listed_mass
        What each listed word gains.
    """

    def __init__(
        self, corpus: Corpus, base: Base, beta: float, words: Corpus | None, share: float
    ) -> None:
        self.corpus, self.base, self.beta = corpus, base, beta
        self.units, self.listed = corpus.units, np.array([len(corpus)])
        self.share = self.listed_mass = 0.0
        if words:
            self.units = np.concatenate((corpus.units, words.units))
            self.listed = words.offsets + len(corpus)
            self.share, self.listed_mass = share, share / words.sentences
        self.table = new_table(self.units)
        favour(self.table, self.listed, self.listed_mass)
        self._initial = base.fit(corpus, beta, self.listed[:0], self.listed[:0])
        self._grams = Grams.of(self.units, self._initial.radix, self._initial.order)

    @property
    def uses_beta(self) -> bool:
        """Whether G0 stops a word with probability beta, and has nothing else that changes."""
        return self._initial.beta > 0 and not self.base.refitted

    def with_beta(self, beta: float) -> "BaseMeasure":
        if not self.uses_beta:
            return self
        changed = copy(self)
        changed.beta = beta
        changed._initial = replace(self._initial, beta=beta)
        return changed

    def spelling(self, types: WordTypes) -> Spelling:
        if not self.base.refitted:
            return self._initial
        return self.base.fit(self.corpus, self.beta, types.starts, types.ends)

    def weights(self, types: WordTypes) -> SpanWeights:
        """For the first term of G0, given the present segmentation."""
        weights = self.spelling(types).weights(self._grams)
        return weights._replace(stop=weights.stop + np.log1p(-self.share))

    def listed_masses(self, types: WordTypes) -> Array:
        """The second term of G0 for each word."""
        if not self.share:
            return np.zeros(len(types.starts))
        return self.table.details["bonus"][find_all(self.table, types.starts, types.ends)]
