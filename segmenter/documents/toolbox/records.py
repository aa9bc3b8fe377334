"""Toolbox's standard format: a field starts with a backslash in the first column, and may run on.

A long sentence is wrapped into several blocks, each with its text line and the lines under that.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from segmenter.documents import guesses

MARKER = re.compile(r"\ufeff?\\(\S+)[ \t]?")
UNDER = ("words", "morphemes", "glosses", "categories")
# Their lines are prose, even right under a block.
_NOTES = ("nt", "note", "cmt", "cm", "ft", "fn", "fr", "fe", "f", "l", "rf", "rt", "dt", "lit")


@dataclass
class Field:
    marker: str
    value: str
    rows: list[int]


def fields_of(lines: Sequence[str]) -> list[Field]:
    fields: list[Field] = []
    for row, line in enumerate(lines):
        if start := MARKER.match(line):
            fields.append(Field(start[1], line[start.end() :].rstrip(), [row]))
        elif line.strip() and fields:
            fields[-1].value += " " + line.strip()
            fields[-1].rows.append(row)
    return fields


@dataclass
class Block:
    """`fields` has its text and the lines under it, by role. `extras` are the user's other lines
    that stand among those or right after them, such as glosses in a second language."""

    fields: dict[str, Field]
    extras: list[Field] = field(default_factory=list)

    @property
    def last_row(self) -> int:
        return max(each.rows[-1] for each in (*self.fields.values(), *self.extras))

    @property
    def lines(self) -> list[str]:
        """Those of a bundle."""
        values = {role: each.value for role, each in self.fields.items()}
        return [
            values.get("words") or values["text"],
            *(values.get(role, "") for role in UNDER[1:]),
        ]


@dataclass
class Record:
    """One sentence."""

    name: str
    blocks: list[Block] = field(default_factory=list)
    others: dict[str, Field] = field(default_factory=dict)
    marks: list[Field] = field(default_factory=list)


def _record_marker(fields: Sequence[Field], text: str) -> str | None:
    """`ref`, or else the commonest of the markers before the first text."""
    counts = Counter(each.marker for each in fields)
    if "ref" in counts:
        return "ref"
    first_text = next((k for k, each in enumerate(fields) if each.marker == text), 0)
    heading = [each.marker for each in fields[:first_text] if each.marker[0] != "_"]
    marker = max(heading, key=counts.__getitem__, default=None)
    return marker if marker and 2 * counts[marker] > counts[text] else None


def _could_be_aligned(line: Field, block: Block, translation: str | None) -> bool:
    """Whether it has items under those of the block."""
    if line.rows[0] != block.last_row + 1 or line.marker in (*_NOTES, translation):
        return False
    if line.marker.startswith(f"{block.fields['text'].marker}_") or line.marker.startswith("ELAN"):
        return False
    counts = [len(each.value.split()) for each in block.fields.values()]
    return "  " in line.value or (len(block.fields) > 1 and len(line.value.split()) in counts)


def records_of(fields: Sequence[Field], text: str, roles: Mapping[str, str | None]) -> list[Record]:
    """`text` is the text's marker, and `roles` has those of the other roles."""
    role_of = {marker: role for role, marker in roles.items() if role in UNDER}
    opening, translation = _record_marker(fields, text), roles["translation"]
    records = [Record("")]
    for each in fields:
        record = records[-1]
        block = record.blocks[-1] if record.blocks else None
        if each.marker == opening:
            name = each.value.split()[0] if each.value.strip() else " "
            is_name = opening in ("ref", "block", "id", "no", "num", "sn")
            records.append(Record(name if is_name else " ", others={each.marker: each}))
        elif each.marker == guesses.NAME:
            record.marks.append(each)
        elif each.marker == text:
            if block and (not record.name or translation in record.others):
                records.append(record := Record(record.name))
            record.blocks.append(Block({"text": each}))
        elif block and each.marker in role_of and role_of[each.marker] not in block.fields:
            block.fields[role_of[each.marker]] = each
        else:
            record.others.setdefault(each.marker, each)
            if block and _could_be_aligned(each, block, translation):
                block.extras.append(each)
    return [record for record in records if record.blocks]
