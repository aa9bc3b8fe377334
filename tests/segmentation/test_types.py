"""The type moves, against the plain joint and against enumeration."""

import importlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.segmentation.bayes.pointwise.word_counts import count_of
from segmenter.segmentation.bayes.types import chain as chain_module
from segmenter.segmentation.bayes.types import kernel
from tests import oracles
from tests.helpers import STORIES, UNSPACED
from tests.segmentation.chains import BASES, corpora, make_chain, seeds, visits

MODEL = sg.DirichletProcess(gamma=0.4, beta=0.4, s=1.5)
SAMPLER = sg.TypeSampler()
TOLERANCE, SWEEPS = 0.025, 30_000
# Sentences, the sites that are fixed with their bits, and listed words.
CASES = {
    "aaaa": (["aaaa", "aa", "aa"], [], []),
    "ababab": (["ababab", "a", "b", "a", "b"], [], []),
    "a square twice": (["aa", "aaa"], [], []),
    "mirrored states": (["aba", "aba", "ab"], [], []),
    "fixed sites": (["abab", "aba", "aba"], [(1, 1), (4, 0), (7, 0)], []),
    "a site fixed in one twin": (["aba", "aba", "aba"], [(0, 0)], []),
    "listed words": (["abab", "aba"], [], ["ab", "aba"]),
}


def plain_log_g0(sentences, base, words):
    log_g0 = oracles.log_g0(sentences, MODEL.beta, base)
    return oracles.with_word_list(log_g0, set(words), 0.3) if words else log_g0


def joint(sentences, bits, log_g0):
    return oracles.dp_log_joint(oracles.split(sentences, bits), MODEL.gamma, MODEL.s, log_g0)


def chain_and_posterior(name, tau, base):
    sentences, fixed, words = CASES[name]
    log_g0 = plain_log_g0(sentences, base, words)
    joints = {
        bits: joint(sentences, bits, log_g0)
        for bits in oracles.segmentations(sentences)
        if all(bits[site] == bit for site, bit in fixed)
    }
    chain, rng = make_chain(sentences, MODEL, SAMPLER, BASES[base], words=words, fixed=fixed)
    return chain, rng, oracles.tempered(joints, tau)


def distance_from_enumeration(name, tau, base="unigram"):
    chain, rng, exact = chain_and_posterior(name, tau, base)
    return oracles.distance(visits(chain, rng, tau, SWEEPS), exact)


@pytest.mark.parametrize("tau", [1, 0.5])
@pytest.mark.parametrize("name", ["aaaa", "a square twice", "a site fixed in one twin"])
def test_the_type_moves_alone_keep_the_posterior(name, tau):
    """No pointwise sweep can hide a fault here."""
    chain, rng, exact = chain_and_posterior(name, tau, "unigram")
    ends, moved = Counter(), 0
    for bits, chance in exact.items():
        for _ in range(round(8000 * chance)):
            chain.jump_to(np.array(bits, np.uint8), rng)
            moved += chain.move_types(tau, rng)
            ends[tuple(chain.labels.tolist())] += 1
    assert moved > 200 and oracles.distance(ends, exact) < TOLERANCE


@pytest.mark.parametrize(("tau", "base"), [(1, "unigram"), (0.5, "bigram")])
@pytest.mark.parametrize("name", CASES)
def test_frequencies_match_enumeration(name, tau, base):
    assert distance_from_enumeration(name, tau, base) < TOLERANCE


def test_frequencies_match_enumeration_when_cold():
    assert distance_from_enumeration("ababab", 2, "uniform") < TOLERANCE


