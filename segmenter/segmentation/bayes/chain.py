"""What the chains over boundaries share, and what they need to know of their model."""

from abc import abstractmethod

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK
from segmenter.mcmc.chain import Chain, Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import SpanWeights
from segmenter.segmentation.bayes.restaurants.franchise import Franchise, Parameters
from segmenter.segmentation.lexicon.census import Census
from segmenter.segmentation.lexicon.word_table import WordTypes
from segmenter.segmentation.methods import SegmentationModel
from segmenter.storage import expect, require


class WordChain(Chain):
    """Labels are bits: 1 where a word ends.

    Attributes
    ----------
    types
        The live words, as of the last `settle`. The joint, a learned base and the scores all
        read them, so they are counted once a sweep.
    weights
        Of G0, as fitted to those words.
    """

    types: WordTypes
    weights: SpanWeights

    def __init__(self, model: "WordModel", measure: BaseMeasure, labels: Array) -> None:
        self.model, self.parameters = model, model.parameters
        self.measure, self.labels = measure, labels.copy()
        self._census = Census(measure.table)

    def recount(self) -> None:
        self.types = self._census.recount(self.labels)

    def _restore_labels(self, labels: Array) -> None:
        self.labels[:] = expect(labels, np.uint8, self.labels.shape, 0, 1)
        require(self.labels[self.measure.corpus.constraints == BREAK].all())

    @abstractmethod
    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        """Take on other labels, keeping the parameters."""

    def log_joint(self, seed: int = 0) -> float:
        return self.model.log_joint(self, seed)


class WordModel(SegmentationModel):
    """How words follow one another.

    Attributes
    ----------
    beta
        The probability that a new word stops after each unit.
    """

    beta: float

    @property
    @abstractmethod
    def parameters(self) -> Parameters:
        """The franchise that the model starts as."""

    @property
    @abstractmethod
    def boundary_rate(self) -> float:
        """The share of sites that a random start cuts."""

    @abstractmethod
    def next_parameters(
        self, franchise: Franchise, rng: np.random.Generator
    ) -> tuple[Parameters, Record]:
        """The parameters for the next sweep, and what is to be logged of them."""

    @abstractmethod
    def log_joint(self, chain: WordChain, seed: int) -> float:
        """Of the chain's text and labels. `seed` serves a model that can only estimate it."""

    @abstractmethod
    def counts(self, chain: WordChain, words: WordTypes) -> tuple[Array, Array]:
        """`FrozenModel.dishes` and `.pairs`, for `words` that include every live one."""
