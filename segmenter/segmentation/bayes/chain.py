"""What the chains over boundaries share."""

from abc import abstractmethod

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Chain
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.restaurants.franchise import Parameters
from segmenter.segmentation.lexicon.word_table import WordTypes, count_types, empty_like


class WordChain(Chain):
    """Labels are bits: 1 where a word ends.

    Attributes
    ----------
    types
        The live words, as of the last `recount`. The joint, a learned base and the scores all
        read them, so they are counted once a sweep.
    """

    types: WordTypes
    parameters: Parameters

    def __init__(self, measure: BaseMeasure, labels: Array) -> None:
        self.measure, self.labels = measure, labels.copy()
        self._census = empty_like(measure.table)

    def recount(self) -> None:
        self.types = count_types(self._census, self.labels)

    @abstractmethod
    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        """Take on other labels, keeping the parameters."""

    def counts_of(self, words: WordTypes) -> tuple[Array, Array]:
        """`FrozenModel.dishes` and `.pairs`, for `words` that include every live one."""
        return np.pad(words.counts[:, None], ((1, 0), (0, 1))), np.zeros((0, 4), np.int32)
