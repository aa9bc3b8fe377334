"""The forward pass of the blocked sampler.

``alpha[j, w]`` is the mass of all segmentations of the first j units that end in the word w. If
w starts at i, and the bigram is ``p(w | v) = direct(v, w) + backoff(v) p(w)``::

    alpha[j, w] = sum_v alpha[i, v] p(w | v)
                = p(w) B[i] + sum_v alpha[i, v] direct(v, w)
    B[i]        = sum_v alpha[i, v] backoff(v)

So backing off is summed once a position, and only known words v and w need the second term. For
a new word p(w) is ``novel_share * G0(w)``, and G0 grows by a factor a unit. Each row is divided by
its total. Every probability is raised to tau. No word starts after a JOIN, or runs past a BREAK.
"""

from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.jit import inline, kernel, prefetch_item, rarely, record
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
from segmenter.segmentation.bayes.restaurants.seating import Tokens

# Longer sentences are resampled this many sites at a time: acceptance falls with length.
WINDOW = 200
# Sharper proposals would underflow. The acceptance step applies the rest of tau.
SHARPEST_PROPOSAL = 2.0
# A previous word with less of the forward mass than this only backs off.
_NEGLIGIBLE = 1e-3
_MOST = 1e150

# A prefix of some word in the trie: where it starts, and the change of scale since then.
_PREFIX = record(row=np.uint64, node=np.int64, scale=np.float64)
# A known word that may precede the next: its share of the forward mass, and how it backs off.
_CONTEXT = record(word=np.int64, mass=np.float64, backoff=np.float64)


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
        B: each row's mass that backs off to the unigram restaurant, as a share of its total.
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
def tempered(probability: float, tau: float) -> float:
    return probability**tau if rarely(tau != 1) else probability


@inline
def _open_first_row(franchise: Franchise, lattice: Lattice, previous: int) -> None:
    """All the mass is on the word before the block."""
    context = lattice.contexts[0, 0]
    context.word, context.mass, context.backoff = previous, 1.0, backoff(franchise, previous)
    lattice.context_counts[0], lattice.backed_off[0] = 1, tempered(context.backoff, lattice.tau)


@inline
def _add_new_words(
    lattice: Lattice, row: np.uint64, gram: np.uint64, begun: float, rescale: float
) -> float:
    """``alpha[j, w] = novel_share B[i] G0(w)``, as if every w were new. Returns their sum.

    `begun` is ``novel_share B[j - 1]``; the longer words are those of the last row, a unit on.
    """
    spelled, last_column, total = lattice.spelled, lattice.step.shape[1] - 1, 0.0
    arriving = begun
    for index in range(len(spelled)):
        column, place = np.uint64(index), np.uint64(min(index, last_column))
        mass = arriving * lattice.step[gram, place]
        arriving, spelled[column] = spelled[column] * rescale, mass
        mass *= lattice.stop[gram, place]
        lattice.alpha[row, column], lattice.word[row, column] = mass, UNKNOWN
        total += mass
    return total


@inline
def _known_mass(franchise: Franchise, lattice: Lattice, start: np.uint64, word: int) -> float:
    """``p(w) B[i] + sum_v alpha[i, v] direct(v, w)``."""
    p_word, tau = unigram(franchise, word), lattice.tau
    mass = lattice.backed_off[start] * tempered(p_word, tau)
    for index in range(lattice.context_counts[start]):
        context = lattice.contexts[start, np.uint64(index)]
        extra = direct(franchise, context.word, word)
        if rarely(tau != 1):
            smooth = context.backoff * p_word
            extra = (smooth + extra) ** tau - smooth**tau
        mass += context.mass * extra
    return mass


