"""Scores of a segmentation, as wordseg defines them."""

import math
from collections.abc import Sequence

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus import alignment
from segmenter.corpus.corpus import Corpus
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.segmentation.lexicon.word_table import (
    WordTypes,
    count_types,
    empty_like,
    find_all,
    new_table,
)


def _as_number(bits: Array) -> int:
    """Site k is bit k, so that one operation serves all sites."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def _count_exact_tokens(labels: int, gold: int, sites: int) -> int:
    """A token is exact if both sides end it, and neither cuts it since a boundary of both."""
    shared = labels & gold
    uncut = (labels | gold) ^ ((1 << sites) - 1)
    token_starts = (shared << 1) | 1
    # From each start, the addition's carry runs along the uncut sites, and stops at the next cut.
    next_cuts = uncut + token_starts
    return (next_cuts & shared).bit_count()


def token_fscore(labels: Array, gold: Array) -> float:
    exact = _count_exact_tokens(_as_number(labels), _as_number(gold), len(labels))
    return 2 * exact / int(labels.sum() + gold.sum())


def _pairs_within_words(bits: Array) -> int:
    lengths = np.diff(np.flatnonzero(bits != 0), prepend=-1)
    return int((lengths * (lengths - 1) // 2).sum())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _precision_recall(name: str, right: int, predicted: int, gold: int) -> Record:
    return {
        f"{name}_precision": _ratio(right, predicted),
        f"{name}_recall": _ratio(right, gold),
        f"{name}_fscore": _ratio(2 * right, predicted + gold),
    }


def sizes(words: WordTypes) -> Record:
    types, tokens = len(words.counts), int(words.counts.sum())
    return {"types": types, "tokens": tokens, "type_token_ratio": types / tokens}


class Scorer:
    """Scores segmentations of `corpus` against the spaced lines `gold`.

    Words are compared by their characters, so it does not matter how those were cut into units,
    and either side may have a boundary inside one. BPA counts the sites between units, and any
    other that either side uses.
    """

    def __init__(self, corpus: Corpus, gold: Sequence[str]) -> None:
        if not len(corpus):
            raise InputError("there is no text to score")
        characters = alignment.decomposed(gold)
        self.sentences, self.gold = corpus.sentences, alignment.character_bits(gold)
        self.unit_ends = (
            None if len(characters) == len(corpus) else alignment.last_characters(corpus)
        )
        self.table = new_table(characters)
        self.gold_table = empty_like(self.table)
        self.gold_types = len(count_types(self.gold_table, self.gold).counts)
        self._gold_number = _as_number(self.gold)
        self.gold_tokens = int(np.count_nonzero(self.gold))

    def __call__(self, labels: Array, words: WordTypes | None = None) -> Record:
        """Of a bit for each unit. `words` may save counting the types again."""
        return self._of_characters(self._bits(labels), words if self.unit_ends is None else None)

    def rand_index(self, labels: Array) -> Record:
        return self._rand_index(self._bits(labels))

    def of_lines(self, predicted: Sequence[str]) -> Record:
        bits = alignment.character_bits(predicted)
        return self._of_characters(bits) | self._rand_index(bits)

    def _bits(self, labels: Array) -> Array:
        """One for each character."""
        if self.unit_ends is None:
            return labels
        bits = np.zeros_like(self.gold)
        bits[self.unit_ends] = labels
        return bits

    def _sites(self, bits: Array) -> Array | slice:
        """The characters that end a unit, or a word of either side."""
        if self.unit_ends is None:
            return slice(None)
        used = bits | self.gold
        used[self.unit_ends] = 1
        return used.view(bool)

    def _rand_index(self, bits: Array) -> Record:
        """Of the two ways to group the units into tokens, adjusted for chance."""
        sites = self._sites(bits)
        found, gold = bits[sites], self.gold[sites]
        own, truth, both = map(_pairs_within_words, (found, gold, found | gold))
        expected = _ratio(own * truth, math.comb(len(gold), 2))
        room = (own + truth) / 2 - expected
        return {"adjusted_rand_index": (both - expected) / room if room else 1.0}

    def _of_characters(self, bits: Array, words: WordTypes | None = None) -> Record:
        words = words or count_types(self.table, bits)
        types, tokens = len(words.counts), int(words.counts.sum())
        ends, gold_tokens = self.sentences, self.gold_tokens
        sites = len(bits[self._sites(bits)]) - ends
        right = int(np.count_nonzero(bits & self.gold))
        exact = _count_exact_tokens(_as_number(bits), self._gold_number, len(bits))
        right_types = int(np.count_nonzero(find_all(self.gold_table, words.starts, words.ends)))
        return {
            **sizes(words),
            "bpa": (sites - tokens - gold_tokens + 2 * right) / sites if sites else 1.0,
            **_precision_recall("token", exact, tokens, gold_tokens),
            **_precision_recall("type", right_types, types, self.gold_types),
            **_precision_recall("boundary_all", right + ends, tokens + ends, gold_tokens + ends),
            **_precision_recall("boundary_noedge", right - ends, tokens - ends, gold_tokens - ends),
        }
