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
    WordTable,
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
    """Scores labels over the units of `table`, against `gold`."""

    def __init__(self, table: WordTable, sentences: int, gold: Array) -> None:
        self.table, self.sentences, self.gold = empty_like(table), sentences, gold
        self.gold_table = empty_like(table)
        self.gold_types = len(count_types(self.gold_table, gold).counts)
        self.gold_tokens = int(np.count_nonzero(gold))

    def __call__(self, labels: Array, words: WordTypes | None = None) -> Record:
        """`words` saves counting the types of `labels` again."""
        if words is None:
            words = count_types(self.table, labels)
        types, tokens = len(words.counts), int(words.counts.sum())
        ends, gold_tokens = self.sentences, self.gold_tokens
        right = int(np.count_nonzero(labels & self.gold))
        right_types = int(np.count_nonzero(find_all(self.gold_table, words.starts, words.ends)))
        return {
            **sizes(words),
            "bpa": _accuracy(tokens + gold_tokens - 2 * right, len(labels) - ends),
            **_precision_recall(
                "token", _count_exact_tokens(labels, self.gold), tokens, gold_tokens
            ),
            **_precision_recall("type", right_types, types, self.gold_types),
            **_precision_recall("boundary_all", right + ends, tokens + ends, gold_tokens + ends),
            **_precision_recall("boundary_noedge", right - ends, tokens - ends, gold_tokens - ends),
        }


def _accuracy(wrong: int, sites: int) -> float:
    return (sites - wrong) / sites if sites else 1.0


def score_lines(predicted: Sequence[str], gold: Sequence[str], corpus: Corpus) -> Record:
    """Score spaced lines of the same text, which may put a boundary inside a unit.

    BPA counts the sites between the units of `corpus`, and any other that either side uses.
    """
    if not len(corpus):
        raise InputError("there is no text to score")
    characters, offsets = alignment.decomposed(gold)
    labels, truth = alignment.character_bits(predicted), alignment.character_bits(gold)
    scores = Scorer(new_table(characters), len(offsets) - 1, truth)(labels)
    sites = labels | truth
    sites[alignment.last_characters(corpus)] = 1
    wrong = int(np.count_nonzero(labels != truth))
    return scores | {"bpa": _accuracy(wrong, int(np.count_nonzero(sites)) - corpus.sentences)}
