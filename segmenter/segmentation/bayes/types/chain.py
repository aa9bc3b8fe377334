"""The chain whose iteration is a pointwise sweep, and then a type move on each string."""

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Record
from segmenter.reuse import reused
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.chain import WordModel
from segmenter.segmentation.bayes.pointwise.chain import PointwiseChain
from segmenter.segmentation.bayes.types import kernel
from segmenter.segmentation.bayes.types.occurrences import occurrences_by_length


class TypeChain(PointwiseChain):
    """Its state is that of the pointwise chain, whose counts it shares."""

    def __init__(
        self, model: WordModel, measure: BaseMeasure, labels: Array, max_length: int
    ) -> None:
        super().__init__(model, measure, labels)
        corpus = measure.corpus
        self.occurrences = reused(
            "occurrences",
            (corpus.fingerprint(), max_length),
            lambda: occurrences_by_length(corpus, max_length),
        )
        # Those of one string do not overlap, and have two units or more.
        self.workspace = kernel.new_workspace(len(corpus), len(corpus) // 2)
        # Loads or compiles the kernel now, so that no sweep's time includes that.
        nothing = np.zeros(0, np.int32)
        kernel.resample_strings(
            self.kernel_model(1), self.workspace, 2, nothing, np.random.default_rng(0)
        )

    def kernel_model(self, tau: float) -> kernel.Model:
        return kernel.Model(
            self.counts,
            self.masses,
            self.labels,
            self.measure.corpus.constraints,
            self.parameters.gamma,
            self.parameters.unigram_strength,
            float(tau),
        )

    def move_types(self, tau: float, rng: np.random.Generator) -> int:
        """Returns how many occurrences changed their state."""
        kernel.load_labels(self.workspace, self.labels)
        model, moved = self.kernel_model(tau), 0
        # The longest first, which climbs a little sooner.
        for length, occurrences in reversed(self.occurrences.items()):
            moved += kernel.resample_strings(model, self.workspace, length, occurrences, rng)
        return moved

    def move_labels(self, tau: float, rng: np.random.Generator) -> Record:
        super().move_labels(tau, rng)
        return {"occurrences_moved": self.move_types(tau, rng)}
