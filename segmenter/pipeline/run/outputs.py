"""Writing a run's files. Each appears whole or not at all."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.documents.document import Document
from segmenter.corpus.documents.tables import inert
from segmenter.mcmc.chain import Record
from segmenter.report.excerpts import around
from segmenter.segmentation.changes import Changes
from segmenter.segmentation.result import Segmentation
from segmenter.storage import replacing

_PERCENTS = np.array([f"{percent / 100:.2f} ".encode() for percent in range(101)])
_UNCERTAIN_LINES = 200
# All that a run may write, besides run.json and its checkpoint.
NAMES = (
    *(f"segmented.{suffix}" for suffix in ("txt", "csv", "tsv", "eaf", "toolbox")),
    *(
        f"{name}.txt"
        for name in ("morphemes", "boundaries", "probabilities", "corrections", "tagged")
    ),
    *(
        f"{name}.csv"
        for name in (
            "history",
            "candidates",
            "lexicon",
            "uncertain",
            "changed_lines",
            "changed_words",
        )
    ),
    "metrics.json",
    "model.npz",
    "draft.npz",
    "report.html",
)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, (line + "\n" for line in lines))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(inert, columns))
        writer.writerows(map(inert, row) for row in rows)


def write_records(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    columns = list(dict.fromkeys(key for record in records for key in record))
    write_table(path, columns, (map(record.get, columns) for record in records))


def write_metrics(folder: Path, metrics: Record) -> None:
    write_lines(folder / "metrics.json", [json.dumps(metrics, indent=2)])


def _digits(bits: Array) -> str:
    return (bits + ord("0")).tobytes().decode()


def _decimals(probabilities: Array) -> str:
    return _PERCENTS[np.rint(100 * probabilities).astype(np.intp)].tobytes().decode()[:-1]


def write_segmentation(
    folder: Path, result: Segmentation, lines: list[str], morphemes: list[str] | None
) -> None:
    write_lines(folder / "segmented.txt", lines)
    if morphemes:
        write_lines(folder / "morphemes.txt", morphemes)
    write_lines(folder / "boundaries.txt", map(_digits, result.boundaries))
    write_lines(folder / "probabilities.txt", map(_decimals, result.probabilities))
    entries = (
        (word, count, round(confidence, 3), around(word, lines[row]))
        for word, count, confidence, row in result.entries
    )
    write_table(folder / "lexicon.csv", ("word", "count", "confidence", "example"), entries)
    doubts = result.to_correct(_UNCERTAIN_LINES)
    rows = ((row + 1, round(errors, 3), (morphemes or lines)[row]) for row, errors in doubts)
    write_table(folder / "uncertain.csv", ("line", "expected_errors", "sentence"), rows)


def write_document(
    folder: Path, document: Document, lines: list[str], morphemes: list[str] | None
) -> None:
    with replacing(folder / f"segmented{document.suffix}") as partial:
        document.write(partial, {"words": lines} | ({"morphemes": morphemes} if morphemes else {}))


def write_changes(folder: Path, found: Changes) -> None:
    rows = ((row + 1, before, after) for row, before, after in found.lines)
    write_table(folder / "changed_lines.csv", ("line", "before", "after"), rows)
    write_table(folder / "changed_words.csv", ("word", "change"), found.words.items())
