"""What each release has stored opens as a project, with all of its work."""

import json
import shutil

import pytest

import segmenter as sg
from segmenter.documents.interlinear import line_of
from segmenter.documents.marks import written
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
pytestmark = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")


def unpack(cli, version):
    shutil.copytree(FIXTURES / version, cli.folder, dirs_exist_ok=True)


def corrected(project):
    return [written(s) for s in project.sentences if all(w.checked for w in s.all_tokens)]


def teachings(project):
    return [f"{c.teaching.kind} {c.teaching}"[:12] for c in project.history if c.teaching]


def test_a_version_1_run_had_no_work_but_its_text(cli):
    unpack(cli, "v1")
    project = sg.Project("dp-run")
    assert [each.text for each in project.sentences] == [
        "".join(line.split()) for line in sg.read_lines("text.txt")
    ]


def test_the_views_of_a_version_2_run_and_of_its_page(cli):
    unpack(cli, "v2")
    project = sg.Project("universal-run")
    lines = sg.read_lines("universal-run/corrections.txt") + sg.read_lines(
        "universal-run-corrections.txt"
    )
    kept = corrected(project) + [str(c.teaching) for c in project.history if c.teaching]
    assert set(lines) - set(kept) == {"asmall dog lived in a house near the river"}  # overruled
    assert [each.split()[0] for each in teachings(project)].count("phrase") == 2
    assert len(sg.Project("universal-run").history) == len(project.history)


def test_a_version_3_page_with_an_edited_view_and_a_renamed_run(cli):
    unpack(cli, "v3")
    (cli.folder / "page-run").rename(cli.folder / "renamed")
    view = cli.folder / "page-run-corrections.txt"
    first, second = sg.read_lines(view)
    view.write_text(f"{first.replace('a small', 'as mall')}\r\n\r\n{second}")
    project = sg.Project("renamed")
    assert corrected(project) == [first.replace("a small", "as mall"), second]
    assert teachings(project) == ["phrase the d"]
    project.redo(2 + 1)  # what the page had taken back, after the undo of the edited line
    assert corrected(project)[1].startswith("every morning")


def test_the_project_decides_once_it_has_an_old_pages_work(cli):
    unpack(cli, "v3")
    before = cli("revise=page-run")
    project = sg.Project("page-run")
    after = cli("revise=page-run")
    assert after.text("segmented.txt") == before.text("segmented.txt")
    assert [n for n, _ in sg.load(after.folder / "model.npz").knowledge] == [1, 3, 4]
    project.undo(1)
    assert [n for n, _ in sg.load(cli("revise=page-run").folder / "model.npz").knowledge] == [3, 4]


def test_a_version_3_glossers_page_meets_an_edit_that_was_made_since(cli):
    unpack(cli, "v3")
    (item, *_) = json.loads((cli.folder / "glosser-run-knowledge.json").read_text())["items"]
    words = " ".join(word["text"] for word in item["words"])
    source = cli.folder / "glossed.txt"
    edited = f"\\t {words}\n\\m iti\n\\g wee\n"
    source.write_text(source.read_text().replace(f"\\t {words}\n", edited))
    assert edited in source.read_text()
    project = sg.Project("glosser-run")
    (conflict,) = project.conflicts
    assert "iti small" in str(conflict) and "iti wee" in str(conflict)
    assert line_of(conflict.sentence, "gloss") == "wee goat forest-LOC play-FUT"
    lines = " ".join(line_of(each, "gloss") for each in project.sentences)
    assert "-PLUR" in lines and "-PL " not in lines


COPIES = json.loads((FIXTURES / "v3/every-format/expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", COPIES)
def test_the_marked_copies_of_version_3(cli, name):
    shutil.copy(FIXTURES / "v3/every-format" / name, cli.folder)
    project = sg.Project(name, **({"field": "text"} if name.endswith(".csv") else {}))
    for sentence, (text, forms, _, marks) in zip(project.sentences, COPIES[name], strict=True):
        assert sentence.text == text
        assert [word.checked for word in sentence.all_tokens] == [
            bool(forms) and mark != "?" for mark in marks
        ]
    assert project.save() == []
