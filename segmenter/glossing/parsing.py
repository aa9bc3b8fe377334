"""The likeliest ways to spell a word with the lexicon's morphemes, and at most one new stem."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from segmenter.documents.labels import Morph
from segmenter.documents.sentence import Morpheme
from segmenter.glossing.lexicon import EDGE, Analysis, Lexicon

# Its gloss stands for any word of the translation.
NEW = "new"
_BEAM, _NEW_BEAM, _MARGIN = 8, 4, 9.0
_LONGEST_WORD, _LONGEST_STEM = 60, 20


class Parse(NamedTuple):
    """A new stem has no form in `morphs`."""

    score: float
    morphs: Analysis
    spellings: tuple[str, ...]


_START = Parse(0.0, (), ())


def _best(parses: list[Parse], count: int) -> list[Parse]:
    parses.sort(key=itemgetter(0), reverse=True)
    return [each for each in parses[:count] if each[0] > parses[0][0] - _MARGIN]


def _extended(
    lexicon: Lexicon, parses: Sequence[Parse], matches: Sequence[tuple[Morph, float]], spelling: str
) -> list[Parse]:
    return [
        Parse(
            total + own + lexicon.score(morphs[-1] if morphs else EDGE, morph),
            (*morphs, morph),
            (*spellings, spelling),
        )
        for total, morphs, spellings in parses
        for morph, own in matches
    ]


def _continued(lexicon: Lexicon, parses: Sequence[Parse], letters: str) -> list[Parse]:
    """`_extended` by the lexicon's matches, less those that are far behind. The best is first."""
    found, floor = [], -math.inf
    for total, morphs, spellings in parses:
        if total < floor:
            break
        for score, morph in lexicon.onward(morphs[-1] if morphs else EDGE, letters):
            if total + score < floor:
                break
            floor = max(floor, total + score - _MARGIN)
            found.append(Parse(total + score, (*morphs, morph), (*spellings, letters)))
    return found


def _finished(lexicon: Lexicon, parses: Sequence[Parse], count: int) -> list[Parse]:
    ended = [
        each._replace(score=each.score + lexicon.score(each.morphs[-1], EDGE))
        for each in parses
        if each.morphs
    ]
    return list(
        {
            each.morphs + each.spellings * any(not m.form for m in each.morphs): each
            for each in _best(ended, 2 * count)[::-1]
        }.values()
    )[::-1][:count]


def _new_stems(lexicon: Lexicon, score: float) -> list[tuple[Morph, float]]:
    return [(Morph("", NEW + tail), score) for tail in lexicon.tails]


def parses(
    lexicon: Lexicon, word: str, count: int, new_count: int
) -> tuple[list[Parse], list[Parse]]:
    """Those without a new stem, and those with one."""
    if len(word) > _LONGEST_WORD:
        return [], [Parse(0.0, (Morph("", NEW),), (word,))]
    known, novel = ([list[Parse]() for _ in range(len(word) + 1)] for _ in range(2))
    known[0], silent, (opening, closing) = (
        [_START],
        lexicon.matches(""),
        lexicon.letters.spans(word),
    )
    for start in range(len(word) + 1):
        for chart, width in (known, min(count, _BEAM)), (novel, _NEW_BEAM):
            own = _best(chart[start], width + width * (start == len(word)))
            if silent and own:
                own += _best(_continued(lexicon, own[:2], ""), 4)
            chart[start] = own = _best(own, width + 2 * width * (start == len(word)))
            for end in range(start + 1, len(word) + 1) if own else ():
                if lexicon.matches(word[start:end]):
                    chart[end] += _continued(lexicon, own, word[start:end])
        opened = (
            _extended(lexicon, known[start][:2], _new_stems(lexicon, opening[start]), "")
            if new_count and start < len(word)
            else []
        )
        for end in range(start + 2 - (len(word) == 1), min(start + _LONGEST_STEM, len(word)) + 1):
            novel[end] += [
                Parse(score + closing[end], morphs, (*own[:-1], word[start:end]))
                for score, morphs, own in opened
            ]
    return _finished(lexicon, known[-1], count), _finished(lexicon, novel[-1], new_count)


def glossings(lexicon: Lexicon, given: Sequence[Morpheme], count: int) -> list[Parse]:
    """For morphemes that the user has cut, and perhaps glossed in part."""
    found = [_START]
    for each in given:
        matches = lexicon.with_other_tails(
            (morph, 0.0) for morph in lexicon.by_form.get(each.form, ())
        )
        matches = matches or lexicon.matches(each.form.lower())
        matches = (
            [(Morph(each.form, each.gloss), 0.0)]
            if each.gloss
            else matches
            + _new_stems(lexicon, -2.5 * len(each.form)) * (len(each.form) > 2 or not matches)
        )
        found = _best(_extended(lexicon, found, matches, each.form), 2 * count)
    return _finished(lexicon, found, count)
