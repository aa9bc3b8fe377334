"""Linguists' own files, published and read by other programs."""

import shutil

import pyigt
import pytest

import segmenter as sg
from segmenter.corpus.characters import is_punctuation, nfc
from segmenter.documents.interlinear import as_one_morpheme, joined, with_unpaired_on_one
from segmenter.documents.labels import is_placeholder
from tests.publishing.reading import STATED, cldf, compiled

FORMATS = ("turkish.eaf", "komnzo.eaf", "apalai.flextext", "toolbox.txt")
NAMES = [*(f"formats/{name}" for name in FORMATS), "glossed/tsez-test.txt"]
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::segmenter.InputWarning")]


@pytest.fixture(params=NAMES)
def project(request, corpora, tmp_path):
    return sg.Project(shutil.copy(corpora / request.param, tmp_path))


def words_of(sentence):
    return [with_unpaired_on_one(as_one_morpheme(word)) for word in sentence.all_tokens]


def glosses_of(sentence):
    found = (joined(word, "gloss") for word in words_of(sentence) if not word.has_guess)
    return [nfc(each) for each in found if each.strip("?-=~")]


def has_marks_out_of_step(sentence):
    """As in a single morpheme that its file glosses `make=ready`."""
    words = words_of(sentence)
    values = (m.form + (m.gloss or "") for word in words for m in word.morphemes)
    is_unpaired = sentence.unpaired or any(word.unpaired for word in words)
    return is_unpaired or any(mark in value for value in values for mark in "-=~")


def test_cldf_and_lift_read_back_equal(project, tmp_path):
    out, sentences = tmp_path / "out", project.sentences
    sg.publish(project, out, **STATED)
    dataset = cldf(out)
    assert dataset.validate()
    rows = list(dataset["ExampleTable"])
    for row, sentence in zip(rows, sentences, strict=True):
        assert row["Primary_Text"] == nfc(" ".join(sentence.text.split()))
        if not sentence.unpaired:
            assert [each for each in row["Gloss"] if each.strip("?-=~")] == glosses_of(sentence)

    glossed = [row for row in rows if row["LGR_Conformance"]]
    examples = [pyigt.IGT(phrase=row["Analyzed_Word"], gloss=row["Gloss"]) for row in glossed]
    assert all(each.is_valid() for each in examples)
    for row, example in zip(glossed, examples, strict=True):
        assert example.is_valid(strict=True) or row["LGR_Conformance"] == "WORD_ALIGNED"
    for row, sentence in zip(rows, sentences, strict=True):
        assert row["LGR_Conformance"] != "WORD_ALIGNED" or has_marks_out_of_step(sentence)

    words = (word for each in sentences for word in words_of(each) if word.checked)
    used = (each for word in words for each in word.morphemes if not is_placeholder(each.gloss))
    senses = {
        (nfc(m.citation or m.form), nfc(m.gloss)) for m in used if not is_punctuation(m.gloss)
    }
    assert {(m.citation, m.gloss) for m in sg.read_lexicon(out / "dictionary.lift")} == senses
    headwords = {row["ID"]: row["Headword"].strip("-=") for row in dataset["EntryTable"]}
    assert {(headwords[r["Entry_ID"]], r["Description"]) for r in dataset["SenseTable"]} == senses


@pytest.mark.parametrize("style", ["gb4e", "expex"])
def test_the_latex_compiles(project, tmp_path, style):
    sg.publish(project, tmp_path / "out", latex=style, **STATED)
    assert f"({len(project.sentences)})" in compiled(tmp_path / "out")
