"""One sheet of an Excel workbook, through openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Callable
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from segmenter.corpus.lines import MAX_CORPUS
from segmenter.documents.tables.grid import TITLE_ROWS, Changes, Grid
from segmenter.errors import InputError

# openpyxl drops these parts of a workbook, or does not keep all of them.
_FRAGILE = ("xl/drawings/drawing", "xl/charts/", "xl/pivot", "xl/vba", "xl/threadedComments/")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


class Workbook(Grid):
    """The sheet is the first that has a header, or else the first."""

    suffix, needs_guards = ".xlsx", False

    def __init__(self, data: bytes, path: str, is_header: Callable[[list[str]], bool]) -> None:
        self.data, self.path = data, path
        sheets = {}
        for sheet in self._opened(read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # the size that a file states is often wrong
            sheets[sheet.title] = [
                list(map(_text, row)) for row in sheet.iter_rows(values_only=True)
            ]
        headers = [
            (title, k)
            for title, rows in sheets.items()
            for k, cells in enumerate(rows[:TITLE_ROWS])
            if is_header(cells)
        ]
        filled = [title for title, rows in sheets.items() if any(map(any, rows))]
        if not filled:
            raise InputError(f"{path} has no cells")
        self.title, self.header = headers[0] if headers else (filled[0], _widest(sheets[filled[0]]))
        self.rows = sheets[self.title]

    def _opened(self, **options: Any) -> Any:
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                self._parts = archive.namelist()
                size = sum(each.file_size for each in archive.infolist())
            if size > 4 * MAX_CORPUS:
                raise InputError(f"{self.path} is past the limit of {4 * MAX_CORPUS:,} bytes")
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions
                return openpyxl.load_workbook(io.BytesIO(self.data), **options)
        except InputError:
            raise
        except Exception:  # openpyxl raises whatever its parsers run into
            raise InputError(f"{self.path} is not an Excel workbook, or is damaged") from None

    def written(self, changes: Changes, is_copy: bool) -> bytes:
        if not any(changes.values()):
            return self.data
        if not is_copy and any(name.startswith(_FRAGILE) for name in self._parts):
            raise InputError(
                f"cannot save {self.path}: it has charts, pictures or macros, which would be lost; "
                "keep the texts in a workbook of their own"
            )
        workbook, buffer = self._opened(rich_text=True), io.BytesIO()
        for row, values in changes.items():
            for column, value in values.items():
                cell = workbook[self.title].cell(row + 1, column + 1)
                cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value) or None
                if value:
                    cell.data_type = "s"  # text, even if it begins with =
        workbook.save(buffer)
        return buffer.getvalue()


def _widest(rows: list[list[str]]) -> int:
    counts = [sum(map(bool, cells)) for cells in rows[:TITLE_ROWS]]
    return counts.index(max(counts))
