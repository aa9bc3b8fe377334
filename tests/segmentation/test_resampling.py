"""Chains with gamma, s and beta sampled, against enumeration with those integrated out."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pytest

import segmenter as sg
from tests import oracles
from tests.helpers import UNSPACED, read_table
from tests.segmentation.chains import make_chain

SAMPLERS = {
    "types": sg.TypeSampler(),
    "pointwise": sg.PointwiseSampler(),
    "blocked": sg.BlockedSampler(),
}


@cache
def integrated(sentences, fixed, tau):
    """The posterior of the bits, and the means of gamma, log s and beta, by the midpoint rule."""
    shares = (np.arange(30) + 0.5) / 30
    posterior, sums = Counter(), np.zeros(3)
    for bits in oracles.segmentations(sentences):
        if any(bits[site] != bit for site, bit in fixed):
            continue
        words = oracles.split(sentences, bits)
        # The joint's factor in gamma stands apart, so the rest is taken at a gamma of one half.
        by_gamma = (
            (2 * shares) ** len(words) * (2 - 2 * shares) ** (sum(bits) - len(words))
        ) ** tau
        mean_gamma = by_gamma @ shares / by_gamma.sum()
        for beta in shares:
            log_g0 = cache(oracles.log_g0(sentences, beta))
            for deviations in np.linspace(-4.5, 4.5, 28):
                log_s = math.log(100) + 3 * deviations
                log_joint = oracles.dp_log_joint(words, 0.5, math.exp(log_s), log_g0)
                weight = math.exp(tau * log_joint - deviations**2 / 2) * by_gamma.sum()
                posterior[bits] += weight
                sums += weight * np.array([mean_gamma, log_s, beta])
    total = posterior.total()
    return {bits: weight / total for bits, weight in posterior.items()}, sums / total


@pytest.mark.parametrize(
    ("sampler", "tau", "sentences", "fixed"),
    [
        ("types", 0.6, ("aaaa", "aa"), ()),
        pytest.param("types", 1, ("ababab",), ((1, 1),), marks=pytest.mark.slow),
        pytest.param("pointwise", 1, ("aaaa", "aa"), (), marks=pytest.mark.slow),
        pytest.param("blocked", 1.5, ("abab", "ab"), ((0, 0),), marks=pytest.mark.slow),
    ],
)
def test_frequencies_and_means_match_the_integrals(sampler, tau, sentences, fixed):
    exact, means = integrated(sentences, fixed, tau)
    model = sg.DirichletProcess(resample=True)
    chain, rng = make_chain(sentences, model, SAMPLERS[sampler], fixed=fixed)
    counts, draws = Counter(), []
    for _ in range(10_000):
        record = chain.sweep(tau, rng)
        chain.settle()
        counts[tuple(chain.labels.tolist())] += 1
        draws.append([record["gamma"], math.log(record["s"]), record["beta"]])
    assert oracles.distance(counts, exact) < 0.035
    assert (np.abs(np.mean(draws, axis=0) - means) < [0.015, 0.2, 0.015]).all()


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_joint_and_the_model_use_the_values_that_were_drawn(sampler):
    lines, words = UNSPACED[:30], {"the", "dog"}
    model = sg.Segmenter(
        model=sg.DirichletProcess(resample=True),
        sampler=SAMPLERS[sampler],
        base=sg.BigramBase(),
        iterations=6,
    )
    result = model.fit(lines, words=sorted(words)).result
    last = result.history[-1]
    log_g0 = oracles.with_word_list(oracles.log_g0(lines, last["beta"], "bigram"), words, 0.5)
    found = [line.split() for line in result.lines]
    wanted = oracles.dp_log_joint(found, last["gamma"], last["s"], log_g0)
    assert last["log_joint"] == pytest.approx(wanted)
    assert len({record["s"] for record in result.history[1:]}) == 6
    saved = model._trained.words
    assert (saved.parameters.unigram_strength, saved.spelling.beta) == (last["s"], last["beta"])


def test_they_become_curves_but_for_a_beta_that_is_not_used(cli):
    keys = "model.resample=true", "iterations=3", "tracking.uri=null"
    assert {"gamma", "s", "beta"} <= read_table(cli(*keys).folder / "history.csv")[-1].keys()
    learned = read_table(cli(*keys, "base=learned").folder / "history.csv")[-1]
    assert "s" in learned and "beta" not in learned
