"""Scores of a segmentation, as wordseg defines them."""

from collections.abc import Sequence

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus import alignment
from segmenter.corpus.corpus import Corpus
from segmenter.errors import InputError
from segmenter.jit import kernel
from segmenter.mcmc.chain import Record
from segmenter.segmentation.lexicon.word_table import (
    WordTypes,
    count_types,
    empty_like,
    find_all,
    new_table,
)


@kernel
def _count_exact_tokens(labels: Array, gold: Array) -> int:
    exact, agreed = 0, 1
    for site in range(len(labels)):
        both = labels[site] & gold[site]
        exact += both & agreed
        agreed = both | (agreed & ~(labels[site] | gold[site]))
    return exact


def token_fscore(labels: Array, gold: Array) -> float:
    return 2 * _count_exact_tokens(labels, gold) / int(labels.sum() + gold.sum())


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
        self.gold_tokens = int(np.count_nonzero(self.gold))

    def __call__(self, labels: Array, words: WordTypes | None = None) -> Record:
        """Of a bit for each unit. `words` may save counting the types again."""
        if self.unit_ends is None:
            return self._of_characters(labels, words)
        bits = np.zeros_like(self.gold)
        bits[self.unit_ends] = labels
        return self._of_characters(bits)

    def of_lines(self, predicted: Sequence[str]) -> Record:
        return self._of_characters(alignment.character_bits(predicted))

    def _sites(self, bits: Array) -> int:
        if self.unit_ends is None:
            return len(bits) - self.sentences
        used = bits | self.gold
        used[self.unit_ends] = 1
        return int(np.count_nonzero(used)) - self.sentences

    def _of_characters(self, bits: Array, words: WordTypes | None = None) -> Record:
        words = words or count_types(self.table, bits)
        types, tokens = len(words.counts), int(words.counts.sum())
        ends, gold_tokens, sites = self.sentences, self.gold_tokens, self._sites(bits)
        right = int(np.count_nonzero(bits & self.gold))
        right_types = int(np.count_nonzero(find_all(self.gold_table, words.starts, words.ends)))
        return {
            **sizes(words),
            "bpa": (sites - tokens - gold_tokens + 2 * right) / sites if sites else 1.0,
            **_precision_recall("token", _count_exact_tokens(bits, self.gold), tokens, gold_tokens),
            **_precision_recall("type", right_types, types, self.gold_types),
            **_precision_recall("boundary_all", right + ends, tokens + ends, gold_tokens + ends),
            **_precision_recall("boundary_noedge", right - ends, tokens - ends, gold_tokens - ends),
        }
