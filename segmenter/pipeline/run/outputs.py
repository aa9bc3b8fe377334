"""Writing a run's results."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus import tagged
from segmenter.corpus.characters import nfc
from segmenter.corpus.documents.document import Document
from segmenter.corpus.lines import blocks, stream_lines
from segmenter.corpus.sources import Sources
from segmenter.mcmc.chain import Record
from segmenter.pipeline.run.writing import write_lines, write_table
from segmenter.report.excerpts import around
from segmenter.report.mistakes import Mistake
from segmenter.segmentation.changes import Changes
from segmenter.segmentation.result import Segmentation
from segmenter.storage import replacing

_PERCENTS = np.array([f"{percent / 100:.2f} ".encode() for percent in range(101)])
_UNCERTAIN_LINES = 200


def write_metrics(folder: Path, metrics: Record) -> None:
    write_lines(folder / "metrics.json", [json.dumps(metrics, indent=2)])


def _spelled(rows: list[Array], spell: Callable[[Array], Array]) -> Iterator[str]:
    """`spell` gives each value the same number of bytes. It is called for many rows at once."""
    for block in blocks(rows):
        spelling = spell(np.concatenate(block))
        text, edges = spelling.tobytes().decode(), offsets_of(map(len, block)) * spelling.itemsize
        yield from (text[start:end].rstrip() for start, end in pairwise(edges.tolist()))


def write_segmentation(
    folder: Path, result: Segmentation, lines: list[str], morphemes: list[str] | None
) -> None:
    write_lines(folder / "segmented.txt", lines)
    if morphemes:
        write_lines(folder / "morphemes.txt", morphemes)
    write_lines(
        folder / "boundaries.txt", _spelled(result.boundaries, lambda bits: bits + ord("0"))
    )
    decimals = _spelled(result.probabilities, lambda p: _PERCENTS[np.rint(100 * p).astype(np.intp)])
    write_lines(folder / "probabilities.txt", decimals)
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


def write_conllu(folder: Path, inputs: Sources, tags: Collection[str]) -> None:
    """The tags of tagged.txt in a copy of the input, if that is CoNLL-U and can be read again."""
    (path, form, _), tagset = inputs.file_to_tag, inputs.data["tagset"]
    if form == "conllu" and Path(path).is_file():
        if tagset == "none":
            tagset = "upos" if tagged.UPOS.issuperset(tags) else "xpos"
        rows = filter(None, stream_lines(folder / "tagged.txt"))
        found = (row.rpartition("\t")[2] for row in rows)
        write_lines(folder / "tagged.conllu", tagged.retagged(inputs.lines(path), found, tagset))


def write_errors(folder: Path, tables: Mapping[str, list[Mistake]]) -> None:
    rows = (
        (kind, each.count, each.found, each.gold, " ".join(filter(None, each.context)))
        for kind, mistakes in tables.items()
        for each in mistakes
    )
    write_table(folder / "errors.csv", ("kind", "count", "found", "gold", "example"), rows)
