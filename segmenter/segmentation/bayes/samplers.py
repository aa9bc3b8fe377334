"""The choice of how a chain moves."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array
from segmenter.errors import InputError, check_integer
from segmenter.mcmc.chain import Record
from segmenter.mcmc.options import Option
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.blocked.chain import BlockedChain
from segmenter.segmentation.bayes.chain import WordChain, WordModel
from segmenter.segmentation.bayes.plain import PlainChain, SamplerState
from segmenter.segmentation.bayes.pointwise.chain import PointwiseChain
from segmenter.segmentation.bayes.types.chain import TypeChain
from segmenter.segmentation.bayes.types.kernel import LONGEST

MAX_LENGTH = 64
MAX_TYPES_CORPUS = 50_000_000


class Sampler(Option):
    """How the labels of a chain move. For a sampler of your own for `DirichletProcess`, subclass
    this and write `sweep`. `check_sampler` tests it."""

    has_lattice: ClassVar[bool] = False

    def sweep(self, state: SamplerState, tau: float, rng: np.random.Generator) -> Record | None:
        """One iteration, which changes `state.bits` in place. Any numbers that it returns by name
        become curves. It must remember nothing between calls, or a resumed run would differ."""
        raise InputError(f"{type(self).__name__} must have a method sweep(self, state, tau, rng)")

    def check(self, model: WordModel) -> None:
        """Refuse a model that this sampler cannot run."""
        if model.parameters.bigrams:
            raise InputError("this sampler needs model=dp; model=bigram takes sampler=blocked")

    def check_size(self, characters: int) -> None:
        """Refuse a text that is too large for this sampler."""

    def chain(
        self, model: WordModel, measure: BaseMeasure, labels: Array, rng: np.random.Generator
    ) -> WordChain:
        """The built-in samplers have chains of their own, with compiled sweeps."""
        return PlainChain(model, measure, labels, self.sweep)

    def without_search(self) -> "Sampler":
        return self


class PointwiseSampler(Sampler):
    """Gibbs sampling of one boundary at a time."""

    def chain(
        self, model: WordModel, measure: BaseMeasure, labels: Array, rng: np.random.Generator
    ) -> WordChain:
        return PointwiseChain(model, measure, labels)


@dataclass(frozen=True)
class TypeSampler(Sampler):
    """A pointwise sweep, and then exact moves on all the occurrences of each string of up to
    `max_length` units. Words may be longer than that."""

    max_length: int = 24

    def __post_init__(self) -> None:
        check_integer("sampler.max_length", self.max_length, 2, LONGEST)

    def check_size(self, characters: int) -> None:
        if characters > MAX_TYPES_CORPUS:
            raise InputError(
                f"sampler=types is limited to {MAX_TYPES_CORPUS:,} characters: train on a part, "
                "then use mode=apply"
            )

    def chain(
        self, model: WordModel, measure: BaseMeasure, labels: Array, rng: np.random.Generator
    ) -> WordChain:
        return TypeChain(model, measure, labels, self.max_length)


@dataclass(frozen=True)
class BlockedSampler(Sampler):
    """A sentence at a time, with words of at most `max_length` units.

    If `type_moves_every` is not 0, the first iteration and every so many after it start with a
    search over moves that split or merge all occurrences of a word. The chain is then no longer
    an exact sampler.
    """

    max_length: int = 16
    type_moves_every: int = 0
    has_lattice: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_integer("sampler.max_length", self.max_length, 1, MAX_LENGTH)
        check_integer("sampler.type_moves_every", self.type_moves_every, 0)

    def check(self, model: WordModel) -> None:
        if self.type_moves_every and not model.parameters.bigrams:
            raise InputError(
                "the moves of sampler=search need model=bigram: with model=dp, add sampler=blocked "
                "or sampler=types (in Python, BlockedSampler() or TypeSampler())"
            )

    def chain(
        self, model: WordModel, measure: BaseMeasure, labels: Array, rng: np.random.Generator
    ) -> WordChain:
        return BlockedChain(model, measure, labels, self.max_length, self.type_moves_every, rng)

    def without_search(self) -> Sampler:
        return replace(self, type_moves_every=0)
