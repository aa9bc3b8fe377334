"""From users' lines to units, and back with separators added and nothing else changed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.corpus import BREAK, FREE, Corpus
from segmenter.corpus.lines import Line, blocks, check_corpus, check_line
from segmenter.errors import InputError, check_choice, check_flag

VISIBLE_SEPARATOR = "¦"

_WHITESPACE = re.compile(r"\s")
# Whitespace becomes tabs first: a control character joins no grapheme cluster.
_PIECE = regex.compile(r"\t+|\X")
_PUNCTUATION = regex.compile(r"\p{P}")
_GAP, _LINE_END = -1, -2


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def graphemes(text: str) -> list[str]:
    return _PIECE.findall(text)


class Parted(str):
    """A line in which no digraph may run from one of its `parts` into the next."""

    parts: Sequence[str]

    def __new__(cls, parts: Sequence[str]) -> "Parted":
        line = super().__new__(cls, "".join(parts))
        line.parts = parts
        return line


def check_separator(separator: object) -> None:
    """None stands for the default."""
    if separator is not None and not (
        isinstance(separator, str) and separator.splitlines() == [separator]
    ):
        raise InputError(f"separator must be text on one line, not {separator!r}")


@dataclass(frozen=True)
class TextRules:
    """How a line is cut into units, and which boundaries are known beforehand."""

    spaces: str = "fixed"
    digraphs: Sequence[str] = ()
    punctuation: bool = False

    def __post_init__(self) -> None:
        check_choice("spaces", self.spaces, ("fixed", "symbol"))
        check_flag("data.punctuation", self.punctuation)
        if not isinstance(self.digraphs, list | tuple) or not all(
            isinstance(digraph, str) and digraph.split() == [digraph] for digraph in self.digraphs
        ):
            raise InputError(
                f"data.digraphs must be a list of strings without spaces, such as [ch,ng], "
                f"not {self.digraphs!r}"
            )

    @property
    def separator(self) -> str:
        return VISIBLE_SEPARATOR if self.spaces == "symbol" else " "


class _Alphabet(dict[str, int]):
    """The id of each piece of text. Canonically equivalent spellings share one."""

    def __init__(self, known: Sequence[str]) -> None:
        super().__init__({"\n": _LINE_END})
        self.ids = {unit: number for number, unit in enumerate(known)}

    def id_of(self, unit: str) -> int:
        return self.ids.setdefault(unit, len(self.ids))

    def __missing__(self, piece: str) -> int:
        self[piece] = self.id_of(nfc(piece)) if piece.strip() else _GAP
        return self[piece]


@dataclass(frozen=True)
class Text:
    """A corpus together with the lines that it came from.

    Attributes
    ----------
    rows : (sentences,)
        The line of each sentence; blank lines have none.
    cuts : (n,) int32
        Where in its line a separator after each unit goes, or 0 if none is needed there.
    """

    lines: list[str]
    corpus: Corpus
    rows: Array
    cuts: Array

    @classmethod
    def parse(cls, lines: Sequence[Line], rules: TextRules, known: Sequence[str] = ()) -> "Text":
        """Cut lines into units. Ids continue those of the alphabet `known`."""
        sizes = list(map(len, lines))
        check_corpus(sum(sizes), "the text")
        if lines:
            longest = sizes.index(max(sizes))
            check_line(lines[longest], f"line {longest + 1}")
        alphabet = _Alphabet(known)
        parts = [_parse_block(block, rules, alphabet) for block in list(blocks(lines)) or [[]]]
        units, cuts, lengths = (np.concatenate(column) for column in zip(*parts, strict=True))
        breaks = cuts == 0
        if rules.punctuation:
            is_mark = np.array([bool(_PUNCTUATION.match(unit)) for unit in alphabet.ids], bool)
            breaks |= is_mark[units] | np.roll(is_mark[units], -1)
        rows = np.flatnonzero(lengths)
        constraints = np.where(breaks, np.uint8(BREAK), np.uint8(FREE))
        corpus = Corpus(units, offsets_of(lengths[rows]), constraints, tuple(alphabet.ids))
        return cls(
            [str(line) if isinstance(line, str) else "".join(line) for line in lines],
            corpus,
            rows,
            cuts,
        )

    def sentences(self) -> Iterator[tuple[int, int, int]]:
        """Each sentence's line, first unit and end."""
        offsets = self.corpus.offsets.tolist()
        return zip(self.rows.tolist(), offsets[:-1], offsets[1:], strict=True)

    def render(self, labels: Array, separator: str) -> list[str]:
        """The lines, with `separator` at each boundary that no space marks already."""
        rendered = list(self.lines)
        sites = np.flatnonzero((labels[: len(self.cuts)] != 0) & (self.cuts != 0))
        cuts = self.cuts[sites]
        spans = pairwise(np.searchsorted(sites, self.corpus.offsets).tolist())
        for row, (first, last) in zip(self.rows.tolist(), spans, strict=True):
            line = rendered[row]
            edges = pairwise([0, *cuts[first:last].tolist(), len(line)])
            rendered[row] = separator.join([line[start:end] for start, end in edges])
        return rendered


def _parse_block(
    lines: Sequence[Line], rules: TextRules, alphabet: _Alphabet
) -> tuple[Array, Array, Array]:
    """The units and cuts of some lines, and how many units each line has."""
    pieces: list[str] = []
    digraphs = _digraph_pattern(rules.digraphs)
    for line in lines:
        if isinstance(line, str):
            for part in line.parts if isinstance(line, Parted) else (line,):
                clusters = graphemes(_WHITESPACE.sub("\t", part))
                pieces += _join_digraphs(clusters, digraphs) if digraphs else clusters
        elif all(isinstance(unit, str) and unit.split() == [unit] for unit in line):
            pieces += line
        else:
            raise InputError(f"units must be non-empty strings without spaces, not {line!r:.60}")
        pieces.append("\n")
    ids = np.fromiter(map(alphabet.__getitem__, pieces), np.int32, len(pieces))
    ends = np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    line_ends = np.flatnonzero(ids == _LINE_END)
    if rules.spaces == "symbol":
        inner_gaps = (ids == _GAP) & (np.roll(ids, 1) >= 0) & (np.roll(ids, -1) >= 0)
        if inner_gaps.any():
            ids[inner_gaps] = alphabet.id_of(" ")
    kept = np.flatnonzero(ids >= 0)
    lengths = np.diff(np.searchsorted(kept, line_ends), prepend=0)
    line_starts = np.repeat(np.concatenate(([0], ends[line_ends]))[:-1], lengths)
    cuts = np.where(ids[kept + 1] >= 0, ends[kept] - line_starts, 0)
    return ids[kept], cuts.astype(np.int32), lengths


def _digraph_pattern(digraphs: Sequence[str]) -> re.Pattern[str] | None:
    """Matches the longest digraph, or else one cluster, in NFC clusters that each end in \\n."""
    if not digraphs:
        return None
    spelled = ["".join(f"{nfc(part)}\n" for part in graphemes(digraph)) for digraph in digraphs]
    return re.compile("|".join([*map(re.escape, sorted(spelled, key=len, reverse=True)), ".+\n"]))


def _join_digraphs(clusters: list[str], pattern: re.Pattern[str]) -> list[str]:
    matches = pattern.findall(nfc("\n".join([*clusters, ""])))
    edges = offsets_of(match.count("\n") for match in matches).tolist()
    return ["".join(clusters[start:end]) for start, end in pairwise(edges)]
