"""A second-order hidden Markov model that scores rare and unknown words by their shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.errors import check_integer, check_positive
from segmenter.storage import TINY, Header, expect, expect_names, require
from segmenter.tagging.model import (
    Counts,
    Inference,
    Sentences,
    TaggingModel,
    TaggingTables,
    Trellis,
)
from segmenter.tagging.second_order import INFERENCE
from segmenter.tagging.shapes import Guesser, Vocabulary

MAX_TAGS = 250
# A word cannot have a tag that is this much less likely than its first, nor more tags than this.
_NEGLIGIBLE, _MOST_TAGS = 1e-3, 20
_FREQUENT = 2  # part of the saved format


@dataclass(frozen=True)
class TrigramTables(TaggingTables):
    """Attributes
    ----------
    emitted : (words, tags)
        Counts.
    company : (pairs + 1, 2, tags + 1)
        As in a trellis: zeros, then a row for each word and tag that was seen `_FREQUENT` times.
    strength
        How many tokens the guess from a word's shape is worth.
    """

    kind: ClassVar[str] = "trigram"
    inference: ClassVar[Inference] = INFERENCE

    tags: tuple[str, ...]
    words: tuple[str, ...]
    transition: Array
    emitted: Array
    company: Array
    guesser: Guesser
    strength: float

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.words, self.emitted)

    @cached_property
    def _tag_counts(self) -> Array:
        return self.emitted.sum(axis=0, dtype=float)

    def _log_emission(self, words: Sequence[str], counts: Array) -> Array:
        """``p(w | t) = (c(w, t) + strength p(t | shape)) / c(t)``"""
        weights = counts + self.strength * self.guesser(words, self._vocabulary)
        least = _NEGLIGIBLE * weights.max(axis=1, keepdims=True)
        if len(self.tags) > _MOST_TAGS:
            least = np.maximum(least, np.sort(weights)[:, -_MOST_TAGS, None])
        possible = (weights >= least) | (counts > 0)
        return np.log(weights / self._tag_counts, np.full(weights.shape, -np.inf), where=possible)

    @cached_property
    def _known(self) -> tuple[Array, Array]:
        """A trellis's `emission` and `company_rows`, for all the known words."""
        return self._log_emission(self.words, self.emitted), _company_rows(self.emitted)

    def trellis(self, sentences: Sequence[Sequence[str]]) -> Trellis:
        words, known, new = list(chain.from_iterable(sentences)), self.word_ids, dict[str, int]()
        ids = np.fromiter(map(known.get, words, repeat(-1)), np.int64, len(words))
        missing = np.flatnonzero(ids < 0)
        ids[missing] = [
            known[word] if word in known else len(known) + new.setdefault(word, len(new))
            for word in map(nfc, map(words.__getitem__, missing.tolist()))
        ]
        used = np.bincount(ids, minlength=len(known)) > 0
        emission, company_rows = (each[used[: len(known)]] for each in self._known)
        unseen = np.zeros((len(new), len(self.tags)), np.int32)
        return Trellis(
            (np.cumsum(used, dtype=np.int32) - 1)[ids],
            offsets_of(filter(None, map(len, sentences))),
            self.log_transition,
            np.vstack((emission, self._log_emission(list(new), unseen))),
            self.company,
            np.vstack((company_rows, unseen)),
        )

    def contents(self) -> tuple[Header, Arrays]:
        header = {"tags": self.tags, "words": self.words, "strength": self.strength}
        arrays = {"transition": self.transition, "emitted": self.emitted, "company": self.company}
        return header, arrays | {"traits": self.guesser.traits, "weights": self.guesser.weights}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "TrigramTables":
        tags, words = expect_names(header["tags"]), expect_names(header["words"])
        traits = expect(arrays["traits"], np.uint64, (None,))
        transition = expect(arrays["transition"], float, (len(tags) + 1,) * 3, TINY, 1)
        emitted = expect(arrays["emitted"], np.int32, (len(words), len(tags)), 0)
        weights = expect(arrays["weights"], np.float32, (len(traits) + 1, len(tags)), -1e4, 1e4)
        shape = int(_company_rows(emitted).max()) + 1, 2, len(tags) + 1
        company = expect(arrays["company"], float, shape, -50, 50)
        require(0 < len(tags) <= MAX_TAGS and emitted.any(axis=0).all())
        strength = TrigramModel(shape_strength=header["strength"]).shape_strength
        return cls(tags, words, transition, emitted, company, Guesser(traits, weights), strength)


