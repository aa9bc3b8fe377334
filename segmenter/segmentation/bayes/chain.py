"""What the chains over boundaries share, and what they need to know of their model."""

from abc import abstractmethod

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import BREAK
from segmenter.errors import InputError
from segmenter.mcmc.chain import Chain, Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import SpanWeights
from segmenter.segmentation.bayes.restaurants.dirichlet_priors import Hyperparameters, resampled
from segmenter.segmentation.bayes.restaurants.franchise import Franchise, Parameters
from segmenter.segmentation.lexicon.census import Census
from segmenter.segmentation.lexicon.word_table import WordTypes
from segmenter.segmentation.methods import SegmentationModel
from segmenter.storage import TINY, expect, require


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

    @abstractmethod
    def move_labels(self, tau: float, rng: np.random.Generator) -> Record:
        """Resample them, given the model's parameters. Returns the sampler's own diagnostics."""

    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        record = self.move_labels(tau, rng)
        if not self.model.resamples_given_words:
            return record
        self.settle()
        drawn = resampled(self._hyperparameters, self.measure, self.types, tau, rng)
        self.take_hyperparameters(drawn)
        return record | self.hyperparameter_record()

    def hyperparameter_record(self) -> Record:
        record = self._hyperparameters._asdict()
        if not self.measure.uses_beta:
            del record["beta"]
        return record

    @property
    def _hyperparameters(self) -> Hyperparameters:
        return Hyperparameters(
            self.parameters.gamma, self.parameters.unigram_strength, self.measure.beta
        )

    def take_hyperparameters(self, drawn: Hyperparameters) -> None:
        """`settle` must follow."""
        self.parameters = self.parameters._replace(gamma=drawn.gamma, unigram_strength=drawn.s)
        self.measure = self.measure.with_beta(drawn.beta)

    def state(self) -> Arrays:
        state = {"labels": self.labels}
        if self.model.resamples_given_words:
            state["hyperparameters"] = np.array(self._hyperparameters)
        return state

    def _restore_hyperparameters(self, state: Arrays) -> None:
        if not self.model.resamples_given_words:
            return
        if "hyperparameters" not in state:
            raise InputError("the checkpoint was written without model.resample")
        drawn = Hyperparameters(*expect(state["hyperparameters"], float, (3,), TINY).tolist())
        require(drawn.gamma < 1 and drawn.beta < 1)
        self.take_hyperparameters(drawn)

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
    def resamples_given_words(self) -> bool:
        """Whether every sweep ends by drawing gamma, s and beta."""
        return False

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
