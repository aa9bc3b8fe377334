"""CSV and TSV. A cell that does not change keeps its bytes, and new columns go at the end."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from segmenter.corpus.lines import MAX_LINE, NOT_TEXT, advice
from segmenter.documents import added_lines, interlinear
from segmenter.documents.added_lines import MARKS, PARTS, AddedLines
from segmenter.documents.document import AnnotatedDocument, Layout, matching, one_line
from segmenter.documents.sentence import Sentence, as_given, is_analysed_otherwise
from segmenter.errors import InputError

_FORMULA = ("=", "+", "-", "@", "'")
_TITLE_ROWS = 10
_DELIMITERS = "\t,;|"


def inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from reading text as a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell


def as_typed(cell: str) -> str:
    """The inverse of `inert`."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA) else cell


class _Row(NamedTuple):
    cells: list[str]
    raw: str


def _rows(lines: Sequence[str], delimiter: str, **options: Any) -> Iterator[_Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    reader, start = csv.reader(lines, delimiter=delimiter, **options), 0
    try:
        for cells in reader:
            yield _Row(cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise csv.Error(f"line {start + 1}: {error}") from None


class Table(AnnotatedDocument):
    """The header is the first row that has the field, so a title may stand above it. A table whose
    column is given by its number has no header."""

    kind = "column"

    def _read(self) -> None:
        lines, field = self._lines(), self.options.field
        self.has_mark, lines[0] = lines[0].startswith("\ufeff"), lines[0].removeprefix("\ufeff")
        for number, line in enumerate(lines, 1):
            if NOT_TEXT.search(line):
                key = self.encoding_key
                raise InputError(f"{self.path}, line {number} {advice(self.options.encoding, key)}")
        # By whether it has the field, then the earlier such row, and then the more cells.
        is_named, _, _, above, self.delimiter = max(
            (named := bool(matching(str(field), row.cells)), -k * named, len(row.cells), -k, mark)
            for mark in _DELIMITERS
            for k, row in enumerate(islice(_rows(lines, mark), _TITLE_ROWS))
        )
        self.suffix = ".tsv" if self.delimiter == "\t" else ".csv"
        rows = self._parsed(lines)
        self.width = max(len(row.cells) for row in rows[-above:])
        by_number = str(field).isdecimal() and not is_named
        self.titles, first = ([], 0) if by_number else (rows[:-above], 1 - above)
        self.header, self.rows = None if by_number else rows[-above], rows[first:]
        self.names = self.header.cells if self.header else [str(k + 1) for k in range(self.width)]
        self.field, *others = self._text_fields(self.names, self.names * (len(self.names) == 1))
        if others:
            raise InputError(f"data.field must mean one column, not {self.field} and {others[0]}")
        for number, row in enumerate(self.rows, first + 1):
            if any(map(str.strip, row.cells[len(self.names) :])):
                raise InputError(
                    f"{self.path}, row {number} has more cells than its header: put quotes around "
                    f"a cell that holds {self.delimiter!r}"
                )
        self._check_tiers(self.names)
        self.prefix = f"{self.field.strip()}_"
        added = AddedLines.to_read(self.prefix, self.names)
        self.roles = self._own_columns(added)
        self.sentences = list(self._sentences(added))
        self._in_own_columns = list(map(copy, self.sentences))
        if added:
            self._read_added(added)

    def _parsed(self, lines: list[str]) -> list[_Row]:
        """Between tabs, quotes are only quotes if they are left open or would swallow a row."""
        self.has_quoting = True
        try:
            rows = list(_rows(lines, self.delimiter, strict=True))
        except csv.Error as error:
            if self.delimiter != "\t":
                raise InputError(f"{self.path}, {error} (is a quote left open?)") from None
        else:
            swallowing = (
                "\t" in cell and one_line(cell) != cell for row in rows for cell in row.cells
            )
            if self.delimiter != "\t" or not any(swallowing):
                return rows
        self.has_quoting = False
        return list(_rows(lines, self.delimiter, quoting=csv.QUOTE_NONE))

    def column(self, name: str | None) -> list[str]:
        """Blank if the table has none of that name."""
        found = matching(name, self.names) if name else []
        index = self.names.index(found[0]) if found else self.width
        return [one_line("".join(row.cells[index : index + 1])) for row in self.rows]

    def _own_columns(self, added: AddedLines | None) -> dict[str, str | None]:
        """By role. Columns that we added are read as ours, even if `data.tiers` names them."""
        others = [name for name in self.names if name != self.field]
        names = {role: self._field_for(role, others) for role in ("translation", "words", *PARTS)}
        ours = set(map(added.name, added.present)) if added else set()
        if not names["morphemes"]:  # a gloss is then one of the whole text
            names |= {"translation": names["translation"] or names["glosses"], "glosses": None}
        if not self.options.tiers.words:  # a column of that name may well hold their number
            names["words"] = None
        return {role: None if name in ours else name for role, name in names.items()}

    def _sentences(self, added: AddedLines | None) -> Iterator[Sentence]:
        # A column with no letter at all has numbers or times, and says nothing of the meaning.
        cells = (pair for row in self.rows for pair in enumerate(row.cells))
        worded = {k for k, cell in cells if any(map(str.isalpha, cell))}
        if added:
            worded -= {self.names.index(added.name(role)) for role in added.present}
        columns = map(self.column, (self.field, "id", "speaker", *self.roles.values()))
        for row, text, name, speaker, translation, words, *lines in zip(
            self.rows, *columns, strict=True
        ):
            sentence = Sentence(
                text, None, name.strip(), speaker.strip() or None, translation or None
            )
            sentence.note = " · ".join(
                c for k, c in enumerate(row.cells) if k in worded and c.strip() and c != text
            )
            if words or lines[0]:
                interlinear.analysed(sentence, [list(map(as_typed, (words or text, *lines)))])
            yield sentence

    def _read_added(self, added: AddedLines) -> None:
        columns = {role: self.column(added.name(role)) for role in added.present}
        lines = [
            {role: as_typed(cells[row]) for role, cells in columns.items()}
            for row in range(len(self.rows))
        ]
        added_lines.read_into(self.sentences, lines, added, self.path)

    def _quoted(self, value: str) -> str:
        value = inert(value)
        if not self.has_quoting:
            return value.replace("\t", " ")
        if self.delimiter == "\t":
            needs_quotes = value.startswith('"') or "\t" in value
        else:
            needs_quotes = '"' in value or self.delimiter in value
        return '"' + value.replace('"', '""') + '"' if needs_quotes else value

    def _with_cells(self, row: _Row, values: dict[int, str]) -> str:
        """The row as it was written, but for these values in the columns with these indices."""
        if not (row.cells and values):
            return row.raw
        body, delimiter = row.raw.rstrip("\r\n"), re.escape(self.delimiter)
        quoted = '(?:"(?:[^"]|"")*")?' if self.has_quoting else ""
        cells = re.findall(f"({quoted}[^{delimiter}]*){delimiter}", body + self.delimiter)
        cells += [""] * (max(values) + 1 - len(cells))
        for index, value in values.items():
            cells[index] = self._quoted(value)
        return self.delimiter.join(cells) + row.raw[len(body) :]

    def _fits_own_columns(self, sentence: Sentence) -> bool:
        return all(self.roles[role] for role in added_lines.roles_in(sentence))

    def _own_cells(self, given: Sentence, before: Sentence, layout: Layout) -> dict[int, str]:
        """The new values in the user's own columns."""
        if layout.is_segmenters or not self.roles["morphemes"]:
            return {}
        if "words" in added_lines.roles_in(given) and not self.roles["words"]:
            return {}
        roles = [role for role in ("words", *PARTS) if self.roles[role]]
        lines = {role: added_lines.line_for(role, given, layout) for role in roles}
        return {
            self.names.index(str(self.roles[role])): line
            for role, line in lines.items()
            if line != added_lines.line_for(role, before, layout)
        }

    def _added_roles(
        self, added: AddedLines, changed: Sequence[Sentence], layout: Layout
    ) -> list[str]:
        if layout.levels or added.present - {MARKS}:
            return added.roles_for(changed, layout)
        if not all(map(self._fits_own_columns, changed)):
            return added.roles_for(changed, layout)
        has_guess = any(word.has_guess for each in changed for word in each.all_tokens)
        return [MARKS] if has_guess or added.present else []

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        added = AddedLines.to_write(self.prefix, self.names, layout)
        given = [each for each in sentences if each]
        roles = self._added_roles(added, given, layout) if given else []
        new_names = [added.name(role) for role in roles if role not in added.present]
        names = [*self.names, *[""] * (self.width - len(self.names)), *new_names]
        places = {role: names.index(added.name(role)) for role in roles}
        new_cells = {names.index(name): name for name in new_names}
        lines = [row.raw for row in self.titles]
        if self.header:
            lines.append(self._with_cells(self.header, new_cells))
        for row, old, new in zip(self.rows, self.sentences, sentences, strict=True):
            values = dict.fromkeys(new_cells, "")
            if new and (layout.levels or is_analysed_otherwise(new, old)):
                values |= {k: added_lines.line_for(role, new, layout) for role, k in places.items()}
                if "morphemes" in roles:  # the guesses are there, and stay out of the own columns
                    new = _as_given(new)
                values |= self._own_cells(new, self._in_own_columns[old.row], layout)
            lines.append(self._with_cells(row, values))
        return self._as_bytes("".join(lines), layout)

    def _as_bytes(self, text: str, layout: Layout) -> bytes:
        """A copy is in UTF-8, and the user's own file keeps its encoding."""
        if not layout.levels:
            return self._encoded(["\ufeff" if self.has_mark else "", text])
        # Excel takes a CSV file for UTF-8 only if it has the mark.
        is_new = self.suffix == ".csv" or codecs.lookup(self._codec).name != "utf-8"
        needs_mark = self.has_mark or (is_new and not text.isascii())
        return text.encode("utf-8-sig" if needs_mark else "utf-8")


def _as_given(sentence: Sentence) -> Sentence:
    """Without guesses, even those that have been edited."""
    words = (as_given(replace(word, pending=None)) for word in sentence.all_tokens)
    return replace(sentence, tokens=tuple(words))
