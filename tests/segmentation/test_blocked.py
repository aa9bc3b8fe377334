import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.segmentation.bayes.blocked import kernel as blocked_kernel
from segmenter.segmentation.bayes.blocked.forward import new_lattice
from segmenter.segmentation.bayes.restaurants import hyperparameters, seating
from segmenter.segmentation.bayes.restaurants.hyperparameters import STRENGTH_RATE
from tests import oracles
from tests.helpers import STORIES, UNSPACED
from tests.segmentation.chains import corpora, make_chain, seeds, visits

TINY = ["abab", "aa"]
LOG_G0 = oracles.log_g0(TINY, 0.5)
SWEEPS, TOLERANCE = 25_000, 0.03


def bigram(d1, a1, d2, a2):
    return sg.PitmanYorBigram(0.5, d1, a1, d2, a2, resample=False)


def bigram_joints(parameters):
    return {
        bits: math.log(oracles.bigram_joint(oracles.split(TINY, bits), *parameters, LOG_G0))
        for bits in oracles.segmentations(TINY)
    }


@pytest.mark.parametrize("tau", [1, 0.5, 3])
def test_dp_frequencies_match_enumeration(tau):
    joints = {
        bits: oracles.dp_log_joint(oracles.split(TINY, bits), 0.4, 1.5, LOG_G0)
        for bits in oracles.segmentations(TINY)
    }
    counts = visits(
        *make_chain(TINY, sg.DirichletProcess(0.4, 0.5, 1.5), sg.BlockedSampler()), tau, SWEEPS
    )
    assert oracles.distance(counts, oracles.tempered(joints, tau)) < TOLERANCE


@pytest.mark.parametrize(
    "parameters", [(0.3, 1.0, 0.6, 0.5), (0.0, 2.0, 0.0, 1.0)], ids=["PY", "HDP"]
)
def test_bigram_frequencies_match_enumeration(parameters):
    counts = visits(*make_chain(TINY, bigram(*parameters), sg.BlockedSampler()), 1, SWEEPS)
    assert oracles.distance(counts, oracles.tempered(bigram_joints(parameters), 1)) < TOLERANCE


@pytest.mark.parametrize("model", [sg.DirichletProcess(0.4, 0.5, 1.5), bigram(0.3, 1.0, 0.6, 0.5)])
def test_enumeration_with_constraints_a_word_list_and_a_bigram_base(model):
    sentences, words = ["ababa", "aab"], {"ab", "bb"}
    log_g0 = oracles.with_word_list(oracles.log_g0(sentences, 0.5, "bigram"), words, 0.3)

    def log_joint(split):
        if isinstance(model, sg.DirichletProcess):
            return oracles.dp_log_joint(split, 0.4, 1.5, log_g0)
        return math.log(oracles.bigram_joint(split, 0.3, 1.0, 0.6, 0.5, log_g0))

    joints = {
        bits: log_joint(oracles.split(sentences, bits))
        for bits in oracles.segmentations(sentences)
        if not bits[1] and bits[5]
    }
    lines = ["ab\u2060aba", "a ab"]
    chain, rng = make_chain(lines, model, sg.BlockedSampler(), sg.BigramBase(), words=words)
    counts = visits(chain, rng, 1, SWEEPS)
    assert counts.keys() <= joints.keys()
    assert oracles.distance(counts, oracles.tempered(joints, 1)) < TOLERANCE


def test_no_word_is_ever_over_the_cap():
    options = {"init": sg.NoBoundaries(), "decode": sg.BestSample(), "iterations": 1}
    result = sg.Segmenter(sampler=sg.BlockedSampler(2), **options).fit(["abcdefgh"] * 3).result
    assert max(map(len, result.lexicon)) <= 2


def test_a_cap_samples_the_words_within_it():
    parameters = 0.3, 1.0, 0.6, 0.5
    allowed = {
        bits: joint
        for bits, joint in bigram_joints(parameters).items()
        if max(len(word) for words in oracles.split(TINY, bits) for word in words) <= 2
    }
    counts = visits(*make_chain(TINY, bigram(*parameters), sg.BlockedSampler(2), p=0), 1, SWEEPS)
    assert counts.keys() == allowed.keys()
    assert oracles.distance(counts, oracles.tempered(allowed, 1)) < TOLERANCE


def test_windows_of_a_sentence_match_enumeration():
    parameters = 0.3, 1.0, 0.6, 0.5
    chain, rng = make_chain(TINY, bigram(*parameters), sg.BlockedSampler())
    lattice, counts = new_lattice(chain.tokens, 16, 1), Counter()
    for _ in range(SWEEPS):
        franchise, _ = chain.seated_franchise()
        for low, high in (1, 2), (2, 4), (1, 3), (5, 6):
            blocked_kernel._resample(
                franchise, chain.tokens, lattice, low, high, 1.0, chain.old, chain.new, rng
            )
        chain._keep_parents(franchise)
        counts[tuple(chain.labels.tolist())] += 1
    assert oracles.distance(counts, oracles.tempered(bigram_joints(parameters), 1)) < TOLERANCE


