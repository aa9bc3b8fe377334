"""Writing a run's files. Each appears whole or not at all."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Record
from segmenter.segmentation.result import Segmentation
from segmenter.storage import replacing

_PERCENTS = np.array([f"{percent / 100:.2f} ".encode() for percent in range(101)])
_UNCERTAIN_LINES = 200


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, (line + "\n" for line in lines))


def _inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from reading text as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@", "'")):
        return "'" + cell
    return cell


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, columns))
        writer.writerows(map(_inert, row) for row in rows)


def write_records(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    columns = list(dict.fromkeys(key for record in records for key in record))
    write_table(path, columns, (map(record.get, columns) for record in records))


def write_metrics(folder: Path, metrics: Record) -> None:
    write_lines(folder / "metrics.json", [json.dumps(metrics, indent=2)])


def _digits(bits: Array) -> str:
    return (bits + ord("0")).tobytes().decode()


def _decimals(probabilities: Array) -> str:
    return _PERCENTS[np.rint(100 * probabilities).astype(np.intp)].tobytes().decode()[:-1]


def write_segmentation(folder: Path, result: Segmentation, lines: list[str]) -> None:
    write_lines(folder / "segmented.txt", lines)
    write_lines(folder / "boundaries.txt", map(_digits, result.boundaries))
    write_lines(folder / "probabilities.txt", map(_decimals, result.probabilities))
    write_table(folder / "lexicon.csv", ("word", "count"), result.lexicon.items())
    doubts = result.least_certain(_UNCERTAIN_LINES)
    rows = ((row + 1, round(errors, 3), lines[row]) for row, errors in doubts)
    write_table(folder / "uncertain.csv", ("line", "expected_errors", "sentence"), rows)
