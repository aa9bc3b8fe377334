"""Where a chain starts."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from segmenter.arrays import Array
from segmenter.errors import check_probability
from segmenter.mcmc.chain import Record
from segmenter.mcmc.options import Option
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.models import DirichletProcess, WordModel
from segmenter.segmentation.bayes.samplers import Sampler

# Called with the name of a stage, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], object]


@dataclass
class StartContext:
    """What a start may use. One that searches appends what it tried to `candidates`."""

    model: WordModel
    measure: BaseMeasure
    sampler: Sampler
    progress: Progress
    candidates: list[Record] = field(default_factory=list)


class Init(Option, ABC):
    @abstractmethod
    def __call__(self, context: StartContext, rng: np.random.Generator) -> Array:
        """A bit for each unit. Known boundaries are put right afterwards."""


@dataclass(frozen=True)
class RandomInit(Init):
    """A boundary after each unit with probability `p`: by default gamma, or 0.2 without one."""

    p: float | None = None

    def __post_init__(self) -> None:
        if self.p is not None:
            check_probability("init.p", self.p)

    def __call__(self, context: StartContext, rng: np.random.Generator) -> Array:
        model = context.model if isinstance(context.model, DirichletProcess) else DirichletProcess()
        return rng.random(len(context.measure.corpus)) < (self.p or model.gamma)


class NoBoundaries(Init):
    """Each sentence is one word."""

    def __call__(self, context: StartContext, rng: np.random.Generator) -> Array:
        return np.zeros(len(context.measure.corpus), bool)


class AllBoundaries(Init):
    """Each unit is one word."""

    def __call__(self, context: StartContext, rng: np.random.Generator) -> Array:
        return np.ones(len(context.measure.corpus), bool)
