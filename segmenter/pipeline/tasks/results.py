"""The files that every task's outcome gives: its metrics, its tables and its report."""

from pathlib import Path

from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import BY_WORD, TALLIES, TEST
from segmenter.pipeline.run.run_file import RunFile
from segmenter.pipeline.tasks import outputs
from segmenter.pipeline.tasks.task import Outcome
from segmenter.report.by_word import COLUMNS
from segmenter.report.excerpts import SegmentedText
from segmenter.report.run_report import render_run


def write_results(folder: Path, run: RunFile, outcome: Outcome) -> None:
    outputs.write_metrics(folder, outcome.metrics)
    if outcome.candidates:
        writing.write_records(folder / "candidates.csv", outcome.candidates)
    if outcome.history:
        writing.write_records(folder / "history.csv", outcome.history)
    if outcome.text.gold:
        outputs.write_errors(folder, outcome.text.mistakes)
    for prefix, text in ("", outcome.text), (TEST, outcome.test):
        if text is None or not text.gold:
            continue
        if run.sweep:  # its intervals are drawn from these
            tallies = text.tallies().T.tolist()
            writing.write_columns(folder / (prefix + TALLIES), ("right", "found", "gold"), tallies)
        if isinstance(text, SegmentedText):
            writing.write_columns(folder / (prefix + BY_WORD), COLUMNS, text.by_word.columns())
    if run.config.report:
        page = render_run(
            run.command,
            run.parameters,
            outcome.metrics,
            outcome.history,
            outcome.text,
            outcome.test,
        )
        writing.write_text(folder / "report.html", [page])
