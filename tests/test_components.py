"""Segmenting, glossing and tagging as components, alone and in a row."""

from dataclasses import replace

import pytest

import segmenter as sg
from segmenter.api.glossing import hidden
from segmenter.documents.interlinear import line_of
from tests.helpers import SAMPLES, STORIES, UNSPACED

TRAIN, TEST = (sg.read_sentences(SAMPLES / f"glossed-{part}.txt") for part in ("train", "test"))
TAGGED = sg.read_sentences(SAMPLES / "tagged-train.txt", tagset="upos")
pytestmark = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")


def unspaced(sentence):
    return sg.Sentence(sentence.text.replace(" ", ""), translation=sentence.translation)


def cut(line):
    words = (sg.Word(word, cut_by_person=True) for word in line.split())
    return sg.Sentence(line.replace(" ", ""), tuple(words))


CASES = {
    "words": (
        sg.Segmenter.universal,
        [*map(cut, STORIES[:20])],
        map(sg.Sentence, UNSPACED[20:200]),
    ),
    "glosses": (sg.Glosser, TRAIN[:40], map(hidden, TEST)),
    "tags": (sg.Tagger, TAGGED[:80], (sg.Sentence(each.text) for each in TAGGED[80:])),
}


@pytest.mark.parametrize("level", CASES)
def test_what_every_component_does(level):
    make, checked, rest = CASES[level]
    component, rest = make(), list(rest)
    assert level in component.levels and not component.is_trained
    proposals = component.learn([*checked, *rest]).proposals
    for given, (sentence, chances) in zip(checked, proposals, strict=False):
        assert sentence.tokens == given.tokens and min(chances) > 0.999
    for sentence, chances in proposals[len(checked) :]:
        assert len(chances) == len(sentence.tokens) and all(0 <= p <= 1 + 1e-9 for p in chances)
        assert not any(word.checked for word in sentence.tokens)
    rows = [row for row, _ in component.to_correct(5)]
    assert rows and min(rows) >= len(checked)
    assert not any(word.checked for each in component.fill(rest) for word in each.tokens)
    assert [each.tokens for each in component.fill(checked)] == [each.tokens for each in checked]


def test_unspaced_text_is_cut_glossed_and_tagged_in_one_call():
    def tagged(word):
        return replace(
            word, tag="VERB" if line_of(sg.Sentence("", (word,)), "gloss").endswith("T") else "X"
        )

    train = [replace(each, tokens=tuple(map(tagged, each.tokens))) for each in TRAIN]
    analyser = sg.Analyser(sg.Segmenter.universal(), sg.Glosser(), sg.Tagger())
    found = analyser.learn([*train, *map(unspaced, TEST)]).sentences
    assert [each.tokens for each in found[: len(train)]] == [each.tokens for each in train]
    assert analyser.levels == ["words", "morphemes", "glosses", "tags"]
    for own in found[len(train) :], analyser.fill(map(unspaced, TEST)):
        right = sum(
            line_of(a, "gloss") == line_of(b, "gloss") for a, b in zip(own, TEST, strict=True)
        )
        assert right > len(TEST) / 3 and all(w.tag_guessed for each in own for w in each.tokens)
    assert min(row for row, _ in analyser.to_correct(5)) >= len(train)


def test_a_segmenters_morphemes_are_the_ones_that_are_glossed():
    cutter = sg.Segmenter.universal(morphemes=True).fit([each.text for each in TRAIN])
    cuts = [line_of(each, "form") for each in cutter.fill(map(hidden, TEST))]
    analyser = sg.Analyser(cutter, sg.Glosser()).learn([*TRAIN, *map(hidden, TEST)])
    found = analyser.sentences[len(TRAIN) :]
    assert [line_of(each, "form") for each in found] == cuts
    assert all(m.gloss and m.guessed for each in found for w in each.tokens for m in w.morphemes)


def test_gold_is_a_sentence():
    gold = list(map(cut, STORIES[:30]))
    model = sg.Segmenter(iterations=3).fit(UNSPACED[:30], gold=gold)
    scores = sg.evaluate(model.result.sentences, gold)
    assert scores["token_fscore"] == model.result.metrics["token_fscore"] < 0.9
