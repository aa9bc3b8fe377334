"""The joint probability by which starts are compared, without gold.

The chain's own joint is a poor judge between segmentations of different grain: a spelling model
refitted to a lexicon pays nothing for having learnt it, which rewards long words. Here each word
and each spelling is predicted only from those earlier in the text.
"""

import math

import numpy as np

from segmenter.arrays import Array, offsets_of, positions_of
from segmenter.corpus.corpus import Corpus
from segmenter.jit import kernel
from segmenter.segmentation.lexicon.word_table import (
    WordTable,
    count_types,
    empty_like,
    find_all,
    word_ends,
)

_DISCOUNTS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.9)
_STRENGTHS = (1.0, 30.0, 300.0, 3000.0)


@kernel
def _seat_in_turn(
    contexts: Array,
    dishes: Array,
    log_base: Array,
    d: Array,
    a: Array,
    counts: Array,
    opens: Array,
    log_p: Array,
) -> None:
    """Pitman-Yor prediction of each event from those before it, with expected table counts.

    ``counts[level, id]`` holds a dish's customers and tables, then a restaurant's.
    """
    for event in range(len(log_p)):
        log_scale = min(log_base[event], 0.0) if counts[0, dishes[event, 0], 0] == 0 else 0.0
        p = math.exp(log_base[event] - log_scale)
        for level in range(len(d)):
            dish, restaurant = (
                counts[level, dishes[event, level]],
                counts[level, contexts[event, level]],
            )
            old, new = dish[0] - d[level] * dish[1], (a[level] + d[level] * restaurant[3]) * p
            opens[level] = new / (old + new)
            p = (old + new) / (a[level] + restaurant[2])
        log_p[event] = math.log(p) + log_scale
        customer = 1.0
        for level in range(len(d) - 1, -1, -1):
            dish, restaurant = (
                counts[level, dishes[event, level]],
                counts[level, contexts[event, level]],
            )
            dish[0], restaurant[2] = dish[0] + customer, restaurant[2] + customer
            customer *= opens[level]
            dish[1], restaurant[3] = dish[1] + customer, restaurant[3] + customer


def _dense(first: Array, second: Array) -> Array:
    return np.unique(first * np.int64(2**31) + second, return_inverse=True)[1]


def predict_in_turn(symbols: Array, log_base: Array, order: int) -> Array:
    """Each symbol's log probability given the past, under the best parameters on a grid.

    Symbol 0 ends a sequence, and no context reaches past it.
    """
    contexts, dishes = (np.zeros((len(symbols), order), np.int32) for _ in range(2))
    previous = symbols
    for level in range(order):
        if level:
            previous = np.roll(symbols, level) * (previous > 0 if level > 1 else 1)
            contexts[:, level] = _dense(contexts[:, level - 1], previous)
        dishes[:, level] = _dense(contexts[:, level], symbols)

    def predict(parameters: Array) -> Array:
        counts, log_p = np.zeros((order, dishes.max() + 1, 4)), np.empty(len(symbols))
        d, a = parameters
        _seat_in_turn(contexts, dishes, log_base, d, a, counts, np.empty(order), log_p)
        return log_p

    chosen = np.array([[0.6] * order, [1.0] * order])
    best = predict(chosen)
    for level in range(order):
        for row, values in ((1, _STRENGTHS), (0, _DISCOUNTS)):
            for value in values:
                tried = chosen.copy()
                tried[row, level] = value
                if value != chosen[row, level] and (log_p := predict(tried)).sum() > best.sum():
                    chosen, best = tried, log_p
    return best


def prequential_log_joint(corpus: Corpus, table: WordTable, labels: Array) -> float:
    """Of a word bigram model over a trigram model of spellings, both learnt as the text goes."""
    table = empty_like(table)
    starts, ends, _ = count_types(table, labels)
    by_age = np.argsort(starts)
    starts, ends = starts[by_age], ends[by_age]

    slots = offsets_of(ends - starts + 1)
    letters = np.zeros(slots[-1], np.int64)
    letters[positions_of(slots[:-1], slots[1:] - 1)] = corpus.units[positions_of(starts, ends)] + 1
    uniform = np.full(len(letters), -math.log(len(corpus.alphabet) + 1))
    log_g0 = np.zeros(table.cursors[0])
    log_g0[find_all(table, starts, ends)] = np.add.reduceat(
        predict_in_turn(letters, uniform, 3), slots[:-1]
    )

    cuts = word_ends(labels)
    words = find_all(table, np.concatenate(([0], cuts[:-1])), cuts)
    words = np.insert(words, np.searchsorted(cuts, corpus.offsets[1:]) + 1, 0)
    return float(predict_in_turn(words, log_g0[words] + math.log(0.5), 2).sum())
