"""The chain that resamples one boundary at a time."""

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.chain import WordChain, WordModel
from segmenter.segmentation.bayes.pointwise import kernel
from segmenter.segmentation.bayes.pointwise.word_counts import new_counts, refill
from segmenter.segmentation.bayes.restaurants.dirichlet_priors import Hyperparameters
from segmenter.segmentation.lexicon.word_table import word_ends


class PointwiseChain(WordChain):
    def __init__(self, model: WordModel, measure: BaseMeasure, labels: Array) -> None:
        super().__init__(model, measure, labels)
        self.counts = new_counts(measure)
        self._start_afresh()
        # Loads or compiles the kernel now, so that no sweep's time includes that.
        self._sweep(self.labels[:0], 1.0, np.random.default_rng(0))

    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        if np.array_equal(labels, self.labels):
            self.recount()  # a saved model must not show in which order the words came
        else:
            self.labels[:] = labels
            self._start_afresh()

    def restore(self, state: Arrays) -> None:
        self._restore_labels(state["labels"])
        self._restore_hyperparameters(state)
        self._start_afresh()

    def take_hyperparameters(self, drawn: Hyperparameters) -> None:
        super().take_hyperparameters(drawn)
        if self.measure.share:
            self._refill()  # a listed word's bonus grows with s
        self._fit_base()

    def _start_afresh(self) -> None:
        self._refill()
        self.recount()
        self._fit_base()

    def _refill(self) -> None:
        bonus = self.parameters.unigram_strength * self.measure.listed_mass
        refill(self.counts, self.measure, self.labels, bonus)

    def _fit_base(self) -> None:
        self.weights = self.measure.weights(self.types)
        self.masses = kernel.new_masses(self.weights, self.parameters.unigram_strength)

    def move_labels(self, tau: float, rng: np.random.Generator) -> Record:
        self._sweep(self.labels, tau, rng)
        return {}

    def _sweep(self, labels: Array, tau: float, rng: np.random.Generator) -> None:
        # Four sites share each 64 random bits.
        brackets = rng.bit_generator.random_raw(len(labels) // 4 + 1).view(np.uint16)
        brackets &= kernel.BRACKETS - 1
        kernel.sweep(
            self.counts,
            self.masses,
            labels,
            self.measure.corpus.constraints,
            word_ends(labels),
            self.parameters.gamma,
            self.parameters.unigram_strength,
            float(tau),
            kernel.thresholds_at(tau),
            brackets,
            rng,
        )

    def settle(self) -> None:
        self.types = self._census.follow(self.labels)
        if self.measure.base.refitted:
            self._fit_base()
