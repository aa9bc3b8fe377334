"""Writing a run's results."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.characters import nfc
from segmenter.corpus.documents.document import Document
from segmenter.mcmc.chain import Record
from segmenter.pipeline.run.writing import write_lines, write_table
from segmenter.report.excerpts import around
from segmenter.segmentation.changes import Changes
from segmenter.segmentation.result import Segmentation
from segmenter.storage import replacing

_PERCENTS = np.array([f"{percent / 100:.2f} ".encode() for percent in range(101)])
_UNCERTAIN_LINES = 200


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
    tidy = cache(lambda row: " ".join(nfc(lines[row]).split()))
    entries = (
        (word, count, round(confidence, 3), around(word, tidy(row)))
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
