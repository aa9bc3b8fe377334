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
from segmenter.jit import inline, kernel, prefetch_item, rarely
from segmenter.segmentation.bayes.restaurants.franchise import (
    EDGE,
    UNKNOWN,
    Franchise,
    backoff,
    child,
    direct,
    novel_share,
    prefetch_child,
    unigram,
)
from segmenter.segmentation.bayes.restaurants.seating import (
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
_NEGLIGIBLE = 1e-3
_MOST = 1e150

# A prefix of some word in the trie: where it starts, and the change of scale since then.
_PREFIX = np.dtype([("row", np.uint64), ("node", np.int64), ("scale", np.float64)], align=True)
# A known word that may precede the next: its share of the forward mass, and how it backs off.
_CONTEXT = np.dtype([("word", np.int64), ("mass", np.float64), ("backoff", np.float64)], align=True)


class Lattice(NamedTuple):
    """Scratch space. Rows are positions in the block; column l is the word of l + 1 units.

    Attributes
    ----------
    alpha, word
        The forward mass and the id of each word that ends at a position. Each row has its own
        scale.
    spelled
        The mass of each new word so far, before it pays for stopping.
    backed_off
        Each row's mass that backs off to the unigram restaurant, as a share of its total.
    contexts, context_counts
        Each row's known words that are worth asking for more.
    step, stop
        The base's weights, out of logarithms and raised to the power `tau`.
    """

    alpha: Array
    word: Array
    spelled: Array
    backed_off: Array
    contexts: Array
    context_counts: Array
    prefixes: Array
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
        np.zeros(max_length),
        np.zeros(rows),
        np.zeros((rows, max_length), _CONTEXT),
        np.zeros(rows, np.int64),
        np.zeros(max_length + 1, _PREFIX),
        np.zeros(max_length),
        np.zeros(rows, np.uint8),
        np.exp(tau * tokens.weights.step),
        np.exp(tau * tokens.weights.stop),
        tau,
    )


@inline
def _tempered(probability: float, tau: float) -> float:
    return probability**tau if rarely(tau != 1) else probability


@inline
def _spell(lattice: Lattice, row: np.uint64, gram: np.uint64, begun: float, carry: float) -> float:
    """Extend every new word by a unit, end each at `row`, and return their mass."""
    spelled, last_column, total = lattice.spelled, lattice.step.shape[1] - 1, 0.0
    arriving = begun
    for index in range(len(spelled)):
        column, place = np.uint64(index), np.uint64(min(index, last_column))
        mass = arriving * lattice.step[gram, place]
        arriving, spelled[column] = spelled[column] * carry, mass
        mass *= lattice.stop[gram, place]
        lattice.alpha[row, column], lattice.word[row, column] = mass, UNKNOWN
        total += mass
    return total


@inline
def _known_mass(franchise: Franchise, lattice: Lattice, start: np.uint64, word: int) -> float:
    """``sum_v alpha[start, v] p(word | v)``: backing off is summed once for all words."""
    p_word, tau = unigram(franchise, word), lattice.tau
    mass = lattice.backed_off[start] * _tempered(p_word, tau)
    for index in range(lattice.context_counts[start]):
        context = lattice.contexts[start, np.uint64(index)]
        extra = direct(franchise, context.word, word)
        if rarely(tau != 1):
            smooth = context.backoff * p_word
            extra = (smooth + extra) ** tau - smooth**tau
        mass += context.mass * extra
    return mass


@kernel
def _forward(
    franchise: Franchise,
    tokens: Tokens,
    lattice: Lattice,
    span: tuple[int, int, int, int],
    previous: int,
) -> None:
    """Fill the lattice from `first` to `last`, where only cuts from `low` to `high` may change."""
    first, low, high, last = span
    alpha, prefixes, tau = lattice.alpha, lattice.prefixes, lattice.tau
    novel = _tempered(novel_share(franchise), tau)
    context = lattice.contexts[0, 0]
    context.word, context.mass, context.backoff = previous, 1.0, backoff(franchise, previous)
    lattice.context_counts[0], lattice.backed_off[0] = 1, _tempered(context.backoff, tau)
    alive, rescale = 0, 0.0
    for position in range(first, last):
        start, row = np.uint64(position - first), np.uint64(position - first + 1)
        begun = 0.0
        if position == first or low <= position < high:
            begun = novel * lattice.backed_off[start]
            prefix = prefixes[np.uint64(alive)]
            prefix.row, prefix.node, prefix.scale, alive = start, EDGE, 1.0, alive + 1
        unit = tokens.units[np.uint64(position)]
        next_unit = tokens.units[np.uint64(min(position + 1, last - 1))]
        ahead = tokens.weights.gram[np.uint64(min(position + 6, last - 1))]
        prefetch_item(lattice.step, ahead)
        prefetch_item(lattice.stop, ahead)
        total = _spell(lattice, row, np.uint64(tokens.weights.gram[position]), begun, rescale)

        # Known words replace the guesses that took them for new.
        backed_off, kept, known = total, 0, 0
        for index in range(alive):
            prefix = prefixes[np.uint64(index)]
            began, node, scale = prefix.row, child(franchise, prefix.node, unit), prefix.scale
            prefetch_child(franchise, node, next_unit)
            column = start - began
            if franchise.words[np.uint64(node)].g0 > 0:
                guess, mass = (
                    alpha[row, column],
                    scale * _known_mass(franchise, lattice, began, node),
                )
                alpha[row, column], lattice.word[row, column] = mass, node
                context, known = lattice.contexts[row, np.uint64(known)], known + 1
                context.word, context.mass, context.backoff = node, mass, backoff(franchise, node)
                total += mass - guess
                backed_off += mass * _tempered(context.backoff, tau) - guess
            prefix = prefixes[np.uint64(kept)]
            prefix.row, prefix.node, prefix.scale = began, node, scale
            kept += (node != UNKNOWN) & (np.int64(column) + 1 < alpha.shape[1])

        rescale, alive, worthy = 1 / total, kept, 0
        lattice.backed_off[row] = max(backed_off * rescale, 1 / _MOST)
        for index in range(known):
            mass = lattice.contexts[row, np.uint64(index)].mass * rescale
            lattice.contexts[row, np.uint64(worthy)] = lattice.contexts[row, np.uint64(index)]
            lattice.contexts[row, np.uint64(worthy)].mass = mass
            worthy += mass > _NEGLIGIBLE
        lattice.context_counts[row] = worthy
        for index in range(alive):
            prefix = prefixes[np.uint64(index)]
            prefix.scale = min(prefix.scale * rescale, _MOST)
        if tokens.constraints[np.uint64(position)] == BREAK:
            alive, rescale = 0, 0.0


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