@pytest.mark.slow  # it compiles a broken copy of the kernels
def test_enumeration_notices_when_the_binomial_term_is_dropped(tmp_path, monkeypatch):
    source = Path(kernel.__file__).read_text()
    (tmp_path / "broken.py").write_text(source.replace("(total - m) / (m + 1)", "1.0"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(chain_module, "kernel", importlib.import_module("broken"))
    for name in "aaaa", "ababab":
        assert distance_from_enumeration(name, 1) > 1.5 * TOLERANCE


def check_weights(string, states, pair, others, base, words, tau):
    """Each occurrence of `string` is a sentence, in the state that is given for it."""
    sentences = [string] * len(states) + others
    chain, _ = make_chain(sentences, MODEL, SAMPLER, BASES[base], words=words)
    log_g0, length = plain_log_g0(sentences, base, words), len(string)

    def labels_of(states):
        own = [int(end in (state, length)) for state in states for end in range(1, length + 1)]
        return own + chain.labels[len(own) :].tolist()

    chain.jump_to(np.array(labels_of(states), np.uint8), None)
    workspace, model = chain.workspace, chain.kernel_model(tau)
    kernel.load_labels(workspace, chain.labels)
    workspace.starts[: len(states)] = np.arange(len(states)) * length
    assert kernel.take_up(model, workspace, length, len(states))
    kernel.fill_weights(model, workspace, length, *pair)
    apart = [state for state in states if state not in pair]
    total = len(states) - len(apart)
    found = np.log(workspace.mantissas[: total + 1]) + workspace.levels[: total + 1] * np.log(1e100)
    wanted = [
        math.log(math.comb(total, m))
        + tau * joint(sentences, labels_of([pair[0]] * (total - m) + [pair[1]] * m + apart), log_g0)
        for m in range(total + 1)
    ]
    assert found == pytest.approx(np.array(wanted) - wanted[0], abs=1e-6)


@given(st.data(), st.text("ab", min_size=2, max_size=6), corpora, st.sampled_from(list(BASES)))
def test_the_weights_are_binomials_times_joints(data, string, others, base):
    each_state = st.integers(0, len(string) - 1)
    pair = sorted(data.draw(st.sets(each_state, min_size=2, max_size=2)))
    states = data.draw(st.lists(st.sampled_from(pair) | each_state, min_size=2, max_size=6))
    words = data.draw(st.sampled_from([[], [string, string[:1]]]))
    check_weights(
        string, states, pair, others, base, words, data.draw(st.sampled_from([1, 0.3, 80]))
    )


@pytest.mark.parametrize(
    ("string", "pair"),
    [("abab", (0, 2)), ("abab", (1, 2)), ("abab", (2, 3)), ("aba", (1, 2)), ("aaa", (1, 2))],
)
def test_the_weights_of_words_that_coincide(string, pair):
    check_weights(string, [*pair, *pair, pair[0]], pair, ["abaab"], "unigram", [], 1)


def test_the_weights_of_long_strings_and_of_many_occurrences():
    check_weights(UNSPACED[0][:22], [0, 3, 3, 19], (3, 19), UNSPACED[:2], "bigram", [], 1)
    check_weights("abc", [1] * 300, (0, 1), ["b", "a"] * 200, "uniform", [], 1)


@given(corpora, st.sampled_from([0.02, 0.5]), st.sampled_from([0.05, 1, 500]), seeds)
def test_counts_equal_a_recount_after_every_sweep(sentences, p, tau, seed):
    model, twice = sg.DirichletProcess(beta=0.01, s=50), sentences * 2
    chain, rng = make_chain(twice, model, sg.TypeSampler(32), p=p, seed=seed)
    text = "".join(twice)
    for _ in range(3):
        chain.sweep(tau, rng)
        recount = Counter(word for words in oracles.split(twice, chain.labels) for word in words)
        assert chain.workspace.tokens[0] == recount.total()
        first = 0
        for sentence in sentences:
            for start in range(first, first + len(sentence), 3):
                for end in range(start + 1, first + len(sentence) + 1):
                    assert count_of(chain.counts, start, end, 0) == recount[text[start:end]]
            first += len(sentence)


def test_rules_and_corrections_are_obeyed():
    lines = [line.replace("the", "the12.5") for line in UNSPACED[:80]]
    wrong = " ".join(lines[0][k : k + 5] for k in range(0, len(lines[0]), 5))
    model = sg.Segmenter(
        sampler=SAMPLER, rules=["numbers"], anneal=sg.LinearSchedule(), iterations=9
    )
    found = model.fit(lines, supervised=[wrong]).result.lines
    assert found[0] == wrong
    assert " ".join(found[1:]).count("12.5") == "".join(lines[1:]).count("12.5")


def test_it_passes_a_long_pointwise_chain_in_a_few_iterations():
    def log_joint(sampler, iterations):
        model = sg.Segmenter(sampler=sampler, base=sg.UnigramBase(), iterations=iterations)
        return model.fit(UNSPACED, gold=STORIES).result.metrics["log_joint"]

    assert log_joint(SAMPLER, 10) > log_joint(sg.PointwiseSampler(), 1000)


@pytest.mark.parametrize("lines", [["a" * 50_000], ["ab" * 25_000], ["abcde" * 10] * 1000])
def test_repetitive_text_lists_a_bounded_number_of_occurrences(lines):
    chain, rng = make_chain(lines, MODEL, SAMPLER)
    assert all(len(each) <= 50_000 for each in chain.occurrences.values())
    for _ in range(3):
        chain.sweep(1, rng)
    chain.settle()
    log_g0 = oracles.log_g0(lines, MODEL.beta)
    assert chain.log_joint() == pytest.approx(joint(lines, chain.labels, log_g0))


def test_its_limits_are_stated():
    with pytest.raises(sg.InputError, match="limited to 50,000,000"):
        sg.Segmenter(sampler=SAMPLER).fit(["a" * 10_000_000] * 6)
    with pytest.raises(sg.InputError, match="from 2 to 32"):
        sg.TypeSampler(33)
    with pytest.raises(sg.InputError, match="needs model=dp"):
        sg.Segmenter(model=sg.PitmanYorBigram(), sampler=SAMPLER)
