"""Laying interlinear lines out, in the way that a file has its own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from segmenter.documents import interlinear
from segmenter.documents.sentence import Word

_PARTS = {"morphemes": "form", "glosses": "gloss", "categories": "category"}
_SAMPLE = 200


def _starts(line: str, width: Callable[[str], int]) -> set[int]:
    return {width(line[: each.start()]) for each in re.finditer(r"\S+", line[:500])}


def marked_apart(word: Word) -> Word:
    """With a mark at each boundary, so that morphemes which stand apart still show their word."""
    morphemes = list(word.morphemes[:1])
    for before, after in pairwise(word.morphemes):
        is_marked = before.trail or after.lead or not interlinear.needs_mark(before, after)
        morphemes.append(after if is_marked else replace(after, lead="-"))
    return replace(word, morphemes=tuple(morphemes))


@dataclass(frozen=True)
class Style:
    """Morphemes are `apart` if each has a column of its own, as in `dog -s`."""

    is_aligned: bool
    apart: bool
    width: Callable[[str], int]

    @classmethod
    def of(cls, blocks: Sequence[dict[str, str]]) -> "Style":
        done = [block for block in blocks if block.get("morphemes", "").strip()][:_SAMPLE]
        items = [block["morphemes"].split() for block in done]
        apart = any(len(interlinear.by_marks(each)) < len(each) for each in items)
        padded = sum(any("  " in line.strip() for line in block.values()) for block in done)

        def agreement(width: Callable[[str], int]) -> int:
            pairs = ((block.get("words") or block["text"], block["morphemes"]) for block in done)
            return sum(_starts(upper, width) <= _starts(lower, width) for upper, lower in pairs)

        return cls(apart or 2 * padded >= len(done), apart, max(interlinear.WIDTHS, key=agreement))

    def lines(self, words: Sequence[Word], marks: Sequence[str]) -> dict[str, str]:
        """By role, the words first and their marks last."""
        lines = dict.fromkeys(("words", *_PARTS, "marks"), "")
        cells = [self._cells(word) for word in words]
        used = {role for each in cells for role in _PARTS if any(each[role])}
        # Only columns can show that an item is missing, or has a space in it.
        items = (item for each in cells for role in used for item in each[role])
        pad = self.is_aligned or any(not item or " " in item for item in items)
        for word, mark, own in zip(words, marks, cells, strict=True):
            widths = [max(map(self.width, column)) for column in zip(*own.values(), strict=True)]
            row = {role: " ".join(map(self._padded, own[role], widths)) for role in own}
            row["words"], row["marks"] = word.text, mark
            widest = max(map(self.width, row.values()))
            for role, text in row.items():
                lines[role] += (self._padded(text, widest) if pad else text.rstrip()) + " "
        if not pad:
            lines["marks"] = " ".join(filter(None, marks))
        return {role: line.rstrip() for role, line in lines.items()}

    def _cells(self, word: Word) -> dict[str, list[str]]:
        if self.apart and word.morphemes and not word.unpaired:
            return {
                role: interlinear.pieces(marked_apart(word), part) for role, part in _PARTS.items()
            }
        return {role: [interlinear.joined(word, part, " ")] for role, part in _PARTS.items()}

    def _padded(self, text: str, width: int) -> str:
        return text + " " * (width - self.width(text))
