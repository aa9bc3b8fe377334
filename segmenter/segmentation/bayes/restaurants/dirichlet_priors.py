"""Drawing gamma, s and beta of the Dirichlet-process model, given its words.

The target is ``prior * joint ** tau``. Gamma and beta are uniform a priori, and log s is normal.
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.mcmc.slice_sampling import slice_sample
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.restaurants.dirichlet_joint import dirichlet_log_joint
from segmenter.segmentation.lexicon.word_table import WordTypes

# Nineteen twentieths of this prior lie between 0.3 and 36,000.
MEDIAN_S, SPREAD_OF_LOG_S = 100.0, 3.0
# The priors are cut off where a double could no longer give the joint.
_MARGIN, _MOST_LOG_S = 1e-12, 25.0


class Hyperparameters(NamedTuple):
    gamma: float
    s: float
    beta: float


def resampled(
    present: Hyperparameters,
    measure: BaseMeasure,
    types: WordTypes,
    tau: float,
    rng: np.random.Generator,
) -> Hyperparameters:
    sentences, tokens = measure.corpus.sentences, int(types.counts.sum())
    gamma = rng.beta(1 + tau * sentences, 1 + tau * (tokens - sentences))
    gamma = min(max(gamma, _MARGIN), 1 - _MARGIN)
    weights = measure.weights(types)

    def density_of_log_s(log_s: float) -> float:
        if abs(log_s) > _MOST_LOG_S:
            return -math.inf
        log_prior = -0.5 * ((log_s - math.log(MEDIAN_S)) / SPREAD_OF_LOG_S) ** 2
        return log_prior + tau * dirichlet_log_joint(
            gamma, math.exp(log_s), measure, weights, types
        )

    # A configured start may lie outside the prior.
    log_s = min(max(math.log(present.s), -_MOST_LOG_S), _MOST_LOG_S)
    s = math.exp(slice_sample(density_of_log_s, log_s, rng))

    def density_of_beta(beta: float) -> float:
        if not _MARGIN < beta < 1 - _MARGIN:
            return -math.inf
        weights = measure.with_beta(beta).weights(types)
        return tau * dirichlet_log_joint(gamma, s, measure, weights, types)

    if not measure.uses_beta:
        return Hyperparameters(gamma, s, present.beta)
    beta = min(max(present.beta, 2 * _MARGIN), 1 - 2 * _MARGIN)
    return Hyperparameters(gamma, s, slice_sample(density_of_beta, beta, rng))
