"""The most probable segmentation under counts that do not change."""

import math

import numpy as np

from segmenter.arrays import Array, positions_of
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import cast_int, kernel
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
    unigram,
)

# Rows of scores are reused in a ring, which must be longer than any word.
_RING = 128


@kernel
def fill(
    franchise: Franchise,
    units: Array,
    offsets: Array,
    g0: Array,
    dishes: Array,
    pairs: Array,
    ids: Array,
) -> None:
    """Give an empty franchise the counts of a `FrozenModel`."""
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


@kernel
def _decode(
    franchise: Franchise,
    units: Array,
    constraints: Array,
    offsets: Array,
    weights: SpanWeights,
    scores: Array,
    ids: Array,
    known: Array,
    back: Array,
    labels: Array,
) -> None:
    """``scores[j % _RING, l]`` is the best path whose last word ends at j and has l + 1 units;
    ``back[j, l]`` is the column of the word before that one."""
    max_length, last_column = scores.shape[1], weights.step.shape[1] - 1
    log_novel = math.log(novel_share(franchise))
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1]
        scores[first % _RING, 0], ids[first % _RING, 0] = 0.0, EDGE
        stretch = first  # no word reaches back past a known boundary
        lengths = 1
        for start in range(first, last):
            row = np.uint64(start % _RING)
            backed_off, best_column, contexts = -np.inf, 0, 0
            for column in range(lengths):
                score = scores[row, column]
                if ids[row, column] != UNKNOWN and franchise.parameters.bigrams:
                    known[contexts], contexts = column, contexts + 1
                    score += math.log(backoff(franchise, ids[row, column]))
                if score > backed_off:
                    backed_off, best_column = score, column
            if start > first and constraints[start - 1] == JOIN:
                backed_off, contexts = -np.inf, 0
            node, spelled = EDGE, backed_off + log_novel
            for column in range(max_length):
                position, place = np.uint64(start + column), np.uint64(min(column, last_column))
                gram = np.uint64(weights.gram[position])
                spelled += weights.step[gram, place]
                score, previous, word = spelled + weights.stop[gram, place], best_column, UNKNOWN
                if node != UNKNOWN:
                    node = child(franchise, node, units[position])
                    if franchise.words[node].g0 > 0:
                        word, p_word = node, unigram(franchise, node)
                        score = backed_off + math.log(p_word)
                        for before in known[:contexts]:
                            extra = direct(franchise, ids[row, before], word)
                            if extra > 0:
                                p = extra + backoff(franchise, ids[row, before]) * p_word
                                if scores[row, before] + math.log(p) > score:
                                    score, previous = scores[row, before] + math.log(p), before
                end = np.uint64(start + column + 1)
                scores[end % np.uint64(_RING), column], ids[end % np.uint64(_RING), column] = (
                    score,
                    word,
                )
                back[end, column] = previous
                if constraints[position] == BREAK:
                    break
            lengths = min(start + 1 - stretch, max_length)
            if constraints[start] == BREAK:
                stretch = start + 1
        best, chosen = -np.inf, 0
        for column in range(lengths):
            score = scores[last % _RING, column] + log_probability(
                franchise, ids[last % _RING, column], EDGE
            )
            if score > best:
                best, chosen = score, column
        while last > first:
            labels[last - 1] = 1
            last, chosen = last - chosen - 1, cast_int(back[last, chosen])


def segment(franchise: Franchise, corpus: Corpus, weights: SpanWeights, max_length: int) -> Array:
    units = corpus.units
    # A word that no lattice could hold is decoded without its middle.
    starts, ends = corpus.unbreakable(max_length)
    kept = np.delete(np.arange(len(units)), positions_of(starts + 1, ends - max_length + 1))
    labels, found = np.zeros(len(units), np.uint8), np.zeros(len(kept), np.uint8)
    _decode(
        franchise,
        units[kept],
        corpus.constraints[kept],
        np.searchsorted(kept, corpus.offsets),
        weights._replace(gram=weights.gram[kept]),
        np.empty((_RING, max_length)),
        np.empty((_RING, max_length), np.int32),
        np.empty(max_length, np.int64),
        np.empty((len(units) + 1, max_length), np.uint8),
        found,
    )
    labels[kept] = found
    return labels
