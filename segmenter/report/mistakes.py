"""Where a segmentation or a tagging departs from gold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import JOINERS, code_points, nfc, visible
from segmenter.corpus.span_index import span_keys
from segmenter.report.by_word import FATES, WordTable

_CONTEXT = 8
_LETTER_AND_JOINERS = re.compile(f"[{JOINERS}]*[^{JOINERS}][{JOINERS}]*")


@dataclass
class Mistake:
    """One kind of mistake, and the words around its first occurrence."""

    found: str
    gold: str
    count: int
    context: tuple[str, str, str]


class Words:
    """The tokens of some sentences, none of them empty, numbered through them all.

    Attributes
    ----------
    firsts : (sentences + 1,)
        The number of each sentence's first token.
    starts : (tokens + 1,)
        Of each token in `text`, which has a space after each.
    """

    def __init__(self, sentences: list[list[str]]) -> None:
        self.sentences = sentences
        self.firsts = offsets_of(map(len, sentences))
        self.text = " ".join(map(" ".join, sentences)) + " "
        self.points = code_points(self.text).view(np.int32)
        self.starts = np.append(0, np.flatnonzero(self.points == ord(" ")) + 1)

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def ends(self) -> Array:
        """Each token's sentence, and the number of letters up to its end there, as one number."""
        letters = self.starts - np.arange(len(self.starts))
        rows = np.repeat(np.arange(len(self.sentences)), np.diff(self.firsts))
        places = (rows << 32) + letters[1:] - letters[self.firsts[rows]]
        places[self.firsts[1:] - 1] |= 2**32 - 1  # sentences end together in any normal form
        return places

    @cached_property
    def lexicon(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.sentences))

    @cached_property
    def ranked(self) -> tuple[list[str], Array]:
        """The distinct words in the order of a `WordTable`, and each token's place among them."""
        words = sorted(self.lexicon, key=lambda word: (-self.lexicon[word], word))
        place_of = {word: place for place, word in enumerate(words)}
        return words, np.array([place_of[word] for word in chain.from_iterable(self.sentences)])

    def keys(self, firsts: Array, ends: Array) -> Array:
        """A hash of each stretch of tokens."""
        return span_keys(self.points, self.starts[firsts], self.starts[ends])

    def spelled(self, firsts: Array, ends: Array) -> list[str]:
        """The text of each stretch of tokens."""
        spans = zip(self.starts[firsts].tolist(), (self.starts[ends] - 1).tolist(), strict=True)
        return [self.text[start:end] if start < end else "" for start, end in spans]

    def in_context(self, firsts: Array, ends: Array) -> list[tuple[str, str, str]]:
        """Each stretch of tokens, with the neighbours in its sentence before and after it."""
        rows = np.searchsorted(self.firsts, firsts, "right") - 1
        before = self.spelled(np.maximum(firsts - _CONTEXT, self.firsts[rows]), firsts)
        after = self.spelled(ends, np.minimum(ends + _CONTEXT, self.firsts[rows + 1]))
        return list(zip(before, self.spelled(firsts, ends), after, strict=True))


class Alignment:
    """The found and the gold tokens of the same sentences."""

    def __init__(self, found: Words, gold: Words) -> None:
        self.found, self.gold = found, gold
        # For each gold token: how many found tokens end before it, and whether one ends with it.
        self._found_before = np.searchsorted(found.ends, gold.ends)
        self._has_end = found.ends[self._found_before] == gold.ends

    def mistakes(self, most: int) -> dict[str, list[Mistake]]:
        """Under: several gold words as one. Over: one gold word as several. Crossing: the rest."""
        # How many of each side's tokens stand before each boundary that both have.
        edges = np.append(0, self._found_before[self._has_end] + 1)
        gold_edges = np.append(0, np.flatnonzero(self._has_end) + 1)
        split, joined = np.diff(edges) > 1, np.diff(gold_edges) > 1

        def commonest(is_of_kind: Array) -> list[Mistake]:
            stretches = np.flatnonzero(is_of_kind)
            keys = self.found.keys(edges[stretches], edges[stretches + 1])
            keys += np.uint64(3) * self.gold.keys(gold_edges[stretches], gold_edges[stretches + 1])
            _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            order = np.lexsort((firsts, -counts))[:most]
            shown = stretches[firsts[order]]
            contexts = self.found.in_context(edges[shown], edges[shown + 1])
            golds = self.gold.spelled(gold_edges[shown], gold_edges[shown + 1])
            return [
                Mistake(context[1], gold, count, context)
                for context, gold, count in zip(
                    contexts, golds, counts[order].tolist(), strict=True
                )
            ]

        return {
            "under": commonest(joined & ~split),
            "over": commonest(split & ~joined),
            "crossing": commonest(split & joined),
        }

    @cached_property
    def fates(self) -> Array:
        """For each gold token, an index into `FATES`. It is cut if a boundary is inside it, and
        glued if an edge has none."""
        found_through = self._found_before + self._has_end
        is_cut = self._found_before > np.append(0, found_through[:-1])
        is_glued = ~(self._has_end & np.roll(self._has_end, 1))
        return is_cut + 2 * is_glued

    def by_word(self) -> WordTable:
        words, places = self.gold.ranked
        cells = np.bincount(places * len(FATES) + self.fates, minlength=len(words) * len(FATES))
        return WordTable(words, cells.reshape(-1, len(FATES)))

    def tallies(self) -> Array:
        """Each sentence's right, found and gold tokens."""
        right = np.add.reduceat(
            self.fates == FATES.index("found"), self.gold.firsts[:-1], dtype=int
        )
        return np.column_stack((right, np.diff(self.found.firsts), np.diff(self.gold.firsts)))


def _around(words: Sequence[str], start: int, end: int) -> tuple[str, str, str]:
    before, after = words[max(start - _CONTEXT, 0) : start], words[end : end + _CONTEXT]
    return " ".join(before), " ".join(words[start:end]), " ".join(after)


def marked(found: list[str], gold: list[str]) -> list[tuple[str, str]]:
    """Pieces of the sentence, each with the boundary after it: right, extra or missed."""
    text = "".join(found)
    cuts = set(accumulate(len(visible(word)) for word in found))
    truth = set(accumulate(len(visible(word)) for word in gold))
    letters = _LETTER_AND_JOINERS.findall(text)
    pieces = []
    for start, end in pairwise([0, *sorted(cuts | truth)]):
        verdict = "missed" if end not in cuts else "right" if end in truth else "extra"
        pieces.append(("".join(letters[start:end]), verdict))
    return pieces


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
