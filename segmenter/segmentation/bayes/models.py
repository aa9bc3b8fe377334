"""The models of how words follow one another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.errors import (
    InputError,
    check_flag,
    check_positive,
    check_probability,
    is_number,
)
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.blocked.chain import BlockedChain
from segmenter.segmentation.bayes.chain import WordChain, WordModel
from segmenter.segmentation.bayes.method import ChainMethod
from segmenter.segmentation.bayes.restaurants import hyperparameters
from segmenter.segmentation.bayes.restaurants.dirichlet_joint import dirichlet_log_joint
from segmenter.segmentation.bayes.restaurants.franchise import Franchise, Parameters
from segmenter.segmentation.bayes.samplers import BlockedSampler, PointwiseSampler
from segmenter.segmentation.lexicon.word_table import WordTypes

_PITMAN_YOR = ("unigram_discount", "unigram_strength", "bigram_discount", "bigram_strength")


@dataclass(frozen=True)
class DirichletProcess(WordModel):
    """Independent words from DP(G0, s); after each, the sentence ends with probability `gamma`.

    `beta` is the probability that a new word stops after each unit. With `resample`, the three
    are only where their chains start.
    """

    gamma: float = 0.2
    beta: float = 0.5
    s: float = 1.0
    resample: bool = False

    def __post_init__(self) -> None:
        check_probability("model.gamma", self.gamma)
        check_probability("model.beta", self.beta)
        check_positive("model.s", self.s)
        check_flag("model.resample", self.resample)

    def describe(self) -> dict[str, Any]:
        description = super().describe()
        if not self.resample:
            del description["resample"]  # stored drafts are found by a hash of the settings
        return description

    @property
    def resamples_given_words(self) -> bool:
        return self.resample

    def method(self, **options: Any) -> ChainMethod:
        return ChainMethod(self, options.pop("sampler") or PointwiseSampler(), **options)

    @property
    def parameters(self) -> Parameters:
        return Parameters(False, float(self.gamma), 0.0, float(self.s), 0.0, 1.0)

    @property
    def boundary_rate(self) -> float:
        return self.gamma

    def next_parameters(
        self, franchise: Franchise, rng: np.random.Generator
    ) -> tuple[Parameters, Record]:
        return franchise.parameters, {}

    def log_joint(self, chain: WordChain, seed: int) -> float:
        gamma, s = chain.parameters.gamma, chain.parameters.unigram_strength
        return dirichlet_log_joint(gamma, s, chain.measure, chain.weights, chain.types)

    def counts(self, chain: WordChain, words: WordTypes) -> tuple[Array, Array]:
        # Without a discount, tables do not matter.
        return np.pad(words.counts[:, None], ((1, 0), (0, 1))), np.zeros((0, 4), np.int32)


@dataclass(frozen=True)
class PitmanYorBigram(WordModel):
    """A Pitman-Yor process for each previous word, backing off to a shared one and then to G0.

    With `resample`, the discounts and strengths are only where their chains start. A discount
    of 0 stays 0, which gives Goldwater's hierarchical Dirichlet process.
    """

    beta: float = 0.5
    unigram_discount: float = 0.5
    unigram_strength: float = 100.0
    bigram_discount: float = 0.5
    bigram_strength: float = 10.0
    resample: bool = True

    def __post_init__(self) -> None:
        check_probability("model.beta", self.beta)
        check_flag("model.resample", self.resample)
        for level in ("unigram", "bigram"):
            check_positive(f"model.{level}_strength", getattr(self, f"{level}_strength"))
            discount = getattr(self, f"{level}_discount")
            if not (is_number(discount) and 0 <= discount < 1):
                raise InputError(
                    f"model.{level}_discount must be at least 0 and below 1, not {discount!r}"
                )

    def method(self, **options: Any) -> ChainMethod:
        return ChainMethod(self, options.pop("sampler") or BlockedSampler(), **options)

    @property
    def parameters(self) -> Parameters:
        return Parameters(True, 0.0, *(float(getattr(self, name)) for name in _PITMAN_YOR))

    @property
    def boundary_rate(self) -> float:
        return 0.2

    def next_parameters(
        self, franchise: Franchise, rng: np.random.Generator
    ) -> tuple[Parameters, Record]:
        drawn = hyperparameters.resample(franchise, rng) if self.resample else franchise.parameters
        return drawn, {name: getattr(drawn, name) for name in _PITMAN_YOR}

    def log_joint(self, chain: WordChain, seed: int) -> float:
        """The logarithm of an unbiased estimate of the joint, with the tables summed out."""
        assert isinstance(chain, BlockedChain)
        return chain.seating_log_probability(seed)

    def counts(self, chain: WordChain, words: WordTypes) -> tuple[Array, Array]:
        assert isinstance(chain, BlockedChain)
        return chain.seated_counts(words)
