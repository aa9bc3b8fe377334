"""Runs are extended, finished early and started from; sweeps are added to."""

import json
import shutil
import signal

import pytest

import segmenter as sg
from segmenter.pipeline.job import Job
from tests.helpers import ROOT, STORIES, mlflow_runs, read_table, untimed, wait_for
from tests.pipeline.servers import assert_mirrored
from tests.pipeline.test_survival import checkpointed, group_is_gone

SMALL = "data=file", "data.path=small.txt", "data.spaces=gold"
QUIET = "report=false", "tracking.uri=null"
CHAINS = {
    "dp": "model=dp",
    "dp, types": "sampler=types decode=mbr",
    "dp, types, resampled": "sampler=types model.resample=true base=bigram",
    "dp, blocked, resampled": "sampler=blocked model.resample=true",
    "dp, best sample": "decode=best base=bigram",
    "dp, learned base": "base=learned decode=mbr decode.burn_in=0.5",
    "dp, blocked": "sampler=blocked decode=mbr decode.thin=3",
    "bigram, searching": "model=bigram sampler=search decode=mbr",
    "grammar": "model=adaptor model.chains=2 decode=mbr",
    "universal": "experiment=universal",
    "hmm": "model=hmm decode=mbr",
    "trigram": "model=trigram",
}


@pytest.fixture(autouse=True)
def small(cli):
    (cli.folder / "small.txt").write_text("\n".join(STORIES[:40]))


def results(folder):
    """All that a run wrote, but for its times."""
    names = set(json.loads((folder / "run.json").read_text())["files"])
    plain = names - {"history.csv", "metrics.json", "report.html", "chain.npz"}
    return {name: (folder / name).read_bytes() for name in plain} | {
        "history": untimed(read_table(folder / "history.csv")),
        "metrics": untimed([json.loads((folder / "metrics.json").read_text())]),
    }


def ranking(sweep):
    rows = read_table(sweep / "summary.csv")
    return [
        {key: cell for key, cell in row.items() if "seconds" not in key and key != "folders"}
        for row in rows
    ]


def stopped_at(cli, iteration, *arguments):
    on_record = Job._on_record

    def press_ctrl_c(job, record):
        if record["iteration"] == iteration:
            signal.raise_signal(signal.SIGINT)
            raise KeyboardInterrupt
        on_record(job, record)

    with cli.monkeypatch.context() as patch:
        patch.setattr(Job, "_on_record", press_ctrl_c)
        stopped = cli.attempt(*arguments)
    assert stopped.code == 130
    return stopped


@pytest.mark.parametrize("name", CHAINS)
def test_100_iterations_extended_to_200_equal_200_at_once(cli, name):
    keys = [*CHAINS[name].split(), *QUIET]
    if name not in ("hmm", "trigram"):
        keys += SMALL
    whole = cli(*keys, "iterations=200")
    grown = cli(*keys, "iterations=100", "hydra.run.dir=grown")
    first = [row for row in read_table(grown.folder / "history.csv") if row.get("log_joint")]
    cli("resume=grown", "iterations=200")
    assert results(grown.folder) == results(whole.folder)
    # The same times show that the first hundred were not sampled again.
    assert all(row in read_table(grown.folder / "history.csv") for row in first)
    assert sorted(path.name for path in grown.folder.glob(".*")) == [".hydra"]


def test_a_schedule_that_has_ended_stays_at_its_last_tau(cli):
    run = cli(*SMALL, *QUIET, "anneal=linear", "anneal.end=2", "iterations=10", "hydra.run.dir=r")
    taus = [row["tau"] for row in read_table(run.folder / "history.csv")]
    for iterations in 20, 40:
        cli("resume=r", f"iterations={iterations}")
    assert [row["tau"] for row in read_table(run.folder / "history.csv")] == taus + ["2.0"] * 30
    assert results(cli("repeat=r", "tracking.uri=null").folder) == results(run.folder)


