"""The chain that resamples one boundary at a time."""

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.chain import WordChain
from segmenter.segmentation.bayes.models import DirichletProcess
from segmenter.segmentation.bayes.pointwise import kernel as pointwise_kernel
from segmenter.segmentation.bayes.pointwise.word_counts import new_counts, refill
from segmenter.segmentation.bayes.restaurants.dirichlet_joint import dirichlet_log_joint
from segmenter.segmentation.bayes.restaurants.franchise import Parameters
from segmenter.segmentation.lexicon.word_table import word_ends


class PointwiseChain(WordChain):
    def __init__(self, model: DirichletProcess, measure: BaseMeasure, labels: Array) -> None:
        super().__init__(measure, labels)
        self.model, self.parameters = model, Parameters.of(model)
        self.counts = new_counts(measure)
        self.restore(self.state())
        # Loads or compiles the kernel now, so that no sweep's time includes that.
        self._sweep(self.labels[:0], 1.0, np.random.default_rng(0))

    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        self.restore({"labels": labels})

    def state(self) -> Arrays:
        return {"labels": self.labels}

    def restore(self, state: Arrays) -> None:
        self.labels[:] = state["labels"]
        refill(self.counts, self.measure, self.labels, self.model.s * self.measure.listed_mass)
        self.recount()
        self._fit_base()

    def _fit_base(self) -> None:
        self.masses = pointwise_kernel.new_masses(self.measure.weights(self.types), self.model.s)

    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        self._sweep(self.labels, tau, rng)
        return {}

    def _sweep(self, labels: Array, tau: float, rng: np.random.Generator) -> None:
        # Four sites share each 64 random bits.
        brackets = rng.bit_generator.random_raw(len(labels) // 4 + 1).view(np.uint16)
        brackets &= pointwise_kernel.BRACKETS - 1
        pointwise_kernel.sweep(
            self.counts,
            self.masses,
            labels,
            self.measure.corpus.constraints,
            word_ends(labels),
            float(self.model.gamma),
            float(self.model.s),
            float(tau),
            pointwise_kernel.thresholds_at(tau),
            brackets,
            rng,
        )

    def settle(self) -> None:
        self.recount()
        if self.measure.base.refitted:
            self._fit_base()

    def log_joint(self) -> float:
        return dirichlet_log_joint(self.model, self.measure, self.masses.weights, self.types)
