"""Fitting the weights of a lattice to known boundaries, by AdaGrad on the conditional likelihood.

A site's score has a weight for each n-gram of up to 7 units in or beside which it lies, for the
kinds of the units around it, and for any cues. A span's has a weight for each of its traits.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from segmenter import adagrad
from segmenter.arrays import Array
from segmenter.corpus.corpus import Corpus
from segmenter.jit import inline, kernel, vectorised
from segmenter.learning.lattice import Lattice, Marginals, Spans, fill_marginals
from segmenter.segmentation.cues.conventions import Kind
from segmenter.segmentation.cues.reading import Folding
from segmenter.segmentation.lexicon.best_path import LENGTHS
from segmenter.segmentation.lexicon.substrings import UNIQUE, substring_ids

LONGEST_GRAM = 7
COLUMNS = LONGEST_GRAM + 1
KINDS = len(Kind)
NO_TRAIT = 0
# The log odds of a boundary that is known.
CERTAIN = 14.0
_PIECE = 48


class Sites(NamedTuple):
    """What is seen at each site of a text.

    Attributes
    ----------
    grams : (n, LONGEST_GRAM)
        The id of the n-gram at ``[start, length - 1]``, or UNIQUE. `counts` has how often each is.
    cues : (n, cues) int8
        A cue's value is ``(cues - centres) * scales``.
    offsets
        The scores at weights of zero.
    """

    symbols: Array
    kinds: Array
    grams: Array
    counts: Array
    cues: Array
    centres: Array
    scales: Array
    offsets: Array

    @classmethod
    def of(cls, corpus: Corpus, letters: Sequence[str]) -> "Sites":
        """Without cues."""
        symbols, kinds = Folding(corpus.alphabet, letters).of(corpus)
        ends = np.zeros(len(corpus), bool)
        ends[corpus.offsets[1:] - 1] = True
        grams, size = substring_ids(symbols, ends, LONGEST_GRAM)
        counts, none = np.zeros(size, np.int32), np.zeros(0, np.float32)
        _count(grams.ravel(), counts)
        cues, offsets = np.zeros((len(corpus), 0), np.int8), np.zeros(len(corpus), np.float32)
        return cls(symbols, kinds, grams, counts, cues, none, none, offsets)


class Weights(NamedTuple):
    """Column c of `grams` is for the site c - 1 units into the n-gram. `shapes` is for the kinds
    of two units on each side, and `pairs` for one."""

    grams: Array
    pairs: Array
    shapes: Array
    cues: Array
    lengths: Array
    traits: Array


class Rates(NamedTuple):
    """AdaGrad's, for each group of weights.

    Attributes
    ----------
    trust
        Scales those that act all over a text. It is low for sentences that are no sample of it.
    rare
        An n-gram that is no commoner than this does not act all over a text.
    patience
        The squared gradient that each weight is taken to have seen before.
    """

    grams: float
    kinds: float
    cues: float
    lengths: float
    traits: float
    trust: float
    patience: float
    rare: float


class Targets(NamedTuple):
    """Each span's `traits` are indices of weights, or NO_TRAIT."""

    traits: Array
    priors: Array


@kernel
def _count(grams: Array, counts: Array) -> None:
    for gram in grams:
        counts[np.uint64(gram)] += 1


@inline
def shape_at(kinds: Array, site: int, first: int, last: int) -> tuple[Any, Any, Any, Any]:
    """Beyond the sentence stands a stop."""
    before = kinds[site - 1] if site > first else np.uint8(Kind.STOP.value)
    after = kinds[site + 2] if site + 2 < last else np.uint8(Kind.STOP.value)
    return before, kinds[site], kinds[site + 1], after


@vectorised
def _dot(first: Array, second: Array) -> float:
    total = np.float32(0)
    for column in range(len(first)):
        total += first[column] * np.float32(second[column])
    return float(total)