@inline
def _add_known_words(
    franchise: Franchise,
    lattice: Lattice,
    row: np.uint64,
    units: tuple[int, int],
    alive: int,
    total: float,
) -> tuple[int, int, float, float]:
    """Walk the `alive` prefixes on by a unit, and put right the alpha of those that are words.

    `units` are this one and the next. Returns how many prefixes live on, how many words were
    known, the row's total and ``B[j]``.
    """
    alpha, prefixes = lattice.alpha, lattice.prefixes
    backed_off, kept, known = total, 0, 0
    for index in range(alive):
        prefix = prefixes[np.uint64(index)]
        start, node, scale = prefix.row, child(franchise, prefix.node, units[0]), prefix.scale
        prefetch_child(franchise, node, units[1])
        column = row - np.uint64(1) - start
        if franchise.words[np.uint64(node)].g0 > 0:
            as_new = alpha[row, column]
            mass = scale * _known_mass(franchise, lattice, start, node)
            alpha[row, column], lattice.word[row, column] = mass, node
            context, known = lattice.contexts[row, np.uint64(known)], known + 1
            context.word, context.mass, context.backoff = node, mass, backoff(franchise, node)
            total += mass - as_new
            backed_off += mass * tempered(context.backoff, lattice.tau) - as_new
        prefix = prefixes[np.uint64(kept)]
        prefix.row, prefix.node, prefix.scale = start, node, scale
        kept += (node != UNKNOWN) & (np.int64(column) + 1 < alpha.shape[1])
    return kept, known, total, backed_off


@inline
def _normalise(
    lattice: Lattice, row: np.uint64, alive: int, known: int, backed_off: float, rescale: float
) -> None:
    """Scale what later rows read of this one, and drop its negligible contexts."""
    lattice.backed_off[row] = max(backed_off * rescale, 1 / _MOST)
    worthy = 0
    for index in range(known):
        mass = lattice.contexts[row, np.uint64(index)].mass * rescale
        lattice.contexts[row, np.uint64(worthy)] = lattice.contexts[row, np.uint64(index)]
        lattice.contexts[row, np.uint64(worthy)].mass = mass
        worthy += mass > _NEGLIGIBLE
    lattice.context_counts[row] = worthy
    for index in range(alive):
        prefix = lattice.prefixes[np.uint64(index)]
        prefix.scale = min(prefix.scale * rescale, _MOST)


@inline
def _prefetch_spelling(tokens: Tokens, lattice: Lattice, position: int) -> None:
    gram = tokens.weights.gram[np.uint64(position)]
    prefetch_item(lattice.step, gram)
    prefetch_item(lattice.stop, gram)


@kernel
def forward(
    franchise: Franchise,
    tokens: Tokens,
    lattice: Lattice,
    span: tuple[int, int, int, int],
    previous: int,
) -> None:
    """Fill the lattice from `first` to `last`, where only cuts from `low` to `high` may change."""
    first, low, high, last = span
    novel = tempered(novel_share(franchise), lattice.tau)
    _open_first_row(franchise, lattice, previous)
    alive, rescale = 0, 0.0
    for position in range(first, last):
        start, row = np.uint64(position - first), np.uint64(position - first + 1)
        begun = 0.0
        if position == first or (
            low <= position < high and tokens.constraints[np.uint64(position - 1)] != JOIN
        ):
            begun = novel * lattice.backed_off[start]
            prefix = lattice.prefixes[np.uint64(alive)]
            prefix.row, prefix.node, prefix.scale, alive = start, EDGE, 1.0, alive + 1
        _prefetch_spelling(tokens, lattice, min(position + 6, last - 1))
        gram = np.uint64(tokens.weights.gram[np.uint64(position)])
        units = (
            tokens.units[np.uint64(position)],
            tokens.units[np.uint64(min(position + 1, last - 1))],
        )

        total = _add_new_words(lattice, row, gram, begun, rescale)
        alive, known, total, backed_off = _add_known_words(
            franchise, lattice, row, units, alive, total
        )
        rescale = 1 / total
        _normalise(lattice, row, alive, known, backed_off, rescale)
        if tokens.constraints[np.uint64(position)] == BREAK:
            alive, rescale = 0, 0.0