def test_a_small_extension_keeps_the_samples_that_it_had_counted(tmp_path):
    lines, states = [line.replace(" ", "") for line in STORIES[:20]], []
    for iterations in range(6, 15):
        model = sg.Segmenter(iterations=iterations, anneal=sg.ConstantSchedule(0.3))
        states.append(model.fit(lines).result.boundaries[0])
    for iterations in 10, 14:
        model = sg.Segmenter(iterations=iterations, anneal=sg.ConstantSchedule(0.3))
        found = model.fit(lines, checkpoint=tmp_path / "c.npz").result
    assert found.probabilities[0] == pytest.approx(sum(states) / len(states))


@pytest.mark.parametrize("asked", [0, 7])
def test_a_stopped_run_is_finished_where_it_stands(cli, asked):
    keys = *SMALL, *QUIET, "decode=mbr"
    stopped = stopped_at(cli, 7, *keys, "iterations=1000", "hydra.run.dir=r")
    assert "iterations=0" in stopped.err
    cli("resume=r", f"iterations={asked}")
    assert results(stopped.folder) == results(cli(*keys, "iterations=7").folder)
    cli("resume=r", "iterations=14")
    assert results(stopped.folder) == results(cli(*keys, "iterations=14").folder)


def test_a_run_stopped_before_its_counted_samples_has_its_last(cli):
    stopped = stopped_at(cli, 7, *SMALL, *QUIET, "anneal=linear", "hydra.run.dir=r")
    cli("resume=r", "iterations=0")
    shares = stopped.text("probabilities.txt").split()
    assert "".join(share[0] for share in shares) == "".join(stopped.text("boundaries.txt").split())
    assert stopped.metrics["tau"] == pytest.approx(0.1 + 0.9 * 6 / 99)


def test_what_cannot_be_extended_is_refused_and_stays_as_it_is(cli):
    run = cli(*SMALL, *QUIET, "iterations=10", "hydra.run.dir=r")
    before = results(run.folder), run.text("run.json")
    assert "cannot go back" in cli.refuses("resume=r", "iterations=5")
    assert "whole number" in cli.refuses("resume=r", "iterations=2.5")
    assert "has finished" in cli("resume=r", "iterations=10").out
    (cli.folder / "small.txt").write_text("\n".join(STORIES[1:40]))
    assert "corpus has changed" in cli.refuses("resume=r", "iterations=20")
    assert (results(run.folder), run.text("run.json")) == before
    assert not (run.folder / ".next").exists()
    cli(*SMALL, *QUIET, "model=tp", "hydra.run.dir=tp")
    assert "no chain" in cli.refuses("resume=tp", "iterations=200")


def test_a_stopped_extension_leaves_the_run_whole_and_goes_on(cli):
    run = cli(*SMALL, *QUIET, "iterations=10", "hydra.run.dir=r")
    before = results(run.folder), run.text("run.json")
    stopped_at(cli, 15, "resume=r", "iterations=20")
    assert (results(run.folder), run.text("run.json")) == before
    cli("resume=r")
    assert results(run.folder) == results(cli(*SMALL, *QUIET, "iterations=20").folder)


def test_mlflow_has_both_lengths_and_only_the_longer_points_at_the_folder(cli, shared_store):
    run = cli(*SMALL, "iterations=6", "decode=mbr", "report=false", "hydra.run.dir=r")
    first = assert_mirrored(shared_store, run.folder)
    cli("resume=r", "iterations=12")
    second = assert_mirrored(shared_store, run.folder)
    client, (pointing,) = mlflow_runs(shared_store, f"tags.folder = '{run.folder}'")
    assert (pointing.info.run_id, second.data.params["iterations"]) == (second.info.run_id, "12")
    assert client.get_run(first.info.run_id).data.tags["replaced_by"] == second.info.run_id


