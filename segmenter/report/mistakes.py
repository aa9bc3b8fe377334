"""Where a segmentation or a tagging departs from gold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from segmenter.corpus.characters import nfc

_CONTEXT = 8


class Stretch(NamedTuple):
    """The words between two neighbouring boundaries that both sides have."""

    found: tuple[str, ...]
    gold: tuple[str, ...]


@dataclass
class Mistake:
    """One kind of mistake, and the words around its first occurrence."""

    found: str
    gold: str
    count: int
    context: tuple[str, str, str]


@dataclass
class Mistakes:
    under: list[Mistake] = field(default_factory=list)
    over: list[Mistake] = field(default_factory=list)
    crossing: list[Mistake] = field(default_factory=list)


def _differences(found: list[str], gold: list[str]) -> Iterator[tuple[Stretch, int]]:
    """Each stretch that differs, and the index of its first found word."""
    i = j = 0
    while i < len(found) and j < len(gold):
        first, first_gold, lead = i, j, len(found[i]) - len(gold[j])
        i, j = i + 1, j + 1
        while (lead < 0 and i < len(found)) or (lead > 0 and j < len(gold)):
            if lead < 0:
                lead, i = lead + len(found[i]), i + 1
            else:
                lead, j = lead - len(gold[j]), j + 1
        if i - first > 1 or j - first_gold > 1:
            yield Stretch(tuple(found[first:i]), tuple(gold[first_gold:j])), first


def _around(words: Sequence[str], start: int, end: int) -> tuple[str, str, str]:
    before, after = words[max(start - _CONTEXT, 0) : start], words[end : end + _CONTEXT]
    return " ".join(before), " ".join(words[start:end]), " ".join(after)


def segmentation_mistakes(found: list[list[str]], gold: list[list[str]], most: int) -> Mistakes:
    """Under: several gold words as one. Over: one gold word as several. Crossing: the rest."""
    counts: Counter[Stretch] = Counter()
    first: dict[Stretch, tuple[list[str], int]] = {}
    for words, truth in zip(found, gold, strict=True):
        for stretch, index in _differences(words, truth):
            counts[stretch] += 1
            first.setdefault(stretch, (words, index))
    mistakes = Mistakes()
    for stretch, count in counts.most_common():
        kind = (
            mistakes.under
            if len(stretch.found) == 1
            else mistakes.over
            if len(stretch.gold) == 1
            else mistakes.crossing
        )
        if len(kind) < most:
            words, index = first[stretch]
            context = _around(words, index, index + len(stretch.found))
            kind.append(Mistake(" ".join(stretch.found), " ".join(stretch.gold), count, context))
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
