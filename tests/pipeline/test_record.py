"""Nothing that a run is told is ignored, and nothing that it made is lost."""

import errno
import json
import shutil
import sqlite3
import subprocess
import sys

import pytest
from omegaconf import OmegaConf

from segmenter.pipeline import console
from segmenter.pipeline.run import writing
from segmenter.pipeline.tracking import store
from tests.helpers import ROOT, SAMPLES, mlflow_runs, read_table
from tests.pipeline.servers import assert_mirrored

QUICK = "iterations=2", "report=false"
OFF = "tracking.uri=null"


def test_only_the_runs_own_files_are_sent(cli, shared_store):
    folder = cli.folder / "mine"
    folder.mkdir()
    for name in "notes.txt", "corrections.txt":
        (folder / name).write_text("private")
    cli(*QUICK, "hydra.run.dir=mine")
    assert_mirrored(shared_store, folder)
    assert not {"notes.txt", "corrections.txt"} & {
        *json.loads((folder / "run.json").read_text())["files"]
    }
    assert (folder / "corrections.txt").read_text() == "private"
    assert not any(b"\r" in path.read_bytes() for path in folder.glob("*.csv"))


def test_a_finished_sweep_is_sent_to_a_new_store_once(cli, shared_store):
    sweep = cli("-m", "seed=0,1", *QUICK, OFF)
    for _ in range(2):
        cli(f"resume={sweep.folder.name}", f"tracking.uri={shared_store}")
    for job in "01":
        assert_mirrored(shared_store, sweep.folder / job)


def test_a_foreign_run_file_hides_no_failure(cli):
    (cli.folder / "sweep/other").mkdir(parents=True)
    (cli.folder / "sweep/other/run.json").write_text("[1]")
    run = cli.attempt("-m", "seed=0,-1", *QUICK, OFF, "hydra.run.dir=sweep")
    assert (run.code, read_table(run.folder / "summary.csv")[0]["failed"]) == (1, "1")


def test_sweeps_of_one_name_have_two_tags(cli, monkeypatch):
    tags = set()
    for parent in "xy":
        (cli.folder / parent).mkdir()
        monkeypatch.chdir(cli.folder / parent)
        cli("-m", "seed=0", *QUICK, OFF, "hydra.run.dir=final")
        tags.add(json.loads((cli.folder / parent / "final/0/run.json").read_text())["sweep"])
    assert len(tags) == 2


@pytest.mark.slow
def test_optuna_finds_the_best_and_survives_a_failure(cli, monkeypatch):
    from segmenter.pipeline.sweep.plan import Plan

    trials, add = [], Plan.add

    def counting(plan, requests):
        trials.extend(request.run.config.argument("init", "p") for request in requests)
        return add(plan, requests)

    monkeypatch.setattr(Plan, "add", counting)
    search = "hydra/sweeper=optuna", "hydra.sweeper.n_trials=24", "hydra.sweeper.n_jobs=1"
    space = "hydra.sweeper.sampler.seed=0", "init.p=choice(0.2,0.99,7)"
    run = cli.attempt("-m", *search, *space, "iterations=0", "report=false", OFF)
    found = OmegaConf.load(run.folder / "optimization_results.yaml")
    best, worst, failed = read_table(run.folder / "summary.csv")
    assert (found.best_params["init.p"], found.best_value) == (0.2, float(best["bpa_mean"]))
    assert trials.count(0.2) > trials.count(0.99) > 0 and trials.count(7) > 0
    assert len(trials) == 24
    # A trial that repeats another is the same chain, and so is one job.
    assert (best["runs"], worst["runs"], failed["failed"]) == ("1", "1", "1")


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        ("base=learned model.beta=0.3", "model.beta has no effect with base=learned"),
        ("supervision.word_weight=0.1", "no effect without supervision.words"),
        ("+sede=1", "did you mean seed?"),
        ("+note=pilot", ""),
    ],
)
def test_idle_keys_are_questioned(cli, arguments, warning):
    said = cli(*QUICK, OFF, *arguments.split()).err
    assert warning in said and said.count("\n") == bool(warning)


def test_applying_questions_its_keys_and_its_text(cli):
    apply = "mode=apply", f"model_path={cli(*QUICK, OFF).folder}/model.npz", "report=false", OFF
    assert "model.gamma has no effect with mode=apply" in cli(*apply, "model.gamma=0.1").err
    (cli.folder / "greek.txt").write_text("σκύλοςthedog\n" * 5, "utf-8")
    assert "50% of the text's units" in cli(*apply, "data=file", "data.path=greek.txt").err


