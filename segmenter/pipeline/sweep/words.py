"""The runs' tables by word, pooled over the seeds and orders of each setting."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

from segmenter.documents.tables.grid import as_typed
from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import BY_WORD
from segmenter.report.by_word import COLUMNS, FATES, WordTable
from segmenter.report.sweep_summary import Summary


def _read(path: Path) -> WordTable:
    # A word may be a whole line, and so longer than the module's own limit.
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        columns = {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
    words = list(map(as_typed, columns["word"]))
    fates = np.array([list(map(int, columns[fate])) for fate in FATES], np.int64).T
    spellings = zip(words, columns["spelling"], strict=True)
    return WordTable(words, fates, {word: as_typed(text) for word, text in spellings if text})


def pooled(paths: list[Path]) -> WordTable | None:
    if not paths or not all(map(Path.exists, paths)):
        return None
    try:
        return WordTable.summed([_read(path) for path in paths], len(paths)) or None
    except (LookupError, ValueError):  # saved again by a spreadsheet, say
        return None


def write(sweep: Path, summary: Summary) -> None:
    header = (*summary.keys, "runs", *COLUMNS)
    columns: list[list[Any]] = [[] for _ in header]
    for setting in summary.settings:
        if setting.words:
            shared = (*setting.values.values(), setting.words.runs)
            own = [[value] * len(setting.words) for value in shared] + setting.words.columns()
            for column, cells in zip(columns, own, strict=True):
                column += cells
    if columns[0]:
        writing.write_columns(sweep / BY_WORD, header, columns)
    else:
        (sweep / BY_WORD).unlink(missing_ok=True)
