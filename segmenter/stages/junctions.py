"""Cuts that web text needs, and that a model of clean text has never seen: beside emoji, and
where a script without spaces meets another script or a sign."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.scripts import Trait
from segmenter.corpus.text import Text
from segmenter.jit import cast_int, inline, kernel
from segmenter.stages.users_words import UsersWords

_EMOJI, _SIGN, _DIGIT = Trait.EMOJI.value, Trait.SIGN.value, Trait.DIGIT.value
_SPACED, _UNSPACED = Trait.SPACED.value, Trait.UNSPACED.value
_OWN_LETTER = Trait.LISTED.value  # one of `data.letters`
_NEVER_FIRST = Trait.MARK.value | _OWN_LETTER


@inline
def _meet(before: int, after: int) -> bool:
    if before & _OWN_LETTER or after & _NEVER_FIRST:
        return False
    if (before | after) & _EMOJI:
        return True
    if before & _UNSPACED:
        return after & (_SPACED | _SIGN) != 0
    return after & _UNSPACED != 0 and before & (_SPACED | _SIGN) != 0


@kernel
def next_junction(
    units: Array, traits: Array, constraints: Array, labels: Array, start: int
) -> int:
    """The first uncut one from `start` on, or -1. The digit of `Wi-Fi6` counts as a letter. Other
    digits make no junction, so the model decides whether a number's unit is attached."""
    previous = 0
    for site in range(start, len(units) - 1):
        before = cast_int(traits[units[site]])
        if before & _DIGIT and previous & _SPACED:
            before = previous
        is_open = not labels[site] and constraints[site] != JOIN
        if is_open and _meet(before, cast_int(traits[units[site + 1]])):
            return site
        previous = 0 if labels[site] else before
    return -1


def cut_at_junctions(text: Text, labels: Array, users_words: Callable[[], UsersWords]) -> None:
    """Add a boundary to the `labels` at each junction, unless it is in one of the user's words."""
    corpus = text.corpus
    arrays = corpus.units, text.traits, corpus.constraints, labels
    site = next_junction(*arrays, 0)
    if site < 0:
        return
    ends = np.append(0, np.flatnonzero(labels) + 1)
    while site >= 0:
        word = np.searchsorted(ends, site, "right")
        if users_words().has(corpus.spell(ends[word - 1], ends[word])):
            start = int(ends[word])
        else:
            labels[site], start = 1, site + 1
        site = next_junction(*arrays, start)


def with_junctions_fixed(text: Text, labels: Array) -> Corpus:
    """The text's corpus, in which each junction that the `labels` cut is a known boundary."""
    corpus = text.corpus
    constraints = corpus.constraints.copy()
    arrays = corpus.units, text.traits, corpus.constraints, np.zeros_like(labels)
    site = next_junction(*arrays, 0)
    while site >= 0:
        if labels[site]:
            constraints[site] = BREAK
        site = next_junction(*arrays, site + 1)
    return replace(corpus, constraints=constraints)
