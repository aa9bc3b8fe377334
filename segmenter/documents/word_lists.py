"""Word lists as jieba and spreadsheets have them: a word, and perhaps a count and a tag."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import Any

from segmenter.documents.tables.grid import as_typed
from segmenter.errors import InputError, warn

MAX_ENTRIES = 1_000_000
_COUNT = re.compile(r"\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
# jieba's, and after a word in a script without spaces any short one.
_TAG = re.compile(
    r"[a-z]|[adnv][dgn]|n[rstwz]|nrfg|nrt|[mr][gqrz]|u[dgjlvz]|v[iq]|tg|zg|df|xc|eng|PER|LOC|ORG|TIME"
)
_ANY_TAG = re.compile(r"[A-Za-z]{1,5}")
_HEADINGS = ("word", "words", "entry", "form", "lexeme", "headword", "lemma")
_COUNT_HEADINGS = ("count", "counts", "freq", "frequency", "tokens")
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum)|合计|总计|合計|總計")
_TITLE_ROWS = 10
# A line's number, its word and its count.
_Entry = tuple[int, str, str]


def check_entries(count: int, name: str) -> None:
    if count > MAX_ENTRIES + 1:
        raise InputError(f"{name} is past the limit of {MAX_ENTRIES:,} words")


def _cells(lines: Sequence[str]) -> list[list[str]] | None:
    """None if nothing but spaces parts them."""
    sample = [line.strip() for line in lines[:200] if line.strip() and not _COUNT.fullmatch(line)]
    for delimiter in "\t;,":
        bare = (re.sub(r"(?<= )\d+,\d+", "", line) for line in sample)
        if 2 * sum(delimiter in line for line in bare if line != delimiter) >= len(sample) > 0:
            quoting: Any = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
            try:
                return [
                    [cell.strip() for cell in row]
                    for row in csv.reader(
                        map("{}\n".format, lines), delimiter=delimiter, quoting=quoting, strict=True
                    )
                ]
            except csv.Error:  # quotes that are only quotes
                return [[cell.strip() for cell in line.split(delimiter)] for line in lines]
    return None


def _counts_come_first(rows: list[list[str]]) -> bool:
    filled = [row for row in rows if any(row)]
    numbered = all(len(row) > 1 and _COUNT.fullmatch(row[0]) for row in filled)
    return numbered and not all(_COUNT.fullmatch(row[1]) for row in filled)


def _from_columns(rows: list[list[str]], name: str) -> Iterator[_Entry]:
    """By the names in a header, if there is one. Else the word is first, or else its count."""
    for above, cells in enumerate(rows[:_TITLE_ROWS], 1):
        word, count = (
            next((k for k, cell in enumerate(cells) if cell.lower() in names), None)
            for names in (_HEADINGS, _COUNT_HEADINGS)
        )
        if word is not None and not any(map(_COUNT.fullmatch, cells)):
            for number, row in enumerate(rows[above:], above + 1):
                own = "" if count is None else "".join("".join(row[count : count + 1]).split())
                if own and not _COUNT.fullmatch(own):
                    raise InputError(f"{name}, line {number} has {own[:20]!r} for a count")
                yield (
                    number,
                    as_typed("".join(row[word : word + 1])),
                    own,
                )
            return
    filled = [row for row in rows if any(row)]
    if len(filled) == 1 and not any(map(_COUNT.fullmatch, filled[0])) and all(filled[0][:2]):
        raise InputError(
            f"{name} has one line with several cells: put each word on a line of its own"
        )
    if any(cell.lower() in _COUNT_HEADINGS for cell in filled[0][1:]):
        raise InputError(
            f"{name} has a header, but no column called {', '.join(_HEADINGS[:4])}, ..."
        )
    swapped = _counts_come_first(rows)
    for number, row in enumerate(rows, 1):
        first, *rest = [*row[:2][::-1], *row[2:]] if swapped and any(row) else row or [""]
        yield number, as_typed(first), next(filter(_COUNT.fullmatch, rest[:2]), "")


def _from_spaces(lines: Sequence[str], name: str, strict: bool) -> Iterator[_Entry]:
    """A word may hold spaces if its count shows where it ends."""
    rows = [line.split() for line in lines]
    swapped = _counts_come_first(rows)
    for number, cells in enumerate(rows, 1):
        cells = cells[1:] + cells[:1] if swapped else cells
        if len(cells) > 1 and _ANY_TAG.fullmatch(cells[-1]):
            after_count = len(cells) > 2 and _COUNT.fullmatch(cells[-2])
            if after_count or (
                len(cells) == 2 and (_TAG.fullmatch(cells[1]) or cells[0][-1] > "\u0e00")
            ):
                cells = cells[:-1]
        if len(cells) > 1 and _COUNT.fullmatch(cells[-1]):
            yield number, " ".join(cells[:-1]), cells[-1]
        elif len(cells) > 1 and number == 1 and cells[0].lower() in _HEADINGS:
            continue
        elif len(cells) > 1 and strict:
            raise InputError(
                f"{name}, line {number} must hold one word, and perhaps its count and tag, "
                f"not {lines[number - 1][:40]!r}"
            )
        else:
            yield number, " ".join(cells), ""


def _number(cell: str, has_fractions: bool) -> float:
    grouped = _GROUPED.fullmatch(cell) and not (
        has_fractions and len(re.findall("[.,]", cell)) == 1
    )
    plain = re.sub("[.,]", "", cell) if grouped else cell.replace(",", ".")
    return min(float(plain), 1e15) if plain and plain.count(".") < 2 else 1.0


def entries(lines: Sequence[str], name: str, strict: bool = True) -> dict[str, float]:
    """Each word and its count, which is 1 if none is given and 0 for what is no word. A line that
    seems to be several words is refused if `strict`, and is else taken as one."""
    check_entries(len(lines) - lines.count(""), name)
    rows = _cells(lines := ["" if line.startswith("```") else line for line in lines])
    found = [
        e
        for e in (_from_columns(rows, name) if rows else _from_spaces(lines, name, strict))
        if e[1]
    ]
    if (
        found[1:]
        and found[0][1].lower() in _COUNT_HEADINGS
        and all(_COUNT.fullmatch(e[1]) for e in found[1:])
    ):
        raise InputError(f"{name} has counts, but no column of words")
    fractions = any(not (c.isdecimal() or _GROUPED.fullmatch(c)) for *_, c in found if c)
    numbers = [_number(count, fractions) for *_, count in found]
    if len(found) > 2 and found[-1][2] and abs(2 * numbers[-1] - sum(numbers)) < 1e-6:
        is_total = bool(_TOTAL.fullmatch(found[-1][1].rstrip(":")))
        outcome = "skipped" if is_total else "still taken for a word"
        warn(f"{name}, line {found[-1][0]} sums the others, and is {outcome}")
        numbers = numbers[: len(numbers) - is_total]
    counts: dict[str, float] = {}
    for (_, word, _), number in zip(found, numbers, strict=False):
        counts[word] = counts.get(word, 0) + number
    return counts
