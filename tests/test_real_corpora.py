"""The figures that independent implementations give on the real corpora."""

import re

import pytest

import segmenter as sg
from segmenter.corpus.lines import read_lines
from segmenter.corpus.rules import RULES
from segmenter.documents.tagged import surface_tokens, word_tag_lines

pytestmark = pytest.mark.slow


def fitted(model, gold):
    return model.fit([line.replace(" ", "") for line in gold], gold=gold)


def test_cbt_without_boundaries(corpora, cli):
    assert (
        cli("data=cbt", "init=none", "iterations=0", "report=false").metrics["bpa"]
        == 680060 / 928089
    )


@pytest.mark.parametrize(
    ("gamma", "s", "base", "anneal", "iterations", "bpa"),
    [
        (0.2, 1, sg.UniformBase(), sg.ConstantSchedule(), 100, 81.95),
        (0.01, 1, sg.UniformBase(), sg.ConstantSchedule(), 100, 72.0),
        (0.1, 1000, sg.UnigramBase(), sg.ConstantSchedule(), 100, 82.6),
        (0.2, 1000, sg.UnigramBase(), sg.LinearSchedule(), 100, 87.8),
        (0.1, 1000, sg.UnigramBase(), sg.LinearSchedule(), 1000, 89.7),
    ],
)
def test_cbt_chains(corpora, gamma, s, base, anneal, iterations, bpa):
    model = sg.Segmenter(
        model=sg.DirichletProcess(gamma, 0.5, s), base=base, anneal=anneal, iterations=iterations
    )
    result = fitted(model, read_lines(corpora / "cbt/cbt-original.txt")).result
    assert 100 * result.metrics["bpa"] == pytest.approx(bpa, abs=0.6)


def test_brent_chain(corpora):
    model = sg.Segmenter(
        model=sg.DirichletProcess(0.3, 0.5, 20), anneal=sg.StepSchedule(), iterations=3000
    )
    result = fitted(model, read_lines(corpora / "brent/br-phono.txt")).result
    assert 100 * result.metrics["bpa"] == pytest.approx(88.5, abs=0.6)


def test_scores_equal_wordseg(corpora, cli):
    metrics = cli(
        "mode=evaluate", "data=brent", f"predicted={corpora}/brent/dpseg-output.txt"
    ).metrics
    expected = dict(
        line.split() for line in read_lines(corpora / "brent/dpseg-output.scores.tsv")[:12]
    )
    assert {key: metrics[key] for key in expected} == pytest.approx(
        {k: float(v) for k, v in expected.items()}
    )


def test_the_best_preset_on_unseen_brent(corpora):
    gold = read_lines(corpora / "brent/br-phono.txt")
    model = fitted(sg.Segmenter.best(), gold[:8800])
    assert model.result.metrics["token_fscore"] > 0.80
    applied = model.segment([line.replace(" ", "") for line in gold[8800:]])
    assert sg.evaluate(applied, gold[8800:])["token_fscore"] > 0.76


def test_the_best_preset_on_a_large_alphabet(corpora):
    path = corpora / "zh/zh_gsdsimp-ud-dev.conllu"
    if not path.exists():
        pytest.skip("SEGMENTER_DATA has no zh/ folder")
    gold = [" ".join(words) for words in surface_tokens(read_lines(path), "zh")]
    assert fitted(sg.Segmenter.best(), gold).result.metrics["token_fscore"] > 0.55


@pytest.fixture(scope="module")
def ewt(corpora):
    train, test = (
        list(word_tag_lines(read_lines(corpora / f"ewt/en_ewt.{part}"), part))
        for part in ("train", "dev")
    )
    words, tags = ([[pair[side] for pair in sentence] for sentence in test] for side in (0, 1))
    return lambda **settings: (
        tagger := sg.Tagger(**settings).fit(train),
        tagger.sample(words, gold=tags),
    )


def test_exact_figures_on_ewt(ewt):
    tagger, result = ewt(iterations=0)
    tables, tag = tagger._tables, tagger.tags.index
    other = tables.emission[tables.words.index("other"), tag("JJ")]
    found = tables.transition[-1, tag("PRP")], tables.transition[-1, tag("NNP")], other
    assert found == pytest.approx((0.224506, 0.115963, 0.023069), abs=5e-7)
    metrics = result.metrics
    assert (metrics["gold_log_joint"], metrics["viterbi_log_joint"]) == pytest.approx(
        (-169936.398, -163206.900), abs=1e-3
    )
    assert (metrics["viterbi_accuracy"], metrics["posterior_accuracy"]) == (
        22487 / 25150,
        22495 / 25150,
    )


@pytest.mark.parametrize(
    ("tau", "last", "mbr"), [(0.5, 76.2, 89.1), (1, 86.5, 89.4), (2, 88.5, 89.2), (5, 88.6, 88.7)]
)
def test_sampled_figures_on_ewt(ewt, tau, last, mbr):
    _, result = ewt(anneal=sg.ConstantSchedule(tau), decode=sg.MinimumBayesRisk(), iterations=1000)
    assert 100 * result.history[-1]["accuracy"] == pytest.approx(last, abs=0.5)
    assert 100 * result.metrics["accuracy"] == pytest.approx(mbr, abs=0.5)


def test_increment_on_ewt(ewt):
    assert ewt(anneal=sg.IncrementSchedule(), iterations=1000)[1].metrics["accuracy"] > 0.885


def test_rules_keep_chinese_numbers_and_latin_words_whole(corpora):
    paths = sorted((corpora / "zh").glob("*.conllu"))
    gold = [" ".join(words) for path in paths for words in surface_tokens(read_lines(path), "zh")]
    result = fitted(sg.Segmenter.best(punctuation=True, rules=RULES), gold).result
    assert not re.search("[0-9] [0-9]|[A-Za-z] [A-Za-z]", "\n".join(result.lines))
    assert result.metrics["token_fscore"] > 0.711


def test_two_editions_of_a_book(corpora):
    gold = read_lines(corpora / "cbt/cbt-original.txt")[:2000]
    assert fitted(sg.Segmenter.best(), gold).result.metrics["token_fscore"] > 0.68


def test_the_universal_preset_on_many_languages(corpora):
    paths = sorted((corpora / "world/test").glob("*.txt"))
    if not paths:
        pytest.skip("SEGMENTER_DATA has no world/ folder")
    scores = [
        fitted(sg.Segmenter.universal(), read_lines(path)).result.metrics["token_fscore"]
        for path in paths
    ]
    assert sum(scores) / len(scores) > 0.72 and min(scores) > 0.5


@pytest.mark.parametrize(
    ("path", "least"), [("brent/br-phono.txt", 0.89), ("cbt/cbt-original.txt", 0.87)]
)
def test_the_universal_preset_on_english(corpora, path, least):
    result = fitted(sg.Segmenter.universal(), read_lines(corpora / path)).result
    assert result.metrics["token_fscore"] > least


@pytest.mark.parametrize(
    ("path", "gamma", "s", "least"),
    [("brent/br-phono.txt", 0.3, 20, -198_150), ("cbt/cbt-original.txt", 0.2, 1000, -1_655_000)],
)
def test_100_type_iterations_pass_thousands_of_annealed_ones(corpora, path, gamma, s, least):
    joints = []
    for seed in range(3):
        model = sg.Segmenter(
            model=sg.DirichletProcess(gamma, 0.5, s),
            base=sg.UnigramBase(),
            sampler=sg.TypeSampler(),
            seed=seed,
        )
        joints.append(fitted(model, read_lines(corpora / path)).result.metrics["log_joint"])
    assert sum(joints) / 3 >= least