def test_a_released_sweep_is_extended_and_added_to(cli):
    shutil.copytree(ROOT / "tests/fixtures/v3", cli.folder, dirs_exist_ok=True)
    keys = "-m", "data=file", "data.path=spaced.txt", "data.spaces=gold", *QUIET
    past = read_table(cli.folder / "dp-sweep/0/history.csv")
    assert "sampled again" in cli("resume=dp-sweep", "iterations=8").out
    grown = cli(*keys, "iterations=8", "model.gamma=0.5,0.7", "hydra.sweep.dir=dp-sweep")
    whole = cli(*keys, "iterations=8", "model.gamma=0.1,0.5,0.7")
    assert ranking(grown.folder) == ranking(whole.folder)
    for then, now in zip(past, read_table(grown.folder / "0/history.csv"), strict=False):
        assert (now["bpa"], now["nbc"]) == (then["bpa"], then["nbc"])
        assert float(now["log_joint"]) == pytest.approx(float(then["log_joint"]), rel=1e-12)


def test_a_released_run_is_not_extended_on_an_edited_text(cli):
    shutil.copytree(ROOT / "tests/fixtures/v3", cli.folder, dirs_exist_ok=True)
    (cli.folder / "spaced.txt").write_text("\n".join(STORIES[1:12]))
    assert "corpus has changed" in cli.refuses("resume=dp-sweep/0", "iterations=8")
    assert len(read_table(cli.folder / "dp-sweep/0/history.csv")) == 5


@pytest.mark.parametrize("spaces", ["gold", "symbol"])
def test_a_start_may_have_blank_lines_and_have_been_saved_again(cli, spaces):
    (cli.folder / "small.txt").write_text("\n".join([*STORIES[:9], "", "  ", *STORIES[9:20]]))
    keys = *SMALL, *QUIET, f"data.spaces={spaces}"
    bits = cli(*keys, "iterations=2", "hydra.run.dir=first").text("boundaries.txt")
    (cli.folder / "first/boundaries.txt").write_text(bits.replace("\n", " \r\n") + "\n\n")
    assert cli(*keys, "init=run", "init.path=first", "iterations=0").text("boundaries.txt") == bits


def test_a_run_starts_from_anothers_result(cli):
    first = cli(*SMALL, *QUIET, "model=entropy", 'separator="|"', "hydra.run.dir=first")
    start = "init=run", "init.path=first", "iterations=0", *QUIET
    assert cli(*SMALL, *start).text("boundaries.txt") == first.text("boundaries.txt")
    assert cli(*SMALL, *start, "data.shuffle=1").metrics["bpa"] == first.metrics["bpa"]
    (cli.folder / "small.txt").write_text("\n".join(["one more", *STORIES[:40]]))
    grown = cli(*SMALL, *start)
    assert grown.text("boundaries.txt").endswith(first.text("boundaries.txt"))
    assert "lacks 1 sentences" in grown.err
    assert "another text" in cli.refuses(*start)
    assert "init.path=RUN" in cli.refuses("init=run")
    assert "not the folder of a finished run" in cli.refuses("init=run", "init.path=.")


def test_a_second_sweep_adds_to_the_first(cli, shared_store):
    keys = "-m", *SMALL, "iterations=4", "report=false", "hydra.sweep.dir=d"
    sweep = cli(*keys, "model.gamma=0.1,0.2,0.5")
    before = {path: path.read_bytes() for path in sweep.folder.glob("*/**/*") if path.is_file()}
    cli(*keys, "model.gamma=0.7")
    rows = read_table(sweep.folder / "summary.csv")
    assert {row["model.gamma"]: row["folders"] for row in rows} == {
        "0.1": "0",
        "0.2": "1",
        "0.5": "2",
        "0.7": "3",
    }
    assert all(path.read_bytes() == contents for path, contents in before.items())
    for job, gamma in enumerate(["0.1", "0.2", "0.5", "0.7"]):
        _, (tracked,) = mlflow_runs(shared_store, f"tags.folder = '{sweep.folder / str(job)}'")
        assert tracked.data.params["model.gamma"] == gamma


