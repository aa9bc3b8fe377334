"""Cutting lines into units, and numbering those."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import (
    ZERO_WIDTH_SPACE,
    all_stand_alone,
    code_points,
    from_code_points,
    graphemes,
    nfc,
)
from segmenter.corpus.corpus import JOIN
from segmenter.corpus.inventory import Inventory
from segmenter.corpus.lines import Line, Parted
from segmenter.corpus.rules import TextRules
from segmenter.errors import InputError
from segmenter.jit import kernel

_WHITESPACE = re.compile(r"\s")
GAP, _LINE_END, _UNSEEN_GAP, _JOINER, _NEW = -1, -2, -3, -4, -5
_EACH_ONE = np.zeros(0, np.int32)


class Units(NamedTuple):
    """Of some lines, as `Corpus` and `Text` have them."""

    units: Array
    constraints: Array
    cuts: Array
    gaps: Array
    rows: Array
    offsets: Array


class Known:
    """An alphabet that texts continue, prepared once for any number of them."""

    def __init__(self, spellings: Sequence[str], rules: TextRules) -> None:
        self.rules, self.inventory = rules, Inventory.of(spellings, rules.letters)
        self.ids = {unit: number for number, unit in enumerate(spellings)}
        alone = "".join(u for u in (*spellings, *" \t\n") if len(u) == 1 and all_stand_alone(u))
        # By code point. The last entry stands for all higher ones.
        self.table = np.full(ord(max(alone)) + 2, _NEW, np.int32)
        self.table[code_points(alone)] = list(map(Alphabet(self).__getitem__, alone))


class Alphabet(dict[str, int]):
    """The id of each piece of one text. Canonically equivalent spellings share one."""

    def __init__(self, known: Known) -> None:
        self["\n"] = _LINE_END
        self.known, self.new, self._inventory = known, dict[str, int](), known.inventory

    def id_of(self, unit: str) -> int:
        ids = self.known.ids
        return ids[unit] if unit in ids else self.new.setdefault(unit, len(ids) + len(self.new))

    def __missing__(self, piece: str) -> int:
        if not piece.strip():
            self[piece] = GAP
        elif self.known.rules.is_unit(piece):
            self[piece] = self.id_of(nfc(piece))
        else:
            self[piece] = _UNSEEN_GAP if ZERO_WIDTH_SPACE in piece else _JOINER
        return self[piece]

    def inventory(self) -> Inventory:
        if self.new:
            added = list(self.new)[len(self._inventory.spellings) - len(self.known.ids) :]
            self._inventory = self._inventory.extended(added, self.known.rules.letters)
        return self._inventory


def _characters(lines: Sequence[Line], alphabet: Alphabet) -> tuple[Array, Array] | None:
    """`_pieces` for the usual text in which each character is one, without a loop over them."""
    try:
        text = "\n".join(lines) + "\n"  # type: ignore[arg-type]
    except TypeError:
        return None
    if text.count("\n") != len(lines):
        return None
    codes = code_points(text)
    ids = alphabet.known.table.take(codes, mode="clip")
    if ids[ids.argmin()] == _NEW:
        new = codes[is_new := ids == _NEW]
        present = "".join(dict.fromkeys(from_code_points(new)))
        if not all_stand_alone(present):
            return None
        table = np.empty(ord(max(present)) + 1, np.int32)
        table[code_points(present)] = list(map(alphabet.__getitem__, present))
        ids[is_new] = table.take(new)
    return ids, _EACH_ONE


def _pieces(lines: Sequence[Line], rules: TextRules, alphabet: Alphabet) -> tuple[Array, Array]:
    """The id and the length of each unit, gap and line end."""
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
    return ids, np.fromiter(map(len, pieces), np.int32, len(pieces))


@kernel
def _describe(
    ids: Array, sizes: Array, units: Array, cuts: Array, gaps: Array, rows: Array, offsets: Array
) -> tuple[int, int, bool]:
    """Returns the numbers of units and of sentences, and whether any unit has only a joiner after
    it. The cut of such a unit is negative."""
    count = sentences = line = place = offsets[0] = 0
    follower, begun, has_joiners = _NEW, False, False  # the highest id since the last unit
    for index in range(len(ids)):
        piece = ids[index]
        if piece >= 0:
            # What cannot be seen stays with the unit before it.
            if begun and follower < _LINE_END:
                cuts[np.uint64(count - 1)] = -place if follower == _JOINER else place
                has_joiners |= follower == _JOINER
            site = np.uint64(count)
            units[site], cuts[site], gaps[site] = piece, 0, False
            count, follower, begun = count + 1, _NEW, True
        elif begun:
            follower = max(follower, piece)
            gaps[count - 1] = follower > _JOINER
        place += sizes[index] if len(sizes) else 1
        if piece == _LINE_END:
            if begun:
                rows[sentences], offsets[sentences + 1] = line, count
                sentences += 1
            line, place, begun = line + 1, 0, False
    return count, sentences, has_joiners


def parse_block(lines: Sequence[Line], alphabet: Alphabet) -> Units:
    rules = alphabet.known.rules
    simple = not rules.digraphs and rules.spaces != "symbol" and _characters(lines, alphabet)
    ids, sizes = simple or _pieces(lines, rules, alphabet)
    if rules.spaces == "symbol":
        _spaces_to_symbols(ids, alphabet)
    cuts, gaps = np.empty(len(ids), np.int32), np.empty(len(ids), bool)
    rows, offsets = np.empty(len(lines), np.int64), np.empty(len(lines) + 1, np.int64)
    # The units take the place of the ids, which are read before they are overwritten.
    count, sentences, has_joiners = _describe(ids, sizes, ids, cuts, gaps, rows, offsets)
    units, cuts, gaps, offsets = ids[:count], cuts[:count], gaps[:count], offsets[: sentences + 1]
    constraints = rules.constraints(units, alphabet.inventory(), gaps, offsets)
    if has_joiners:
        constraints[cuts < 0] = JOIN
        cuts = abs(cuts)
    return Units(units, constraints, cuts, gaps, rows[:sentences], offsets)


def _spaces_to_symbols(ids: Array, alphabet: Alphabet) -> None:
    seen = np.flatnonzero(ids > _UNSEEN_GAP)
    is_unit = ids[seen] >= 0
    inner = seen[(ids[seen] == GAP) & np.roll(is_unit, 1) & np.roll(is_unit, -1)]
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