def _company_rows(emitted: Array) -> Array:
    frequent = emitted >= _FREQUENT
    return np.cumsum(frequent, dtype=np.int32).reshape(frequent.shape) * frequent


def _company(counts: Counts, smoothing: float) -> Array:
    """``log p(u | w, v) - log p(u | v)``, for the tags u on each side of a word w tagged v."""
    runs, words = counts.runs[counts.middles >= 0], counts.middles[counts.middles >= 0]
    numbers, size = _company_rows(counts.emitted), len(counts.tags) + 1
    rows, company = numbers[words, runs[:, 1]], np.zeros((numbers.max() + 1, 2, size))
    for side, others in enumerate((runs[:, 0], runs[:, 2])):
        of_tags, own = np.zeros((size, size)), np.zeros((len(company), size))
        np.add.at(of_tags, (runs[:, 1], others), 1)
        np.add.at(own, (rows, others), 1)
        usual = _backed_off(of_tags, np.full(size, 1 / size), 1)[np.nonzero(numbers)[1]]
        company[1:, side] = np.log(_backed_off(own[1:], usual, smoothing) / usual)
    return company


def _backed_off(counts: Array, shorter: Array, smoothing: float) -> Array:
    """Witten-Bell: a history is trusted less, the more different tags have followed it."""
    doubt = smoothing * np.maximum(np.count_nonzero(counts, axis=-1, keepdims=True), 1)
    return (counts + doubt * shorter) / (counts.sum(axis=-1, keepdims=True) + doubt)


@dataclass(frozen=True)
class TrigramModel(TaggingModel):
    """``P(x, y) = prod_t p(y_t | y_{t-2}, y_{t-1}) p(x_t | y_t)``, with edges around a sentence,
    times ``p(u | x_t, y_t) / p(u | y_t)`` for the tags u on each side of each word.

    Shapes are learnt from the words that occur at most `rare` times.
    """

    smoothing: float = 6.0
    shape_strength: float = 0.5
    rare: int = 30

    def __post_init__(self) -> None:
        check_positive("model.smoothing", self.smoothing)
        check_positive("model.shape_strength", self.shape_strength)
        check_integer("model.rare", self.rare, 1)

    def estimate(self, sentences: Sentences) -> TrigramTables:
        tags, words, emitted, runs, _ = seen = Counts.of(sentences, 2, MAX_TAGS)
        edge, counts = len(tags), np.zeros((len(tags) + 1,) * 3)
        np.add.at(counts, tuple(runs.T), 1)
        # After a sentence's first closing edge, the second is certain.
        counts[:edge, edge] = 0
        transition = np.full(edge + 1, 1 / (edge + 1))
        for level in counts.sum(axis=(0, 1)), counts.sum(axis=0), counts:
            transition = _backed_off(level, transition, self.smoothing)
        transition[:edge, edge, edge] = 1
        totals = emitted.sum(axis=1)
        rare = np.flatnonzero(totals <= max(self.rare, totals.min()))
        shares, known = emitted[rare] / totals[rare, None], Vocabulary.of(words, emitted)
        guesser = Guesser.fit([words[k] for k in rare], shares, known)
        counted = emitted.astype(np.int32), _company(seen, self.smoothing)
        return TrigramTables(tags, words, transition, *counted, guesser, self.shape_strength)
