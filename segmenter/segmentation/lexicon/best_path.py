"""The best segmentation when each boundary, each word's length and each known word has a score."""

from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import choose, inline, kernel, prefetch_item, rarely
from segmenter.segmentation.lexicon.automaton import ROOT, Automaton, longest_marked

# Words of so many units or more are alike in length.
LENGTHS = 12
_AHEAD = 8


class ScoredWords(NamedTuple):
    """Word 0 is no word.

    Attributes
    ----------
    longest : (nodes,)
        The longest word that each node of the automaton ends in.
    shorter, sizes, scores : (words,)
        The next longest word that each word ends in, its length, and its score.
    endings : (words, LENGTHS)
        Where that word is the longest to end, the whole score of a word of each length.
        Column 0 repeats its size, to save a look-up.
    """

    longest: Array
    shorter: Array
    sizes: Array
    scores: Array
    endings: Array
    long_score: float

    @classmethod
    def of(cls, automaton: Automaton, nodes: Array, scores: Array, lengths: Array) -> "ScoredWords":
        """`nodes` are the words, and `lengths` has a score for each length up to LENGTHS."""
        numbers, nodes = np.zeros(len(automaton.depths), np.int32), np.append(ROOT, nodes)
        numbers[nodes] = np.arange(len(nodes))
        longest = numbers[longest_marked(automaton, numbers > 0)]
        shorter, sizes = longest[automaton.suffixes[nodes]], automaton.depths[nodes]
        scores = np.append(0.0, scores)
        endings = np.tile(lengths[:LENGTHS].astype(float), (len(nodes), 1))
        rows = words = np.arange(1, len(nodes))
        while len(words):
            short = sizes[words] < LENGTHS
            endings[rows[short], sizes[words[short]]] += scores[words[short]]
            rows, words = rows[shorter[words] > 0], shorter[words][shorter[words] > 0]
        endings[:, 0] = sizes
        return cls(longest, shorter, sizes, scores, endings, float(lengths[LENGTHS]))


@inline
def _higher(one: float, other: float) -> float:
    """One instruction, where `max` takes care of NaN."""
    return choose(one > other, one, other)


@inline
def _trace_back(
    words: ScoredWords, choices: Array, first: int, last: int, best: Array, labels: Array
) -> None:
    while last > first:
        choice, here = choices[np.uint64(last - 1)], last - first + LENGTHS
        top, length = -np.inf, max(-choice, 1)
        if choice >= 0:
            for size in range(LENGTHS - 1, 0, -1):
                score = best[np.uint64(here - size)] + words.endings[np.uint64(choice), size]
                length, top = choose(score > top, size, length), _higher(score, top)
        labels[np.uint64(last - 1)] = 1
        last -= length


@inline
def _best_long(
    words: ScoredWords, word: np.uint64, best: Array, here: int, top: float, length: int
) -> tuple[float, int]:
    while words.sizes[word] >= LENGTHS:
        score = best[max(here - words.sizes[word], 0)] + words.long_score + words.scores[word]
        if score > top:
            top, length = score, words.sizes[word]
        word = np.uint64(words.shorter[word])
    return top, length


@kernel
def fill_best_path(
    words: ScoredWords, nodes: Array, constraints: Array, sites: Array, best: Array, labels: Array
) -> None:
    """A node gives way to its longest word, or to minus the length of a long word that is best.
    Which short word is best matters only on the best path, and is found there."""
    for unit in range(len(nodes)):
        nodes[unit] = words.longest[np.uint64(nodes[unit])]
    best[:LENGTHS], best[LENGTHS] = -np.inf, 0.0
    first, tail, tail_start = 0, -np.inf, 0
    for unit in range(len(nodes)):
        prefetch_item(words.endings, nodes[np.uint64(min(unit + _AHEAD, len(nodes) - 1))])
        end, word = unit + 1 - first, np.uint64(nodes[unit])
        here, oldest = end + LENGTHS, best[np.uint64(end)]
        tail_start, tail = choose(oldest > tail, end - LENGTHS, tail_start), _higher(oldest, tail)
        far, length, top = tail + words.long_score, end - tail_start, -np.inf
        if rarely(words.endings[word, 0] >= LENGTHS):
            far, length = _best_long(words, word, best, here, far, length)
        for size in range(LENGTHS - 1, 0, -1):
            score = best[np.uint64(here - size)] + words.endings[word, size]
            top = _higher(score, top)
        nodes[unit] = choose(far >= top, -length, word)
        site = -np.inf if constraints[unit] == JOIN else sites[unit]
        best[np.uint64(here)] = _higher(far, top) + site
        if constraints[unit] == BREAK:
            _trace_back(words, nodes, first, unit + 1, best, labels)
            first, tail = unit + 1, -np.inf


def best_path(words: ScoredWords, corpus: Corpus, nodes: Array, sites: Array) -> Array:
    """The labels. `nodes`, from a walk over the corpus, are used up."""
    best, labels = np.empty(len(nodes) + LENGTHS + 1), np.zeros(len(nodes), np.uint8)
    fill_best_path(words, nodes, corpus.constraints, sites, best, labels)
    return labels
