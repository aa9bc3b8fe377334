"""The joint probability of a segmentation under the Dirichlet-process model."""

import math

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import kernel
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import SpanWeights, log_g0
from segmenter.segmentation.lexicon.word_table import WordTypes


@kernel
def _sum_over_types(types: WordTypes, listed: Array, weights: SpanWeights, s: float) -> float:
    total, log_s = 0.0, math.log(s)
    for word, count in enumerate(types.counts):
        log_mass = log_s + log_g0(weights, types.starts[word], types.ends[word])
        if listed[word]:
            log_mass = math.log(math.exp(log_mass) + s * listed[word])
        # lgamma(mass) = lgamma(1 + mass) - log(mass), which survives G0's underflow.
        total += log_mass
        if count > 1:
            mass = math.exp(log_mass)
            total += math.lgamma(count + mass) - math.lgamma(1 + mass)
    return total


def dirichlet_log_joint(
    gamma: float, s: float, measure: BaseMeasure, weights: SpanWeights, types: WordTypes
) -> float:
    """With N sentences and n tokens::

    N log gamma + (n - N) log(1 - gamma) + lgamma(s) - lgamma(s + n)
      + sum_w (lgamma(c[w] + s G0(w)) - lgamma(s G0(w)))
    """
    sentences, tokens = measure.corpus.sentences, int(np.sum(types.counts))
    return (
        sentences * math.log(gamma)
        + (tokens - sentences) * math.log1p(-gamma)
        + math.lgamma(s)
        - math.lgamma(s + tokens)
        + _sum_over_types(types, measure.listed_masses(types), weights, float(s))
    )
