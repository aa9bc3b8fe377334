import json
import math
import statistics
from collections import Counter

import pytest

from segmenter.pipeline.tasks.selection import expected_types
from tests.helpers import STORIES, mlflow_runs, read_table, untimed


def test_the_readme_sweep_equals_single_runs(cli):
    process = cli.start("-m", "model.gamma=0.1,0.5", "anneal=linear")
    output = process.communicate()[0]
    assert process.returncode == 0, output
    (sweep,) = (cli.folder / "multirun_outputs").iterdir()
    assert "--ui" in output and sweep.name in output
    alone = cli("model.gamma=0.5", "anneal=linear", "report=false")
    assert untimed(read_table(sweep / "1/history.csv")) == untimed(
        read_table(alone.folder / "history.csv")
    )


def test_a_failure_stops_no_other_job_and_all_are_shown(cli):
    run = cli.attempt("-m", "seed=-1,0,-2,1", "iterations=2", "report=false")
    assert run.code == 1
    assert "not -1" in run.err and "not -2" in run.err and "Traceback" not in run.err
    (row,) = read_table(run.folder / "summary.csv")
    assert (row["runs"], row["failed"]) == ("2", "2")


@pytest.mark.slow
def test_eight_workers_share_a_new_store_and_failures_are_all_shown(cli):
    uri = f"sqlite:///{cli.folder}/new/mlflow.db"
    jobs = "seed=0,1,2,3,4,5,6,7,-1,-2"
    process = cli.start(
        "-m",
        jobs,
        "iterations=2",
        "report=false",
        "hydra.launcher.n_jobs=8",
        "hydra.sweep.dir=sweep",
        f"tracking.uri={uri}",
    )
    output = process.communicate()[0]
    assert process.returncode == 1
    assert "not -1" in output and "not -2" in output and "Traceback" not in output
    assert [run.info.status for run in mlflow_runs(uri, "tags.sweep LIKE 'sweep#%'")[1]] == [
        "FINISHED"
    ] * 8
    (row,) = read_table(cli.folder / "sweep/summary.csv")
    assert (row["runs"], row["failed"]) == ("8", "2")


def test_settings_are_ranked_with_their_spread(cli):
    run = cli("-m", "init=all,random", "seed=0,1", "iterations=12", "report=false")
    rows = read_table(run.folder / "summary.csv")
    assert float(rows[0]["bpa_mean"]) > float(rows[1]["bpa_mean"])
    for row in rows:
        scores = [
            json.loads(run.text(f"{job}/metrics.json"))["bpa"] for job in row["folders"].split()
        ]
        assert (float(row["bpa_mean"]), float(row["bpa_sd"])) == pytest.approx(
            (statistics.mean(scores), statistics.stdev(scores))
        )
        assert float(row["r_hat"]) > 1 and row["rank_by_log_joint"]


def test_selection_without_gold(cli):
    (cli.folder / "reference.txt").write_text("\n".join(STORIES[:200]))
    run = cli(
        "-m",
        "model.s=1,1e5",
        "seed=0,1",
        "anneal=linear",
        "select.reference=reference.txt",
        "iterations=20",
        "report=false",
    )
    rows = read_table(run.folder / "summary.csv")
    words = " ".join(STORIES[:200]).split()
    assert float(rows[0]["ratio_gap_mean"]) < float(rows[1]["ratio_gap_mean"])
    assert float(rows[0]["matched_tokens_mean"]) == len(words)
    assert float(rows[0]["target_ratio_mean"]) == pytest.approx(len(set(words)) / len(words))
    # The models differ and tau changes, so neither joints nor R-hat mean anything.
    assert "rank_by_log_joint" not in rows[0] and not rows[0]["r_hat"]
    loss = max(float(row["bpa_mean"]) for row in rows) - float(rows[0]["bpa_mean"])
    assert f"loses {100 * loss:.1f} points" in run.out


def test_thinning_predicts_the_types_of_a_random_half():
    words = " ".join(STORIES).split()
    assert expected_types(Counter(words).values(), len(words) // 2) == pytest.approx(
        len(set(words[::2])), rel=0.05
    )


def test_the_sweeper_gets_the_objective_also_of_a_job_that_it_need_not_run(cli, monkeypatch):
    from segmenter.pipeline.sweep.launcher import SweepLauncher

    returned, launch = [], SweepLauncher.launch

    def noting(*arguments, **keywords):
        returned.extend(jobs := launch(*arguments, **keywords))
        return jobs

    monkeypatch.setattr(SweepLauncher, "launch", noting)
    for _ in range(2):
        run = cli("-m", "iterations=1", "report=false", "select.ratio=0.05", "hydra.sweep.dir=d")
    gap = abs(math.log(json.loads(run.text("0/metrics.json"))["type_token_ratio"] / 0.05))
    assert [job.return_value for job in returned] == [pytest.approx(gap)] * 2


def test_a_summary_doubts_joints_across_models(cli):
    common = "-m", "hydra.run.dir=again", "data.spaces=fixed", "iterations=1", "report=false"
    assert "need not mean" not in cli(*common, "seed=0,1,2").out
    second = cli(*common, "model.s=1,10")
    assert "need not mean" in second.out
    rows = read_table(second.folder / "summary.csv")
    assert sorted(row["folders"] for row in rows) == ["0 1 2", "3"]
