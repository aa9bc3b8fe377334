"""No rerun, refusal, edit or move loses what a user told a run."""

import json
import shutil

import pytest

import segmenter as sg
from tests.helpers import STORIES, UNSPACED, read_table

FIRST = (
    "experiment=universal",
    "data=file",
    "data.path=text.txt",
    "report=false",
    "tracking.uri=null",
)
HERE = "hydra.run.dir=first"


def write(cli, name, lines):
    (cli.folder / name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture(autouse=True)
def text(cli):
    write(cli, "text.txt", UNSPACED[:300])
    write(cli, "known.txt", STORIES[:20])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


@pytest.mark.parametrize(
    "taught", [[], ["supervision.sentences=known.txt"]], ids=["alone", "taught"]
)
def test_an_edit_changes_only_the_lines_that_it_touches(cli, taught):
    before = cli(*FIRST, HERE, *taught).text("segmented.txt").splitlines()
    write(
        cli, "text.txt", [*UNSPACED[:50], "anewline", *UNSPACED[50:100], *UNSPACED[101:299], "cut"]
    )
    run = cli("revise=first")
    after = run.text("segmented.txt").splitlines()
    assert after[:50] + after[51:-1] == before[:100] + before[101:-1]
    changed = [tuple(row.values()) for row in read_table(run.folder / "changed_lines.csv")]
    assert changed == [
        ("51", "", after[50]),
        ("102", before[100], ""),
        ("300", before[-1], after[-1]),
    ]
    assert "changed in 3" in run.out and not (run.folder / "history.csv").exists()


def test_word_lists_add_up_and_can_be_taken_back(cli):
    write(cli, "a.txt", ["lldog"])
    write(cli, "b.txt", ["eriver"])
    cli(*FIRST, HERE)
    cli(
        "revise=first", "supervision.words=a.txt", "supervision.whole_words=true", "hydra.run.dir=a"
    )
    (cli.folder / "a.txt").unlink()
    both = cli("revise=a", "supervision.words=b.txt", "hydra.run.dir=b").text("segmented.txt")
    assert {"lldog", "eriver"} <= set(both.split())
    assert "2  words     1 words from" in cli("--knowledge", "b").out
    one = cli("revise=b", "supervision.take_back=[2]", "hydra.run.dir=c").text("segmented.txt")
    assert "lldog" in one.split() and one != both
    assert cli("revise=c").text("segmented.txt") == one
    assert cli("revise=c", "supervision.redo=2").text("segmented.txt") == both


def test_a_refused_run_changes_nothing(cli):
    before = files(cli(*FIRST, HERE).folder)
    assert "utf-9" in cli.refuses(*FIRST, HERE, "data.encoding=utf-9")
    assert files(cli.folder / "first") == before


def test_a_rerun_keeps_corrections_and_edited_files(cli):
    folder = cli(*FIRST, HERE, "supervision.sentences=known.txt").folder
    assert "kept" not in cli(*FIRST, HERE, "supervision.sentences=known.txt").err
    (folder / "uncertain.csv").write_text("mine")
    before = files(folder)
    assert "kept in first/kept-1" in cli(*FIRST, HERE).err
    kept = "uncertain.csv", "knowledge.json"
    assert files(folder / "kept-1") == {name: before[name] for name in kept}
    assert "kept" not in cli(*FIRST, HERE, "seed=1").err


def test_a_copy_of_unchecked_rows_is_known_and_gives_no_estimate(cli):
    shutil.copy(cli(*FIRST, HERE).folder / "uncertain.csv", cli.folder / "copy.csv")
    run = cli("revise=first", "supervision.sentences=copy.csv")
    assert "rows that you have not checked" in run.err
    assert "estimated_token_fscore" not in run.metrics


@pytest.mark.parametrize("version", [2, 3])
def test_a_moved_folder_finds_its_input(cli, monkeypatch, version):
    old, new = cli.folder / "old", cli.folder / "elsewhere/new"
    (old / "data").mkdir(parents=True)
    shutil.move(cli.folder / "text.txt", old / "data")
    monkeypatch.chdir(old)
    cli(*FIRST, HERE, "data.path=data/text.txt")
    if version == 2:
        record = json.loads((old / "first/run.json").read_text())
        del record["folder"], record["digests"]
        (old / "first/run.json").write_text(json.dumps(record | {"version": 2}))
    monkeypatch.chdir(cli.folder)
    shutil.move(old, new)
    assert "0 lines changed" in cli("revise=elsewhere/new/first").out
    shutil.move(new / "data/text.txt", cli.folder / "renamed.txt")
    assert "0 lines changed" in cli("revise=elsewhere/new/first", "data.path=renamed.txt").out


def test_the_runs_separator_marks_corrections(cli):
    cli(*FIRST, HERE, 'separator="|"')
    write(cli, "bars.txt", bars := [line.replace(" ", "|") for line in STORIES[:20]])
    run = cli("revise=first", "supervision.sentences=bars.txt")
    assert run.metrics["matched_corrections"] == 20
    assert run.text("segmented.txt").splitlines()[:20] == bars


def test_revising_with_nothing_new_earns_a_warning(cli):
    cli(*FIRST, HERE, "supervision.sentences=known.txt")
    assert "nothing new" in cli("revise=first").err
    assert "nothing new" in cli("revise=first", "supervision.sentences=known.txt").err


def test_a_row_of_the_spreadsheet_goes_to_its_own_twin(cli):
    write(cli, "text.txt", [*UNSPACED[:50], "thedog", "thedog"])
    write(cli, "rows.csv", ["line,sentence", "51,th edog", "52,thed og"])
    run = cli(*FIRST, "supervision.sentences=rows.csv")
    assert run.text("segmented.txt").splitlines()[-2:] == ["th edog", "thed og"]
    assert len(sg.load(run.folder / "model.npz").knowledge.items) == 2
