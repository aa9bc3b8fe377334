"""The analyses that a word might have, each with the evidence that does not depend on its place."""

import math
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from segmenter.documents.labels import Morph, class_of, is_stem, parts
from segmenter.documents.sentence import Morpheme
from segmenter.glossing import parsing
from segmenter.glossing.chooser import LINKS
from segmenter.glossing.lexicon import EDGE, Analysis, Lexicon
from segmenter.glossing.parsing import Parse
from segmenter.glossing.spelling import spelled

Features = list[tuple[str, float]]
# A word that was seen this often is not parsed.
FAMILIAR = 4
# How many parses without a new stem and with one, for a word that was seen so often.
_COUNTS = {0: (12, 4), 1: (4, 0), FAMILIAR: (0, 0)}
_MOST_SEEN, _FAR = 10, 5.0


def bucket(count: float) -> int:
    return min(int(math.log2(count + 1) + 0.5), 6)


@lru_cache(maxsize=2**18)
def hashed(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "replace"))


class Candidate(NamedTuple):
    """Attributes
    ----------
    names, values
        Of its features, the names by their hashes.
    places
        Where in the text the word had this analysis.
    new
        The indices of the stems that are not in the lexicon.
    attributes, links
        What is crossed with its context, and with its neighbours' links.
    """

    morphs: Analysis = ()
    spellings: tuple[str, ...] = ()
    places: Sequence[int] = ()
    new: tuple[int, ...] = ()
    attributes: Sequence[int] = ()
    links: Sequence[int] = (0,) * LINKS
    names: tuple[int, ...] = ()
    values: tuple[float, ...] = ()

    def plus(self, features: Features, morphs: Analysis = ()) -> "Candidate":
        names, values = zip(*features, strict=True) if features else ((), ())
        return Candidate(
            morphs or self.morphs,
            *self[1:6],
            (*self.names, *map(hashed, names)),
            self.values + values,
        )


def _candidate(parse: Parse, places: Sequence[int]) -> Candidate:
    morphs = parse.morphs
    glosses = [hashed(each.gloss) for each in morphs]
    labels = hashed(" ".join(["labels", *map(class_of, morphs)]))
    stem = next((g for g, each in zip(glosses, morphs, strict=True) if is_stem(each)), glosses[0])
    new = tuple(k for k, each in enumerate(morphs) if not each.form)
    return Candidate(
        morphs,
        parse.spellings,
        places,
        new,
        [labels, *glosses],
        [labels, glosses[0], glosses[-1], stem],
    )


def _shape_features(lexicon: Lexicon, parse: Parse) -> Iterator[tuple[str, float]]:
    morphs, spellings = parse.morphs, parse.spellings
    kinds = ["", *map(class_of, morphs), ""]
    yield f"size {min(len(morphs), 6)} stems {sum(map(is_stem, morphs))}", 1
    yield "labels " + " ".join(kinds), 1
    for k, (morph, letters) in enumerate(zip(morphs, spellings, strict=True)):
        before, after = "".join(spellings[:k])[-1:], "".join(spellings[k + 1 :])[:1]
        yield f"pair {kinds[k]} {kinds[k + 1]}", 1
        yield f"triple {kinds[k]} {kinds[k + 1]} {kinds[k + 2]}", 1
        if not morph.form:
            yield f"new size {min(len(letters), 9)}", 1
            yield f"new ends {letters[-1:]} {kinds[k + 2]}", 1
            yield f"new ends2 {letters[-2:]} {bool(after)}", 1
            yield f"new begins {letters[:2]} {bool(before)}", 1
            continue
        count, own = lexicon.counts.get(morph, 0), lexicon.spellings.get(morph, {}).get(letters)
        spelling = "changed" if own is None else "seen" if own else "as written"
        if not count and morph.form == letters and morph.form not in lexicon.by_form:
            yield "analogy", 1
        elif is_stem(morph):
            yield f"stem {spelling} {min(len(letters), 6)}", 1
            yield f"stem count {bucket(count)} {spelling}", 1
            yield f"gloss {morph.gloss}", 1
        else:
            yield f"affix {spelling} {min(len(letters), 3)} {bucket(count)}", 1
            yield f"affix {morph.gloss} {letters} after {before}", 1
            yield f"affix {morph.gloss} {letters} before {after}", 1
    yield from _neighbours(lexicon, morphs)


