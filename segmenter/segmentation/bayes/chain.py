"""What the chains over boundaries share."""

from abc import abstractmethod

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK
from segmenter.mcmc.chain import Chain
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import SpanWeights
from segmenter.segmentation.bayes.word_model import WordModel
from segmenter.segmentation.lexicon.word_table import (
    WordTypes,
    count_types_at,
    empty_like,
    word_ends,
)
from segmenter.storage import expect, require


class WordChain(Chain):
    """Labels are bits: 1 where a word ends.

    Attributes
    ----------
    types
        The live words, as of the last `recount`. The joint, a learned base and the scores all
        read them, so they are counted once a sweep.
    ends
        Of their tokens, while that is still true.
    weights
        Of G0, as fitted to those words.
    """

    types: WordTypes
    ends: Array | None
    weights: SpanWeights

    def __init__(self, model: WordModel, measure: BaseMeasure, labels: Array) -> None:
        self.model, self.parameters = model, model.parameters
        self.measure, self.labels = measure, labels.copy()
        self._census = empty_like(measure.table)

    def recount(self) -> None:
        self.ends = word_ends(self.labels)
        self.types = count_types_at(self._census, self.ends)

    def _restore_labels(self, labels: Array) -> None:
        self.labels[:] = expect(labels, np.uint8, self.labels.shape, 0, 1)
        require(self.labels[self.measure.corpus.constraints == BREAK].all())

    @abstractmethod
    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        """Take on other labels, keeping the parameters."""

    def log_joint(self, seed: int = 0) -> float:
        return self.model.log_joint(self, seed)
