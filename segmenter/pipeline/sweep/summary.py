"""A sweep's runs, grouped into settings and ranked."""

import json
import math
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from segmenter.mcmc import convergence
from segmenter.pipeline.config import sign
from segmenter.pipeline.run.files import BY_WORD, TEST
from segmenter.pipeline.run.run_file import FINISHED, RunFile
from segmenter.pipeline.sweep import differences, table, words
from segmenter.pipeline.sweep.runs import Run, corpus_names, jobs
from segmenter.report import verdicts
from segmenter.report.sweep_summary import Choice, Setting, Summary

# Joints are comparable only between runs that agree on these.
_MODEL_KEYS = ("data", "model", "base", "supervision")
_BY_GOLD = (f"{TEST}token_fscore", "bpa", "token_fscore", "accuracy", "word_accuracy")
_DIAGNOSTICS = ("r_hat", "ess")  # a setting's come from all its chains together
_UNRANKED = (
    "Some runs have no score to rank them by. Segmenters need gold or select.reference, and "
    "different tasks need a sweep each."
)
_MIXED_MODELS = (
    "These runs differ in data, model or base, so a higher log joint need not mean a better "
    "result. Without gold, select.reference ranks any segmenters."
)


def collect(sweep: Path, asked: str | None = None) -> Summary:
    """`asked` is an objective to rank by, in place of the one that the jobs have on record."""
    runs = _without_copies([Run(folder, file) for folder, file in jobs(sweep).items()])
    corpora = corpus_names(runs)
    settings = _settings(sweep, runs, corpora)
    # Held-out scores are the ones to compare, if every setting has them.
    held_out = [f"{TEST}token_fscore" in setting.mean for setting in settings if setting.mean]
    prefix = TEST if held_out and all(held_out) else ""
    for setting in settings:
        setting.words = words.pooled([sweep / job / (prefix + BY_WORD) for job in setting.folders])

    finished = [run.file for run in runs if run.file.status == FINISHED]
    objective = asked or _objective(finished)
    # BPA rewards a method for cutting too little, which matters most between methods.
    methods_differ = len({run.method for run in runs}) > 1
    score = prefix + "token_fscore" if methods_differ or prefix else "bpa"
    was_asked = asked or any(file.config.objective for file in finished)
    if objective == "bpa" and not was_asked:
        objective = score
    criteria = [score, "accuracy", "word_accuracy", "ratio_gap"]
    has_one_model = len({_model_of(file) for file in finished}) <= len(corpora)
    if has_one_model:
        criteria.append("log_joint")

    ranked, choices, ties = [], [], []
    for corpus in corpora.values():
        rivals = _ranked([setting for setting in settings if setting.corpus == corpus], objective)
        ranked += rivals
        choices += _choices(rivals, criteria)
        ties.append(verdicts.on_ranking(rivals, objective))
    caveats = [verdicts.on_settings_mixing(ranked), *ties]
    if any(setting.mean and not setting.rank for setting in ranked):
        caveats.insert(0, _UNRANKED)
    elif objective == "log_joint" and not has_one_model:
        caveats.insert(0, _MIXED_MODELS)

    has_table = methods_differ or len(corpora) > 1 or len({run.portion for run in runs}) > 1
    return Summary(
        sweep.name,
        list(settings[0].values),
        objective,
        ranked,
        choices,
        _failures(sweep, runs),
        all(file.config.report for file in finished),
        list(dict.fromkeys(filter(None, caveats))),
        table.comparison(sweep, settings, prefix) if has_table else None,
    )


def _without_copies(runs: list[Run]) -> list[Run]:
    """A copy of a job's folder is the same chain, and must not count as another seed."""
    originals: dict[str, Run] = {}
    for run in sorted(runs, key=lambda run: run.file.status != FINISHED):
        originals.setdefault(differences.identity(run.file.config), run)
    kept = {run.folder for run in originals.values()}
    return [run for run in runs if run.folder in kept]


