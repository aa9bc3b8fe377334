"""Transitional probabilities (Saffran et al. 1996), as Saksida et al. (2017) vary them."""

from dataclasses import dataclass, replace

import numpy as np

from segmenter.errors import check_choice
from segmenter.segmentation.baselines.baseline import Baseline
from segmenter.segmentation.baselines.diphones import Diphones, halves, pair_keys, stream
from segmenter.segmentation.methods import Problem, Solution


@dataclass(frozen=True)
class TransitionalProbabilities(Baseline):
    """A pair xy has the cohesion ``c(xy) / c(x)`` forward, ``c(xy) / c(y)`` backward, or as mutual
    information ``log2(c(xy) / (c(x) c(y)))``. The gap between two sentences is a unit too.

    A `relative` threshold cuts at the dips, and an `absolute` one at or below the pairs' mean.
    """

    measure: str = "forward"
    threshold: str = "relative"

    def __post_init__(self) -> None:
        check_choice("model.measure", self.measure, ("forward", "backward", "mi"))
        check_choice("model.threshold", self.threshold, ("relative", "absolute"))

    def solve(self, problem: Problem) -> Solution:
        found = super().solve(problem)
        bits = found.labels.copy()
        if self.threshold == "relative":
            bits[:1] = bits[-2:] = 0  # the text's first and last sites lack a side to be a dip on
        return replace(found, labels=problem.corpus.constrain(bits))

    def train(self, problem: Problem) -> Diphones:
        symbols = stream(problem.corpus)[0][1:-1]
        keys, together = np.unique(pair_keys(symbols), return_counts=True)
        first, second = (np.bincount(symbols)[half] for half in halves(keys))
        if self.measure == "mi":
            cohesions = np.log2(together / (first * second))
        else:
            cohesions = together / (first if self.measure == "forward" else second)
        absolute = self.threshold == "absolute" and len(keys)
        mean = float(cohesions.mean()) if absolute else None
        return Diphones(problem.corpus.alphabet, keys, cohesions, mean)
