"""CSV and TSV. A cell that does not change keeps its bytes."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from segmenter.corpus.lines import MAX_LINE
from segmenter.documents.document import one_line
from segmenter.documents.tables.grid import TITLE_ROWS, Changes, Grid
from segmenter.errors import InputError

_DELIMITERS = "\t,;|"


def _rows(lines: Sequence[str], delimiter: str, **options: Any) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and its text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    reader, start = csv.reader(lines, delimiter=delimiter, **options), 0
    try:
        for cells in reader:
            yield cells, "".join(lines[start : reader.line_num])
            start = reader.line_num
    except csv.Error as error:
        raise csv.Error(f"line {start + 1}: {error}") from None


class Delimited(Grid):
    needs_guards = True

    def __init__(
        self,
        lines: list[str],
        path: str,
        is_header: Callable[[list[str]], bool],
        codec: str,
        encode: Callable[[Iterable[str]], bytes],
    ) -> None:
        self.path, self._codec, self._encode = path, codec, encode
        self.has_order_mark = lines[0].startswith("\ufeff")
        lines = [lines[0].removeprefix("\ufeff"), *lines[1:]]
        # The first row that is a header, or else the first of those with the most cells.
        _, _, _, above, self.delimiter = max(
            (is_header(cells), -k if is_header(cells) else 0, len(cells), -k, delimiter)
            for delimiter in _DELIMITERS
            for k, (cells, _) in enumerate(islice(_rows(lines, delimiter), TITLE_ROWS))
        )
        self.header, self.suffix = -above, ".tsv" if self.delimiter == "\t" else ".csv"
        parsed = self._parsed(lines)
        self.rows, self._texts = [cells for cells, _ in parsed], [text for _, text in parsed]

    def _parsed(self, lines: list[str]) -> list[tuple[list[str], str]]:
        """Between tabs, quotes are only quotes if they are left open or would swallow a row."""
        self.has_quoting = True
        try:
            rows = list(_rows(lines, self.delimiter, strict=True))
        except csv.Error as error:
            if self.delimiter != "\t":
                raise InputError(f"{self.path}, {error} (is a quote left open?)") from None
        else:
            cells = (cell for own, _ in rows for cell in own)
            swallows = any("\t" in cell and one_line(cell) != cell for cell in cells)
            if self.delimiter != "\t" or not swallows:
                return rows
        self.has_quoting = False
        return list(_rows(lines, self.delimiter, quoting=csv.QUOTE_NONE))

    def _quoted(self, value: str) -> str:
        if not self.has_quoting:
            return value.replace("\t", " ")
        if self.delimiter == "\t":
            needs_quotes = value.startswith('"') or "\t" in value
        else:
            needs_quotes = '"' in value or self.delimiter in value
        return '"' + value.replace('"', '""') + '"' if needs_quotes else value

    def _with_cells(self, text: str, values: Mapping[int, str]) -> str:
        body, delimiter = text.rstrip("\r\n"), re.escape(self.delimiter)
        if not (body and values):
            return text
        quoted = '(?:"(?:[^"]|"")*")?' if self.has_quoting else ""
        cells = re.findall(f"({quoted}[^{delimiter}]*){delimiter}", body + self.delimiter)
        cells += [""] * (max(values) + 1 - len(cells))
        for index, value in values.items():
            cells[index] = self._quoted(value)
        return self.delimiter.join(cells) + text[len(body) :]

    def written(self, changes: Changes, is_copy: bool) -> bytes:
        """A copy is in UTF-8, and the user's own file keeps its encoding."""
        rows = (self._with_cells(text, changes.get(k, {})) for k, text in enumerate(self._texts))
        text = "".join(rows)
        if not is_copy:
            return self._encode(["\ufeff" if self.has_order_mark else "", text])
        # Excel takes a CSV file for UTF-8 only if it has the mark.
        is_new = self.suffix == ".csv" or codecs.lookup(self._codec).name != "utf-8"
        needs_mark = self.has_order_mark or (is_new and not text.isascii())
        return text.encode("utf-8-sig" if needs_mark else "utf-8")
