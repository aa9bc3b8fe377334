import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.corpus.characters import words_of
from tests.helpers import ROOT, STORIES, UNSPACED, untimed

pytestmark = pytest.mark.filterwarnings("ignore:.*little to learn from")

MARK = "\ue000"
AWKWARD = st.sampled_from("ab \t\u3000\u00a0\u0301\u200d\u0600\u2028\x1c\r,กิ👩🇹가")
texts = st.lists(
    st.text(st.one_of(AWKWARD, st.characters(exclude_characters=MARK))), max_size=5
).filter(lambda lines: any(map(words_of, lines)))
MODELS = [
    sg.Segmenter(iterations=2, separator=MARK),
    sg.Segmenter(iterations=2, separator=MARK, sampler=sg.BlockedSampler(3), base=sg.BigramBase()),
    sg.Segmenter.best(
        iterations=2, separator=MARK, init=sg.EMInit(exponent=1.5, passes=1, iterations=1)
    ),
    sg.Segmenter.universal(iterations=1, separator=MARK),
]
models = st.sampled_from(MODELS)


@given(texts, texts, models, st.sampled_from(["fixed", "symbol"]), st.booleans())
def test_output_is_lossless_and_survives_saving(
    tmp_path_factory, lines, new, model, spaces, punctuation
):
    model = replace(model, spaces=spaces, punctuation=punctuation, digraphs=["ab"]).fit(lines)
    assert [line.replace(MARK, "") for line in model.result.lines] == lines
    segmented = model.segment(new)
    assert [line.replace(MARK, "") for line in segmented] == new
    path = tmp_path_factory.mktemp("model") / "model.npz"
    model.save(path)
    assert sg.load(path).segment(new) == segmented


@given(texts, models)
def test_fixed_boundaries_never_move(lines, model):
    result = replace(model, anneal=sg.ConstantSchedule(0.1)).fit(lines).result
    assert not any(character.isspace() for word in result.lexicon for character in word)
    assert result.lexicon.total() == sum(
        len(words_of(line.replace(MARK, " "))) for line in result.lines
    )


@given(
    st.lists(st.lists(st.text("ab字", min_size=1, max_size=6), min_size=1), min_size=2, max_size=5),
    models,
)
def test_supervised_sentences_never_change(sentences, model):
    lines = list(map("".join, sentences))
    assume(len(set(lines)) == len(lines))
    known = list(map(" ".join, sentences[:2]))
    # The first is in the text, and the second is not.
    result = replace(model, separator=" ").fit([lines[0], *lines[2:]], supervised=known).result
    assert result.lines[0] == known[0]
    assert np.array_equal(result.probabilities[0], result.boundaries[0])
    assert result.metrics["tokens"] == result.lexicon.total() + len(sentences[1])


@pytest.mark.parametrize(
    "model",
    [sg.Segmenter(iterations=30), sg.Segmenter(model=sg.PitmanYorBigram(), iterations=10)],
    ids=["dp", "bigram"],
)
def test_supervision_helps_the_other_sentences(model):
    def token_f(**help):
        return (
            replace(model)
            .fit(UNSPACED[:300], gold=STORIES[:300], **help)
            .result.metrics["token_fscore"]
        )

    alone = token_f()
    assert token_f(supervised=STORIES[300:700]) > alone + 0.1
    assert token_f(words=" ".join(STORIES[300:]).split()) > alone + 0.1


def test_supervised_sentences_are_not_scored():
    model = sg.Segmenter(init=sg.NoBoundaries(), iterations=0)
    metrics = model.fit(["ab", "cd"], gold=["a b", "c d"], supervised=["a b"]).result.metrics
    assert (metrics["bpa"], metrics["tokens"]) == (0, 3)


@pytest.mark.parametrize(
    ("rules", "line", "correction"),
    [
        ({"digraphs": ["ng"]}, "mángoing", "mán going"),
        ({"digraphs": ["ng"]}, "a ma\u0301ngoing ", "a mán going"),
        ({"punctuation": True}, "don'tgo", "don't go"),
    ],
)
def test_corrections_overrule_the_rules(rules, line, correction):
    result = sg.Segmenter(iterations=3, **rules).fit([line], supervised=[correction]).result
    assert list(result.lexicon) == sorted(correction.split())
    assert result.lines[0].replace(" ", "") == line.replace(" ", "")


def test_gold_may_be_lists_of_words():
    lists = [line.split() for line in STORIES[:20]]
    result = sg.Segmenter(iterations=2).fit(UNSPACED[:20], gold=lists).result
    scores = sg.evaluate([line.split() for line in result.lines], lists)
    assert scores == sg.evaluate(result.lines, STORIES[:20])
    assert scores["bpa"] == result.metrics["bpa"] < 1


def test_the_best_preset_never_looks_at_gold():
    with_gold, without = (
        sg.Segmenter.best(init=sg.EMInit(jobs=jobs), iterations=6).fit(UNSPACED, gold=gold).result
        for gold, jobs in ((STORIES, 2), (None, 1))
    )
    assert (with_gold.lines, with_gold.candidates) == (without.lines, without.candidates)
    assert with_gold.metrics["token_fscore"] > 0.75


def test_the_seed_decides_the_run():
    first, again, other = (
        sg.Segmenter(iterations=3, seed=seed).fit(UNSPACED).result for seed in (1, 1, 2)
    )
    assert untimed(first.history) == untimed(again.history) != untimed(other.history)


def test_least_certain_lines_come_first():
    result = sg.Segmenter(iterations=40).fit(["", "a", *UNSPACED[:50]]).result
    rows, errors = zip(*result.least_certain(), strict=True)
    assert min(rows) >= 2 and list(errors) == sorted(errors, reverse=True)
    assert errors[0] == pytest.approx(
        np.abs(result.boundaries[rows[0]] - result.probabilities[rows[0]]).sum()
    )


def test_segmenting_streams():
    model = sg.Segmenter(iterations=2).fit(UNSPACED)
    assert list(itertools.islice(model.segment(itertools.cycle(UNSPACED)), 3)) == model.segment(
        UNSPACED[:3]
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: sg.Segmenter().fit("onestring"), "list of lines"),
        (lambda: sg.Segmenter().fit(["", " "]), "no text"),
        (lambda: sg.Segmenter().segment(["a"]), "before fit"),
        (lambda: sg.Segmenter(base="unigram"), "segmenter.UnigramBase"),
        (lambda: sg.Segmenter.best().fit(["a" * 1_000_000] * 21), "limited to 20,000,000"),
        (lambda: sg.Tagger().fit([[("X", str(k)) for k in range(30)]]), "columns swapped"),
        (lambda: sg.Tagger().fit([[("a", "X")]]).viterbi(["a b"]), "list of words"),
        (lambda: sg.Tagger().fit([[("a", "X")]]).viterbi([[("a", "X")]]), "list of words"),
        (lambda: sg.Tagger().fit([("to", "TO"), ("in", "IN")]), "cannot hold 'to'"),
        (lambda: sg.Tagger().fit([[("a", 1)]]), "cannot hold"),
        (lambda: sg.Segmenter().fit(["a", float("nan")]), r"lines\[1\] must be"),
        (lambda: sg.Segmenter().fit(["a"]).save("/dev/null/m.npz"), "cannot write /dev/null/m.npz"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(sg.InputError, match=message):
        mistake()


def test_the_library_imports_neither_hydra_nor_mlflow():
    script = (
        "import sys, segmenter; segmenter.Segmenter(iterations=1).fit(['ab']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "numba" in modules and not {"hydra", "omegaconf", "mlflow"} & set(modules)
