"""What follows the units on a site's left, and mirrored, what precedes those on its right.

Inside a word the next unit is easy to guess. At a word's end many may follow, and so may an edge.
"""

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import Corpus
from segmenter.jit import inline, kernel, record
from segmenter.segmentation.cues.families.grams import LEFT, Grams, across, beside, log, put
from segmenter.segmentation.lexicon.substrings import UNIQUE

_ORDERS, _DETAILED_ORDERS = 8, 5
_A_SUMMARY, _AN_ORDER = 6, 5
# Over what comes next to a context, c times each: the number of kinds and the sum of c log c.
# Every edge is a kind of its own.
_NEXT = record(edges=np.float32, kinds=np.float32, c_log_c=np.float64)


@inline
def _extended(grams: Grams, site: int, side: int, order: int) -> np.uint64:
    return across(grams, site, order, 1) if side == LEFT else across(grams, site, 1, order)


@kernel
def _tally(grams: Grams, log_counts: Array, following: Array) -> None:
    for start in range(len(grams.ids)):
        opens = grams.room[LEFT, start] == 1
        for length in range(1, _ORDERS + 1):
            gram = np.uint64(grams.ids[start, length - 1])
            if gram == UNIQUE:
                break
            for side in range(2):
                at_edge = grams.room[1, start + length - 1] == 0 if side == LEFT else opens
                longer = np.uint64(UNIQUE if at_edge else grams.ids[start - side, length])
                tally = following[gram, side]
                tally.edges += at_edge
                tally.kinds += 1 / grams.counts[longer]
                tally.c_log_c += log_counts[longer]


@kernel
def _fill(
    grams: Grams,
    following: Array,
    own_c_log_c: Array,
    unit_entropy: float,
    edge_rate: float,
    sites: Array,
    out: Array,
) -> None:
    for index, site in enumerate(sites):
        row, column = out[index], 2 * _A_SUMMARY
        for side in range(2):
            unigram = grams.counts[beside(grams, site, 1 - side, 1)] / len(grams.ids)
            # Each is smoothed towards its value for the context that is a unit shorter.
            p_next, entropy, edge_ratio, depth = unigram, unit_entropy, 1.0, 0.0
            for order in range(1, _ORDERS + 1):
                gram = beside(grams, site, side, order)
                seen, kinds, own_entropy = grams.counts[gram] - 1.0, 0.0, 0.0
                if seen > 0:
                    longer, tally = _extended(grams, site, side, order), following[gram, side]
                    same = grams.counts[longer] - 1.0
                    kinds = np.rint(tally.kinds) - (same == 0)
                    own_entropy = log(seen) - (tally.c_log_c - own_c_log_c[longer]) / seen
                    trust = seen / (seen + kinds)
                    p_next += trust * (same / seen - p_next)
                    entropy += trust * (own_entropy - entropy)
                    edge_ratio = (tally.edges + edge_ratio) / (seen * edge_rate + 1)
                    depth += trust
                if order <= _DETAILED_ORDERS:
                    cues = log(1 + seen) / 2, log(1 + kinds), own_entropy
                    column = put(row, column, (*cues, log(p_next) / 2, log(edge_ratio)))
            surprisal, alone = -log(p_next), -log(unigram)
            summary = entropy, surprisal / 2, surprisal / (alone + 0.1), log(edge_ratio)
            put(row, side * _A_SUMMARY, (*summary, depth, alone / 2))


class Contexts:
    """The first `summaries` cues sum up all orders, so that alphabets of any size look alike."""

    summaries = 2 * _A_SUMMARY
    width = summaries + 2 * _DETAILED_ORDERS * _AN_ORDER

    def __init__(self, corpus: Corpus, grams: Grams) -> None:
        self.grams, self.entropy = grams, corpus.entropy()
        self.edge_rate = corpus.sentences / len(corpus)
        counts = grams.counts
        self.following = np.zeros((len(counts), 2), _NEXT)
        _tally(grams, np.log(counts), self.following)
        self.own = counts * np.log(counts) - (counts - 1) * np.log(np.maximum(counts - 1, 1))

    def fill(self, sites: Array, out: Array) -> None:
        _fill(self.grams, self.following, self.own, self.entropy, self.edge_rate, sites, out)
