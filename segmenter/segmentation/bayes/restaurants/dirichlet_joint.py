"""The joint probability of a segmentation under the Dirichlet-process model."""

import math

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import SpanWeights, log_g0
from segmenter.segmentation.lexicon.word_table import WordTypes

# Up to here, a product and one logarithm are quicker than two log gammas, and cannot overflow.
_FEW_FACTORS, _LARGEST_FACTOR = 12, 1e20


@inline
def log_rising(first: float, factors: int) -> float:
    """``log(first * (first + 1) * ... * (first + factors - 1))``"""
    if factors > _FEW_FACTORS or first > _LARGEST_FACTOR:
        return math.lgamma(first + factors) - math.lgamma(first)
    product = 1.0
    for step in range(factors):
        product *= first + step
    return math.log(product)


@kernel
def _fill_terms(
    types: WordTypes, listed: Array, weights: SpanWeights, s: float, terms: Array
) -> None:
    log_s = math.log(s)
    for word, count in enumerate(types.counts):
        log_mass = log_s + log_g0(weights, types.starts[word], types.ends[word])
        if listed[word]:
            log_mass = math.log(math.exp(log_mass) + s * listed[word])
        # lgamma(mass) = lgamma(1 + mass) - log(mass), which survives G0's underflow.
        terms[word] = log_mass
        if count > 1:
            terms[word] += log_rising(math.exp(log_mass) + 1, count - 1)


def dirichlet_log_joint(
    gamma: float, s: float, measure: BaseMeasure, weights: SpanWeights, types: WordTypes
) -> float:
    """With N sentences and n tokens::

    N log gamma + (n - N) log(1 - gamma) + lgamma(s) - lgamma(s + n)
      + sum_w (lgamma(c[w] + s G0(w)) - lgamma(s G0(w)))
    """
    sentences, tokens = measure.corpus.sentences, int(np.sum(types.counts))
    terms = np.empty(len(types.counts))
    _fill_terms(types, measure.listed_masses(types), weights, float(s), terms)
    # Sorted terms give the same sum to the last bit, in whatever order the types are listed.
    terms.sort()
    return (
        sentences * math.log(gamma)
        + (tokens - sentences) * math.log1p(-gamma)
        + math.lgamma(s)
        - math.lgamma(s + tokens)
        + float(terms.sum())
    )
