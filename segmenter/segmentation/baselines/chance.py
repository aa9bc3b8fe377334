"""Boundaries at random: the floor under every other score."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays, positions_of
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.span_index import span_keys
from segmenter.errors import check_probability
from segmenter.segmentation.baselines.baseline import CHAIN_KEYS, WORD_KEYS, Baseline
from segmenter.segmentation.methods import Problem, Solution, TrainedModel
from segmenter.storage import Header, expect, expect_names, require

_DRAWS = 4093


@dataclass(frozen=True)
class Coin(TrainedModel):
    """A line starts at its own place in a ring of `draws`, so its neighbours do not matter."""

    kind: ClassVar[str] = "coin"

    alphabet: tuple[str, ...]
    draws: Array

    def segment(self, corpus: Corpus) -> Array:
        units, lengths = np.minimum(corpus.units, len(self.alphabet)), np.diff(corpus.offsets)
        keys = span_keys(units, corpus.offsets[:-1], corpus.offsets[1:])
        starts = (keys % np.uint64(len(self.draws))).astype(np.int64)
        places = positions_of(starts, starts + lengths) % len(self.draws)
        return corpus.constrain(self.draws[places])

    def contents(self) -> tuple[Header, Arrays]:
        return {"alphabet": self.alphabet}, {"draws": self.draws}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Coin":
        require(len(arrays["draws"]))
        draws = expect(arrays["draws"], np.uint8, (None,), 0, 1)
        return cls(expect_names(header["alphabet"]), draws)


@dataclass(frozen=True)
class RandomBoundaries(Baseline):
    """Each site is cut with probability `p`."""

    p: float = 0.5
    ignores = (*CHAIN_KEYS, *WORD_KEYS)

    def __post_init__(self) -> None:
        check_probability("model.p", self.p)

    def _draws(self, problem: Problem, count: int) -> Array:
        return (np.random.default_rng(problem.plan.seed).random(count) < self.p).view(np.uint8)

    def train(self, problem: Problem) -> Coin:
        return Coin(problem.corpus.alphabet, self._draws(problem, _DRAWS))

    def solve(self, problem: Problem) -> Solution:
        labels = problem.corpus.constrain(self._draws(problem, len(problem.corpus)))
        return Solution(labels, self.train(problem))
