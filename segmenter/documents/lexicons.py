"""Dictionaries with glosses: LIFT, Toolbox and spreadsheets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from segmenter.corpus.lines import read_lines
from segmenter.documents import interlinear
from segmenter.documents.flex import lift, morph_types
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Morpheme, MorphType
from segmenter.documents.tables.document import Table
from segmenter.documents.tables.grid import as_typed
from segmenter.documents.toolbox.records import fields_of
from segmenter.errors import InputError

_FORM = ("lx", "form", "morpheme", "lexeme", "headword", "word")
_GLOSS = ("ge", "g", "gl", "gloss")
_CATEGORY = ("ps", "pos", "category")
_SUBENTRY, _VARIANTS = "se", ("a", "va")


class LexiconEntry(NamedTuple):
    """One sense. `variants` are other forms of it, without their marks."""

    morpheme: Morpheme
    variants: tuple[str, ...] = ()


def lift_words(path: str) -> dict[str, float]:
    """The forms and variants of all that is no affix or clitic."""
    words: dict[str, float] = {}
    for entry, variants in lift.senses(path):
        if not (entry.lead or entry.trail) and entry.type in (None, MorphType.STEM):
            words |= dict.fromkeys((entry.form, *variants), 1)
    return words


def _first(values: Mapping[str, str], names: Sequence[str]) -> str:
    return next((values[name].strip() for name in names if values.get(name, "").strip()), "")


def _entry(values: Mapping[str, str], variants: Iterable[str]) -> LexiconEntry:
    found = interlinear.morpheme(*(_first(values, names) for names in (_FORM, _GLOSS, _CATEGORY)))
    name, number = values.get("type"), values.get("hm", "").strip()
    lead, trail = morph_types.marks_of(name)
    if not (found.lead or found.trail) and lead != "*":
        found = replace(found, lead=lead, trail=trail)
    homograph = int(number) if number.isdecimal() and len(number) < 9 else None
    found = replace(found, type=morph_types.type_named(name) or found.type, homograph=homograph)
    return LexiconEntry(found, tuple(interlinear.morpheme(each).form for each in variants if each))


def _toolbox_entries(lines: list[str]) -> Iterator[LexiconEntry]:
    """An entry for each gloss of a record or subentry, with the part of speech before it."""
    records: list[list[tuple[str, str]]] = []
    for each in fields_of(lines):
        marker = _FORM[0] if each.marker == _SUBENTRY else each.marker
        if marker in _FORM or not records:
            records.append([])
        records[-1].append((marker, each.value))
    for record in records:
        variants, values = [value.strip() for marker, value in record if marker in _VARIANTS], {}
        for marker, value in record:
            values[marker] = value
            for gloss in value.split(";") if marker in _GLOSS[:3] else ():
                yield _entry(values | {_GLOSS[0]: gloss}, variants)


def _table_entries(path: str, encoding: str) -> Iterator[LexiconEntry]:
    table = Table(path, ReadOptions(field="gloss", encoding=encoding), "supervision.encoding")
    names = (*_FORM, *_GLOSS, *_CATEGORY, "variants", "type")
    for cells in zip(*map(table.column, names), strict=True):
        values = dict(zip(names, map(as_typed, cells), strict=True))
        yield _entry(values, re.split(r"[\s,;]+", values["variants"]))


def entries_of(path: str, encoding: str, language: str | None = None) -> list[LexiconEntry]:
    """`language` chooses among a LIFT file's glosses."""
    suffix = Path(path).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        entries = _table_entries(path, encoding)
    elif suffix == ".lift":
        entries = (LexiconEntry(*each) for each in lift.senses(path, language))
    else:
        entries = _toolbox_entries(read_lines(path, encoding, "supervision.encoding"))
    if not (found := [each for each in entries if each.morpheme.form and each.morpheme.gloss]):
        raise InputError(
            f"{path} has no forms with glosses: give LIFT, Toolbox with \\lx and \\ge, "
            "or a table with the columns form and gloss"
        )
    return found