@inline
def _score_sites(sites: Sites, weights: Weights, piece: Array, sums: Array, scores: Array) -> None:
    """A piece is a sentence's first unit, a range of its units, and its end. ``sums[k]`` is for
    the site ``low - COLUMNS + k``."""
    first, low, high, last = piece
    sums[: high - low + 2 * COLUMNS] = 0
    for start in range(max(low - LONGEST_GRAM + 1, first), high):
        place = np.uint64(start - 1 - low + COLUMNS)
        for length in range(LONGEST_GRAM):
            gram = np.uint64(sites.grams[np.uint64(start), np.uint64(length)])
            if gram == UNIQUE:
                break
            for column in range(COLUMNS):
                sums[place + np.uint64(column)] += weights.grams[gram, np.uint64(column)]
    bias = -_dot(weights.cues, sites.centres)
    for site in range(low, high - 1):
        shape = shape_at(sites.kinds, site, first, last)
        own = sites.offsets[site] + bias + _dot(weights.cues, sites.cues[site])
        own += weights.pairs[shape[1], shape[2]] + weights.shapes[shape]
        scores[site] = own + sums[site - low + COLUMNS]


@kernel
def fill_scores(sites: Sites, weights: Weights, pieces: Array, sums: Array, scores: Array) -> None:
    for piece in pieces:
        _score_sites(sites, weights, piece, sums, scores)


@inline
def _teach_sites(
    sites: Sites, weights: Weights, squares: Weights, rates: Rates, piece: Array, errors: Array
) -> None:
    """`errors` is laid out like `sums`."""
    first, low, high, last = piece
    gradient, total = squares.cues[len(weights.cues) :], np.float32(0)
    gradient[:] = 0
    for site in range(low, high - 1):
        error = errors[site - low + COLUMNS]
        if error != 0:
            shape, rate = shape_at(sites.kinds, site, first, last), rates.kinds
            rate *= rates.trust if shape[1] == shape[2] else 1.0
            adagrad.step(
                weights.pairs, squares.pairs, (shape[1], shape[2]), error, rate, rates.patience
            )
            adagrad.step(weights.shapes, squares.shapes, shape, error, rate / 4, rates.patience)
            total += error
            for column, cue in enumerate(sites.cues[site]):
                gradient[column] += error * np.float32(cue)
    for column, scale in enumerate(sites.scales):
        own = (gradient[column] - total * sites.centres[column]) * scale
        adagrad.step(
            weights.cues,
            squares.cues,
            column,
            own,
            rates.cues * rates.trust * scale,
            rates.patience,
        )
    for start in range(max(low - LONGEST_GRAM + 1, first), high):
        place, square = np.uint64(start - 1 - low + COLUMNS), np.float32(0)
        square += errors[place] ** 2
        for length in range(1, COLUMNS):
            gram = np.uint64(sites.grams[np.uint64(start), np.uint64(length - 1)])
            if gram == UNIQUE:
                break
            square += errors[place + np.uint64(length)] ** 2
            if square > 0:
                squares.grams[gram] += square
                reach = max(rates.trust, min(rates.rare / sites.counts[gram], 1.0))
                step = np.float32(
                    rates.grams * reach / math.sqrt(squares.grams[gram] + rates.patience)
                )
                for column in range(length + 1):
                    weights.grams[gram, np.uint64(column)] += (
                        step * errors[place + np.uint64(column)]
                    )


