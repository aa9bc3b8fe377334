import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.segmentation.bayes.pointwise.kernel import _mass, site_log_odds
from segmenter.segmentation.bayes.pointwise.word_counts import count_of, id_of
from segmenter.segmentation.lexicon.substrings import UNIQUE
from segmenter.segmentation.lexicon.word_table import word_ends
from tests import oracles
from tests.helpers import UNSPACED
from tests.segmentation.chains import BASES, corpora, make_chain, seeds, visits

MODEL = sg.DirichletProcess(gamma=0.4, beta=0.4, s=1.5)
TINY = ["abab", "aa", "ab"]
TOLERANCE = 0.02


def joint(sentences, bits, log_g0):
    return oracles.dp_log_joint(oracles.split(sentences, bits), MODEL.gamma, MODEL.s, log_g0)


def check_conditionals(chain, sentences, log_g0, sites):
    bits = chain.labels.tolist()
    assert chain.log_joint() == pytest.approx(joint(sentences, bits, log_g0))
    edges = [0, *word_ends(chain.labels)]
    for site in sites:
        cut = site + 1
        start, end = max(e for e in edges if e < cut), min(e for e in edges if e > cut)
        scale = (1 - MODEL.gamma) / (sum(bits) - bits[site] + MODEL.s)
        one, zero = (joint(sentences, [*bits[:site], bit, *bits[cut:]], log_g0) for bit in (1, 0))
        found = site_log_odds(chain.counts, chain.masses, start, cut, int(end), bits[site], scale)
        assert found == pytest.approx(one - zero, abs=1e-7)


@given(corpora, st.sampled_from(list(BASES)), st.sampled_from([0.03, 0.5]), st.booleans(), seeds)
def test_conditionals_are_differences_of_joints(sentences, base, p, listed, seed):
    words = [sentences[0][:2], sentences[-1]] if listed else []
    chain, _ = make_chain(sentences, MODEL, base=BASES[base], p=p, seed=seed, words=words)
    log_g0 = oracles.log_g0(sentences, MODEL.beta, base)
    if listed:
        log_g0 = oracles.with_word_list(log_g0, set(words), 0.3)
    check_conditionals(
        chain, sentences, log_g0, np.flatnonzero(chain.measure.corpus.constraints == 0).tolist()
    )


def test_conditionals_of_words_whose_g0_underflows():
    half = "".join(UNSPACED[:20])
    sentences = [half * 2, half]
    chain, _ = make_chain(sentences, MODEL, p=0)
    assert math.exp(oracles.log_g0(sentences, MODEL.beta)(half)) == 0
    check_conditionals(
        chain, sentences, oracles.log_g0(sentences, MODEL.beta), [0, 300, len(half) - 1]
    )


def test_linear_masses_survive_every_wrap():
    sentences = ["".join(UNSPACED[:30])]
    chain, _ = make_chain(sentences, MODEL, base=BASES["unigram"])
    log_g0 = oracles.log_g0(sentences, MODEL.beta, "unigram")
    for start in range(len(sentences[0]) - 9):
        expected = MODEL.s * math.exp(log_g0(sentences[0][start : start + 9]))
        assert _mass(chain.masses, start, start + 9) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("tau", [1, 0.4, 2.5])
def test_frequencies_match_enumeration(tau):
    log_g0 = oracles.log_g0(TINY, MODEL.beta, "unigram")
    exact = oracles.tempered(
        {bits: joint(TINY, bits, log_g0) for bits in oracles.segmentations(TINY)}, tau
    )
    counts = visits(*make_chain(TINY, MODEL, base=BASES["unigram"]), tau, 40_000)
    assert oracles.distance(counts, exact) < TOLERANCE


@pytest.mark.parametrize("dropped", ["[prev == next]", "(1 - gamma)", None])
def test_enumeration_would_notice_a_dropped_term(dropped):
    """A plain sampler passes the same test, and fails it without either term."""
    log_g0, rng = oracles.log_g0(TINY, MODEL.beta, "unigram"), np.random.default_rng(0)
    joints = {bits: joint(TINY, bits, log_g0) for bits in oracles.segmentations(TINY)}
    text, state, counts = "".join(TINY), max(joints), Counter()

    def p_one(state, site):
        one, zero = ((*state[:site], bit, *state[site + 1 :]) for bit in (1, 0))
        odds = math.exp(joints[one] - joints[zero])
        words = [word for sentence in oracles.split(TINY, one) for word in sentence]
        prev, next_ = words[sum(one[:site]) : sum(one[:site]) + 2]
        if dropped == "(1 - gamma)":
            odds /= 1 - MODEL.gamma
        elif dropped and prev == next_:
            weight = words.count(prev) - 2 + MODEL.s * math.exp(log_g0(prev))
            odds *= weight / (weight + 1)
        return odds / (1 + odds)

    sites = [site for site in range(len(text)) if not all(bits[site] for bits in joints)]
    table = {(bits, site): p_one(bits, site) for bits in joints for site in sites}
    for draws in rng.random((40_000, len(sites))).tolist():
        for site, draw in zip(sites, draws, strict=True):
            state = (*state[:site], int(draw < table[state, site]), *state[site + 1 :])
        counts[state] += 1
    assert (oracles.distance(counts, oracles.tempered(joints, 1)) > TOLERANCE) == bool(dropped)


@given(corpora, st.sampled_from([0.02, 0.5]), st.sampled_from([0.05, 1, 500]), seeds)
def test_counts_equal_a_recount_after_every_sweep(sentences, p, tau, seed):
    chain, rng = make_chain(sentences * 2, sg.DirichletProcess(beta=0.01, s=50), p=p, seed=seed)
    text, corpus = "".join(sentences * 2), chain.measure.corpus
    for _ in range(3):
        chain.sweep(tau, rng)
        recount = Counter(
            word for words in oracles.split(sentences * 2, chain.labels) for word in words
        )
        for first, last in zip(
            corpus.offsets[:-1].tolist(), corpus.offsets[1:].tolist(), strict=True
        ):
            for start in range(first, last, 3):
                for end in range(start + 1, last + 1):
                    assert id_of(chain.counts, start, end) != UNIQUE  # every sentence occurs twice
                    assert count_of(chain.counts, start, end, 0) == recount[text[start:end]]


def test_thue_morse_words_keep_their_own_counts():
    word = "".join("ab"[bin(k).count("1") % 2] for k in range(2048))
    lines = ["a" * 70 + w for w in (word, word.translate(str.maketrans("ab", "ba")), word)]
    result = sg.Segmenter(init=sg.NoBoundaries(), iterations=0).fit(lines).result
    assert result.lexicon == Counter(lines)


@pytest.mark.parametrize("tau", [1e-6, 1e6])
@pytest.mark.parametrize("sampler", [sg.PointwiseSampler(), sg.BlockedSampler()], ids=repr)
def test_extreme_tau(sampler, tau):
    model = sg.Segmenter(sampler=sampler, anneal=sg.ConstantSchedule(tau), iterations=4)
    history = model.fit(UNSPACED[:100]).result.history
    if tau > 1:
        joints = [record["log_joint"] for record in history]
        assert joints[1:] == sorted(joints[1:]) and joints[0] < joints[-1]
    else:
        assert history[-1]["tokens"] / len("".join(UNSPACED[:100])) == pytest.approx(0.51, abs=0.03)
