import itertools
from collections import Counter

import numpy as np
import pytest

import segmenter as sg
from segmenter.tagging.second_order import TrigramChain
from tests import oracles
from tests.helpers import SAMPLES
from tests.tagging.test_hmm import TRAINING


def trained(smoothing=3, **settings):
    return sg.Tagger(model=sg.TrigramModel(smoothing, shape_strength=2), **settings).fit(TRAINING)


def enumerated(tagger, sentence):
    trellis = tagger._trellis([list(sentence)])
    paths = itertools.product(range(3), repeat=len(sentence))
    return {tags: oracles.trigram_log_joint(trellis, tags) for tags in paths}


def test_transitions_are_smoothed_counts():
    transition = trained(0.5)._tables.transition
    # 13 events, of which 3 are Y. X is followed by Y, Y, Z; the first X of a sentence by Y, Y.
    unigram = (3 + 0.5 * 4 / 4) / (13 + 0.5 * 4)
    bigram = (2 + 0.5 * 2 * unigram) / (3 + 0.5 * 2)
    assert transition[3, 0, 1] == pytest.approx((2 + 0.5 * bigram) / (2 + 0.5))
    assert transition[:, :3].sum(axis=2) == pytest.approx(np.ones((4, 3)))


def test_a_word_has_its_own_neighbours():
    # By tags alone, N and V follow P equally often.
    training = [[("to", "P"), ("run", "V")], [("of", "P"), ("run", "N")]] * 5
    tagger = sg.Tagger(model=sg.TrigramModel()).fit(training)
    assert tagger.viterbi([["to", "run"], ["of", "run"]]) == [["P", "V"], ["P", "N"]]


@pytest.mark.parametrize("tau", [1, 2.5])
@pytest.mark.parametrize("sentence", ["abdc", "a"])
def test_frequencies_match_enumeration(sentence, tau):
    tagger, rng, counts = trained(), np.random.default_rng(0), Counter()
    chain = TrigramChain(tagger._trellis([list(sentence)] * 200), rng)
    for sweep in range(520):
        chain.sweep(tau, rng)
        if sweep >= 20:
            counts.update(map(tuple, chain.labels.reshape(200, -1).tolist()))
    joints = enumerated(tagger, sentence)
    assert oracles.distance(counts, oracles.tempered(joints, tau)) < 0.02
    chain.settle()
    paths = map(tuple, chain.labels.reshape(200, -1).tolist())
    assert chain.log_joint() == pytest.approx(sum(map(joints.get, paths)))


def test_exact_decoders_match_enumeration():
    tagger, sentences = trained(), [list("abcda"), [], ["b"], list("cc")]
    for sentence, tags, marginals in zip(
        sentences, tagger.viterbi(sentences), tagger.marginals(sentences), strict=True
    ):
        assert marginals.shape == (len(tags), 3) == (len(sentence), 3)
        if sentence:
            paths = oracles.tempered(enumerated(tagger, sentence), 1)
            assert paths[tuple(map(tagger.tags.index, tags))] == pytest.approx(max(paths.values()))
            for (t, tag), found in np.ndenumerate(marginals):
                assert found == pytest.approx(sum(p for path, p in paths.items() if path[t] == tag))
    assert tagger.viterbi([[]]) == [[]] and tagger.marginals([]) == []


def test_mbr_and_schedules_approach_the_exact_answers():
    words = [list("abca")] * 5
    voted = trained(decode=sg.MinimumBayesRisk(), iterations=3000).sample(words)
    best = trained(decode=sg.BestSample(), anneal=sg.LinearSchedule(end=3)).sample(words)
    assert voted.metrics["marginal_error"] < 0.02
    assert best.metrics["log_joint_gap"] == pytest.approx(0, abs=1e-9)


def test_unknown_words_are_tagged_by_their_shape_and_unknown_is_one_of_them():
    stems = ["".join(letters) for letters in itertools.product("bdk", "aiu", "lmr")]
    forms = {"{}ing": "V", "un{}": "J", "{}": "N", "{}7": "D"}
    training = [[(form.format(stem), tag)] for stem in stems for form, tag in forms.items()]
    training += [[(f"{stem[1:].capitalize()}{stem[0]}", "P")] for stem in stems]
    tagger = sg.Tagger(model=sg.TrigramModel()).fit([*training, *[[("UNKNOWN", "X")]] * 99])
    new = [["zeping"], ["unzep"], ["Zep"], ["zep7"]]
    result = tagger.sample(new, gold=[["V"], ["J"], ["P"], ["N"]])
    assert tagger.viterbi(new) == [["V"], ["J"], ["P"], ["D"]]
    assert result.metrics["unknown_tokens"] == 4 and tagger.knows("UNKNOWN")


@pytest.mark.parametrize(("tagset", "column"), [("upos", 3), ("xpos", 4)])
def test_conllu_comes_back_with_its_other_columns(cli, tagset, column):
    def conllu(first, second):
        rows = [f"{k}\t{w}\tl\tU\tX\tf\t0\td\t_\tm".split("\t") for k, w in ((1, "de"), (2, "l e"))]
        rows[0][column], rows[1][column] = first, second
        lines = ["# text = du", "1-2\tdu" + "\t_" * 8, *map("\t".join, rows), "2.1\te" + "\t_" * 8]
        return "\n".join([*lines, "", ""])

    (cli.folder / "train.conllu").write_text(conllu("A", "B") * 3)
    (cli.folder / "test.conllu").write_text(conllu("B", "_"))
    data = "data=file", f"data.tagset={tagset}", "tracking.uri=null", "report=false"
    run = cli(
        "model=trigram", *data, "data.path=train.conllu", "data.test=test.conllu", "decode=mbr"
    )
    applied = cli(
        "mode=apply", f"model_path={run.folder}/model.npz", *data, "data.path=test.conllu"
    )
    assert run.text("tagged.conllu") == applied.text("tagged.conllu") == conllu("A", "B")


def test_it_beats_the_bigram_tagger_on_unknown_words(cli):
    def applied(model):
        path = cli(f"model={model}", "iterations=0", "tracking.uri=null").folder / "model.npz"
        return cli("mode=apply", f"model_path={path}", "data=tagged_sample", "report=false").metrics

    old, new = map(applied, ("hmm", "trigram"))
    seen = {word for words in sg.read_tagged(SAMPLES / "tagged-train.txt") for word, _ in words}
    test = sg.read_tagged(SAMPLES / "tagged-test.txt")
    assert new["unknown_tokens"] == sum(word not in seen for words in test for word, _ in words)
    assert new["unknown_accuracy"] > old["unknown_accuracy"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "least"), [("wo_wtb", 0.91), ("vi_vtb", 0.87), ("th_tud", 0.865)])
def test_accuracy_on_treebanks(corpora, name, least):
    if not (corpora / "ud").exists():
        pytest.skip("SEGMENTER_DATA has no ud/ folder")
    train, test = (
        sg.read_tagged(corpora / f"ud/{name}-{part}.conllu") for part in ("train", "test")
    )
    words, tags = ([[pair[side] for pair in sentence] for sentence in test] for side in (0, 1))
    tagger = sg.Tagger(model=sg.TrigramModel(), decode=sg.MinimumBayesRisk(), iterations=1000)
    metrics = tagger.fit(train).sample(words, gold=tags).metrics
    assert metrics["viterbi_accuracy"] >= least
    assert metrics["accuracy"] == pytest.approx(metrics["posterior_accuracy"], abs=0.002)
