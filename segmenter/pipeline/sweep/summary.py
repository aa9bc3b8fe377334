"""A sweep's runs, grouped into settings and ranked."""

import csv
import json
import math
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import split_r_hat
from segmenter.pipeline.config import sign
from segmenter.pipeline.run.run_file import FINISHED, NAME, RunFile
from segmenter.report.sweep_report import Choice, Setting, Summary

# Joints are comparable only between runs that agree on these.
_MODEL_KEYS = ("data", "model", "base", "supervision")
_MIXED_MODELS = (
    "These runs differ in data, model or base, so a higher log joint need not mean a better "
    "result. Without gold, select.reference ranks any segmenters."
)


@dataclass
class _Run:
    folder: Path
    file: RunFile

    @property
    def values(self) -> dict[str, str]:
        pairs = (override.partition("=") for override in self.file.overrides)
        return {key.lstrip("+"): value.strip("'\"") for key, _, value in pairs}

    def metrics(self) -> Record:
        return json.loads((self.folder / "metrics.json").read_text("utf-8"))

    def constant_tau_joints(self) -> list[float] | None:
        if not (self.folder / "history.csv").exists():
            return None
        with (self.folder / "history.csv").open(encoding="utf-8", newline="") as file:
            sampled = (row for row in csv.DictReader(file) if row.get("log_joint"))
            rows = [(row.get("tau"), float(row["log_joint"])) for row in sampled]
        return [joint for _, joint in rows] if len({tau for tau, _ in rows}) == 1 else None


def tag_of(sweep: Path) -> str:
    """A folder that is named by the time is unique; another's name gets a hash of its path."""
    if re.fullmatch(r"[\d_-]{20,}", sweep.name):
        return sweep.name
    return f"{sweep.name}#{zlib.crc32(bytes(sweep.absolute())):08x}"


def jobs(sweep: Path) -> dict[Path, RunFile]:
    """Whatever else has the name of a run's file is passed over."""
    found = {}
    for path in sorted(sweep.rglob(NAME), key=lambda path: (len(str(path)), path)):
        with suppress(InputError):
            run = RunFile.read(path.parent)
            # The folder may have moved since it was tagged.
            if run.sweep and re.fullmatch(re.escape(sweep.name) + r"(#\w{8})?", run.sweep):
                found[path.parent] = run
    return found


def collect(sweep: Path) -> Summary:
    runs = [_Run(folder, file) for folder, file in jobs(sweep).items()]
    named = dict.fromkeys(key for run in runs for key in run.values if key != "seed")
    keys = [key for key in named if len({run.values.get(key) for run in runs}) > 1]
    groups: dict[tuple[str, ...], list[_Run]] = {}
    for run in runs:
        groups.setdefault(tuple(run.values.get(key, "") for key in keys), []).append(run)
    settings = [
        _setting(sweep, dict(zip(keys, values, strict=True)), group)
        for values, group in groups.items()
    ]

    finished = [run.file for run in runs if run.file.status == FINISHED]
    objective = next((file.objective for file in finished if file.objective), None)
    if objective:
        settings.sort(key=lambda setting: -_merit(setting, objective))
    models = {json.dumps([file.config.get(key) for key in _MODEL_KEYS]) for file in finished}
    criteria = ["bpa", "accuracy", "ratio_gap", *["log_joint"] * (len(models) == 1)]
    failures = [
        (str(run.folder.relative_to(sweep)), run.file.name, run.file.error or "not finished")
        for run in runs
        if run.file.status != FINISHED
    ]
    return Summary(
        sweep.name,
        keys,
        objective,
        settings,
        _choices(settings, criteria),
        failures,
        all(file.config["report"] for file in finished),
        _MIXED_MODELS if objective == "log_joint" and len(models) > 1 else None,
    )


def _merit(setting: Setting, criterion: str) -> float:
    return sign(criterion) * setting.mean[criterion] if criterion in setting.mean else -math.inf


def _setting(sweep: Path, values: dict[str, str], runs: list[_Run]) -> Setting:
    finished = [run for run in runs if run.file.status == FINISHED]
    metrics = [run.metrics() for run in finished]
    columns = {key: [each[key] for each in metrics] for key in (metrics[0] if metrics else ())}
    chains = [joints for run in finished if (joints := run.constant_tau_joints())]
    return Setting(
        values,
        [str(run.folder.relative_to(sweep)) for run in finished],
        len(runs) - len(finished),
        {key: fmean(column) for key, column in columns.items()},
        {key: stdev(column) for key, column in columns.items() if len(column) > 1},
        split_r_hat(np.array(chains)) if len(chains) > 1 else None,
    )


def _choices(settings: list[Setting], criteria: list[str]) -> list[Choice]:
    """What each criterion would pick, and what that loses against picking with gold."""
    picks = {
        criterion: max(settings, key=lambda setting: _merit(setting, criterion))
        for criterion in criteria
        if any(criterion in setting.mean for setting in settings)
    }
    gold = next((key for key in ("bpa", "accuracy") if key in picks), None)
    return [
        Choice(
            criterion,
            pick,
            gold,
            picks[gold].mean[gold] - pick.mean[gold] if gold in pick.mean else None,
        )
        for criterion, pick in picks.items()
    ]


def rows(summary: Summary) -> list[dict[str, Any]]:
    """summary.csv: a row a setting, the best first."""
    ranks = {
        choice.criterion: sorted(
            summary.settings, key=lambda setting: -_merit(setting, choice.criterion)
        )
        for choice in summary.choices
    }
    return [
        {
            "rank": rank if setting.mean else None,
            **setting.values,
            "runs": len(setting.folders),
            "failed": setting.failed,
            **{
                f"{key}_{name}": values.get(key)
                for key in setting.mean
                for name, values in (("mean", setting.mean), ("sd", setting.spread))
            },
            "r_hat": setting.r_hat,
            **{
                f"rank_by_{key}": order.index(setting) + 1
                for key, order in ranks.items()
                if key in setting.mean
            },
            "folders": " ".join(setting.folders),
        }
        for rank, setting in enumerate(summary.settings, 1)
    ]
