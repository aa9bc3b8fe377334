import itertools
import math
from collections import Counter

import numpy as np
import pytest

import segmenter as sg
from segmenter.tagging.gibbs import TagChain
from tests import oracles

TRAINING = [
    [("a", "X"), ("b", "Y"), ("a", "Z")],
    [("b", "X"), ("b", "Y")],
    [("a", "Y")],
    [("c", "Z"), ("a", "X"), ("b", "Z")],
]
SMOOTH = sg.HiddenMarkovModel(0.5, 0.3)


def enumerated(tagger, sentence):
    tables = tagger._tables
    words = [tables.words.index(word) for word in sentence]
    paths = itertools.product(range(3), repeat=len(words))
    return {
        tags: math.log(oracles.hmm_joint(tables.transition, tables.emission, words, tags))
        for tags in paths
    }


def test_estimates_are_smoothed_counts():
    tables = sg.Tagger(model=SMOOTH).fit(TRAINING)._tables
    assert tables.transition[3] == pytest.approx([2.5 / 5.5, 1.5 / 5.5, 1.5 / 5.5, 0])
    assert tables.transition[0] == pytest.approx([0.5 / 5, 2.5 / 5, 1.5 / 5, 0.5 / 5])
    # UNKNOWN borrows the tag of c, the one rare word.
    assert tables.words == ("UNKNOWN", "a", "b", "c")
    assert tables.emission[:, 2] == pytest.approx([0.25] * 4)
    assert tables.emission[:, 0] == pytest.approx(np.array([0.3, 2.3, 1.3, 0.3]) / 4.2)


@pytest.mark.parametrize("tau", [1, 2.5])
@pytest.mark.parametrize("sentence", ["abc", "a"])
def test_frequencies_match_enumeration(sentence, tau):
    tagger, rng, counts = sg.Tagger(model=SMOOTH).fit(TRAINING), np.random.default_rng(0), Counter()
    chain = TagChain(tagger._trellis([list(sentence)] * 200), rng)
    for sweep in range(320):
        chain.sweep(tau, rng)
        if sweep >= 20:
            counts.update(map(tuple, chain.labels.reshape(200, -1).tolist()))
    assert oracles.distance(counts, oracles.tempered(enumerated(tagger, sentence), tau)) < 0.02


@pytest.mark.parametrize("tau", [100, 5000])
def test_a_high_tau_only_climbs(tau):
    tagger = sg.Tagger(
        model=sg.HiddenMarkovModel(1e-4, 1e-6), anneal=sg.ConstantSchedule(tau), iterations=5
    )
    history = tagger.fit(TRAINING).sample([list("cbac"), list("ccb")] * 50).history
    joints = [record["log_joint"] for record in history]
    assert all(after > before - 0.5 for before, after in itertools.pairwise(joints))
    assert joints[-1] > joints[0] + 100


def test_exact_decoders_match_enumeration():
    tagger, sentences = sg.Tagger(model=SMOOTH).fit(TRAINING), [list("abca"), [], ["b"], list("cc")]
    for sentence, tags, marginals in zip(
        sentences, tagger.viterbi(sentences), tagger.marginals(sentences), strict=True
    ):
        assert marginals.shape == (len(tags), 3) == (len(sentence), 3)
        if sentence:
            paths = oracles.tempered(enumerated(tagger, sentence), 1)
            assert paths[tuple(map(tagger.tags.index, tags))] == pytest.approx(max(paths.values()))
            for (t, tag), found in np.ndenumerate(marginals):
                assert found == pytest.approx(sum(p for path, p in paths.items() if path[t] == tag))


def test_sampled_marginals_approach_the_exact_ones():
    short, long = (
        sg.Tagger(model=SMOOTH, decode=sg.MinimumBayesRisk(), iterations=count)
        .fit(TRAINING)
        .sample([list("abca")] * 5)
        for count in (30, 3000)
    )
    assert long.metrics["marginal_error"] < min(0.02, short.metrics["marginal_error"] / 4)


def test_best_is_chosen_sentence_by_sentence():
    tagger = sg.Tagger(model=SMOOTH, decode=sg.BestSample(), iterations=200).fit(TRAINING)
    result = tagger.sample([list("abc")] * 40)
    assert result.metrics["log_joint_gap"] == pytest.approx(0, abs=1e-9)
    assert result.metrics["log_joint"] > max(record["log_joint"] for record in result.history) + 1


def test_unseen_words_and_tags():
    result = sg.Tagger(iterations=5).fit(TRAINING).sample([["new", "a"]], gold=[["Q", "Q"]])
    assert result.metrics["accuracy"] == 0 and "gold_log_joint" not in result.metrics


@pytest.mark.parametrize("tags", ["X", "XY"])
def test_one_or_two_tags(tags):
    tagger = sg.Tagger(decode=sg.MinimumBayesRisk(), iterations=9).fit(
        [[(tag.lower(), tag) for tag in tags]] * 3
    )
    assert tagger.sample([list(tags.lower())]).tags == [list(tags)]
