"""Where a segmentation or a tagging departs from gold."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import nfc

_CONTEXT = 8


@dataclass
class Mistake:
    """One kind of mistake, and the words around its first occurrence."""

    found: str
    gold: str
    count: int
    context: tuple[str, str, str]


def _shared_ends(sides: Sequence[list[list[str]]]) -> list[Array]:
    """For each side, how many of its words stand before each boundary that both sides have."""
    places = []
    for sentences in sides:
        firsts = offsets_of(map(len, sentences))
        ends = offsets_of(map(len, chain.from_iterable(sentences)))
        rows = np.repeat(np.arange(len(sentences)), np.diff(firsts))
        places.append((rows << 32) + ends[1:] - ends[firsts[rows]])
        places[-1][firsts[1:] - 1] |= 2**32 - 1  # sentences end together in any normal form
    _, *shared = np.intersect1d(places[0], places[1], assume_unique=True, return_indices=True)
    return [np.append(0, indices + 1) for indices in shared]


def _around(words: Sequence[str], start: int, end: int) -> tuple[str, str, str]:
    before, after = words[max(start - _CONTEXT, 0) : start], words[end : end + _CONTEXT]
    return " ".join(before), " ".join(words[start:end]), " ".join(after)


def segmentation_mistakes(
    found: list[list[str]], gold: list[list[str]], most: int
) -> dict[str, list[Mistake]]:
    """Under: several gold words as one. Over: one gold word as several. Crossing: the rest."""
    own, truth = (list(chain.from_iterable(side)) for side in (found, gold))
    ends, gold_ends = _shared_ends((found, gold))
    spans = np.column_stack((ends[:-1], ends[1:], gold_ends[:-1], gold_ends[1:]))
    spans = spans[(np.diff(ends) > 1) | (np.diff(gold_ends) > 1)]
    stretches = [(" ".join(own[a:b]), " ".join(truth[c:d])) for a, b, c, d in spans.tolist()]
    first_seen = dict(zip(reversed(stretches), spans[::-1, 0].tolist(), strict=True))
    firsts = offsets_of(map(len, found)).tolist()
    mistakes: dict[str, list[Mistake]] = {"under": [], "over": [], "crossing": []}
    for (words, wanted), count in Counter(stretches).most_common():
        kind = "under" if " " not in words else "over" if " " not in wanted else "crossing"
        if len(mistakes[kind]) < most:
            row = bisect_right(firsts, start := first_seen[words, wanted]) - 1
            start -= firsts[row]
            context = _around(found[row], start, start + words.count(" ") + 1)
            mistakes[kind].append(Mistake(words, wanted, count, context))
    return mistakes


def marked(found: list[str], gold: list[str]) -> list[tuple[str, str]]:
    """Pieces of the sentence, each with the boundary after it: right, extra or missed."""
    text = "".join(found)
    cuts, truth = set(accumulate(map(len, found))), set(accumulate(map(len, gold)))
    return [
        (text[start:end], "missed" if end not in cuts else "right" if end in truth else "extra")
        for start, end in pairwise([0, *sorted(cuts | truth)])
    ]


def confusions(
    words: list[list[str]], tags: list[list[str]], gold: Sequence[Sequence[str | None]], most: int
) -> list[Mistake]:
    found: dict[tuple[str, str], Mistake] = {}
    for sentence, own, truth in zip(words, tags, gold, strict=True):
        for index, (tag, wanted) in enumerate(zip(own, truth, strict=True)):
            pair = tag, nfc(wanted or tag)
            if pair[0] != pair[1]:
                found.setdefault(
                    pair, Mistake(*pair, 0, _around(sentence, index, index + 1))
                ).count += 1
    return sorted(found.values(), key=lambda mistake: -mistake.count)[:most]
