"""A sweep over methods, corpora or sizes, as a table of the first by the others."""

from pathlib import Path

import numpy as np

from segmenter.arrays import Array
from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import TALLIES
from segmenter.pipeline.sweep.runs import CORPUS_OVERRIDES
from segmenter.report.bootstrap import compare
from segmenter.report.comparison import Comparison
from segmenter.report.sweep_summary import Setting

FILES = ("table.csv", "table.md", "table.tex", "table.svg")


def _method(setting: Setting) -> str:
    parts = (
        value if key in ("model", "experiment") else f"{key}={value}"
        for key, value in setting.values.items()
        if key not in (*CORPUS_OVERRIDES, "data.size")
    )
    return " ".join(parts) or "all"


def _tallies(paths: list[Path]) -> Array | None:
    """A table for each run."""
    if not paths or not all(map(Path.exists, paths)):
        return None
    return np.array([np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2) for path in paths])


def _metric_of(setting: Setting, prefix: str) -> str:
    for key in "accuracy", "word_accuracy":
        if key in setting.mean:
            return key
    return prefix + "token_fscore"


def comparison(sweep: Path, settings: list[Setting], prefix: str) -> Comparison | None:
    """`settings` are in the order in which they were asked for. `prefix` picks the text."""
    found: dict[str, dict[str, Array]] = {}
    sizes: dict[str, tuple[str, int]] = {}
    for setting in settings:
        tallies = _tallies([sweep / folder / (prefix + TALLIES) for folder in setting.folders])
        if tallies is None:
            continue
        column = setting.corpus
        if "data.size" in setting.values:
            size = round(setting.mean.get("sentences") or len(tallies[0]))
            sizes[column := f"{column} {size}"] = setting.corpus, size
        found.setdefault(column, {})[_method(setting)] = tallies
    sizes = dict(sorted(sizes.items(), key=lambda item: item[1]))
    cells = {
        (method, corpus): estimate
        for corpus, methods in found.items()
        if len({each.shape[1] for each in methods.values()}) == 1
        for method, estimate in zip(methods, compare(list(methods.values())), strict=True)
    }
    metrics = {_metric_of(setting, prefix) for setting in settings if setting.mean}
    if not cells or len(metrics) > 1:
        return None
    methods = list(dict.fromkeys(method for method, _ in cells))
    has_repeats = any(len(setting.folders) > 1 for setting in settings)
    return Comparison(metrics.pop(), methods, list(sizes or found), cells, sizes, has_repeats)


def write(sweep: Path, table: Comparison | None) -> None:
    csv, markdown, latex, plot = paths = [sweep / name for name in FILES]
    if table is None:
        for path in paths:
            path.unlink(missing_ok=True)
        return
    writing.write_records(csv, list(table.records()))
    writing.write_lines(markdown, table.markdown())
    writing.write_lines(latex, table.latex())
    writing.write_text(plot, [table.svg()])
