"""A sweep pools each chain once, and only chains on the same inputs."""

import shutil
import sys

import pytest

from tests.helpers import STORIES, read_table
from tests.pipeline.test_growing import QUIET, SMALL, results, stopped_at

SWEEP = "-m", *SMALL, *QUIET, "hydra.sweep.dir=d"
SCHEDULE = """import segmenter

class Flat(segmenter.Schedule):
    def __call__(self, iteration, total):
        return 0.5
"""


@pytest.fixture(autouse=True)
def text(cli):
    (cli.folder / "small.txt").write_text("\n".join(STORIES[:40]))
    return cli.folder / "small.txt"


def pooled(cli, sweep="d"):
    return sorted(row["folders"] for row in read_table(cli.folder / sweep / "summary.csv"))


def test_a_job_whose_extension_was_stopped_is_not_run_again(cli):
    cli(*SWEEP, "seed=0,1", "iterations=10")
    stopped_at(cli, 15, "resume=d", "iterations=20", "hydra.sweep.dir=d")
    assert "2 of these 3 jobs already" in cli(*SWEEP, "seed=0,1,2", "iterations=10").out
    assert pooled(cli) == ["0 1 2"]
    cli("resume=d", "iterations=20")
    assert pooled(cli) == ["0 1 2"]
    whole = cli("-m", *SMALL, *QUIET, "iterations=20")
    assert results(cli.folder / "d/0") == results(whole.folder / "0")


def test_the_same_chain_twice_is_one_seed(cli):
    cli(*SWEEP, "model.gamma=0.1,0.1,0.10", "iterations=4")
    assert not (cli.folder / "d/1").exists()
    shutil.copytree(cli.folder / "d/0", cli.folder / "d/0-backup")
    cli("resume=d")
    assert pooled(cli) == ["0"]


def test_a_sweep_that_moved_with_a_copy_of_its_text_keeps_its_jobs(cli, text):
    cli(*SWEEP, "seed=0,1", "iterations=4")
    (cli.folder / "project").mkdir()
    shutil.move(cli.folder / "d", cli.folder / "project")
    shutil.copy(text, cli.folder / "project")
    cli.monkeypatch.chdir(cli.folder / "project")
    keys = *SWEEP, f"data.path={text}", "seed=0,1", "iterations=4"
    assert "2 of these 2 jobs already" in cli(*keys).out


def test_another_objective_ranks_the_same_jobs_again(cli):
    keys = *SWEEP, "model.gamma=0.1,0.5", "iterations=4"
    cli(*keys)
    assert "2 of these 2 jobs already" in cli(*keys, "objective=sampling_seconds").out
    for objective in "token_recall", "boundary_noedge_precision":
        cli(*keys, f"objective={objective}")
        rows = read_table(cli.folder / "d/summary.csv")
        assert len(rows) == 2
        assert float(rows[0][f"{objective}_mean"]) > float(rows[1][f"{objective}_mean"])
    assert "was not measured" in cli.refuses(*keys, "objective=bap")


def test_an_edited_text_is_refused_whatever_else_the_new_jobs_read(cli, text):
    cli(*SWEEP, "seed=0,1", "iterations=4")
    text.write_text("\n".join(STORIES[20:40]))
    (cli.folder / "words.txt").write_text("dog\n")
    assert "data.path has changed" in cli.refuses(*SWEEP, "supervision.words=words.txt")


def test_jobs_that_had_not_begun_are_not_resumed_on_an_edited_text(cli, text):
    stopped_at(cli, 6, *SWEEP, "iterations=4,8,12")
    text.write_text("\n".join(STORIES[20:40]))
    assert "data.path has changed" in cli.refuses("resume=d")
    text.write_text("\n".join(STORIES[:40]))
    cli("resume=d")
    assert pooled(cli) == ["0", "1", "2"]


def test_a_run_does_not_go_on_against_other_gold(cli, text):
    cli(*SMALL, *QUIET, "iterations=4", "hydra.run.dir=r")
    text.write_text(text.read_text().replace("the ", "the"))
    assert "corpus has changed" in cli.refuses("resume=r", "iterations=8")


