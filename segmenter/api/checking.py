"""Testing a sampler against the enumeration of every segmentation of a tiny text."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from segmenter.api.estimator import check_kind
from segmenter.arrays import Array
from segmenter.corpus.corpus import FREE
from segmenter.corpus.lines import checked
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.errors import InputError, check_integer, check_positive
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.options import Base, UnigramBase
from segmenter.segmentation.bayes.chain import WordChain
from segmenter.segmentation.bayes.models import DirichletProcess
from segmenter.segmentation.bayes.plain import SamplerState
from segmenter.segmentation.bayes.samplers import Sampler

_MOST_SITES = 10
_BATCHES = 40
# A right sampler that mixes well strays this many standard errors about once in 100,000.
_MOST_ERRORS = 5.0
# Beyond this total variation, the chain is too slow for its standard errors to be trusted.
_MOST_DISTANCE = 0.1
_MODEL, _BASE = DirichletProcess(gamma=0.4, beta=0.4, s=1.5), UnigramBase()


def check_sampler(
    sampler: Sampler,
    lines: Sequence[str] = ("abab", "aa", "ab"),
    *,
    model: DirichletProcess = _MODEL,
    base: Base = _BASE,
    taus: Sequence[float] = (1.0, 0.5),
    sweeps: int = 20_000,
    seed: int = 0,
) -> float:
    """Raise AssertionError unless the sampler visits each segmentation as often as it should.

    Returns the largest total variation distance between its frequencies and the exact ones.
    """
    check_kind("sampler", sampler, Sampler, "PointwiseSampler()")
    check_kind("model", model, DirichletProcess, "DirichletProcess()")
    check_integer("sweeps", sweeps, 25 * _BATCHES)
    sampler.check(model)
    if model.resample or base.refitted:
        raise InputError("enumeration needs a fixed model: no resample, and no learned base")
    corpus = Text.parse(list(checked("lines", lines)), TextRules()).corpus
    if not 0 < np.count_nonzero(corpus.constraints == FREE) <= _MOST_SITES:
        raise InputError(f"enumeration needs lines with 1 to {_MOST_SITES} open sites in all")
    measure = BaseMeasure(corpus, base, model.beta, None, 0.0)
    rng, distances = np.random.default_rng(seed), []
    for tau in taus:
        check_positive("tau", tau)
        chain = sampler.chain(model, measure, corpus.constrain(np.zeros(len(corpus))), rng)
        names, log_joints = _enumerated(SamplerState(chain))
        exact = np.exp(tau * (log_joints - log_joints.max()))
        exact /= exact.sum()
        shares = _shares_by_batch(chain, tau, sweeps // _BATCHES, rng)
        distances.append(_judged(shares, exact, sweeps, names, tau))
    return max(distances)


def _enumerated(state: SamplerState) -> tuple[list[str], Array]:
    """Each segmentation as text, and its log joint, in the order of its free bits as a number."""
    sites = [(row, site) for row, free in enumerate(state.free_sites) for site in free]
    names, log_joints = [], []
    for bits in product((0, 1), repeat=len(sites)):
        for (row, site), bit in zip(sites, bits, strict=True):
            state.bits[row][site] = bit
        sentences = (state.words(row) for row in range(len(state.sentences)))
        names.append(" / ".join(" ".join(map("".join, words)) for words in sentences))
        log_joints.append(state.log_joint())
    return names, np.array(log_joints)


def _shares_by_batch(chain: WordChain, tau: float, size: int, rng: np.random.Generator) -> Array:
    """(batches, segmentations). One more batch goes first, to forget the start."""
    free = np.flatnonzero(chain.measure.corpus.constraints == FREE)
    place_values = 2 ** np.arange(len(free))[::-1]
    visits = np.zeros((_BATCHES + 1, 2 ** len(free)))
    for batch in visits:
        for _ in range(size):
            chain.sweep(tau, rng)
            batch[chain.labels[free] @ place_values] += 1
    return visits[1:] / size


def _judged(shares: Array, exact: Array, sweeps: int, names: list[str], tau: float) -> float:
    found = shares.mean(axis=0)
    # Batches allow for the chain's memory, and independent draws set a floor for rare states.
    variances = np.maximum(shares.var(axis=0, ddof=1) / len(shares), (exact + 1 / sweeps) / sweeps)
    errors = np.abs(found - exact) / np.sqrt(variances)
    distance, worst = float(np.abs(found - exact).sum() / 2), int(errors.argmax())
    if errors[worst] > _MOST_ERRORS or distance > _MOST_DISTANCE:
        raise AssertionError(
            f"at tau {tau:g} the sampler is in {names[worst]!r} {found[worst]:.2%} of the time, "
            f"and should be {exact[worst]:.2%}; the total variation distance is {distance:.3f}. "
            "It is wrong, or else too slow for these lines: see whether more sweeps bring it nearer"
        )
    return distance