@kernel
def _teach(
    sites: Sites,
    lattice: Lattice,
    targets: Targets,
    pieces: Array,
    weights: Weights,
    squares: Weights,
    rates: Rates,
    found: Marginals,
    teacher: Lattice,
    wanted: Marginals,
    errors: Array,
) -> None:
    spans = lattice.spans
    for piece in pieces:
        low, high = piece[1], piece[2]
        _score_sites(sites, weights, piece, errors, lattice.sites)
        for span in range(spans.firsts[low], spans.firsts[high]):
            score = targets.priors[span]
            for trait in targets.traits[span]:
                score += weights.traits[trait]
            lattice.scores[span] = score
        fill_marginals(lattice, low, high, found)
        fill_marginals(teacher, low, high, wanted)
        errors[: high - low + 2 * COLUMNS] = 0
        for unit in range(low, high):
            error = wanted.sites[unit] - found.sites[unit]
            errors[unit - low + COLUMNS] = error * (abs(error) > 1e-3)
        for span in range(spans.firsts[low], spans.firsts[high]):
            error = wanted.spans[span] - found.spans[span]
            for trait in targets.traits[span]:
                if trait != NO_TRAIT and abs(error) > 1e-3:
                    adagrad.step(
                        weights.traits,
                        squares.traits,
                        trait,
                        error,
                        rates.traits * rates.trust,
                        rates.patience,
                    )
        for length in range(1, LENGTHS + 1):
            error = wanted.lengths[0, length] - found.lengths[0, length]
            adagrad.step(
                weights.lengths,
                squares.lengths,
                length,
                error,
                rates.lengths * rates.trust,
                rates.patience,
            )
        _teach_sites(sites, weights, squares, rates, piece, errors)


def pieces_of(corpus: Corpus, sentences: Array, cuts: Array | None = None) -> Array:
    """Each sentence as a row or, given its boundaries, as several short ones."""
    firsts, lasts = corpus.offsets[sentences], corpus.offsets[sentences + 1]
    if cuts is None:
        return np.column_stack((firsts, firsts, lasts, lasts))
    ends = np.flatnonzero(cuts) + 1
    owners = np.searchsorted(lasts, ends).clip(max=len(lasts) - 1)
    inside = (firsts[owners] < ends) & (ends <= lasts[owners])
    ends, owners = ends[inside], owners[inside]
    # After every _PIECE units, unless the sentence would end soon anyway.
    blocks = (ends - firsts[owners]) // _PIECE
    chosen = (ends == lasts[owners]) | (
        (np.diff(blocks, prepend=0) > 0) & (ends + _PIECE // 2 < lasts[owners])
    )
    ends, owners = ends[chosen], owners[chosen]
    return np.column_stack(
        (firsts[owners], np.maximum(np.append(0, ends[:-1]), firsts[owners]), ends, lasts[owners])
    )


def scratch_for(pieces: Array) -> Array:
    return np.zeros((pieces[:, 2] - pieces[:, 1]).max(initial=0) + 2 * COLUMNS, np.float32)


def trained(
    corpus: Corpus,
    sites: Sites,
    spans: Spans,
    targets: Targets,
    log_odds: Array,
    sentences: Array,
    traits: int,
    rates: Rates,
    passes: int,
    averaged: bool = False,
) -> Weights:
    """On some sentences, in order, towards the segmentations that the sites' `log_odds` give."""

    def zeros(grams: tuple[int, ...], cues: int) -> Weights:
        shapes = grams, (KINDS,) * 2, (KINDS,) * 4, cues, LENGTHS + 1, traits
        return Weights(*(np.zeros(shape, np.float32) for shape in shapes))

    size, cues = len(sites.counts), len(sites.scales)
    weights, squares = zeros((size, COLUMNS), cues), zeros((size,), 2 * cues)
    pieces, rng = (
        pieces_of(corpus, sentences, corpus.constrain(log_odds > 0)),
        np.random.default_rng(0),
    )
    scores = (np.zeros(count, np.float32) for count in (len(corpus), len(spans.words)))
    lattice = Lattice(corpus.constraints, next(scores), weights.lengths, spans, next(scores))
    found, errors = Marginals.of(lattice), scratch_for(pieces)
    teacher = Lattice(
        corpus.constraints,
        log_odds.astype(np.float32),
        np.zeros_like(weights.lengths),
        spans,
        np.zeros_like(lattice.scores),
    )
    wanted = Marginals.of(teacher)
    total = zeros((size, COLUMNS), cues) if averaged else weights
    for _ in range(passes):
        order = pieces[rng.permutation(len(pieces))]
        _teach(
            sites, lattice, targets, order, weights, squares, rates, found, teacher, wanted, errors
        )
        for summed, own in zip(total, weights, strict=True) if averaged else ():
            summed += own / passes
    return total
