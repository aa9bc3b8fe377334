"""MLflow as the place to compare, repeat and load runs, and the sweep's own report."""

import base64
import hashlib
import json
import os
import re
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

import segmenter as sg
from segmenter.pipeline.tracking import store
from tests.browsers import PATIENCE, launcher
from tests.helpers import ROOT, STORIES, UNSPACED, free_port, mlflow_runs, read_table, wait_for
from tests.pipeline.servers import listening

QUICK = "iterations=4", "report=false"


def record_of(folder):
    return json.loads((folder / "run.json").read_text())


def jobs_in_mlflow(uri, sweep):
    return mlflow_runs(uri, f"tags.sweep = '{record_of(sweep.folder / '0')['sweep']}'")


def test_sorting_by_accuracy_gives_the_terminals_order(cli, shared_store):
    sweep = cli("-m", "model=hmm", "decode=last,mbr", "anneal.tau=0.4,1", "report=false")
    record = record_of(sweep.folder / "0")
    client, _ = mlflow_runs(shared_store)
    ordered = client.search_runs(
        [record["experiment_id"]],
        f"tags.sweep = '{record['sweep']}'",
        order_by=["metrics.accuracy DESC"],
    )
    rows = read_table(sweep.folder / "summary.csv")
    assert [run.data.metrics["accuracy"] for run in ordered] == [
        float(row["accuracy_mean"]) for row in rows
    ]
    last_samples = [read_table(sweep.folder / row["folders"] / "history.csv")[-1] for row in rows]
    assert last_samples != sorted(last_samples, key=lambda row: -float(row["accuracy"]))


def test_runs_are_named_by_what_differs_unless_the_user_has_named_them(cli, shared_store):
    keys = "-m", *QUICK, "model.s=1000", "hydra.sweep.dir=d"
    sweep = cli(*keys, "base=uniform,unigram")
    client, runs = jobs_in_mlflow(shared_store, sweep)
    assert {run.info.run_name for run in runs} == {"base=uniform", "base=unigram"}
    client.update_run(record_of(sweep.folder / "0")["run_id"], name="my favourite")
    cli(*keys, "base=unigram", "model.gamma=0.5")
    assert {run.info.run_name for run in jobs_in_mlflow(shared_store, sweep)[1]} == {
        "my favourite",
        "base=unigram gamma=0.2",
        "base=unigram gamma=0.5",
    }
    _, (summary,) = mlflow_runs(shared_store, f"tags.folder = '{sweep.folder}'")
    copy = client.download_artifacts(summary.info.run_id, "summary.csv", str(cli.folder))
    assert read_table(copy) == read_table(sweep.folder / "summary.csv")
    assert len(read_table(copy)) == 3 and "base=" in summary.data.tags["best"]


def test_chains_that_disagree_are_named_before_the_best(cli):
    keys = "-m", "model.s=1000", "base=uniform,unigram", "seed=0,1,2", "tracking.uri=null"
    sweep = cli(*keys, "iterations=30", "report=false")
    assert 0 < sweep.out.find("have not mixed in 2 of 2") < sweep.out.find("Best by BPA")
    assert "they disagree" in sweep.out and "they disagree" in sweep.text("report.html")


def test_a_run_is_repeated_from_mlflow_alone(cli, shared_store):
    text = cli.folder / "text.txt"
    text.write_text("\n".join(STORIES[:50]))
    first = cli("data=file", "data.path=text.txt", "data.spaces=gold", "seed=3", *QUICK)
    client, _ = mlflow_runs(shared_store)
    tracked = client.get_run(record_of(first.folder)["run_id"])
    tags, found = tracked.data.tags, first.text("segmented.txt")
    assert tags["sha256.data.path"] == hashlib.sha256(text.read_bytes()).hexdigest()
    assert (tags["task"], tags["version.segmenter"]) == ("segment", sg.__version__)
    if (ROOT / ".git").exists():
        head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True)
        assert tags["mlflow.source.git.commit"] == head.strip()
    first.folder.rename(cli.folder / "gone")
    repeat = f"repeat={tracked.info.run_id}"
    assert cli(repeat).text("segmented.txt") == found
    text.rename(cli.folder / "moved.txt")
    assert cli(repeat, "data.path=moved.txt").text("segmented.txt") == found
    text.write_text("\n".join(STORIES[1:50]))
    assert "data.path is not the data" in cli.refuses(repeat)
    assert "leave out seed" in cli.refuses(repeat, "seed=4")
    assert "nor a run in" in cli.refuses("repeat=0123")