def _neighbours(lexicon: Lexicon, morphs: Sequence[Morph]) -> Iterator[tuple[str, float]]:
    def size(morph: Morph) -> int:
        return bucket(lexicon.counts.get(morph, 0)) // 2

    for before, morph in pairwise((EDGE, *morphs, EDGE)):
        if before.form and (morph.form or morph == EDGE):
            seen = min(bucket(lexicon.following.get(before, {}).get(morph, 0)), 2)
            yield (
                f"follows {is_stem(before)} {morph == EDGE} {seen} {size(before)}",
                1,
            )
            if is_stem(before):
                yield "suits", lexicon.suits(before, morph) / 2
        elif before == EDGE and morph.form:
            has_opened = morph in lexicon.following.get(EDGE, ())
            yield f"opens {is_stem(morph)} {has_opened} {size(morph)}", 1


def _scored(lexicon: Lexicon, letters: str, morphs: Analysis) -> Parse:
    spellings = spelled(letters, tuple(morph.form for morph in morphs))
    score = sum(map(lexicon.score, (EDGE, *morphs), (*morphs, EDGE)))
    score += sum(
        dict(lexicon.matches(own)).get(morph, -3)
        for morph, own in zip(morphs, spellings, strict=True)
    )
    return Parse(score, morphs, spellings)


def _fits(morphs: Analysis, given: tuple[Morpheme, ...]) -> bool:
    pairs = zip(morphs, given, strict=False)
    return len(morphs) == len(given) and all(
        m.form == g.form and g.gloss in (None, m.gloss) for m, g in pairs
    )


def candidates(
    lexicon: Lexicon, letters: str, given: tuple[Morpheme, ...] = ()
) -> tuple[list[Candidate], Features]:
    """For a word, or for the morphemes that it is `given`. Also the features of "none of these"."""
    seen = {
        own: places
        for own, places in lexicon.analyses.get(letters, {}).items()
        if not given or _fits(own, given)
    }
    seen = dict(sorted(seen.items(), key=lambda item: -len(item[1]))[:_MOST_SEEN])
    total = sum(map(len, seen.values()))
    counts = _COUNTS[max(least for least in _COUNTS if least <= total)]
    if given:
        found = parsing.glossings(lexicon, given, max(counts[0], 1))
    else:
        found = [
            each
            for own in (parsing.parses(lexicon, letters, *counts) if any(counts) else ())
            for each in own
        ]
    found = [_scored(lexicon, letters, own) for own in seen] + [
        each for each in found if each.morphs not in seen
    ]
    best, familiar = max((each.score for each in found), default=0), min(bucket(total), 3)
    result = []
    for parse in found:
        places, gap = seen.get(parse.morphs, []), max(parse.score - best, -15)
        new = tuple(k for k, morph in enumerate(parse.morphs) if not morph.form)
        features: Features = [
            ("parse", gap / 3),
            (f"parse {familiar} {bool(new)}", gap / 3),
            (f"gap {min(bucket(-gap), 4)} {bool(total)}", 1),
        ]
        if places:
            features += [
                ("seen", 1),
                (f"seen {bucket(len(places))} of {bucket(total)}", 1),
                ("share", math.log(len(places) / total)),
            ]
            features += [(f"word {letters} {' '.join(m.gloss for m in parse.morphs)}", 1)]
        else:
            features += [(f"unseen {familiar} {bool(new)}", 1), ("new", len(new))]
        if places or not total or gap > -_FAR:
            result.append(
                _candidate(parse, places).plus(features + list(_shape_features(lexicon, parse)))
            )
    fit = bucket(-best / max(len(letters), 1) * 2)
    has_known = any(not each.new for each in result)
    return result, [
        ("none", 1),
        (f"none {bucket(total)} {min(len(seen), 3)}", 1),
        (f"none {familiar} {fit} {has_known}", 1),
        (f"none size {familiar} {bucket(len(letters))}", 1),
    ]


def core_of(morph: Morph) -> str:
    return parts(morph.gloss)[0]
