"""Writing a run's results."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.documents.document import Layout
from segmenter.documents.interlinear import outline
from segmenter.documents.look_alikes import look_alikes
from segmenter.documents.sentence import Sentence
from segmenter.documents.sources import Sources
from segmenter.errors import warn
from segmenter.mcmc.chain import Record
from segmenter.pipeline.run.writing import write_lines, write_table
from segmenter.pipeline.tasks.task import Workplace
from segmenter.report.excerpts import around
from segmenter.report.mistakes import Mistake
from segmenter.report.parses import ParsedText
from segmenter.segmentation.methods import Parses
from segmenter.stages.changes import Changes
from segmenter.stages.result import Segmentation
from segmenter.storage import replacing

PENDING, LOOK_ALIKES = "to_check.csv", "look_alikes.csv"
_PERCENTS = np.array([f"{percent / 100:.2f} ".encode() for percent in range(101)])
_LINES_AT_ONCE = 10_000
_UNCERTAIN_LINES = 200
_YIELDS = 500  # of each category


def write_metrics(folder: Path, metrics: Record) -> None:
    write_lines(folder / "metrics.json", [json.dumps(metrics, indent=2)])


def _write_by_line(
    path: Path, values: Array, lengths: Array, spell: Callable[[Array], Array], has_gap: bool
) -> None:
    """A line for each of the `lengths`, with so many of the values. `spell` gives each value the
    same number of bytes, of which the last may be a gap before the next."""
    edges = offsets_of(lengths)
    with replacing(path) as partial, partial.open("wb") as file:
        for first in range(0, len(lengths), _LINES_AT_ONCE):
            block = edges[first : first + _LINES_AT_ONCE + 1]
            spelling = spell(values[block[0] : block[-1]])
            line_ends = (block[1:] - block[0]) * spelling.itemsize
            # No line ends in a gap: where it has one, its newline takes that place.
            ends_in_gap = (np.diff(block) > 0) & has_gap
            text = spelling.view(np.uint8)
            text[line_ends[ends_in_gap] - 1] = ord("\n")
            file.write(np.insert(text, line_ends[~ends_in_gap], ord("\n")).data)


def _as_digits(bits: Array) -> Array:
    return bits + ord("0")


def _as_decimals(probabilities: Array) -> Array:
    return _PERCENTS.take(np.rint(100 * probabilities).astype(np.intp))


def text_name(level: str) -> str:
    return "segmented.txt" if level == "words" else f"{level}.txt"


def write_segmentation(folder: Path, result: Segmentation, marked: dict[str, list[str]]) -> None:
    """`marked` has the lines of each level."""
    for level, lines in marked.items():
        write_lines(folder / text_name(level), lines)
    lines = marked["words"]
    bits, probabilities, lengths = result.flat()
    _write_by_line(folder / "boundaries.txt", bits, lengths, _as_digits, has_gap=False)
    _write_by_line(folder / "probabilities.txt", probabilities, lengths, _as_decimals, has_gap=True)
    tidy = cache(lambda row: " ".join(nfc(lines[row]).split()))
    rows_of = {
        word: (word, count, round(sure, 3), around(word, tidy(row)))
        for word, count, sure, row in result.entries
    }
    for name, entries in ("lexicon.csv", result.entries), ("new_words.csv", result.new_words):
        columns = "word", "count", "confidence", "example"
        write_table(folder / name, columns, (rows_of[each.word] for each in entries))
    doubts = result.to_correct(_UNCERTAIN_LINES)
    rows = (
        (row + 1, round(errors, 3), marked.get("morphemes", lines)[row]) for row, errors in doubts
    )
    write_table(folder / "uncertain.csv", ("line", "expected_errors", "sentence"), rows)


def write_parses(folder: Path, parses: Parses) -> ParsedText:
    found = ParsedText(parses.trees(), parses.yields(_YIELDS), parses.vowels)
    write_lines(folder / "trees.txt", found.trees)
    write_table(folder / "yields.csv", ("category", "yield", "tokens", "tables"), found.yields)
    return found


def write_copies(
    place: Workplace,
    inputs: Sources,
    name: str,
    sentences: Sequence[Sentence | None],
    layout: Layout,
) -> None:
    """Of the user's files, with what was found."""
    for destination, data in inputs.copies(sentences, place.folder / name, layout):
        path = place.out / destination.relative_to(place.folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(data)


def write_pending(folder: Path, sentences: Iterable[Sentence]) -> None:
    """The words that a person may have written, and that still wait for a check."""
    rows = [
        (each.file, each.reference or each.row + 1, word.text, word.pending, *outline(word))
        for each in sentences
        for word in each.tokens or ()
        if word.pending
    ]
    if rows:
        columns = "file", "reference", "word", "why", "morphemes", "glosses", "categories"
        write_table(folder / PENDING, columns, rows)
        warn(
            f"{len(rows):,} edited or conflicting words are kept as they are, and not learnt from "
            f"until they are checked: {PENDING} lists them"
        )


def write_look_alikes(folder: Path, sentences: Iterable[Sentence]) -> None:
    if found := look_alikes(sentences):
        rows = ((f"U+{ord(each.rare):04X}", f"U+{ord(each.usual):04X}", *each) for each in found)
        columns = "code", "usual_code", "letter", "usual_letter", "count", "example"
        write_table(folder / LOOK_ALIKES, columns, rows)
        warn(f"{found[0]}, but they are different letters: {LOOK_ALIKES} lists all such")


def write_changes(folder: Path, found: Changes) -> None:
    rows = ((row + 1, before, after) for row, before, after in found.lines)
    write_table(folder / "changed_lines.csv", ("line", "before", "after"), rows)
    write_table(folder / "changed_words.csv", ("word", "change"), found.words.items())


def write_errors(folder: Path, tables: Mapping[str, list[Mistake]]) -> None:
    rows = (
        (kind, each.count, each.found, each.gold, " ".join(filter(None, each.context)))
        for kind, mistakes in tables.items()
        for each in mistakes
    )
    write_table(folder / "errors.csv", ("kind", "count", "found", "gold", "example"), rows)
