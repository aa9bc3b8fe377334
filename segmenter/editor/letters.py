"""A sentence letter by letter, so that the page can show each site between two as a box.

Boxes take the browser's own shaping and ordering away, so what those would do is worked out here.
"""

import unicodedata
from collections.abc import Sequence
from itertools import groupby, pairwise

import regex

from segmenter.corpus.characters import graphemes
from segmenter.project.places import characters

_JOINS_ON = regex.compile(
    r"[\p{Joining_Type=D}\p{Joining_Type=L}\p{Joining_Type=C}][\p{M}\u200d]*$"
)
_JOINS_BACK = regex.compile(r"[\p{Joining_Type=D}\p{Joining_Type=R}\p{Joining_Type=C}]")
_DIRECTIONS = {"L": "ltr", "EN": "ltr", "AN": "ltr", "R": "rtl", "AL": "rtl"}


def _leans_back(cluster: str) -> bool:
    """As a joiner does, or a Burmese vowel sign, which Unicode makes a cluster of its own."""
    return not characters(cluster) or unicodedata.category(cluster[0]).startswith("M")


def units_of(word: str, digraphs: Sequence[str] = ()) -> list[str]:
    """They spell the word as it is written."""
    waiting, units = graphemes(word), list[str]()
    sizes = sorted({len(graphemes(each)) for each in digraphs}, reverse=True)
    while waiting:
        size = next((size for size in sizes if "".join(waiting[:size]) in digraphs), 1)
        unit, waiting = "".join(waiting[:size]), waiting[size:]
        if units and (_leans_back(unit) or not characters(units[-1])):
            units[-1] += unit
        else:
            units.append(unit)
    return units


def joins(units: Sequence[str]) -> list[bool]:
    """For each site, whether a cursive script joins the letters across it."""
    pairs = pairwise(units)
    return [bool(_JOINS_ON.search(first) and _JOINS_BACK.match(second)) for first, second in pairs]


def runs(units: Sequence[str], direction: str) -> list[tuple[str, int]]:
    """Stretches of one direction, each with its number of units. What has none of its own, such as
    a stop, goes with its neighbours if they agree, and else with the line."""
    strong = [_DIRECTIONS.get(unicodedata.bidirectional(unit[0])) for unit in units]
    groups = [(each, len(list(group))) for each, group in groupby(strong)]
    directions = []
    for index, (each, count) in enumerate(groups):
        is_inside = 0 < index < len(groups) - 1
        if each is None and is_inside and groups[index - 1][0] == groups[index + 1][0]:
            each = groups[index - 1][0]
        directions += [each or direction] * count
    return [(each, len(list(group))) for each, group in groupby(directions)]
