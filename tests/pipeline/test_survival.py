"""Signals, kills, and a tracking server that comes and goes."""

import json
import os
import signal
import subprocess

import pytest

from segmenter import storage
from tests.helpers import ROOT, STORIES, mlflow_runs, read_table, untimed, wait_for
from tests.pipeline.servers import assert_mirrored, mlflow_server


def checkpointed(folder):
    if not (folder / "checkpoint.npz").exists():
        return 0
    with storage.reading(folder / "checkpoint.npz", "checkpoint") as (header, _):
        return len(header["history"])


@pytest.mark.parametrize(
    ("settings", "output"),
    [
        ("model=dp anneal=linear iterations=400", "segmented.txt"),
        ("model=bigram base=learned sampler=search iterations=30", "segmented.txt"),
        ("model=hmm iterations=600", "tagged.txt"),
    ],
    ids=["dp", "bigram", "hmm"],
)
@pytest.mark.slow
def test_kill_and_resume(cli, shared_store, settings, output):
    settings, folder = [*settings.split(), "decode=mbr", "report=false"], cli.folder / "killed"
    whole = cli(*settings)
    process = cli.start(*settings, "hydra.run.dir=killed", "checkpoint.seconds=0.002")
    wait_for(lambda: checkpointed(folder) > 4)
    process.kill()
    process.communicate()
    assert not (folder / "metrics.json").exists()
    (folder / ".model.npz.0123abcd.partial").touch()
    assert "resume=killed" in cli.refuses("hydra.run.dir=killed")
    assert "leave out seed" in cli.refuses("resume=killed", "seed=1")
    cli("resume=killed")
    assert not [*folder.glob(".*.partial"), *folder.glob(".lock")]
    history = read_table(folder / "history.csv")
    assert untimed(history) == untimed(read_table(whole.folder / "history.csv"))
    assert (folder / output).read_text() == whole.text(output)
    client, (run,) = mlflow_runs(shared_store, f"tags.folder = '{folder}'")
    steps = sorted(metric.step for metric in client.get_metric_history(run.info.run_id, "nbc"))
    assert (run.info.status, steps) == ("FINISHED", list(range(len(history))))


def group_is_gone(process):
    states = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True).splitlines()
    return not any(line.split()[0] == str(process.pid) and "Z" not in line for line in states)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number", "sweep"),
    [
        (os.killpg, signal.SIGINT, True),
        (os.kill, signal.SIGTERM, True),
        (os.kill, signal.SIGTERM, False),
    ],
    ids=["Ctrl-C in a sweep", "SIGTERM to a sweep's parent", "SIGTERM to a run"],
)
def test_signals_leave_checkpoints_and_nothing_running(cli, shared_store, send, number, sweep):
    (cli.folder / "text.txt").write_text("\n".join(STORIES))
    shape = (
        ["-m", "seed=0,1,2", "hydra.sweep.dir=out", "hydra.launcher.n_jobs=2"]
        if sweep
        else ["hydra.run.dir=out/0"]
    )
    process = cli.start(*shape, "data=file", "data.path=text.txt", "iterations=10000000")
    folders = [cli.folder / f"out/{job}" for job in range(2 if sweep else 1)]
    wait_for(lambda: all(map(checkpointed, folders)))
    assert "another process" in cli.refuses("resume=out/0")
    send(process.pid, number)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 128 + number
    assert "resume=out" in output and "Traceback" not in output
    wait_for(lambda: group_is_gone(process), 20)
    for folder in folders:
        client, (run,) = mlflow_runs(shared_store, f"tags.folder = '{folder}'")
        assert run.info.status == "KILLED"
        assert checkpointed(folder) == len(client.get_metric_history(run.info.run_id, "tau"))
    (cli.folder / "text.txt").write_text("\n".join(STORIES[1:]))
    assert "corpus has changed" in cli.refuses("resume=out/0")


@pytest.mark.slow
def test_a_cluster_sweep_logs_to_a_server_and_a_run_outlives_it(cli):
    with mlflow_server(cli.folder) as uri:
        sweep = cli.start(
            "-m",
            "hydra/launcher=submitit_local",
            "seed=0,1",
            "iterations=3",
            f"tracking.uri={uri}",
            "hydra.sweep.dir=sweep",
            PYTHONPATH=str(ROOT),
        )
        output = sweep.communicate()[0]
        assert sweep.returncode == 0, output
        client, runs = mlflow_runs(uri, "tags.sweep LIKE 'sweep#%'")
        assert [run.info.status for run in runs] == ["FINISHED"] * 2
        assert "model.npz" in [
            artifact.path for artifact in client.list_artifacts(runs[0].info.run_id)
        ]

        process = cli.start(
            "iterations=6000", "report=false", f"tracking.uri={uri}", "hydra.run.dir=alone"
        )
        wait_for(
            lambda: any(
                run.data.metrics for run in mlflow_runs(uri, "tags.folder LIKE '%alone'")[1]
            )
        )
    output = process.communicate()[0]
    assert process.returncode == 0 and "send them with" in output, output
    assert json.loads((cli.folder / "alone/metrics.json").read_text())["bpa"] > 0.5
    elsewhere = os.environ["MLFLOW_TRACKING_URI"]
    assert "has all of it" in cli("resume=alone", f"tracking.uri={elsewhere}").out
    assert_mirrored(elsewhere, cli.folder / "alone")
