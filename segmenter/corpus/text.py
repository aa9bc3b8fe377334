"""From users' lines to units, and back with separators added and nothing else changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import JOINERS, ZERO_WIDTH_SPACE, graphemes, nfc
from segmenter.corpus.corpus import JOIN, Corpus
from segmenter.corpus.lines import Line, blocks, check_corpus, check_line
from segmenter.corpus.rules import TextRules
from segmenter.errors import InputError

_WHITESPACE = re.compile(r"\s")
_GAP, _LINE_END, _UNSEEN_GAP, _JOINER = -1, -2, -3, -4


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


class _Alphabet(dict[str, int]):
    """The id of each piece of text. Canonically equivalent spellings share one."""

    def __init__(self, known: Sequence[str], plain: bool) -> None:
        super().__init__({"\n": _LINE_END})
        self.plain = plain
        self.ids = {unit: number for number, unit in enumerate(known)}

    def id_of(self, unit: str) -> int:
        return self.ids.setdefault(unit, len(self.ids))

    def __missing__(self, piece: str) -> int:
        if not piece.strip():
            self[piece] = _GAP
        elif self.plain or piece.strip(JOINERS + ZERO_WIDTH_SPACE):
            self[piece] = self.id_of(nfc(piece))
        else:
            self[piece] = _UNSEEN_GAP if ZERO_WIDTH_SPACE in piece else _JOINER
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
    gaps : (n,) bool
        Whether the text itself marks a boundary after each unit.
    """

    lines: list[str]
    corpus: Corpus
    rows: Array
    cuts: Array
    gaps: Array

    @classmethod
    def parse(cls, lines: Sequence[Line], rules: TextRules, known: Sequence[str] = ()) -> "Text":
        """Cut lines into units. Ids continue those of the alphabet `known`."""
        sizes = list(map(len, lines))
        check_corpus(sum(sizes), "the text")
        if lines:
            longest = sizes.index(max(sizes))
            check_line(lines[longest], f"line {longest + 1}")
        alphabet = _Alphabet(known, rules.plain)
        parts = [_parse_block(block, rules, alphabet) for block in list(blocks(lines)) or [[]]]
        units, constraints, cuts, gaps, lengths = map(np.concatenate, zip(*parts, strict=True))
        rows = np.flatnonzero(lengths)
        corpus = Corpus(units, offsets_of(lengths[rows]), constraints, tuple(alphabet.ids))
        return cls(
            [str(line) if isinstance(line, str) else "".join(line) for line in lines],
            corpus,
            rows,
            cuts,
            gaps,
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

    def render_morphemes(self, words: Array, morphemes: Array, separator: str) -> list[str]:
        """With `-` between morphemes too, unless a hyphen stands there."""
        hyphens = np.array([unit == "-" for unit in self.corpus.alphabet], bool)[self.corpus.units]
        bits = words | (morphemes & ~(hyphens | np.roll(hyphens, -1)))
        marks = iter(np.where(words[(bits != 0) & (self.cuts != 0)], separator, "-").tolist())
        parts = (line.split("\0") for line in self.render(bits, "\0"))
        return [first + "".join(next(marks) + part for part in rest) for first, *rest in parts]


def _parse_block(lines: Sequence[Line], rules: TextRules, alphabet: _Alphabet) -> tuple[Array, ...]:
    """The units, constraints, cuts and gaps of some lines, and how many units each line has."""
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
        _spaces_to_symbols(ids, alphabet)
    kept = np.flatnonzero(ids >= 0)
    lengths = np.diff(np.searchsorted(kept, line_ends), prepend=0)
    line_starts = np.repeat(np.concatenate(([0], ends[line_ends]))[:-1], lengths)

    def followed_by(*kinds: int) -> Array:
        """Whether one of these stands between each unit and the next."""
        flags = np.zeros(len(kept) + 1, bool)
        flags[np.searchsorted(kept, np.flatnonzero(np.isin(ids, kinds)))] = True
        return flags[1:]

    # What cannot be seen stays with the unit before it.
    spaced, following = followed_by(_GAP, _LINE_END), np.roll(kept, -1)
    cuts = np.where(spaced, 0, ends[following - 1] - line_starts)
    gaps, units = spaced | followed_by(_UNSEEN_GAP), ids[kept]
    last_units = np.cumsum(lengths[lengths > 0]) - 1
    constraints = rules.constraints(units, list(alphabet.ids), gaps, last_units)
    constraints[followed_by(_JOINER) & ~gaps] = JOIN
    return units, constraints, cuts.astype(np.int32), gaps, lengths


def _spaces_to_symbols(ids: Array, alphabet: _Alphabet) -> None:
    seen = np.flatnonzero(ids > _UNSEEN_GAP)
    is_unit = ids[seen] >= 0
    inner = seen[(ids[seen] == _GAP) & np.roll(is_unit, 1) & np.roll(is_unit, -1)]
    if len(inner):
        ids[inner] = alphabet.id_of(" ")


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
