"""A bigram hidden Markov model, estimated by counting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, Arrays, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.errors import InputError, check_positive
from segmenter.mcmc.options import Option
from segmenter.storage import TINY, Header, expect, expect_names, require

UNKNOWN = "UNKNOWN"
MAX_TAGS = 2000
FOREIGN_TAG, UNTAGGED = -1, -2


@dataclass(frozen=True)
class HiddenMarkovModel(Option):
    """``P(x, y) = p(</s> | y_T) prod_t p(y_t | y_{t-1}) p(x_t | y_t)``, add-lambda smoothed."""

    transition_lambda: float = 0.1
    emission_lambda: float = 0.001

    def __post_init__(self) -> None:
        check_positive("model.transition_lambda", self.transition_lambda)
        check_positive("model.emission_lambda", self.emission_lambda)


class Trellis(NamedTuple):
    """Sentences to tag, and the log probabilities that bear on them.

    Attributes
    ----------
    words : (n,) int32
        Rows of `emission`.
    offsets : (sentences + 1,)
    transition : (tags + 1, tags + 1)
        The last row is out of `<s>`, and the last column into `</s>`.
    emission : (distinct words, tags)
    """

    words: Array
    offsets: Array
    transition: Array
    emission: Array


@dataclass(frozen=True)
class Tables:
    """The estimated probabilities. `emission` has a row for each of `words`."""

    tags: tuple[str, ...]
    words: tuple[str, ...]
    transition: Array
    emission: Array

    @classmethod
    def estimate(
        cls, model: HiddenMarkovModel, sentences: Sequence[Sequence[tuple[str, str | None]]]
    ) -> "Tables":
        """A word without a tag counts for nothing, nor do the transitions on either side of it."""
        sentences = [sentence for sentence in sentences if sentence]
        pairs = Counter(
            (nfc(word), nfc(tag))
            for sentence in sentences
            for word, tag in sentence
            if tag is not None
        )
        if not pairs:
            raise InputError("there are no tagged sentences to train on")
        tags = _numbered(sorted({tag for _, tag in pairs}))
        if len(tags) > MAX_TAGS:
            raise InputError(
                f"{len(tags):,} tags are past the limit of {MAX_TAGS:,}: are the columns swapped?"
            )
        words = _numbered(sorted({word for word, _ in pairs} | {UNKNOWN}))

        if len(tags) > max(2 * len(words), 20):
            raise InputError(
                f"{len(tags):,} tags for {len(words) - 1} words: are the columns swapped?"
            )

        emitted = np.zeros((len(words), len(tags)))
        for (word, tag), count in pairs.items():
            emitted[words[word], tags[tag]] = count
        if not emitted[words[UNKNOWN]].any():
            # Unseen words behave most like the rarest words seen.
            frequency = emitted.sum(axis=1)
            emitted[words[UNKNOWN]] = emitted[frequency == frequency[frequency > 0].min()].sum(
                axis=0
            )
        emitted += model.emission_lambda

        edge = len(tags)
        path = np.array(
            [edge] + [k for s in sentences for k in (*(_id(tags, tag) for _, tag in s), edge)]
        )
        followed = np.full((edge + 1, edge + 1), float(model.transition_lambda))
        known = (path[:-1] != UNTAGGED) & (path[1:] != UNTAGGED)
        np.add.at(followed, (path[:-1][known], path[1:][known]), 1)
        followed[edge, edge] = 0
        transition = followed / followed.sum(axis=1, keepdims=True)
        return cls(tuple(tags), tuple(words), transition, emitted / emitted.sum(axis=0))

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Tables":
        tags, words = expect_names(header["tags"]), expect_names(header["words"])
        transition = expect(arrays["transition"], float, (len(tags) + 1,) * 2, 0, 1)
        require(0 < len(tags) <= MAX_TAGS and UNKNOWN in words and transition.ravel()[:-1].all())
        emission = expect(arrays["emission"], float, (len(words), len(tags)), TINY, 1)
        return cls(tags, words, transition, emission)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return _numbered(self.words)

    def trellis(self, sentences: Sequence[Sequence[str]]) -> Trellis:
        """For the sentences that are not empty."""
        ids, unknown = self._word_ids, self._word_ids[UNKNOWN]
        rows = np.array([ids.get(nfc(word), unknown) for words in sentences for word in words], int)
        distinct, words = np.unique(rows, return_inverse=True)
        offsets = offsets_of(len(words) for words in sentences if words)
        with np.errstate(divide="ignore"):
            return Trellis(
                words.astype(np.int32),
                offsets,
                np.log(self.transition),
                np.log(self.emission[distinct]),
            )

    def tag_ids(self, sentences: Sequence[Sequence[str | None]]) -> Array:
        ids = _numbered(self.tags)
        return np.array([_id(ids, tag) for tags in sentences for tag in tags], np.int16)


def _id(ids: dict[str, int], tag: str | None) -> int:
    return UNTAGGED if tag is None else ids.get(nfc(tag), FOREIGN_TAG)


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