def test_an_extension_remembers_the_start_that_it_really_had(cli):
    cli(*SMALL, *QUIET, "model=entropy", "hydra.run.dir=rough")
    cli(*SMALL, *QUIET, "init=run", "init.path=rough", "iterations=4", "hydra.run.dir=fine")
    cli(*SMALL, *QUIET, "model=tp", "hydra.run.dir=rough")
    cli("resume=fine", "iterations=8")
    assert "init.path is not the data" in cli.refuses("repeat=fine", "tracking.uri=null")


def test_two_versions_of_the_users_own_code_are_not_pooled(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    module = cli.folder / "flat_schedule.py"
    module.write_text(SCHEDULE)
    keys = *SWEEP, "anneal._target_=flat_schedule.Flat", "~anneal.tau", "iterations=4"
    cli(*keys, "seed=0,1")
    module.write_text(SCHEDULE.replace("0.5", "0.25"))
    assert "code of your anneal has changed" in cli.refuses(*keys, "seed=2")
    assert "code of your anneal has changed" in cli.refuses("resume=d/0", "iterations=8")
    assert "code of your anneal has changed" in cli("repeat=d/0", "tracking.uri=null").err


def test_a_repeat_counts_the_samples_that_a_slightly_extended_run_counted(cli):
    hot = *SMALL, *QUIET, "anneal.tau=0.3", "iterations=20"
    run = cli(*hot, "decode=mbr", "decode.burn_in=0.5", "hydra.run.dir=r")
    cli("resume=r", "iterations=30")
    again = cli("repeat=r", "tracking.uri=null")
    for name in "segmented.txt", "probabilities.txt":
        assert again.text(name) == run.text(name)
    cli(*hot, "hydra.run.dir=last")
    cli("resume=last", "iterations=30")
    assert "not its probabilities" in cli("repeat=last", "tracking.uri=null").err


def test_the_terminal_says_why_seeds_are_ranked_apart(cli):
    cli(*SWEEP, "anneal=linear", "seed=0,1", "iterations=4")
    assert "cannot go back" in cli("resume=d", "iterations=2").err
    assert "no list" in cli.refuses("resume=d", "iterations=8,9")
    stopped_at(cli, 7, "resume=d", "iterations=20", "hydra.sweep.dir=d")
    assert "iterations=7 evens them out" in cli("resume=d", "iterations=0").err
    cli("resume=d", "iterations=7")
    assert pooled(cli) == ["0 1"]
    keys = *SWEEP, "anneal=linear", "seed=2", "iterations=7"
    assert cli(*keys, "anneal_iterations=4").err == ""
    assert pooled(cli) == ["0 1 2"]
    assert "add anneal_iterations=4" in cli(*keys).err


def test_scores_of_different_tasks_share_no_table(cli):
    cli(*SWEEP, "iterations=2", "seed=0,1")
    said = cli("-m", *QUIET, "model=hmm", "iterations=2", "hydra.sweep.dir=d").out
    assert "a sweep each" in said and not (cli.folder / "d/table.csv").exists()


def test_the_flag_of_a_sweep_may_stand_anywhere_and_a_sweep_is_no_run(cli):
    cli(*SMALL, "-m", *QUIET, "iterations=2", "model.resample=true,false", "hydra.sweep.dir=d")
    rows = read_table(cli.folder / "d/summary.csv")
    assert {row["model.resample"] for row in rows} == {"true", "false"}
    assert "one of its jobs" in cli.refuses("repeat=d")


def test_the_wrong_key_for_the_folder_is_pointed_out(cli):
    process = cli.start(*SMALL, *QUIET, "model=tp", "hydra.sweep.dir=d")
    assert "hydra.sweep.dir has no effect" in process.communicate()[0]


def test_a_resampled_s_leaves_a_start_outside_its_prior(cli):
    run = cli(*SMALL, *QUIET, "model.resample=true", "model.s=1e13", "iterations=20")
    assert float(read_table(run.folder / "history.csv")[-1]["s"]) < 1e9
