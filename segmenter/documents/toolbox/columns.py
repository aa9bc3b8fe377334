"""Laying interlinear lines out in columns, in the way that a file has its own."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from segmenter.corpus.characters import is_punctuation
from segmenter.documents import bundles, interlinear
from segmenter.documents.bundles import FAILED, Bundle, Items, Width
from segmenter.documents.conventions import PARTS, MarkedParts
from segmenter.documents.interlinear import MISSING, Item
from segmenter.documents.sentence import Word

_SAMPLE = 300  # blocks


def widths_of(pairs: Sequence[tuple[str, str]], codec: str) -> list[Width]:
    """The ways to count columns, by how well they fit these lines of words and of morphemes.
    Toolbox itself counts bytes, and an editor gives a combining mark no room."""
    ways: list[Width] = [
        lambda text: len(text.encode(codec, "replace")) if not text.isascii() else len(text),
        len,
        lambda text: sum(not unicodedata.combining(letter) for letter in text),
    ]
    if "16" in codec or "32" in codec:
        del ways[0]
    telling = [pair for pair in pairs if pair[1] and not "".join(pair).isascii()][:_SAMPLE]
    lines = [(Items.of(words), Items.of(forms)) for words, forms in telling]

    def misfits(width: Width) -> int:
        return sum(not {*upper.columns(width)} <= {*lower.columns(width)} for upper, lower in lines)

    return sorted(ways, key=misfits)


@dataclass
class Cells:
    """One word's part of a block.

    Attributes
    ----------
    rows
        By the name of each line, a value for each of the word's columns. Some lines have one for
        the whole word.
    room
        How wide each column was.
    """

    rows: dict[str, list[str]]
    room: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Style:
    """Attributes
    ----------
    is_apart
        Whether each morpheme has a column of its own, as in `dog -s`.
    gap
        What stands for a missing gloss.
    """

    is_aligned: bool
    is_apart: bool
    marked: MarkedParts
    width: Width
    gap: str

    @classmethod
    def of(
        cls, blocks: Sequence[tuple[Sequence[str], Bundle]], reading: bundles.Reading
    ) -> "Style":
        """From the lines and the bundle of each block."""
        done = [(lines, bundle) for lines, bundle in blocks if bundle.items][:_SAMPLE]
        words = [bundle.items_of(k) for _, bundle in done for k in range(len(bundle.words))]
        shapes = Counter(
            len(items) > 1
            for items in words
            if len(items) > 1 or (items and len(interlinear.morphemes_of(items[0][0], None)) > 1)
        )
        is_apart = shapes[True] > shapes[False] if shapes else reading.is_from_toolbox
        padded = sum(any("  " in line.strip() for line in lines) for lines, _ in done)
        is_aligned = 2 * padded >= len(done) or (
            reading.is_from_toolbox and (is_apart or padded > 0)
        )
        has_stars = any(gloss == FAILED for items in words for _, gloss, _ in items)
        gap = FAILED if reading.is_from_toolbox and has_stars else ""
        return cls(is_aligned, is_apart, MarkedParts.of(words), reading.widths[0], gap)

    def items(self, word: Word, is_apart: bool) -> list[Item]:
        word = interlinear.as_one_morpheme(word)
        if is_apart:
            word = interlinear.with_unpaired_on_one(word)
        if is_apart and word.morphemes and not word.unpaired:
            marked = self.marked if self.is_aligned else MarkedParts()
            return marked.items(word, joins_stems=not self.is_aligned)
        space = " " if self.is_aligned else "."
        form, gloss, category = (interlinear.joined(word, part, space) for part in PARTS)
        return [(form.replace(" ", "."), gloss or None, category or None)]

    def with_gaps(self, cells: Sequence[Cells]) -> None:
        """Give the missing values their sign, on the lines that have any value."""
        used = [name for name in PARTS if any(any(each.rows[name]) for each in cells)]
        for each in cells:
            has_form = any(each.rows["form"])
            if self.is_aligned:
                gap = self.gap if has_form else ""
            else:
                gap = MISSING if has_form or not is_punctuation(each.rows["words"][0]) else ""
            for name in used:
                each.rows[name] = [value or gap for value in each.rows[name]]

    def lines(self, cells: Sequence[Cells], marks: Sequence[str]) -> dict[str, str]:
        """By their names, and under "marks" the line of those, which widens no column."""
        names = list(dict.fromkeys(name for each in cells for name in each.rows))
        if not self.is_aligned:
            rows = {name: [v for each in cells for v in each.rows.get(name, ())] for name in names}
            rows["marks"] = list(marks)
            return {name: " ".join(filter(None, values)) for name, values in rows.items()}
        lines, start = dict.fromkeys([*names, "marks"], ""), 0

        def put(name: str, column: int, value: str) -> None:
            used = self.width(lines[name])
            if value:
                lines[name] += " " * max(column - used, 1 if used else 0) + value

        for each, mark in zip(cells, marks, strict=True):
            put("marks", start, mark)
            column = start
            for index in range(len(each.rows["form"])):
                values = {name: own[index] for name, own in each.rows.items() if index < len(own)}
                for name, value in values.items():
                    put(name, column, value)
                in_columns = (v for name, v in values.items() if len(each.rows[name]) > 1)
                room = each.room[index] if index < len(each.room) else 0
                column += max(room, 1 + max(map(self.width, in_columns), default=0))
            whole = (own[0] for own in each.rows.values() if len(own) == 1)
            start = max(column, start + 1 + max(map(self.width, whole)))
        return lines