def _objective(finished: list[RunFile]) -> str | None:
    """The one that was asked for last, or else the first that was measured."""
    asked = [file.config.objective for file in finished if file.config.objective]
    measured = [file.objective for file in finished if file.objective]
    return next(iter(asked[-1:] + measured), None)


def _model_of(file: RunFile) -> str:
    config = file.config.plain()
    return json.dumps([config.get(key) for key in _MODEL_KEYS])


def _failures(sweep: Path, runs: list[Run]) -> list[tuple[str, str, str]]:
    latest = {run.folder: RunFile.latest(run.folder) for run in runs}
    return [
        (str(folder.relative_to(sweep)), file.name, file.error or "not finished")
        for folder, file in latest.items()
        if file.status != FINISHED
    ]


def _settings(sweep: Path, runs: list[Run], corpora: dict[tuple[str, ...], str]) -> list[Setting]:
    """In the order in which they were asked for."""
    groups: dict[tuple[tuple[str, str], ...], list[Run]] = {}
    for run, values in zip(runs, differences.varying([run.file for run in runs]), strict=True):
        setting = tuple(item for item in values.items() if item[0] not in differences.REPEATS)
        groups.setdefault(setting, []).append(run)
    return [
        _setting(sweep, corpora[group[0].corpus], dict(setting), group)
        for setting, group in groups.items()
    ]


def _ranked(rivals: list[Setting], objective: str | None) -> list[Setting]:
    if objective is None:
        return rivals
    ranked = sorted(rivals, key=lambda setting: -_merit(setting, objective))
    for rank, setting in enumerate(ranked, 1):
        setting.rank = rank if objective in setting.mean else None
    return ranked


def _merit(setting: Setting, criterion: str) -> float:
    return sign(criterion) * setting.mean[criterion] if criterion in setting.mean else -math.inf


def _setting(sweep: Path, corpus: str, values: dict[str, str], runs: list[Run]) -> Setting:
    finished = [run for run in runs if run.file.status == FINISHED]
    metrics = [run.metrics for run in finished]
    names = [key for key in (metrics[0] if metrics else ()) if all(key in each for each in metrics)]
    columns = {key: [each[key] for each in metrics] for key in names if key not in _DIAGNOSTICS}
    histories = [run.history for run in finished]
    # Chains on different parts of a text do not sample one posterior.
    has_one_text = len({run.portion for run in runs}) == 1
    return Setting(
        corpus,
        values,
        [str(run.folder.relative_to(sweep)) for run in finished],
        len(runs) - len(finished),
        {key: fmean(column) for key, column in columns.items()},
        {key: stdev(column) for key, column in columns.items() if len(column) > 1},
        histories,
        convergence.diagnose(histories) if has_one_text else None,
    )


def _choices(settings: list[Setting], criteria: list[str]) -> list[Choice]:
    """What each criterion would pick, and what that loses against picking with gold."""
    picks = {
        criterion: max(settings, key=lambda setting: _merit(setting, criterion))
        for criterion in criteria
        if any(criterion in setting.mean for setting in settings)
    }
    gold = next((key for key in _BY_GOLD if key in picks), None)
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
    """summary.csv: a row a setting, corpus by corpus, the best first."""
    ranks = {
        (choice.setting.corpus, choice.criterion): sorted(
            (setting for setting in summary.settings if setting.corpus == choice.setting.corpus),
            key=lambda setting: -_merit(setting, choice.criterion),
        )
        for choice in summary.choices
    }
    return [
        {
            "rank": setting.rank,
            **setting.values,
            "runs": len(setting.folders),
            "failed": setting.failed,
            **{
                f"{key}_{name}": values.get(key)
                for key in setting.mean
                for name, values in (("mean", setting.mean), ("sd", setting.spread))
            },
            "r_hat": setting.diagnosis.r_hat if setting.diagnosis else None,
            "ess": setting.diagnosis.ess if setting.diagnosis else None,
            **{
                f"rank_by_{key}": order.index(setting) + 1
                for (corpus, key), order in ranks.items()
                if corpus == setting.corpus and key in setting.mean
            },
            "folders": " ".join(setting.folders),
        }
        for setting in summary.settings
    ]
