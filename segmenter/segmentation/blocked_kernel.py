"""Resampling a sentence at once: forward filtering, backward sampling, Metropolis-Hastings.

The lattice proposes from the counts without the sentence, so it ignores that the sentence's own
words change them. The Metropolis-Hastings step corrects that. It uses the probabilities that
the backward pass really drew with, so the forward pass is free to cut corners.
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, FREE
from segmenter.jit import inline, kernel
from segmenter.segmentation.franchise import (
    EDGE,
    UNKNOWN,
    Franchise,
    backoff,
    child,
    direct,
    novel_share,
    unigram,
)
from segmenter.segmentation.seating import (
    Tokens,
    collect,
    move_all,
    record_places,
    seat_all,
    unseat_all,
    word_end,
    word_start,
)

# Longer sentences are resampled this many sites at a time: acceptance falls with length.
WINDOW = 200
# Sharper proposals would underflow. The acceptance step applies the rest of tau.
SHARPEST_PROPOSAL = 2.0
# A previous word with less of the forward mass than this only backs off.
_NEGLIGIBLE = 1e-4
_LEAST, _MOST = 1e-200, 1e100


class Lattice(NamedTuple):
    """Scratch space. Rows are positions in the block; column l is the word of l + 1 units.

    Attributes
    ----------
    alpha, word
        The forward mass and the id of each word that ends at a position.
    rescale
        One over the factor by which each position's total mass exceeds the one before.
    step, stop
        The base's weights, out of logarithms and raised to the power `tau`.
    """

    alpha: Array
    word: Array
    rescale: Array
    contexts: Array
    choices: Array
    proposal: Array
    step: Array
    stop: Array
    tau: float


def new_lattice(tokens: Tokens, max_length: int, tau: float) -> Lattice:
    rows, tau = WINDOW + 3 * max_length + 2, min(float(tau), SHARPEST_PROPOSAL)
    return Lattice(
        np.zeros((rows, max_length)),
        np.zeros((rows, max_length), np.int32),
        np.zeros(rows),
        np.zeros(max_length, np.int64),
        np.zeros(max_length),
        np.zeros(rows, np.uint8),
        np.exp(tau * tokens.weights.step),
        np.exp(tau * tokens.weights.stop),
        tau,
    )


@inline
def _tempered(probability: float, tau: float) -> float:
    return probability if tau == 1 else probability**tau


@inline
def _normalise(lattice: Lattice, row: int) -> None:
    """Bring the words that end at `row`, each scaled as at its start, to a sum of 1."""
    factor, total = 1.0, 0.0
    lengths = min(row, lattice.alpha.shape[1])
    for column in range(lengths):
        mass = lattice.alpha[np.uint64(row), np.uint64(column)]
        mass = min(max(mass * factor, _LEAST), _MOST) if mass > 0 else 0.0
        lattice.alpha[np.uint64(row), np.uint64(column)] = mass
        total += mass
        factor = min(factor * lattice.rescale[np.uint64(row - column - 1)], 1 / _LEAST)
    lattice.rescale[row] = 1 / total if total > 0 else 1.0
    for column in range(lengths):
        lattice.alpha[np.uint64(row), np.uint64(column)] *= lattice.rescale[row]


@kernel
def _forward(
    franchise: Franchise,
    tokens: Tokens,
    lattice: Lattice,
    span: tuple[int, int, int, int],
    context: int,
) -> None:
    """Fill the lattice from `first` to `last`, where only cuts from `low` to `high` may change."""
    first, low, high, last = span
    alpha, ids, tau = lattice.alpha, lattice.word, lattice.tau
    max_length, last_column = alpha.shape[1], lattice.step.shape[1] - 1
    novel = _tempered(novel_share(franchise), tau)
    alpha[: last - first + 1] = 0
    ids[: last - first + 1] = UNKNOWN
    alpha[0, 0], ids[0, 0], lattice.rescale[0] = 1.0, context, 1.0
    for start in range(first, last):
        row = start - first
        if row > 0:
            _normalise(lattice, row)
            if start < low or start >= high:
                continue
        # Backing off does not depend on the next word, so it is summed once for all of them.
        backed_off, contexts = 0.0, 0
        for column in range(max(min(row, max_length), 1)):
            mass, previous = (
                alpha[np.uint64(row), np.uint64(column)],
                ids[np.uint64(row), np.uint64(column)],
            )
            if previous != UNKNOWN:
                lattice.contexts[contexts] = column
                contexts += mass > _NEGLIGIBLE
                mass *= _tempered(backoff(franchise, previous), tau)
            backed_off += mass
        node, spelled = EDGE, novel * backed_off
        for column in range(min(max_length, last - start)):
            position, place = np.uint64(start + column), np.uint64(min(column, last_column))
            gram = np.uint64(tokens.weights.gram[position])
            spelled *= lattice.step[gram, place]
            mass = spelled * lattice.stop[gram, place]
            if node != UNKNOWN:
                node = child(franchise, node, tokens.units[position])
                if franchise.words[np.uint64(node)].g0 > 0:
                    ids[row + column + 1, column] = node
                    p_word = unigram(franchise, node)
                    mass = backed_off * _tempered(p_word, tau)
                    for index in range(contexts):
                        previous = ids[row, lattice.contexts[index]]
                        extra = direct(franchise, previous, node)
                        if tau != 1 and extra > 0:
                            smooth = backoff(franchise, previous) * p_word
                            extra = (smooth + extra) ** tau - smooth**tau
                        mass += alpha[row, lattice.contexts[index]] * extra
            alpha[np.uint64(row + column + 1), np.uint64(column)] = max(mass, _LEAST)
            if tokens.constraints[position] == BREAK:
                break
    _normalise(lattice, last - first)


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
                weight *= _tempered(ratio, lattice.tau)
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
    olds = collect(franchise, tokens, first, last, old, 0)
    log_old = unseat_all(franchise, tokens.places, old, olds)
    _forward(franchise, tokens, lattice, (first, low, high, last), old[0].context)
    following = old[olds - 1].word
    log_ratio = -_backward(franchise, lattice, last - first, following, proposal, True, rng)
    changed = False
    for index in range(len(bits)):
        changed |= bits[index] != proposal[index]
    if changed:
        log_ratio += _backward(franchise, lattice, last - first, following, bits, False, rng)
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
    for sentence in order:
        first, last = offsets[sentence], offsets[sentence + 1]
        free = False
        for site in range(first, last):
            free |= tokens.constraints[site] == FREE
        if not free:
            _reseat(franchise, tokens, first, last, old, rng)
            continue
        # The windows do not depend on the state, so each is a valid block.
        low = first + 1
        high = last if last - low <= WINDOW else low + 1 + int(rng.random() * WINDOW)
        while low < last:
            accepted += _resample(franchise, tokens, lattice, low, high, tau, old, new, rng)
            proposed += 1
            low, high = high, min(high + WINDOW, last)
    return accepted / proposed if proposed else 1.0