def test_the_bigram_joint_is_unbiased():
    parameters = 0.3, 1.0, 0.6, 0.5
    chain, _ = make_chain(TINY, bigram(*parameters), sg.BlockedSampler(), p=1)
    estimate = np.mean([math.exp(chain.log_joint(seed)) for seed in range(3000)])
    assert math.log(estimate) == pytest.approx(bigram_joints(parameters)[(1,) * 6], abs=0.03)


@given(corpora, st.sampled_from([0, 1]), st.sampled_from([0.3, 1, 20]), seeds)
def test_seating_stays_consistent(sentences, type_moves_every, tau, seed):
    sentences = [*sentences, "".join(sentences) * 4]
    sampler = sg.BlockedSampler(6, type_moves_every)
    chain, rng = make_chain(sentences, sg.PitmanYorBigram(), sampler, sg.LearnedBase(), seed=seed)
    # Watch the franchise that the sweep itself changed, not one rebuilt afterwards.
    franchises, keep = [], chain._keep_parents
    chain._keep_parents = lambda franchise: (franchises.append(franchise), keep(franchise))
    for _ in range(3):
        chain.sweep(tau, rng)
        franchise, size = franchises[-1], len(chain.labels)
        words, pairs, tables = franchise.words, franchise.pairs, franchise.tables
        customers = chain.old[: seating.collect(franchise, chain.tokens, 0, size, chain.old, 0)]
        bigrams = Counter(
            pair
            for sentence in oracles.split(sentences, chain.labels)
            for pair in itertools.pairwise(["$", *sentence, "$"])
        )
        assert sorted(pairs["customers"][pairs["customers"] > 0]) == sorted(bigrams.values())

        sat = chain.places[customers["slot"]]
        assert np.array_equal(pairs["word"][tables["dish"][sat]], customers["word"])
        assert np.array_equal(pairs["context"][tables["dish"][sat]], customers["context"])
        upper = np.unique(sat)
        lower = np.unique(tables["parent"][upper])
        served = pairs[tables["dish"][upper]]
        assert np.array_equal(tables["dish"][tables["parent"][upper]], served["word"])
        for counts, members in (
            (tables["customers"], np.concatenate((sat, tables["parent"][upper]))),
            (pairs["tables"], tables["dish"][upper]),
            (words["context_customers"], customers["context"]),
            (words["context_tables"], served["context"]),
            (words["customers"], served["word"]),
            (words["tables"], tables["dish"][lower]),
        ):
            assert np.array_equal(counts, np.bincount(members, minlength=len(counts)))
        totals = franchise.totals[0]
        assert (totals["customers"], totals["unigram_tables"], totals["tokens"]) == (
            len(upper),
            len(lower),
            len(sat),
        )
        chain.settle()


def test_hyperparameters_follow_their_posterior():
    restaurants = [[5, 1, 1, 2, 1], [3, 1], [9, 1, 1, 1, 4, 2], [1]]
    d, a = np.meshgrid(np.linspace(0.0025, 0.9975, 200), np.linspace(0.02, 80, 2000))
    density = np.exp(-STRENGTH_RATE * a)
    for sizes in restaurants:
        density *= math.prod(a + d * i for i in range(1, len(sizes))) / math.prod(
            a + i for i in range(1, sum(sizes))
        )
        density *= math.prod(j - d for size in sizes for j in range(1, size))
    counts = [
        np.array(list(values))
        for values in (map(sum, restaurants), map(len, restaurants), itertools.chain(*restaurants))
    ]
    rng, draws = np.random.default_rng(0), [(0.5, 1.0)]
    for _ in range(4000):
        draws.append(hyperparameters.resample_level(*draws[-1], *counts, rng))
    expected = [np.average(values, weights=density) for values in (d, a)]
    assert np.mean(draws, axis=0) == pytest.approx(expected, rel=0.06)
    assert hyperparameters.resample_level(0.0, 1.0, *counts, rng)[0] == 0


def test_one_long_line_is_not_frozen():
    model = sg.Segmenter(model=sg.PitmanYorBigram(), init=sg.NoBoundaries(), iterations=8)
    history = model.fit(["".join(UNSPACED[:300])]).result.history
    assert history[-1]["log_joint"] > history[0]["log_joint"] > -np.inf
    assert history[-1]["acceptance_rate"] > 0.2


@pytest.mark.parametrize(
    ("right", "wrong", "word"),
    [(" little ", " lit tle ", "little"), (" and the ", " andthe ", "and")],
)
def test_type_moves_mend_what_sentence_moves_cannot(right, wrong, word):
    gold = " ".join(STORIES).split()
    start = [w for line in STORIES for w in f" {line} ".replace(right, wrong).split()]
    bits = np.array([k == len(w) - 1 for w in start for k in range(len(w))])
    mended = []
    for every in (0, 1):
        sampler = sg.BlockedSampler(16, every)
        chain, rng = make_chain(UNSPACED, sg.PitmanYorBigram(), sampler, sg.LearnedBase())
        chain.jump_to(bits, rng)
        chain.sweep(1, rng)
        found = sum(words.count(word) for words in oracles.split(UNSPACED, chain.labels))
        mended.append((found - start.count(word)) / (gold.count(word) - start.count(word)))
    assert mended[0] < 0.5 and mended[1] > 0.8
