"""What a chain needs to know of the model that it samples."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.restaurants.franchise import Franchise, Parameters
from segmenter.segmentation.lexicon.word_table import WordTypes
from segmenter.segmentation.methods import SegmentationModel

if TYPE_CHECKING:
    from segmenter.segmentation.bayes.chain import WordChain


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
    def log_joint(self, chain: "WordChain", seed: int) -> float:
        """Of the chain's text and labels. `seed` serves a model that can only estimate it."""

    @abstractmethod
    def counts(self, chain: "WordChain", words: WordTypes) -> tuple[Array, Array]:
        """`FrozenModel.dishes` and `.pairs`, for `words` that include every live one."""
