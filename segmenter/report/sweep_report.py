"""The report of a sweep: its curves, its ranking, and the effects of its keys."""

from itertools import accumulate, combinations
from statistics import fmean
from typing import NamedTuple

from segmenter.mcmc.chain import Record
from segmenter.report.by_word import WordTable, frequency_panel, side_by_side
from segmenter.report.charts import COLOURS, GREY, Panel, Series, colour_of, data_uri, images
from segmenter.report.labels import is_percentage, label, shown
from segmenter.report.pages import render
from segmenter.report.sweep_summary import Setting, Summary
from segmenter.report.traces import mixing_panels

_CURVES = (
    "bpa",
    "token_fscore",
    "accuracy",
    "mbr_accuracy",
    "log_joint",
    "types",
    "nbc",
    "gamma",
    "s",
    "beta",
)
_AGAINST_SECONDS = ("bpa", "accuracy", "log_joint")
# A search such as Optuna's gives each job values of its own, and a table of those says nothing.
_MOST_PAIRED_VALUES = 12


class PairEffect(NamedTuple):
    """A cell has the objective's mean as text, and its merit from 0 for the worst to 1."""

    row_key: str
    column_key: str
    columns: list[str]
    rows: list[tuple[str, list[tuple[str, float]]]]


def _title(key: str) -> str:
    return label(key) + (", %" if is_percentage(key) else "")


def _scale(key: str) -> int:
    return 100 if is_percentage(key) else 1


def _curve(history: list[Record], key: str, by_seconds: bool, colour: str) -> Series:
    if by_seconds:
        places = list(accumulate(record.get("sweep_seconds", 0) for record in history))
    else:
        places = [record["iteration"] for record in history]
    # The random start would squeeze all that follows into the top of the chart.
    rows = [k for k, record in enumerate(history) if key in record and (k or len(history) == 1)]
    values = [_scale(key) * history[k][key] for k in rows]
    return Series("", [places[k] for k in rows], values, colour=colour)


def curves(settings: list[Setting], objective: str | None) -> list[Panel]:
    """Of every job on one corpus, in the colour of its setting. The objective comes first."""
    jobs = [
        (history, colour_of(place))
        for place, setting in enumerate(settings)
        for history in setting.histories
    ]
    keys = dict.fromkeys(filter(None, (objective, *_CURVES)))
    panels = [
        Panel(_title(key), "iteration", [_curve(job, key, False, colour) for job, colour in jobs])
        for key in keys
    ]
    for key in _AGAINST_SECONDS:
        series = [_curve(job, key, True, colour) for job, colour in jobs]
        panels.append(Panel(_title(key), "seconds of sampling", series))
    coloured = [(setting.histories, colour_of(place)) for place, setting in enumerate(settings)]
    return panels + mixing_panels(coloured)


def _numbers(values: list[str]) -> list[float] | None:
    try:
        return [float(value) for value in values]
    except ValueError:
        return None


def _values_of(key: str, settings: list[Setting]) -> list[str]:
    """Numbers in their order, and categories as they were ranked."""
    values = list(dict.fromkeys(setting.values[key] for setting in settings))
    return sorted(values, key=float) if _numbers(values) else values


def effects(keys: list[str], settings: list[Setting], objective: str) -> list[Panel]:
    """For each key, the objective of every setting, and its mean at each value."""
    panels = []
    for key in keys:
        ticks = _values_of(key, settings)
        places = [ticks.index(setting.values[key]) for setting in settings]
        scores = [_scale(objective) * setting.mean[objective] for setting in settings]
        means = [
            fmean(score for place, score in zip(places, scores, strict=True) if place == tick)
            for tick in range(len(ticks))
        ]
        series = [Series("mean", range(len(ticks)), means, "points")]
        if _numbers(ticks):  # between two categories there is nothing for a line to show
            series[0].style = "line and points"
        if len(settings) > len(ticks):
            series.append(Series("each setting", places, scores, "points", GREY))
        panels.append(Panel(_title(objective), key, series, ticks))
    return panels


def pair_effects(keys: list[str], settings: list[Setting], objective: str) -> list[PairEffect]:
    """`settings` are ranked."""
    best, worst = settings[0].mean[objective], settings[-1].mean[objective]

    def cell(wanted: dict[str, str]) -> tuple[str, float]:
        scores = [
            each.mean[objective] for each in settings if wanted.items() <= each.values.items()
        ]
        if not scores:
            return "", 0.0
        merit = (fmean(scores) - worst) / (best - worst) if best != worst else 0.0
        return shown(objective, fmean(scores)), merit

    tables = []
    few_valued = [key for key in keys if len(_values_of(key, settings)) <= _MOST_PAIRED_VALUES]
    for row_key, column_key in combinations(few_valued, 2):
        columns = _values_of(column_key, settings)
        rows = [
            (row, [cell({row_key: row, column_key: column}) for column in columns])
            for row in _values_of(row_key, settings)
        ]
        tables.append(PairEffect(row_key, column_key, columns, rows))
    return tables


def _corpus_part(settings: list[Setting], objective: str | None) -> dict[str, object]:
    """Scores, joints and words are a corpus's own, so each has its charts and tables."""
    scored = [setting for setting in settings if setting.rank]
    keys = [key for key in settings[0].values if len(_values_of(key, scored)) > 1]
    legend = [(each.name, colour) for each, colour in zip(settings, COLOURS, strict=False)]
    if len(settings) > len(COLOURS):
        legend.append(("the other settings", GREY))
    tables: dict[str, WordTable] = {}
    for setting in settings:
        if setting.words:
            tables[" ".join(filter(None, setting.values.values())) or "all"] = setting.words
    has_effects = objective is not None and bool(keys)
    return {
        "curves": images(curves(settings, objective)),
        "legend": legend if len(settings) > 1 else [],
        "effects": images(effects(keys, scored, str(objective))) if has_effects else [],
        "pairs": pair_effects(keys, scored, str(objective)) if has_effects else [],
        "by_word": side_by_side(tables) if tables else None,
        "by_frequency": images([frequency_panel(tables)]),
    }


def render_sweep(summary: Summary) -> str:
    by_corpus: dict[str, list[Setting]] = {}
    for setting in summary.settings:
        by_corpus.setdefault(setting.corpus, []).append(setting)
    return render(
        "sweep.html",
        title=f"Sweep {summary.name}",
        summary=summary,
        corpora={name: _corpus_part(each, summary.objective) for name, each in by_corpus.items()},
        figure=data_uri(summary.comparison.svg()) if summary.comparison else None,
    )
