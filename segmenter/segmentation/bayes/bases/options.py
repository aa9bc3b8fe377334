"""Base distributions: the probability G0 of a word that has not been seen yet."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, offsets_of, positions_of
from segmenter.corpus.corpus import Corpus
from segmenter.errors import check_integer, check_positive, check_probability
from segmenter.mcmc.options import Option
from segmenter.segmentation.bayes.bases.spelling import Level, Spelling, check_order


class Base(Option, ABC):
    refitted: ClassVar[bool] = False

    @abstractmethod
    def fit(self, corpus: Corpus, beta: float, starts: Array, ends: Array) -> Spelling:
        """`starts` and `ends` delimit each live word type once, if the base is `refitted`."""


def _unit_counts(corpus: Corpus) -> Array:
    return np.bincount(corpus.units, minlength=len(corpus.alphabet) + 2)


def _frequencies(corpus: Corpus) -> Array:
    # A unit that the corpus lacks counts once, so that new text never has probability zero.
    return np.maximum(_unit_counts(corpus), 1) / len(corpus)


class UniformBase(Base):
    """Every unit of the corpus is equally likely."""

    def fit(self, corpus: Corpus, beta: float, starts: Array, ends: Array) -> Spelling:
        counts = _unit_counts(corpus)
        return Spelling(np.full(len(counts), 1 / np.count_nonzero(counts)), beta=beta)


class UnigramBase(Base):
    """Each unit has its frequency in the corpus."""

    def fit(self, corpus: Corpus, beta: float, starts: Array, ends: Array) -> Spelling:
        return Spelling(_frequencies(corpus), beta=beta)


@dataclass(frozen=True)
class BigramBase(Base):
    """Each unit depends on the one before it, as in the unsegmented sentences.

    A word's first unit has its unigram probability, so G0 depends on the word alone.
    """

    discount: float = 0.75

    def __post_init__(self) -> None:
        check_probability("base.discount", self.discount)

    def fit(self, corpus: Corpus, beta: float, starts: Array, ends: Array) -> Spelling:
        unigram = _frequencies(corpus)
        pairs = corpus.units[:-1] * np.int64(len(unigram)) + corpus.units[1:]
        grams, counts = np.unique(np.delete(pairs, corpus.offsets[1:-1] - 1), return_counts=True)
        return Spelling(
            unigram, (Level.discounted(grams, counts, len(unigram), self.discount),), beta
        )


@dataclass(frozen=True)
class LearnedBase(Base):
    """A Kneser-Ney n-gram model of the live word types, refitted before every iteration.

    It learns where words stop, so it has no use for beta. The discount is above 1 so that a
    rare word cannot vouch for its own spelling.
    """

    order: int = 4
    discount: float = 3.0
    refitted: ClassVar[bool] = True
    ignores = ("model.beta",)

    def __post_init__(self) -> None:
        check_integer("base.order", self.order, 2, 6)
        check_positive("base.discount", self.discount)

    def fit(self, corpus: Corpus, beta: float, starts: Array, ends: Array) -> Spelling:
        radix = len(corpus.alphabet) + 2
        check_order(self.order, radix)
        edge = radix - 1
        slots = offsets_of(ends - starts + 1)
        symbols = np.full(slots[-1], edge, np.int64)
        symbols[positions_of(slots[:-1], slots[1:] - 1)] = corpus.units[positions_of(starts, ends)]
        depth = np.arange(len(symbols)) - np.repeat(slots[:-1], np.diff(slots))
        grams = symbols.copy()
        for back in range(1, self.order):
            grams += np.where(depth >= back, np.roll(symbols, back), edge) * radix**back
        levels: list[Level] = []
        for length in range(self.order, 1, -1):
            grams, counts = np.unique(grams, return_counts=True)
            levels.insert(0, Level.discounted(grams, counts, radix, self.discount))
            # A shorter n-gram counts once for each symbol that precedes it. Only padding can
            # precede the start of a word, so there the counts pass down whole.
            shorter = grams % radix ** (length - 1)
            padded = (shorter // radix ** (length - 2) == edge) & (length > 2)
            grams = np.repeat(shorter, np.where(padded, counts, 1))
        counts = np.bincount(grams, minlength=radix) + 1
        return Spelling(counts / counts.sum(), tuple(levels))
