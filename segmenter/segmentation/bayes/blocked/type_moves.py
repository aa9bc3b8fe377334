"""Splitting or merging every occurrence of a word at once.

Sentence-level moves cannot do this: no single sentence gains by leaving a frequent word. This is a
search step and not a sampler. The bigram joint alone would glue collocations and strip suffixes,
so a move is judged by that joint, plus the unigram model's, plus a reward for each word.
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, positions_of
from segmenter.corpus.corpus import FREE
from segmenter.jit import inline, kernel
from segmenter.segmentation.bayes.restaurants.franchise import (
    EDGE,
    Franchise,
    drop_tables,
    has_room,
    new_table_weight,
)
from segmenter.segmentation.bayes.restaurants.seating import (
    Tokens,
    collect,
    move_all,
    record_places,
    seat_all,
    unseat_all,
    word_at,
)

# Nats for each word added, and for each occurrence changed. See docs/models.md.
_REWARD, _MARGIN = 3.5, 1.2
# The bigram joint all but never gains this many nats an occurrence.
_HOPELESS = 2.5


class Moves(NamedTuple):
    """Move k flips the bit `cut[k]` units into each span of `length[k]` units that starts at one
    of ``starts[first[k]:last[k]]``."""

    starts: Array
    first: Array
    last: Array
    length: Array
    cut: Array


def _repeated(keys: Array) -> tuple[Array, Array, Array]:
    """An order that groups equal keys, and the extent of each group of two or more."""
    order = np.argsort(keys, kind="stable")
    edges = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    several = np.diff(edges) > 1
    return order, edges[:-1][several], edges[1:][several]


def propose(customers: Array, ends: Array, max_length: int, rng: np.random.Generator) -> Moves:
    """Every split of a repeated word, and every merge of a repeated pair, in random order."""
    words = customers[customers["word"] != EDGE]
    starts = words["slot"].astype(np.int64) // 2
    lengths = ends - starts

    by_word, first, last = _repeated(words["word"])
    length = lengths[by_word[first]]
    split = np.repeat(np.arange(len(first)), length - 1)
    splits = np.stack(
        (first[split], last[split], length[split], positions_of(np.ones_like(length), length))
    )

    seconds = np.flatnonzero(
        (words["context"] != EDGE) & (lengths + np.roll(lengths, 1) <= max_length)
    )
    by_pair, first, last = _repeated(
        words["context"][seconds] * np.int64(2**32) + words["word"][seconds]
    )
    second = seconds[by_pair[first]]
    cut = lengths[second - 1]
    merges = np.stack((first + len(starts), last + len(starts), cut + lengths[second], cut))

    moves = np.concatenate((splits, merges), axis=1)
    moves = np.ascontiguousarray(moves[:, rng.permutation(moves.shape[1])])
    return Moves(np.concatenate((starts[by_word], starts[seconds[by_pair] - 1])), *moves)


@inline
def _applicable(tokens: Tokens, moves: Moves, index: int, touched: Array, chosen: Array) -> int:
    """Keep the occurrences that are free, apart, and as they were when the move was listed."""
    count, length, reached = 0, moves.length[index], 0
    for start in moves.starts[moves.first[index] : moves.last[index]]:
        if start < reached or touched[start] or touched[start + length - 1]:
            continue
        if tokens.constraints[start + moves.cut[index] - 1] == FREE:
            chosen[count], count, reached = start, count + 1, start + length
    return count


@kernel
def _collect_spans(
    franchise: Franchise, tokens: Tokens, starts: Array, length: int, customers: Array
) -> int:
    count, first = 0, starts[0]
    for index, start in enumerate(starts):
        # Adjacent spans go together, or the customer between them would be listed twice.
        if index + 1 == len(starts) or starts[index + 1] != start + length:
            count = collect(franchise, tokens, first, start + length, customers, count)
            first = starts[min(index + 1, len(starts) - 1)]
    return count


@inline
def _flip(labels: Array, starts: Array, cut: int) -> None:
    for start in starts:
        labels[start + cut - 1] ^= 1


@inline
def _log_rising(franchise: Franchise, word: int, change: int) -> float:
    """How a Dirichlet-process joint changes when the word gains `change` tokens."""
    entry = franchise.words[word]
    mass = new_table_weight(franchise) * entry.g0
    return math.lgamma(entry.context_customers + change + mass) - math.lgamma(
        entry.context_customers + mass
    )


@kernel
def _hurdle(
    franchise: Franchise, tokens: Tokens, start: int, cut: int, length: int, count: int
) -> float:
    """By how much the bigram joint must rise for the move to be kept."""
    added = -count if tokens.labels[start + cut - 1] else count
    left, right = (
        word_at(franchise, tokens, start, start + cut),
        word_at(franchise, tokens, start + cut, start + length),
    )
    gain = _log_rising(franchise, word_at(franchise, tokens, start, start + length), -added)
    if left == right:
        gain += _log_rising(franchise, left, 2 * added)
    else:
        gain += _log_rising(franchise, left, added) + _log_rising(franchise, right, added)
    total = franchise.totals[0].tokens + new_table_weight(franchise)
    gain -= math.lgamma(total + added) - math.lgamma(total)
    return _MARGIN * count - gain - _REWARD * added


@kernel
def attempt(
    franchise: Franchise,
    tokens: Tokens,
    moves: Moves,
    begin: int,
    touched: Array,
    chosen: Array,
    old: Array,
    new: Array,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Try moves from `begin` until the franchise is full; return where to go on, and those kept."""
    kept = 0
    for index in range(begin, len(moves.cut)):
        starts, length = (
            chosen[: _applicable(tokens, moves, index, touched, chosen)],
            moves.length[index],
        )
        if len(starts) < 2:
            continue
        if not has_room(franchise, 3 * len(starts) + length):
            return index, kept
        hurdle = _hurdle(franchise, tokens, starts[0], moves.cut[index], length, len(starts))
        if hurdle > _HOPELESS * (len(starts) + 10):
            continue
        olds = _collect_spans(franchise, tokens, starts, length, old)
        log_old = unseat_all(franchise, tokens.places, old, olds)
        _flip(tokens.labels, starts, moves.cut[index])
        news = _collect_spans(franchise, tokens, starts, length, new)
        tables = franchise.totals[0].tables
        if seat_all(franchise, new, news, rng) > log_old + hurdle:
            record_places(tokens.places, new, news)
            for start in starts:
                touched[start : start + length] = True
            kept += 1
        else:
            move_all(franchise, new, news, -1)
            drop_tables(franchise, tables)  # or every later draw would walk past them
            move_all(franchise, old, olds, 1)
            _flip(tokens.labels, starts, moves.cut[index])
    return len(moves.cut), kept