def test_a_store_may_have_options_and_an_odd_folder_and_be_moved(cli, monkeypatch):
    first, second = cli.folder / "my%20corpus", cli.folder / "moved"
    first.mkdir()
    monkeypatch.chdir(first)
    (first / "text.txt").write_text("ab\n")
    uri = "tracking.uri='sqlite:///mlflow.db?timeout=30'"
    cli(*QUICK, uri, "data=file", "data.path=text.txt", "hydra.job.chdir=true")
    assert (first / "mlflow.db").exists() and len(list(first.rglob("*.db"))) == 1
    shutil.copytree(first, second)
    shutil.rmtree(first / "mlartifacts")
    monkeypatch.chdir(second)
    cli(*QUICK, uri)
    client, runs = mlflow_runs(f"sqlite:///{second}/mlflow.db")
    assert [bool(client.list_artifacts(run.info.run_id)) for run in runs] == [True, True]
    assert not (first / "mlartifacts").exists()


def test_a_new_store_is_closed_before_it_is_renamed(tmp_path, monkeypatch):
    opened, connect, rename = [], sqlite3.dbapi2.connect, type(tmp_path).replace

    def noting(*arguments, **keywords):
        opened.append(connect(*arguments, **keywords))
        return opened[-1]

    def as_on_windows(path, target):
        for connection in opened:
            with pytest.raises(sqlite3.ProgrammingError, match="closed"):
                connection.execute("SELECT 1")
        return rename(path, target)

    monkeypatch.setattr(sqlite3.dbapi2, "connect", noting)
    monkeypatch.setattr(type(tmp_path), "replace", as_on_windows)
    store.connect(f"sqlite:///{tmp_path}/mlflow.db")
    assert opened


def test_hints_have_the_quotes_that_cmd_takes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert console.override("resume", "my run") == "\"resume='my run'\""
    assert console.quoted("my run.py") == '"my run.py"'


def test_a_full_disk_says_how_to_go_on(cli, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(writing, "write_text", full)
        said = cli.refuses(*QUICK, OFF, "hydra.run.dir=run")
    assert str(cli.folder / "run") in said and "resume=run" in said
    assert json.loads((cli.folder / "run/run.json").read_text())["status"] == "FAILED"
    assert "Files:" in cli("resume=run").out


def test_values_as_people_type_them(cli):
    run = cli("iterations=1e1", 'separator="\\t"', "report=false", OFF)
    assert len(read_table(run.folder / "history.csv")) == 11 and "\t" in run.text("segmented.txt")


def test_files_that_are_not_what_they_are_taken_for(cli):
    rows = (SAMPLES / "tagged-train.txt").read_text()
    texts = {
        "xml": '<?xml version="1.0"?>\n<a/>',
        "head": f"Word\tPOS\n{rows}",
        "title": f"My corpus\n{rows}",
    }
    texts |= {"flags": "🇹🇭" * 100_000, "marks": "a" + "\u0323\u0301" * 100_000}
    for name, text in texts.items():
        (cli.folder / name).write_text(text, "utf-8")
    assert "XML or HTML" in cli.refuses("data=file", "data.path=xml")
    tag = "model=hmm", "data=file", f"data.test={SAMPLES}/tagged-test.txt", *QUICK, OFF
    assert "line 1 is a title row" in cli.refuses(*tag, "data.path=head")
    assert "if it is a title" in cli(*tag, "data.path=title").err
    for name in "flags", "marks":
        assert "1,000 marks or flags" in cli.refuses("data=file", f"data.path={name}")


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        ("--help", []),
        ("--version", []),
        ("model.gama=1", []),
        ("+data.puncutation=true", []),
        ("iterations=0 report=false tracking.uri=null", ["numba"]),
    ],
)
def test_only_what_is_needed_is_loaded(cli, arguments, heavy):
    command = [sys.executable, "-X", "importtime", str(ROOT / "run.py"), *arguments.split()]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "segmenter" in loaded
    assert sorted(loaded & {"numba", "mlflow", "matplotlib"}) == heavy
    assert not (cli.folder / "mlflow.db").exists()


@pytest.mark.parametrize(
    "name", ["José/新闻 (1).txt", "O'Brien/a,b.txt", "a,b.txt", "[old] a.txt", "1.10"]
)
def test_a_path_needs_no_quotes_for_hydra(cli, name):
    (path := cli.folder / name).parent.mkdir(exist_ok=True)
    path.write_text("thedog\nthecat\n")
    keys = "iterations=1", "report=false", "hydra.run.dir=2024_01"
    run = cli("data=file", f"data.path={name}", *keys)
    assert (cli.folder / "2024_01/run.json").exists()
    assert run.text("segmented.txt").replace(" ", "") == "thedog\nthecat\n"
