"""Files of every released format version must keep opening. Never rewrite a fixture."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest

import segmenter as sg
from segmenter import storage
from segmenter.documents.interlinear import line_of
from segmenter.editor.desk import Desk
from tests.helpers import ROOT, read_table
from tests.project import texts

V1 = ROOT / "tests/fixtures/v1"
EXPECTED = json.loads((V1 / "expected.json").read_text("utf-8"))
V2 = ROOT / "tests/fixtures/v2"
SIDE_FILES = {"sentences": "corrections", "phrases": "phrases"}
LATER = json.loads((V2 / "expected.json").read_text("utf-8"))
V3 = ROOT / "tests/fixtures/v3"
V4 = ROOT / "tests/fixtures/v4"
V5 = ROOT / "tests/fixtures/v5"


@pytest.mark.parametrize("name", ["dp", "bigram"])
def test_version_1_segmenters(name):
    assert sg.load(V1 / f"{name}.npz").segment(EXPECTED["lines"]) == EXPECTED[name]


def test_version_1_tagger():
    assert sg.load(V1 / "hmm.npz").viterbi(EXPECTED["words"]) == EXPECTED["hmm"]


@pytest.mark.parametrize("name", ["dp", "bigram", "hmm"])
def test_version_1_runs_resume(name, cli):
    shutil.copytree(V1, cli.folder, dirs_exist_ok=True)
    folder = cli.folder / f"{name}-run"
    with storage.reading(folder / "checkpoint.npz", "checkpoint") as (header, _):
        past = [record["log_joint"] for record in header["history"]]
    cli(f"resume={folder.name}")
    history = np.genfromtxt(folder / "history.csv", delimiter=",", names=True)["log_joint"]
    assert (len(history), history[:3].tolist()) == (5, past)


@pytest.mark.parametrize("name", sorted(LATER["models"]))
@pytest.mark.filterwarnings("ignore:.*unknown to the model")
def test_version_2_models(name):
    model = sg.load(V2 / f"{name}.npz")
    if isinstance(model, sg.Tagger):
        assert model.viterbi(EXPECTED["words"]) == LATER["models"][name]
    else:
        assert model.segment(LATER["lines"], morphemes=model.morphemes) == LATER["models"][name]


@pytest.mark.parametrize("name", ["bigram", "trigram"])
def test_version_2_runs_resume(name, cli):
    shutil.copytree(V2, cli.folder, dirs_exist_ok=True)
    with storage.reading(cli.folder / f"{name}-run/checkpoint.npz", "checkpoint") as (header, _):
        past = [record["log_joint"] for record in header["history"]]
    cli(f"resume={name}-run")
    history = read_table(cli.folder / f"{name}-run/history.csv")
    assert (len(history), [float(row["log_joint"]) for row in history[:3]]) == (5, past)


def test_version_1_drafts_and_weights(cli):
    shutil.copytree(V2, cli.folder, dirs_exist_ok=True)
    revised = cli("revise=cues-run")
    assert "\n0 lines changed" in revised.out and not (revised.folder / "history.csv").exists()
    with pytest.warns(sg.InputWarning, match="little to learn from"):
        model = sg.Segmenter.universal(model=sg.CueModel(V2 / "weights.npz"), iterations=0)
        assert model.fit(LATER["lines"]).result.lines == LATER["weights"]


def test_a_version_2_run_goes_on_with_all_that_it_and_its_page_were_told(cli):
    shutil.copytree(V2, cli.folder, dirs_exist_ok=True)
    files = (f"supervision.{k}=universal-run-{v}.txt" for k, v in SIDE_FILES.items())
    for named in [], list(files):
        run = cli("revise=universal-run", *named)
        known = sg.load(run.folder / "model.npz").knowledge
        kinds = Counter(item.kind for _, item in known)
        assert kinds == {"sentence": 7, "phrase": 2, "words": 1}
        assert not (run.folder / "history.csv").exists()
        lines, released = (
            sg.read_lines(path)
            for path in (run.folder / "morphemes.txt", V2 / "universal-run-revised.txt")
        )
        assert [lines[row] for row in (0, 1, 2, 3, 7)] == [released[row] for row in (0, 1, 2, 3, 7)]
        assert sg.evaluate(lines, released, morphemes=True)["bpa"] > 0.9
    assert sg.load(V2 / "universal-run/model.npz").segment(["thedogs"], morphemes=True)


def test_version_3_models():
    expected = json.loads((V3 / "expected.json").read_text("utf-8"))
    assert sg.load(V3 / "adaptor.npz").segment(expected["lines"]) == expected["adaptor"]
    model = sg.load(V3 / "universal-run/model.npz")
    assert model.segment(expected["lines"], morphemes=True) == expected["universal"]
    assert {item.kind for _, item in model.knowledge} == {"sentence", "words", "phrase"}


def test_a_version_3_glosser_is_trained_anew_on_all_that_it_held():
    expected = json.loads((V3 / "expected.json").read_text("utf-8"))
    glossed = sg.load(V3 / "glosser-run/model.npz").gloss(expected["words"])
    # Its old weights took this unknown noun for a verb.
    mended = [each.replace("liru-3PL", "liru-PL") for each in expected["glosser"]]
    assert [line_of(each, "gloss") for each in glossed] == mended


def test_version_3_runs_go_on(cli):
    shutil.copytree(V3, cli.folder, dirs_exist_ok=True)
    revised = cli("revise=universal-run")
    assert "\n0 lines changed" in revised.out and not (revised.folder / "history.csv").exists()
    revised = cli("revise=glosser-run")
    known = sg.load(revised.folder / "model.npz").knowledge
    assert [(number, item.kind) for number, item in known] == [(1, "sentence"), (3, "renaming")]
    assert "-PLUR" in revised.text("glossed.toolbox")


COPIES = json.loads((V3 / "every-format/expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", COPIES)
def test_version_3_copies_keep_their_analyses_and_their_guesses_apart(name):
    field = "text" if name.endswith(".csv") else None
    sentences = sg.read_sentences(V3 / "every-format" / name, field=field)
    for sentence, (text, forms, glosses, marks) in zip(sentences, COPIES[name], strict=True):
        assert sentence.text == text
        lines = line_of(sentence, "form"), line_of(sentence, "gloss")
        if name.startswith("glossed") and not forms:
            # That release did not read the fields that it had added to this format.
            assert all(lines) and all(word.has_guess for word in sentence.all_tokens)
            continue
        assert lines == (forms, glosses)
        assert [word.has_guess for word in sentence.all_tokens] == [m == "?" for m in marks]


def test_the_record_of_a_version_3_page_goes_on(cli):
    shutil.copytree(V3, cli.folder, dirs_exist_ok=True)
    known = sg.load(cli("revise=page-run").folder / "model.npz").knowledge
    kinds = [(number, item.kind) for number, item in known]
    assert kinds == [(1, "sentence"), (3, "sentence"), (4, "phrase")]


@pytest.mark.parametrize(("name", "file"), [("finished", "chain"), ("stopped", "checkpoint")])
def test_version_4_runs_go_on_from_their_last_state(name, file, cli):
    shutil.copytree(V4, cli.folder, dirs_exist_ok=True)
    folder = cli.folder / f"{name}-run"
    with storage.reading(folder / f"{file}.npz", "checkpoint") as (header, _):
        past = [record["sweep_seconds"] for record in header["history"][1:]]
    cli(f"resume={folder.name}", "iterations=8")
    seconds = [float(row["sweep_seconds"]) for row in read_table(folder / "history.csv")[1:]]
    assert (len(seconds), seconds[:4]) == (8, past)


def test_the_first_project_store_and_what_lies_around_it(cli):
    shutil.copytree(V5, cli.folder, dirs_exist_ok=True)
    expected, project = json.loads((V5 / "expected.json").read_text("utf-8")), sg.Project("texts")
    assert list(map(texts.glosses, project.sentences)) == expected["project"]
    assert [each.summary for each in project.history] == expected["history"]
    assert "doze" in str(project.conflicts[0])
    desk, (*_, typed, skipped, _) = Desk(project.store.parent), project.sentences
    assert "go-PRS" in str(desk.typing[typed.id]) and desk.skipped == [skipped.id]

    assert not sg.publish(project, "book").edited
    published = (cli.folder / "book/texts.tex").read_text("utf-8")
    assert "Kanu texts" in published and "now" in published and "owl" not in published

    for name, lines in expected["copies"].items():
        assert list(map(texts.glosses, sg.read_sentences(f"copies/{name}"))) == lines
    (glossed,) = sg.load("glosser-run/model.npz").gloss(["pesa kanu"])
    assert line_of(glossed, "gloss") == expected["glosser"]
    assert "bird-PRS" in cli("revise=glosser-run").text("glossed.txt")


def test_files_that_are_not_models(tmp_path):
    whole = (V1 / "dp.npz").read_bytes()
    (tmp_path / "truncated").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "foreign.npz", weights=np.ones(3))
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    with storage.reading(V1 / "bigram.npz", "model") as (header, arrays):
        storage.write(
            tmp_path / "altered", "model", header, arrays | {"pairs": arrays["pairs"] + 9999}
        )
    for path in [*tmp_path.iterdir(), V1 / "dp-run/checkpoint.npz"]:
        with pytest.raises(sg.InputError, match="not a segmenter model"):
            sg.load(path)
    storage.write(tmp_path / "newer", "model", {"version": 99}, {})
    with pytest.raises(sg.InputError, match="upgrade segmenter"):
        sg.load(tmp_path / "newer")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), storage.replacing(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("file", "old")]
