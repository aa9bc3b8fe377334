"""Seating a text's words in the franchise, and taking them out again."""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel, prefetch_item, record
from segmenter.segmentation.bayes.bases.spelling import SpanWeights, log_g0
from segmenter.segmentation.bayes.restaurants.franchise import (
    EDGE,
    NONE,
    Franchise,
    intern,
    intern_pair,
    log_probability,
    move,
    open_table,
    prefetch_pair,
    seat,
)

# Keeps a very long word's probability above zero.
LEAST_LOG_G0 = -500.0

CUSTOMER = record(slot=np.int32, context=np.int32, word=np.int32, place=np.int32)


class Tokens(NamedTuple):
    """A segmented text, and where each of its tokens sits.

    Attributes
    ----------
    closes : (n,)
        Whether a sentence ends after each unit.
    places : (2 n,) int32
        Slot 2 i is for the word that starts at unit i, and 2 i + 1 for the `$` after unit i.
    weights
        Of G0 in the unigram restaurant.
    """

    units: Array
    labels: Array
    constraints: Array
    closes: Array
    places: Array
    weights: SpanWeights


@inline
def word_at(franchise: Franchise, tokens: Tokens, start: int, end: int) -> int:
    word = intern(franchise, tokens.units, start, end)
    if franchise.words[word].g0 == 0:
        franchise.words[word].g0 = math.exp(max(log_g0(tokens.weights, start, end), LEAST_LOG_G0))
    return word


@inline
def word_start(labels: Array, position: int) -> int:
    """The start of the word that holds the unit at `position`."""
    while position > 0 and not labels[position - 1]:
        position -= 1
    return position


@inline
def word_end(labels: Array, position: int) -> int:
    while not labels[position]:
        position += 1
    return position + 1


@inline
def prefetch_seats(franchise: Franchise, tokens: Tokens, first: int, last: int) -> None:
    """Start loading the tables of the words from `first` to `last`."""
    for position in range(first, last):
        begins = tokens.labels[position - 1]
        prefetch_item(franchise.tables, begins * tokens.places[np.uint64(2 * position)])


@kernel
def collect(
    franchise: Franchise, tokens: Tokens, first: int, last: int, customers: Array, count: int
) -> int:
    """Append the customers that depend on the words from `first` to `last`; return the count.

    Those are the words themselves, and the word or `$` that follows them.
    """
    context = EDGE
    if first > 0 and not tokens.closes[first - 1]:
        context = word_at(franchise, tokens, word_start(tokens.labels, first - 1), first)
    start = first
    while start < last or (start == last and context != EDGE):
        end = word_end(tokens.labels, start)
        word = word_at(franchise, tokens, start, end)
        customer = customers[count]
        customer.slot, customer.context, customer.word = 2 * start, context, word
        context, count = word, count + 1
        if tokens.closes[end - 1] and end <= last:
            customer = customers[count]
            customer.slot, customer.context, customer.word = 2 * end - 1, word, EDGE
            context, count = EDGE, count + 1
        start = end
    return count


@kernel
def seat_all(franchise: Franchise, customers: Array, count: int, rng: np.random.Generator) -> float:
    """Seat customers one by one; return the log of the product of their probabilities."""
    total = 0.0
    for index in range(count):
        customer = customers[index]
        total += log_probability(franchise, customer.context, customer.word)
        customer.place = seat(franchise, customer.context, customer.word, rng)
    return total


@kernel
def unseat_all(franchise: Franchise, places: Array, customers: Array, count: int) -> float:
    """Undo, and return the value of, a `seat_all` that ended in the present seating."""
    for customer in customers[:count]:
        table = franchise.tables[places[customer.slot]]
        prefetch_item(franchise.pairs, table.dish)
        prefetch_item(franchise.tables, table.parent)
        prefetch_pair(franchise, customer.context, customer.word)
    total = 0.0
    for index in range(count - 1, -1, -1):
        customer = customers[index]
        customer.place = places[customer.slot]
        move(franchise, customer.place, -1)
        total += log_probability(franchise, customer.context, customer.word)
    return total


@kernel
def move_all(franchise: Franchise, customers: Array, count: int, change: int) -> None:
    for index in range(count):
        move(franchise, customers[index].place, change)


@kernel
def record_places(places: Array, customers: Array, count: int) -> None:
    for index in range(count):
        places[customers[index].slot] = customers[index].place


@kernel
def copy_seating(
    franchise: Franchise, places: Array, customers: Array, count: int, parents: Array, copies: Array
) -> None:
    """Seat customers as they sat in another franchise, whose tables had `parents`."""
    for index in range(count):
        customer = customers[index]
        customer.place = customer.word
        if franchise.parameters.bigrams:
            table = places[customer.slot]
            if copies[table] == NONE:
                parent = parents[table]
                if copies[parent] == NONE:
                    copies[parent] = open_table(franchise, franchise.words, customer.word, NONE)
                pair = intern_pair(franchise, customer.context, customer.word)
                copies[table] = open_table(franchise, franchise.pairs, pair, copies[parent])
            customer.place = copies[table]
        move(franchise, customer.place, 1)


@kernel
def favour_listed(franchise: Franchise, tokens: Tokens, offsets: Array, mass: float) -> None:
    for index in range(len(offsets) - 1):
        franchise.words[word_at(franchise, tokens, offsets[index], offsets[index + 1])].g0 += mass


@kernel
def fill_words(
    franchise: Franchise, tokens: Tokens, starts: Array, ends: Array, words: Array
) -> None:
    for index in range(len(words)):
        words[index] = word_at(franchise, tokens, starts[index], ends[index])


def is_possible(customers: Array, places: Array, parents: Array) -> bool:
    """Whether each table serves one pair, under a unigram table that serves its word."""
    tables = places[customers["slot"]]
    upper = parents[tables]

    def agree(at: Array, field: str) -> bool:
        served = np.zeros(len(parents), np.int32)
        served[at] = customers[field]
        return np.array_equal(served[at], customers[field])

    nested = bool(tables.all() and upper.all() and not parents[upper].any())
    return nested and agree(tables, "context") and agree(upper, "word")
