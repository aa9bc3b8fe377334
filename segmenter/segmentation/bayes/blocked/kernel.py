"""Resampling a sentence at once: forward filtering, backward sampling, Metropolis-Hastings.

The lattice proposes from the counts without the sentence, so it ignores that the sentence's own
words change them. The Metropolis-Hastings step corrects that. It uses the probabilities that
the backward pass really drew with, so the forward pass is free to cut corners.
"""

import math

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import FREE, JOIN
from segmenter.jit import inline, kernel, prefetch_item
from segmenter.segmentation.bayes.blocked.forward import WINDOW, Lattice, forward, tempered
from segmenter.segmentation.bayes.restaurants.franchise import (
    UNKNOWN,
    Franchise,
    backoff,
    direct,
    unigram,
)
from segmenter.segmentation.bayes.restaurants.seating import (
    Tokens,
    collect,
    move_all,
    prefetch_seats,
    record_places,
    seat_all,
    unseat_all,
    word_end,
    word_start,
)


@kernel
def _backward(
    franchise: Franchise,
    lattice: Lattice,
    rows: int,
    following: int,
    bits: Array,
    draw: bool,
    rng: np.random.Generator,
) -> float:
    """The log probability of proposing `bits`, which are first drawn if `draw` is set."""
    row, log_proposal = rows, 0.0
    while row > 0:
        lengths, total = min(row, lattice.alpha.shape[1]), 0.0
        p_following = unigram(franchise, following)
        for column in range(lengths):
            weight, word = lattice.alpha[row, column], lattice.word[row, column]
            if word != UNKNOWN:
                # Relative to p(following), which every choice shares.
                ratio = backoff(franchise, word)
                if following != UNKNOWN:
                    ratio += direct(franchise, word, following) / p_following
                weight *= tempered(ratio, lattice.tau)
            lattice.choices[column] = weight
            total += weight
        if draw:
            remaining, chosen = rng.random() * total, 0
            for column in range(lengths):
                if lattice.choices[column] > 0:
                    chosen = column
                    remaining -= lattice.choices[column]
                    if remaining < 0:
                        break
            bits[row - chosen - 1 : row] = 0
            bits[row - 1] = 1
        else:
            chosen = row - 1 - word_start(bits, row - 1)
        log_proposal += math.log(lattice.choices[chosen] / total)
        row, following = row - chosen - 1, lattice.word[row, chosen]
    return log_proposal


@inline
def _swap(first: Array, second: Array) -> None:
    for index in range(len(first)):
        first[index], second[index] = second[index], first[index]


@kernel
def _resample(
    franchise: Franchise,
    tokens: Tokens,
    lattice: Lattice,
    low: int,
    high: int,
    tau: float,
    old: Array,
    new: Array,
    rng: np.random.Generator,
) -> bool:
    """Propose new bits at the cuts from `low` to before `high`; return whether they are kept."""
    first, last = word_start(tokens.labels, low - 1), word_end(tokens.labels, high - 1)
    bits, proposal = tokens.labels[first:last], lattice.proposal[: last - first]
    prefetch_seats(franchise, tokens, first, last)
    olds = collect(franchise, tokens, first, last, old, 0)
    log_old = unseat_all(franchise, tokens.places, old, olds)
    forward(franchise, tokens, lattice, (first, low, high, last), old[0].context)
    following = old[olds - 1].word
    log_ratio = -_backward(franchise, lattice, last - first, following, proposal, True, rng)
    changed = False
    for index in range(len(bits)):
        changed |= bits[index] != proposal[index]
    if changed:
        log_return = _backward(franchise, lattice, last - first, following, bits, False, rng)
        # Present words so improbable that their mass underflowed must not freeze the sentence.
        log_ratio = log_ratio + log_return if log_return > -np.inf else np.inf
        _swap(bits, proposal)
        news = collect(franchise, tokens, first, last, new, 0)
    else:
        log_ratio, news = 0.0, olds
        for index in range(olds):
            new[index] = old[index]
    log_ratio += tau * (seat_all(franchise, new, news, rng) - log_old)
    if log_ratio >= 0 or rng.random() < math.exp(log_ratio):
        record_places(tokens.places, new, news)
        return True
    move_all(franchise, new, news, -1)
    move_all(franchise, old, olds, 1)
    if changed:
        _swap(bits, proposal)
    return False


@kernel
def _reseat(
    franchise: Franchise,
    tokens: Tokens,
    first: int,
    last: int,
    customers: Array,
    rng: np.random.Generator,
) -> None:
    """Gibbs steps on the tables alone, for words that cannot change."""
    for index in range(collect(franchise, tokens, first, last, customers, 0)):
        one = customers[index : index + 1]
        unseat_all(franchise, tokens.places, one, 1)
        seat_all(franchise, one, 1, rng)
        record_places(tokens.places, one, 1)


@inline
def _prefetch_sentence(tokens: Tokens, first: int, last: int) -> None:
    for position in range(first, min(last, first + WINDOW), 8):
        prefetch_item(tokens.units, position)
        prefetch_item(tokens.labels, position)
        prefetch_item(tokens.constraints, position)
        prefetch_item(tokens.closes, position)
        prefetch_item(tokens.places, 2 * position)
        prefetch_item(tokens.weights.gram, position)


@inline
def _next_long_word(constraints: Array, first: int, last: int, max_length: int) -> tuple[int, int]:
    """The first span that cannot be cut and does not fit in the lattice, or an empty one."""
    start = first
    for site in range(first, last):
        if constraints[site] != JOIN:
            if site - start >= max_length:
                return start, site + 1
            start = site + 1
    return last, last


@inline
def _any_free(constraints: Array, first: int, last: int) -> bool:
    free = False
    for site in range(first, last):
        free |= constraints[site] == FREE
    return free


@kernel
def sweep(
    franchise: Franchise,
    tokens: Tokens,
    lattice: Lattice,
    offsets: Array,
    order: Array,
    tau: float,
    old: Array,
    new: Array,
    rng: np.random.Generator,
) -> float:
    """Resample the sentences in `order`; return the share of proposals accepted."""
    proposed = accepted = 0
    for index, sentence in enumerate(order):
        upcoming = order[min(index + 1, len(order) - 1)]
        _prefetch_sentence(tokens, offsets[upcoming], offsets[upcoming + 1])
        first, end = offsets[sentence], offsets[sentence + 1]
        while first < end:
            last, onward = _next_long_word(tokens.constraints, first, end, lattice.alpha.shape[1])
            if _any_free(tokens.constraints, first, last):
                # The windows do not depend on the state, so each is a valid block.
                low = first + 1
                high = last if last - low <= WINDOW else low + 1 + int(rng.random() * WINDOW)
                while low < last:
                    accepted += _resample(franchise, tokens, lattice, low, high, tau, old, new, rng)
                    proposed += 1
                    low, high = high, min(high + WINDOW, last)
                first = last
            if first < onward:
                _reseat(franchise, tokens, first, onward, old, rng)
            first = onward
    return accepted / proposed if proposed else 1.0
