"""The most probable segmentation under counts that do not change.

Unknown words are all alike as contexts, so a position needs only the best path that ends in one,
and a path for each known word that ends there.
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, positions_of
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import cast_int, inline, kernel, record
from segmenter.segmentation.bayes.bases.spelling import SpanWeights
from segmenter.segmentation.bayes.restaurants.franchise import (
    EDGE,
    UNKNOWN,
    Franchise,
    backoff,
    child,
    direct,
    intern,
    intern_pair,
    log_probability,
    novel_share,
    prefetch_child,
    unigram,
)

# Rows are reused in a ring, which must be longer than any word.
_RING = 128
LOGS = record(unigram=np.float64, backoff=np.float64)
_PATH = record(score=np.float64, word=np.int32, length=np.int32)
# Of a position: the best score with its last word backed off, that word's length, and how many
# paths end in a known word.
_ROW = record(backed_off=np.float64, length=np.int32, known=np.int32)
_PREFIX = record(start=np.int32, node=np.int32)


@kernel
def fill(
    franchise: Franchise,
    units: Array,
    offsets: Array,
    g0: Array,
    dishes: Array,
    pairs: Array,
    ids: Array,
    logs: Array,
) -> None:
    """Give an empty franchise the counts of a `FrozenModel`, and `logs` its logarithms."""
    totals = franchise.totals[0]
    for index in range(len(ids)):
        ids[index] = intern(franchise, units, offsets[index], offsets[index + 1])
        word = franchise.words[ids[index]]
        word.g0, word.customers, word.tables = g0[index], dishes[index, 0], dishes[index, 1]
        totals.customers += word.customers
        totals.unigram_tables += word.tables
    for context, word_index, customers, tables in pairs:
        pair = franchise.pairs[intern_pair(franchise, ids[context], ids[word_index])]
        pair.customers, pair.tables = customers, tables
        franchise.words[ids[context]].context_customers += customers
        franchise.words[ids[context]].context_tables += tables
    for node in ids:
        logs[node].unigram = math.log(unigram(franchise, node))
        logs[node].backoff = math.log(backoff(franchise, node))


class _Search(NamedTuple):
    """Attributes
    ----------
    spelled : (max_length,)
        The score of the new word of each length, before it pays for stopping.
    ended
        The same after it has paid, or minus infinity if the word is known.
    back : (n + 1, max_length)
        For the known word of each length that ends at a position, the length of the word before.
    best : (n + 1,)
        `_ROW.length`, which precedes any word that has no entry in `back`.
    """

    rows: Array
    paths: Array
    prefixes: Array
    spelled: Array
    ended: Array
    back: Array
    best: Array


@inline
def _row(position: int) -> np.uint64:
    return np.uint64(position & (_RING - 1))


@inline
def _spell(search: _Search, weights: SpanWeights, position: int, begun: float) -> None:
    spelled, ended = search.spelled, search.ended
    gram, last = np.uint64(weights.gram[np.uint64(position)]), weights.step.shape[1] - 1
    step, stop = weights.step[gram, last], weights.stop[gram, last]
    for index in range(len(spelled)):
        column = np.uint64(index)
        if index < last:
            score, paid = begun + weights.step[gram, column], weights.stop[gram, column]
        else:
            score, paid = begun + step, stop
        begun, spelled[column], ended[column] = spelled[column], score, score + paid


@inline
def _reach(
    franchise: Franchise, logs: Array, search: _Search, start: int, word: int
) -> tuple[float, int]:
    """The best score of a known word from `start`, and the length of the word before it."""
    row = search.rows[_row(start)]
    score, previous = row.backed_off + logs[np.uint64(word)].unigram, row.length
    for index in range(row.known * franchise.parameters.bigrams):
        path = search.paths[_row(start), np.uint64(index)]
        extra = direct(franchise, path.word, word) if path.score > score else 0.0
        if extra > 0:
            p = extra + backoff(franchise, path.word) * unigram(franchise, word)
            if path.score + math.log(p) > score:
                score, previous = path.score + math.log(p), path.length
    return score, previous


@inline
def _best_unknown(search: _Search) -> tuple[float, int]:
    best, length = -np.inf, 0
    for column, score in enumerate(search.ended):
        length = column + 1 if score > best else length
        best = max(best, score)
    return best, length


@kernel
def _decode(
    franchise: Franchise,
    logs: Array,
    units: Array,
    constraints: Array,
    offsets: Array,
    weights: SpanWeights,
    search: _Search,
    labels: Array,
) -> None:
    max_length, log_novel = len(search.spelled), math.log(novel_share(franchise))
    for sentence in range(len(offsets) - 1):
        first, last, alive = offsets[sentence], offsets[sentence + 1], 0
        row, path = search.rows[_row(first)], search.paths[_row(first), 0]
        row.backed_off, row.length, row.known = logs[EDGE].backoff, 0, 1
        path.score, path.word, path.length = 0.0, EDGE, 0
        for position in range(first, last):
            before = constraints[np.uint64(position - 1)] if position > first else BREAK
            if before == BREAK:
                search.spelled[:], alive = -np.inf, 0
            if before != JOIN:
                prefix, alive = search.prefixes[np.uint64(alive)], alive + 1
                prefix.start, prefix.node = position, EDGE
            _spell(
                search, weights, position, -np.inf if before == JOIN else row.backed_off + log_novel
            )
            end, kept, known, backed_off, best_length = position + 1, 0, 0, -np.inf, 0
            for index in range(alive):
                prefix = search.prefixes[np.uint64(index)]
                start, node = (
                    prefix.start,
                    child(franchise, prefix.node, units[np.uint64(position)]),
                )
                prefetch_child(franchise, node, units[np.uint64(min(end, last - 1))])
                length = end - start
                if franchise.words[np.uint64(node)].g0 > 0:
                    score, previous = _reach(franchise, logs, search, start, node)
                    search.back[np.uint64(end), np.uint64(length - 1)] = previous
                    search.ended[np.uint64(length - 1)] = -np.inf
                    path, known = search.paths[_row(end), np.uint64(known)], known + 1
                    path.score, path.word, path.length = score, node, length
                    score += logs[np.uint64(node)].backoff
                    best_length = length if score >= backed_off else best_length
                    backed_off = max(score, backed_off)
                prefix = search.prefixes[np.uint64(kept)]
                prefix.start, prefix.node = start, node
                kept += (node != UNKNOWN) & (length < max_length)
            unknown, unknown_length = _best_unknown(search)
            row, alive = search.rows[_row(end)], kept
            row.length = unknown_length if unknown > backed_off else best_length
            row.backed_off, row.known = max(unknown, backed_off), known
            search.best[np.uint64(end)] = row.length
        _trace_back(franchise, search, first, last, labels)


@inline
def _trace_back(franchise: Franchise, search: _Search, first: int, end: int, labels: Array) -> None:
    best, length = _best_unknown(search)
    best += log_probability(franchise, UNKNOWN, EDGE)
    for path in search.paths[_row(end), : search.rows[_row(end)].known]:
        score = path.score + log_probability(franchise, path.word, EDGE)
        if score >= best:
            best, length = score, path.length
    while end > first:
        labels[end - 1], length = 1, max(length, 1)
        previous = cast_int(search.back[end, length - 1])
        end -= length
        length = previous or cast_int(search.best[end])


def segment(
    franchise: Franchise, logs: Array, corpus: Corpus, weights: SpanWeights, max_length: int
) -> Array:
    # A word that no lattice could hold is decoded without its middle.
    starts, ends = corpus.unbreakable(max_length)
    dropped = positions_of(starts + 1, ends - max_length + 1)
    units, constraints, gram = (
        np.delete(each, dropped) for each in (corpus.units, corpus.constraints, weights.gram)
    )
    search = _Search(
        np.zeros(_RING, _ROW),
        np.zeros((_RING, max_length), _PATH),
        np.zeros(max_length + 1, _PREFIX),
        np.zeros(max_length),
        np.zeros(max_length),
        np.zeros((len(units) + 1, max_length), np.uint8),
        np.zeros(len(units) + 1, np.uint8),
    )
    offsets = corpus.offsets - np.searchsorted(dropped, corpus.offsets)
    labels = np.zeros(len(units), np.uint8)
    _decode(
        franchise, logs, units, constraints, offsets, weights._replace(gram=gram), search, labels
    )
    return np.insert(labels, dropped - np.arange(len(dropped)), 0)