def test_a_setting_is_known_however_it_is_typed_and_wherever_its_folder_went(cli):
    keys = "-m", *SMALL, *QUIET, "iterations=4"
    cli(*keys, "model.s=1,1000", "hydra.sweep.dir=d")
    (cli.folder / "d").rename(cli.folder / "renamed")
    again = cli(*keys, "model.gamma=0.2,0.5", "model.s=1e3", "seed=0,1", "hydra.sweep.dir=renamed")
    assert "1 of these 4 jobs already" in again.out
    rows = read_table(again.folder / "summary.csv")
    assert {(row["model.gamma"], row["model.s"], row["folders"]) for row in rows} == {
        ("0.2", "1", "0"),
        ("0.2", "1000", "1 2"),
        ("0.5", "1000", "3 4"),
    }
    (cli.folder / "small.txt").write_text("\n".join(STORIES[1:40]))
    assert "data.path has changed" in cli.refuses(*keys, "model.s=5", "hydra.sweep.dir=renamed")
    assert "holds a sweep" in cli.refuses(*QUIET, "hydra.run.dir=renamed")


def test_a_sweep_is_extended_but_for_its_baselines(cli):
    keys = "-m", *SMALL, *QUIET, "model=dp,tp", "seed=0,1"
    grown = cli(*keys, "iterations=10", "hydra.sweep.dir=d")
    record, baseline = grown.text("multirun.yaml"), grown.text("2/run.json")
    cli("resume=d", "iterations=20")
    whole = cli(*keys, "iterations=20")
    assert results(grown.folder / "1") == results(whole.folder / "1")
    assert grown.text("multirun.yaml") == record
    assert json.loads(grown.text("2/run.json"))["key"] == json.loads(baseline)["key"]


def test_a_sweep_in_the_folder_of_its_input_is_not_taken_for_input(cli, monkeypatch):
    (cli.folder / "texts").mkdir()
    shutil.move(cli.folder / "small.txt", cli.folder / "texts")
    monkeypatch.chdir(cli.folder / "texts")
    keys = "-m", "data=file", "data.path=.", "data.spaces=gold", "iterations=1", "report=false"
    for seed in 0, 1:
        said = cli(*keys, f"seed={seed}", "hydra.sweep.dir=d", "tracking.uri=sqlite:///m.db").err
        lines = (cli.folder / f"texts/d/{seed}/segmented.txt").read_text().splitlines()
        assert (len(lines), said) == (40, "")


@pytest.mark.slow
def test_a_sweep_that_is_killed_added_to_and_resumed_equals_one_run_whole(cli, shared_store):
    keys = "-m", "iterations=600", "anneal=linear", "report=false"
    whole = cli(*keys, "model.gamma=0.1,0.2,0.5,0.7", "seed=0,1", "tracking.uri=null")
    grown = cli.folder / "grown"
    places = "hydra.sweep.dir=grown", "hydra.launcher.n_jobs=2", "checkpoint.seconds=0.05"
    process = cli.start(*keys, "model.gamma=0.1,0.2,0.5", "seed=0,1", *places)
    wait_for(lambda: checkpointed(grown / "2") > 5)
    assert "another process" in cli.refuses(*keys, "hydra.sweep.dir=grown")
    process.kill()
    process.communicate()
    wait_for(lambda: group_is_gone(process), 20)
    assert not (grown / "5/metrics.json").exists()
    assert "resume=grown" in cli(*keys, "model.gamma=0.7", "seed=0,1", "hydra.sweep.dir=grown").err
    cli("resume=grown")
    assert ranking(grown) == ranking(whole.folder)
    assert (grown / "by_word.csv").read_bytes() == (whole.folder / "by_word.csv").read_bytes()
    for job in map(str, range(8)):
        assert results(grown / job) == results(whole.folder / job)
        assert_mirrored(shared_store, grown / job)
