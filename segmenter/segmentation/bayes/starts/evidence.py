"""The joint probability by which starts are compared, without gold.

The chain's own joint is a poor judge between segmentations of different grain: a spelling model
refitted to a lexicon pays nothing for having learnt it, which rewards long words. Here each word
and each spelling is predicted only from those earlier in the text.
"""

import math

import numpy as np

from segmenter.arrays import Array, offsets_of, positions_of
from segmenter.corpus.corpus import Corpus
from segmenter.jit import kernel, record
from segmenter.segmentation.lexicon.word_table import (
    WordTable,
    count_types,
    empty_like,
    find_all,
    word_ends,
)

_DISCOUNTS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.9)
_STRENGTHS = (1.0, 30.0, 300.0, 3000.0)
_COUNTS = record(customers=np.float64, tables=np.float64)


@kernel
def _seat_in_turn(
    contexts: Array,
    dishes: Array,
    log_base: Array,
    d: Array,
    a: Array,
    dish_counts: Array,
    restaurant_counts: Array,
    opens: Array,
    log_p: Array,
) -> None:
    """Pitman-Yor prediction of each event from those before it, with expected table counts.

    Level by level, from the empty context up::

        p = (c[dish] - d t[dish] + (a + d t[restaurant]) p) / (a + c[restaurant])

    `contexts` and `dishes` are (events, levels) ids, and both counts are (levels, ids). `opens`
    is scratch space for each level's chance of a new table.
    """
    for event in range(len(log_p)):
        # A new symbol's probability is proportional to its base's, which may underflow.
        is_new = dish_counts[0, dishes[event, 0]].customers == 0
        log_scale = min(log_base[event], 0.0) if is_new else 0.0
        p = math.exp(log_base[event] - log_scale)
        for level in range(len(d)):
            dish = dish_counts[level, dishes[event, level]]
            restaurant = restaurant_counts[level, contexts[event, level]]
            old = dish.customers - d[level] * dish.tables
            new = (a[level] + d[level] * restaurant.tables) * p
            opens[level] = new / (old + new)
            p = (old + new) / (a[level] + restaurant.customers)
        log_p[event] = math.log(p) + log_scale
        arriving = 1.0
        for level in range(len(d) - 1, -1, -1):
            dish = dish_counts[level, dishes[event, level]]
            restaurant = restaurant_counts[level, contexts[event, level]]
            dish.customers += arriving
            restaurant.customers += arriving
            arriving *= opens[level]
            dish.tables += arriving
            restaurant.tables += arriving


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

    def predict(discount: Array, strength: Array) -> Array:
        counts = [np.zeros((order, ids.max() + 1), _COUNTS) for ids in (dishes, contexts)]
        opens, log_p = np.empty(order), np.empty(len(symbols))
        _seat_in_turn(
            contexts, dishes, log_base, discount, strength, counts[0], counts[1], opens, log_p
        )
        return log_p

    chosen = {"discount": np.full(order, 0.6), "strength": np.full(order, 1.0)}
    best = predict(**chosen)

    def attempt(level: int, **values: float) -> None:
        nonlocal chosen, best
        at_level = np.arange(order) == level
        tried = chosen | {key: np.where(at_level, values[key], chosen[key]) for key in values}
        changed = any(values[key] != chosen[key][level] for key in values)
        if changed and (log_p := predict(**tried)).sum() > best.sum():
            chosen, best = tried, log_p

    for level in range(order):
        for strength in _STRENGTHS:
            attempt(level, strength=strength)
        for discount in _DISCOUNTS:
            attempt(level, discount=discount)
    # A higher discount can stand in for strength, along a ridge that single steps cannot climb.
    for discount in _DISCOUNTS[-2:]:
        attempt(order - 1, discount=discount, strength=1.0)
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