@pytest.mark.parametrize(
    ("model", "task", "line"),
    [("dp", "segment", UNSPACED[0]), ("hmm", "tag", "The dog"), ("glosser", "gloss", "bukalum")],
)
def test_pyfunc_applies_each_kind_of_model(cli, shared_store, monkeypatch, model, task, line):
    import mlflow
    import pandas

    run = cli(f"model={model}", "report=false")
    record, own = record_of(run.folder), sg.load(run.folder / "model.npz")
    assert record["task"] == task
    loaded = mlflow.pyfunc.load_model(f"runs:/{record['run_id']}/model")
    if task == "segment":
        wanted = own.segment([line])
    elif task == "tag":
        wanted = own.viterbi([line.split()])
    else:
        wanted = [{"morphemes": "bukal-um", "glosses": "goat-ERG"}]
    assert loaded.predict([line]) == loaded.predict(pandas.DataFrame({"text": [line]})) == wanted
    with pytest.raises(sg.InputError, match="list of strings"):
        loaded.predict([1])


@pytest.mark.parametrize("model", ["dp", "glosser"])
def test_a_skipped_speaker_does_not_reach_mlflow(cli, model):
    records = [
        "\\ref 1\n\\sp Ana\n\\tx kulomi\n\\mb kulo -mi\n\\ge dog -PL\n",
        "\\ref 2\n\\sp Ana\n\\tx pesami\n",
        "\\ref 3\n\\sp Bo\n\\tx whispered\n",
    ]
    (cli.folder / "a.toolbox").write_text("\n".join(records))
    data = "data=file", "data.path=a.toolbox", "data.skip_speakers=Bo"
    run = cli(f"model={model}", *data, "tracking.uri=sqlite:///own/mlflow.db")
    (copy,) = run.folder.glob("*.toolbox")
    assert "whispered" in copy.read_text()
    sent = [path for path in (cli.folder / "own").rglob("*") if path.is_file()]
    assert len(sent) > 8 and not any(b"whispered" in path.read_bytes() for path in sent)


def test_a_moved_store_is_rewritten_only_if_its_schema_was_tested(cli, monkeypatch):
    cli(*QUICK, "tracking.uri=sqlite:///first/mlflow.db")
    moved = (cli.folder / "first").rename(cli.folder / "moved") / "mlflow.db"

    def artifact_folder():
        store.connect(f"sqlite:///{moved}")
        with closing(sqlite3.connect(moved)) as database:
            return database.execute("SELECT artifact_uri FROM runs").fetchone()[0]

    with monkeypatch.context() as patch:
        patch.setattr(store, "TESTED_SCHEMAS", ("another",))
        assert "/first/" in artifact_folder()
    assert "/moved/" in artifact_folder()


def charts_of(page):
    found = re.findall(r'base64,([^"]+)" alt="([^"]+)"', page)
    return {name: base64.b64decode(image).decode() for image, name in found}


def test_the_report_has_curves_then_ranking_then_effects_then_words(cli):
    keys = "-m", "base=uniform,unigram", "model.s=1,10,1000", "tracking.uri=null", *QUICK
    page = cli(*keys).text("report.html")
    parts = "Every job", "ranked on each", "each key", "each pair", "<details><summary>By word"
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    charts = charts_of(page)
    assert next(iter(charts)) == "BPA, % by iteration"
    assert charts["BPA, % by iteration"].count("<polyline") == 6
    assert "<polyline" in charts["BPA, % by model.s"]
    assert "<polyline" not in charts["BPA, % by base"]


@pytest.mark.slow
def test_the_printed_link_opens_on_runs_told_apart_and_their_bpa_curves(cli):
    uri, port = f"sqlite:///{cli.folder}/mlflow.db", free_port()
    cli("iterations=1", f"tracking.uri={uri}")
    keys = "model.s=1000", "base=uniform,unigram", "seed=0,1,2", "iterations=40"
    sweep = cli("-m", *keys, "report=false", f"tracking.uri={uri}")
    link = re.search(r"http://127.0.0.1:5000(\S+)", sweep.out)[1]
    address = f"http://127.0.0.1:{port}"
    names = {f"base={base} seed={seed}" for base in ("uniform", "unigram") for seed in "012"}
    server = cli.start("--ui", uri, "--port", str(port))
    try:
        wait_for(lambda: listening(port))
        with launcher() as launch:
            page = launch("chromium").new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(PATIENCE)
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(address + link)
            card = page.get_by_test_id("experiment-view-compare-runs-card").first
            expect(card.locator(".scatterlayer .js-line").nth(5)).to_be_attached()
            page.screenshot(path=cli.folder / "mlflow.png")
            assert card.get_by_role("heading").first.inner_text() == "bpa"
            box = card.bounding_box()
            assert box["y"] + box["height"] <= 900 and box["x"] + box["width"] <= 1440
            listed = page.locator(".ag-root a[href*='/runs/']")
            assert set(listed.all_inner_texts()) == names
            is_cut_off = "link => [link, ...link.children].some(e => e.scrollWidth > e.clientWidth)"
            assert not any(each.evaluate(is_cut_off) for each in listed.all())
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.communicate()
