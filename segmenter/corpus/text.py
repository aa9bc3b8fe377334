"""From users' lines to units, and back with separators added and nothing else changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import (
    ZERO_WIDTH_SPACE,
    code_points,
    from_code_points,
)
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.lines import BLOCK, Line, blocks, check_corpus
from segmenter.corpus.rules import TextRules
from segmenter.corpus.units import Alphabet, Known, Units, parse_block
from segmenter.jit import kernel

_WORD, _PIECE = (re.compile(f"[^{space}{ZERO_WIDTH_SPACE}]+") for space in (r"\s", ""))


class Token(NamedTuple):
    """``line[start:end] == text``"""

    text: str
    start: int
    end: int


def _tokens(line: str, cuts: Array, pattern: re.Pattern[str]) -> list[Token]:
    parts = pairwise([0, *cuts[cuts > 0].tolist(), len(line)])
    return [Token(m[0], *m.span()) for part in parts for m in pattern.finditer(line, *part)]


def _joined(parts: list[Units], sizes: list[int]) -> Units:
    """Of blocks that have so many lines."""
    *columns, rows, offsets = zip(*parts, strict=True)
    shifted = [own + first for own, first in zip(rows, offsets_of(sizes), strict=False)]
    lengths = np.concatenate(list(map(np.diff, offsets)))
    units, constraints, cuts, gaps = map(np.concatenate, columns)
    return Units(units, constraints, cuts, gaps, np.concatenate(shifted), offsets_of(lengths))


@lru_cache(maxsize=8)
def _spelled(signs: tuple[str, ...]) -> tuple[Array, Array, int]:
    """Their code points, where each begins after an empty one, and the length of the longest."""
    return code_points("".join(signs)), offsets_of(map(len, ("", *signs))), max(map(len, signs))


@dataclass(frozen=True)
class Text:
    """A corpus together with the lines that it came from.

    Attributes
    ----------
    rows : (sentences,)
        The line of each sentence; blank lines have none.
    cuts : (n,) int32
        Where in its line a separator after each unit goes, or 0 if none is needed there.
    gaps : (n,) bool
        Whether the text itself marks a boundary after each unit.
    traits
        Of each unit of the corpus's alphabet.
    """

    lines: list[str]
    corpus: Corpus
    rows: Array
    cuts: Array
    gaps: Array
    traits: Array

    @classmethod
    def parse(cls, lines: Sequence[Line], rules: TextRules, known: Sequence[str] = ()) -> "Text":
        """Cut lines into units. Ids continue those of the alphabet `known`."""
        return cls.continuing(lines, Known(known, rules))

    @classmethod
    def continuing(cls, lines: Sequence[Line], known: Known) -> "Text":
        check_corpus(size := sum(map(len, lines)), "the text")
        alphabet = Alphabet(known)
        if size <= BLOCK:
            found = parse_block(lines, alphabet)
        else:
            parts = list(blocks(lines))
            found = _joined([parse_block(part, alphabet) for part in parts], [*map(len, parts)])
        inventory = alphabet.inventory()
        corpus = Corpus(found.units, found.offsets, found.constraints, inventory.spellings)
        written = [line if type(line) is str else "".join(line) for line in lines]
        return cls(written, corpus, found.rows, found.cuts, found.gaps, inventory.traits)

    def sentences(self) -> Iterator[tuple[int, int, int]]:
        """Each sentence's line, first unit and end."""
        offsets = self.corpus.offsets.tolist()
        return zip(self.rows.tolist(), offsets[:-1], offsets[1:], strict=True)

    def render(self, labels: Array, *signs: str) -> list[str]:
        """The lines, with sign k at each label k + 1, unless a space marks that site already."""
        codes, (spelled, bounds, longest) = code_points("".join(self.lines)), _spelled(signs)
        which = labels[: len(self.cuts)].astype(np.uint8, copy=False)
        marked = np.empty(len(codes) + longest * np.count_nonzero(which), np.uint32)
        edges = np.array([0, *map(len, self.lines)])
        layout = self.rows, self.corpus.offsets, self.cuts
        whole = from_code_points(
            marked[: _insert(codes, *layout, which, spelled, bounds, edges, marked)]
        )
        return [whole[start:end] for start, end in pairwise(edges.tolist())]

    def words(self, labels: Array, spaces_are_symbols: bool) -> list[list[str]]:
        """The texts of the `tokens`."""
        if spaces_are_symbols:
            return [[token.text for token in line] for line in self.tokens(labels, True)]
        return [line.replace(ZERO_WIDTH_SPACE, " ").split() for line in self.render(labels, " ")]

    def tokens(self, labels: Array, spaces_are_symbols: bool) -> list[list[Token]]:
        found: list[list[Token]] = [[] for _ in self.lines]
        pattern, cuts = _PIECE if spaces_are_symbols else _WORD, self.cuts * labels
        for row, first, last in self.sentences():
            found[row] = _tokens(self.lines[row], cuts[first:last], pattern)
        return found

    def span(self, row: int) -> slice:
        """The units of a line."""
        return slice(*self.corpus.offsets[np.searchsorted(self.rows, [row, row + 1])])

    def spellings(self, row: int) -> list[str]:
        """Of a line's units, with the joiners that decide their shape."""
        units, span = self.corpus.units, self.span(row)
        tokens = _tokens(self.lines[row], self.cuts[span], _WORD)
        if len(tokens) == len(units[span]):
            return [token.text for token in tokens]
        return [self.corpus.alphabet[unit] for unit in units[span]]


@kernel
def _insert(
    codes: Array,
    rows: Array,
    offsets: Array,
    cuts: Array,
    which: Array,
    signs: Array,
    bounds: Array,
    edges: Array,
    marked: Array,
) -> int:
    """`edges` come with each line's length, and are left with its end in `marked`."""
    read = written = sentence = 0
    for line in range(len(edges) - 1):
        start = read
        if sentence < len(rows) and rows[sentence] == line:
            for site in range(np.uint64(offsets[sentence]), np.uint64(offsets[sentence + 1])):
                if which[site] and cuts[site]:
                    while read < start + cuts[site]:
                        marked[np.uint64(written)] = codes[np.uint64(read)]
                        read, written = read + 1, written + 1
                    for place in range(bounds[which[site]], bounds[which[site] + 1]):
                        marked[np.uint64(written)], written = signs[np.uint64(place)], written + 1
            sentence += 1
        while read < start + edges[line + 1]:
            marked[np.uint64(written)] = codes[np.uint64(read)]
            read, written = read + 1, written + 1
        edges[line + 1] = written
    return written
