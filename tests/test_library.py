"""What other programs and notebooks need."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

import segmenter as sg
from tests.helpers import SAMPLES, STORIES, UNSPACED


@pytest.fixture(scope="module")
def model():
    return sg.Segmenter(iterations=5).fit(
        [*UNSPACED, "<b>é한</b>"], gold=[*STORIES, "<b> é한 </b>"]
    )


@given(st.text("thedogé한 \t\u0323", max_size=12), st.sampled_from(["NFC", "NFD"]))
@pytest.mark.filterwarnings("ignore:.*unknown to the model")
def test_tokens_point_into_the_original(model, text, form):
    line = unicodedata.normalize(form, text)
    (tokens,) = model.tokenize([line])
    assert [line[t.start : t.end] for t in tokens] == [t.text for t in tokens]
    assert [t.text for t in tokens] == model.segment([line])[0].split()


@pytest.mark.parametrize("kind", [tuple, np.array, lambda lines: pandas.Series(lines, [7, 3, 5])])
def test_any_sized_collection_gives_a_list(model, kind):
    assert model.segment(kind(UNSPACED[:3])) == model.segment(UNSPACED[:3])
    assert model.tokenize(kind(UNSPACED[:3])) == model.tokenize(UNSPACED[:3])


def test_the_readers(tmp_path):
    (tmp_path / "a.txt").write_text("y uw ;esyll ;eword k ;esyll ;eword\n")
    assert sg.read_corpus(tmp_path / "a.txt", "wordseg") == ([["y", "uw", "k"]], ["yuw k"])
    assert sg.read_corpus(SAMPLES / "stories.txt", spaces="gold") == (UNSPACED, STORIES)
    (tmp_path / "a.conllu").write_text("1\tdogs\t_\tNOUN\tNNS" + "\t_" * 5)
    assert sg.read_tagged(tmp_path / "a.conllu", tagset="xpos") == [[("dogs", "NNS")]]


def test_results_show_themselves_as_text(capsys):
    result = sg.Segmenter(init=sg.NoBoundaries(), iterations=0).fit(["<b>"], progress=True).result
    assert "sampling" in capsys.readouterr().err
    for page in result._repr_html_(), result.report():
        assert "&lt;b&gt;" in page and "<b><b>" not in page
    assert "srcdoc" in result.report()._repr_html_() and "image/svg" in result.curves()
    assert "&lt;/X" in sg.Tagger(iterations=1).fit([[("<", "X")]]).sample([["<"]])._repr_html_()


@pytest.mark.parametrize("estimator", [sg.Segmenter.universal(letters="'"), sg.Tagger(seed=3)])
def test_scikit_learn_clones(estimator):
    assert clone(estimator) == estimator and clone(estimator) is not estimator


def test_parameters_are_set_and_checked():
    changed = sg.Segmenter().set_params(model__gamma=0.4, seed=2)
    assert changed == sg.Segmenter(model=sg.DirichletProcess(0.4), seed=2)
    with pytest.raises(sg.InputError, match="model__gama"):
        changed.set_params(model__gama=0.4)


@pytest.mark.parametrize("preset", [sg.Segmenter(iterations=3), sg.Segmenter.universal()])
def test_threads_share_a_model(preset, tmp_path):
    preset.fit(UNSPACED).save(tmp_path / "model.npz")
    shared = sg.load(tmp_path / "model.npz")
    batches = [[chr(0x3B1 + k) + line for line in UNSPACED[k::4]] for k in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.segment, batches)) == list(map(preset.segment, batches))
