"""Laying segmented lines (gold, or a tool's output) over the units of a text.

Positions are counted in decomposed characters, spaces apart, so that neither side's Unicode
normal form matters.
"""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, zip_longest

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.characters import code_points, graphemes, nfc, visible
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.lines import Parted
from segmenter.errors import InputError


def _nfd(text: str) -> str:
    return unicodedata.normalize("NFD", visible(text))


def unspaced(line: str) -> str:
    return "".join(line.split())


def bare(line: str) -> str:
    """What all segmentations and normal forms of a line have in common."""
    return nfc(unspaced(visible(line)))


def decomposed_length(text: str) -> int:
    return len(unspaced(_nfd(text)))


def is_filled(line: str) -> bool:
    return bool(visible(line).strip())


def check_same_text(lines: Sequence[str], name: str, expected: Sequence[str], other: str) -> None:
    """Name the first line that differs in more than spaces. Blank lines do not count."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if is_filled(line))
    wanted = filter(is_filled, expected)
    for entry, reference in zip_longest(numbered, wanted):
        if entry is None:
            raise InputError(f"{name} ends at line {len(lines)}, before {other} does")
        if reference is None:
            raise InputError(f"{name}, line {entry[0]} is past the end of {other}")
        found, reference = bare(entry[1]), bare(reference)
        if found != reference:
            pairs = enumerate(zip_longest(found, reference))
            start = max(next(k for k, (a, b) in pairs if a != b) - 10, 0)
            raise InputError(
                f"{name}, line {entry[0]} has {found[start : start + 30]!r} where {other} has "
                f"{reference[start : start + 30]!r}"
            )


def character_bits(segmented: Sequence[str]) -> Array:
    """One bit a decomposed character: whether a word ends there."""
    spaces = code_points(" ".join([*_nfd(" ".join(segmented)).split(), ""])) == ord(" ")
    return spaces[1:][~spaces[:-1]].view(np.uint8)


def parted(line: str, segmented: str) -> Parted:
    """`line`, in parts that end where the words of `segmented` do."""
    word_ends = set(accumulate(map(len, _nfd(segmented).split())))
    parts, position = [""], 0
    for cluster in graphemes(line):
        parts[-1] += cluster
        position += len(unspaced(_nfd(cluster)))
        if position in word_ends:
            parts.append("")
    return Parted(parts)


def last_characters(corpus: Corpus) -> Array:
    """The index of each unit's last decomposed character."""
    widths = np.array([len(_nfd(unit).strip()) for unit in corpus.alphabet], np.int32)
    return np.cumsum(widths[corpus.units]) - 1


def boundary_bits(corpus: Corpus, segmented: Sequence[str]) -> Array:
    """One bit a unit. A boundary inside a unit cannot be represented, and is dropped."""
    return character_bits(segmented)[last_characters(corpus)]


def bits_after(units: Sequence[str], segmented: str) -> Array:
    """The same for one line, whose units are given as text."""
    return character_bits([segmented])[np.cumsum([len(_nfd(unit)) for unit in units]) - 1]


def decomposed(segmented: Sequence[str]) -> Array:
    """The decomposed characters of the lines, as dense ids."""
    codes = code_points(unspaced(_nfd(" ".join(segmented))))
    return (np.cumsum(np.bincount(codes) > 0, dtype=np.int32) - 1)[codes]
