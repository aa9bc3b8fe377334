"""Toolbox's standard format: a field starts with a backslash in the first column, and may run on.

A long sentence is wrapped into several blocks, each with its text line and the lines under that.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from segmenter.corpus.alignment import bare
from segmenter.corpus.lines import NOT_TEXT, advice, check_line
from segmenter.documents import (
    added_lines,
    columns,
    guesses,
    interlinear,
    old_guesses,
    run_outputs,
)
from segmenter.documents.added_lines import AddedLines
from segmenter.documents.document import (
    AnnotatedDocument,
    Layout,
    line_end,
    unused_name,
    with_usual_name,
)
from segmenter.documents.sentence import Sentence, Word, is_analysed_otherwise
from segmenter.errors import InputError

_MARKER = re.compile(r"\ufeff?\\(\S+)[ \t]?")
_UNDER = ("words", "morphemes", "glosses", "categories")
_PARTS = {"morphemes": "form", "glosses": "gloss", "categories": "category"}
_SPEAKERS = ("ELANParticipant", "sp", "spkr", "speaker")


@dataclass
class Field:
    marker: str
    value: str
    rows: list[int]


def fields_of(lines: Sequence[str]) -> list[Field]:
    fields: list[Field] = []
    for row, line in enumerate(lines):
        if start := _MARKER.match(line):
            fields.append(Field(start[1], line[start.end() :].rstrip(), [row]))
        elif line.strip() and fields:
            fields[-1].value += " " + line.strip()
            fields[-1].rows.append(row)
    return fields


@dataclass
class _Record:
    """One sentence. A block has its text and the lines under it, by role."""

    name: str
    blocks: list[dict[str, Field]] = field(default_factory=list)
    others: dict[str, Field] = field(default_factory=dict)
    marks: list[Field] = field(default_factory=list)
    last_row: int = 0  # of the aligned lines
    block_ends: dict[int, int] = field(default_factory=dict)  # the same for each block


def _value(record: _Record, marker: str) -> str:
    return record.others[marker].value if marker in record.others else ""


class Toolbox(AnnotatedDocument):
    suffix, kind = ".toolbox", "marker"

    def _read(self) -> None:
        self.lines = self._lines()
        fields = fields_of(self.lines)
        self.markers = [name for name in dict.fromkeys(f.marker for f in fields) if name[0] != "_"]
        if not fields and NOT_TEXT.search(self.lines[0]):
            self._check(Field("", self.lines[0], [0]))
        usual = with_usual_name(self.markers) or self.markers * (len(self.markers) == 1)
        self.marker, *more = self._text_fields(self.markers, usual)
        if more:
            raise InputError(f"data.field must mean one marker, not {self.marker} and {more[0]}")
        self._check_tiers(self.markers)
        others = [name for name in self.markers if name != self.marker]
        self.roles = {role: self._field_for(role, others) for role in (*_UNDER, "translation")}
        added = AddedLines.to_read(f"{self.marker}_", self.markers)
        ours = set(map(added.name, added.present)) if added else set()
        self.roles |= {role: None for role, marker in self.roles.items() if marker in ours}
        self.records = self._records(fields)
        self.sentences = list(map(self._sentence, self.records))
        self._read_marks()
        if added:
            lines = [
                {role: _value(each, added.name(role)) for role in added.present}
                for each in self.records
            ]
            added_lines.read_into(self.sentences, lines, added, self.path)
        run_outputs.mark_guesses(Path(self.path), self.sentences)

    def _read_marks(self) -> None:
        notes = [" ".join(each.value for each in record.marks) for record in self.records]
        marks = [
            guesses.marks_in(note) + old_guesses.marks_in_note(note, row, self.sentences)
            for row, note in enumerate(notes)
        ]
        guesses.marked(self.sentences, marks)

    def _check(self, field: Field) -> str:
        where = f"{self.path}, line {field.rows[0] + 1}"
        if NOT_TEXT.search(field.value):
            raise InputError(f"{where} {advice(self.options.encoding, 'data.encoding')}")
        check_line(field.value, where)
        return field.value

    def _records(self, fields: list[Field]) -> list[_Record]:
        role_of = {marker: role for role, marker in self.roles.items() if role in _UNDER}
        records = [_Record("")]
        for each in fields:
            record = records[-1]
            ended = not record.name or self.roles["translation"] in record.others
            if each.marker == "ref":
                records.append(_Record("".join(each.value.split()[:1]) or " "))
            elif each.marker == guesses.NAME:
                record.marks.append(each)
            elif each.marker == self.marker:
                if record.blocks and ended:
                    records.append(record := _Record(record.name))
                record.blocks.append({"text": each})
                record.last_row = each.rows[-1]
            elif (
                record.blocks
                and each.marker in role_of
                and role_of[each.marker] not in record.blocks[-1]
            ):
                record.blocks[-1][role_of[each.marker]], record.last_row = each, each.rows[-1]
            else:
                record.others.setdefault(each.marker, each)
                if (
                    each.rows[0] == record.last_row + 1
                    and "  " in each.value
                    and len(record.blocks[-1:] and record.blocks[-1]) > 1
                ):
                    record.last_row = each.rows[-1]  # an aligned line of the user's own
            if record.blocks and record.last_row == each.rows[-1]:
                record.block_ends[len(record.blocks) - 1] = record.last_row
        return [record for record in records if record.blocks]

    def _sentence(self, record: _Record) -> Sentence:
        def other(*markers: str | None) -> str | None:
            values = (
                record.others[name].value.strip() for name in markers if name in record.others
            )
            return NOT_TEXT.sub("\ufffd", next(values, "")) or None

        lines = [
            {role: self._check(each) for role, each in block.items()} for block in record.blocks
        ]
        text = " ".join(" ".join(block["text"] for block in lines).split())
        sentence = Sentence(
            text, None, record.name.strip(), other(*_SPEAKERS), other(self.roles["translation"])
        )
        times = other("ELANBegin"), other("ELANEnd")
        if all(re.fullmatch(r"\d+(\.\d*)?", each or "") for each in times):
            sentence.times = float(str(times[0])), float(str(times[1]))
        blocks = [
            [b.get("words") or b["text"], *(b.get(role, "") for role in _PARTS)] for b in lines
        ]
        return interlinear.analysed(sentence, blocks)

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        # What each row becomes, and what follows it.
        rows = [[line.rstrip("\r\n")] for line in self.lines]
        style = columns.Style.of(
            [{r: f.value for r, f in b.items()} for each in self.records for b in each.blocks]
        )
        added = AddedLines.to_write(f"{self.marker}_", self.markers, layout)
        roles = added.roles_for(sentences, layout) if layout.is_segmenters else []
        for record, old, new in zip(self.records, self.sentences, sentences, strict=True):
            if new and layout.is_segmenters:
                for role in roles:
                    name, line = added.name(role), added_lines.line_for(role, new, layout)
                    _remove(record.others.get(name), rows)
                    rows[record.last_row].append(f"\\{name} {line}".rstrip())
            elif new and new.unpaired and old.unpaired:
                _relabel(record, old.unpaired[1], new.unpaired[1], rows)
            elif new and new.tokens and is_analysed_otherwise(new, old):
                self._fill(record, new.tokens, style, rows)
        usual = line_end(self.lines)
        ends = (line[len(line.rstrip("\r\n")) :] for line in self.lines)
        return self._encoded(
            (end or usual).join(own) + end * bool(own) for own, end in zip(rows, ends, strict=True)
        )

    def _name(self, role: str) -> str:
        is_short = self.marker == "t"
        usual = {
            "words": "wd",
            "morphemes": "m" if is_short else "mb",
            "glosses": "g" if is_short else "ge",
            "categories": "ps",
        }
        return self.roles[role] or unused_name(usual[role], self.markers)

    def _fill(
        self, record: _Record, words: Sequence[Word], style: columns.Style, rows: list[list[str]]
    ) -> None:
        for each in record.marks:
            _remove(each, rows)
        marks = iter(guesses.marks_with_words(words))
        for number, own in enumerate(_by_block(record, words)):
            block = record.blocks[number]
            laid_out = style.lines(own, [next(marks) for _ in own])
            line_of_marks, last = laid_out.pop("marks"), block["text"].rows[-1]
            if "words" not in block and [word.text for word in own] == block["text"].value.split():
                laid_out = {
                    "text" if role == "words" else role: line for role, line in laid_out.items()
                }
            for role, line in laid_out.items():
                marker = self.marker if role == "text" else self._name(role)
                if role not in block:
                    rows[last] += [f"\\{marker} {line}"] * bool(line)
                elif role != "text" or style.is_aligned:
                    first, *rest = block[role].rows
                    mark = "\ufeff" * rows[first][0].startswith("\ufeff")
                    rows[first][0], last = f"{mark}\\{marker} {line}".rstrip(), first
                    for row in rest:
                        del rows[row][0]
            if line_of_marks:
                rows[record.block_ends[number]].append(f"\\{guesses.NAME} {line_of_marks}")


def _relabel(record: _Record, old: str, new: str, rows: list[list[str]]) -> None:
    """In a line of glosses that does not pair up, only items can be replaced."""
    if old == new or len(old.split()) != len(new.split()):
        return
    items = iter(new.split())
    for row in (k for each in record.blocks if "glosses" in each for k in each["glosses"].rows):
        marker = _MARKER.match(rows[row][0])
        head, rest = rows[row][0][: marker.end() if marker else 0], rows[row][0]
        rows[row][0] = head + re.sub(r"\S+", lambda _: next(items), rest.removeprefix(head))


def _remove(field: Field | None, rows: list[list[str]]) -> None:
    for row in field.rows if field else ():
        del rows[row][0]


def _by_block(record: _Record, words: Sequence[Word]) -> Iterator[list[Word]]:
    """Each word goes to the block in which its letters begin."""
    sizes = (len(bare((b.get("words") or b["text"]).value)) for b in record.blocks[:-1])
    starts = list(accumulate((len(bare(word.text)) for word in words), initial=0))
    numbers = Counter(
        sum(start >= end for end in ends)
        for ends in [list(accumulate(sizes))]
        for start in starts[:-1]
    )
    rest = iter(words)
    return ([next(rest) for _ in range(numbers[k])] for k in range(len(record.blocks)))
