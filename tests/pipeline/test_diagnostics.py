"""What a run and a sweep say of their mixing, and the draws that ArviZ gets."""

import arviz_stats
import pytest

import segmenter as sg
from tests.helpers import STORIES, UNSPACED, read_table

OFF = "tracking.uri=null"


def arviz_figures(draws):
    return [
        float(statistic(draws, var_names="log_joint")["log_joint"])
        for statistic in (arviz_stats.rhat, arviz_stats.ess)
    ]


def test_a_chain_that_still_climbs_is_told_so_and_one_that_mixes_is_not(cli):
    climbing = cli("iterations=40", OFF)
    assert climbing.metrics["r_hat"] > 1.3 and "The chain has not mixed" in climbing.out
    page = climbing.text("report.html")
    assert "has not mixed" in page and "autocorrelation of the log joint by lag" in page
    mixing = cli("model=hmm", "iterations=2000", "report=false", OFF)
    assert mixing.metrics["r_hat"] < 1.05 and mixing.metrics["ess"] > 200
    assert "not mixed" not in mixing.out and "R-hat" in mixing.out
    assert "r_hat" not in cli("anneal=linear", "report=false", OFF).metrics


@pytest.mark.parametrize(
    ("keys", "chains"),
    [
        ("sampler=types model.resample=true", 2),
        ("model=trigram", 2),
        ("model=adaptor model.chains=2", 4),
    ],
)
def test_the_summary_has_what_arviz_finds_in_the_draws(cli, keys, chains):
    (cli.folder / "a.txt").write_text("\n".join(STORIES[:40]))
    data = [] if "trigram" in keys else ["data=file", "data.path=a.txt", "data.spaces=gold"]
    sweep = cli("-m", *keys.split(), *data, "seed=0,1", "iterations=40", "report=false", OFF)
    (row,), draws = read_table(sweep.folder / "summary.csv"), sg.to_arviz(sweep.folder)
    assert dict(draws.posterior.sizes) == {"chain": chains, "draw": 20}
    assert arviz_figures(draws) == pytest.approx([float(row["r_hat"]), float(row["ess"])])
    assert ("s" in draws.posterior) == ("resample" in keys)
    assert "log joint, second half by iteration" in sweep.text("report.html")


def test_settings_that_cannot_be_told_apart_are_named(cli):
    keys = "-m", "seed=0,1,2", "iterations=5", "report=false", OFF
    assert "cannot be told apart" in cli(*keys, "model.s=1,1.01").out
    assert "cannot be told apart" not in cli(*keys, "sampler=pointwise,types").out


def test_results_open_in_arviz_and_unfit_ones_are_refused(tmp_path):
    def result(**keywords):
        return sg.Segmenter(**{"iterations": 20} | keywords).fit(UNSPACED[:30]).result

    first, second = result(), result(init=sg.AllBoundaries())
    joints = sg.to_arviz(first, second).posterior["log_joint"].values.tolist()
    assert joints == [[r["log_joint"] for r in each.history[11:]] for each in (first, second)]
    for runs, message in (
        ([result(anneal=sg.LinearSchedule())], "constant"),
        ([first, result(iterations=30)], "differ in length"),
        ([tmp_path], "no history.csv"),
    ):
        with pytest.raises(sg.InputError, match=message):
            sg.to_arviz(*runs)
