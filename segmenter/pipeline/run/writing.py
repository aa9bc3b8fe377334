"""Writing text and tables. A file appears whole or not at all."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from segmenter.corpus.lines import blocks
from segmenter.documents.tables.grid import inert
from segmenter.storage import replacing


def write_text(path: Path, pieces: Iterable[str]) -> None:
    # A field of a user's file may have bytes that do not decode. Only its copy keeps them.
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="\n") as file,
    ):
        file.writelines(pieces)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, ("\n".join(block) + "\n" for block in blocks(lines)))


def _guarded(cells: Sequence[Any]) -> Sequence[Any]:
    """Most columns have no text that a spreadsheet could take for more."""
    if set(map(type, cells)) <= {int, float}:
        return cells
    starts = {cell.lstrip()[:1] for cell in set(cells) if isinstance(cell, str)}
    if any(inert(start) != start for start in starts):
        return list(map(inert, cells))
    return cells


def write_columns(path: Path, header: Sequence[str], columns: Iterable[Sequence[Any]]) -> None:
    """As CSV, in which no text can act as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows(zip(*map(_guarded, columns), strict=True))
    text = buffer.getvalue()
    # Excel takes the file for UTF-8 only if it has the mark.
    write_text(path, [text if text.isascii() else "\ufeff" + text])


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    write_columns(path, header, zip(*rows, strict=True))


def write_records(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    columns = list(dict.fromkeys(key for record in records for key in record))
    write_table(path, columns, (map(record.get, columns) for record in records))
