"""A bigram hidden Markov model, estimated by counting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.errors import check_positive
from segmenter.storage import TINY, Header, expect, expect_names, require
from segmenter.tagging import exact
from segmenter.tagging.gibbs import TagChain
from segmenter.tagging.model import (
    Counts,
    Inference,
    Sentences,
    TaggingModel,
    TaggingTables,
    Trellis,
)

UNKNOWN = "UNKNOWN"
MAX_TAGS = 2000


@dataclass(frozen=True)
class Tables(TaggingTables):
    """The estimated probabilities. `emission` has a row for each of `words`."""

    kind: ClassVar[str] = "bigram"
    inference: ClassVar[Inference] = Inference(
        exact.log_probabilities, exact.viterbi, exact.marginals, TagChain
    )

    tags: tuple[str, ...]
    words: tuple[str, ...]
    transition: Array
    emission: Array

    def trellis(self, sentences: Sequence[Sequence[str]]) -> Trellis:
        ids, unknown = self.word_ids, self.word_ids[UNKNOWN]
        numbers = [ids.get(nfc(word), unknown) for words in sentences for word in words]
        distinct, rows = np.unique(np.array(numbers, int), return_inverse=True)
        offsets, emission = offsets_of(filter(None, map(len, sentences))), self.emission[distinct]
        return Trellis(rows.astype(np.int32), offsets, self.log_transition, np.log(emission))

    def contents(self) -> tuple[Header, Arrays]:
        arrays = {"transition": self.transition, "emission": self.emission}
        return {"tags": self.tags, "words": self.words}, arrays

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Tables":
        tags, words = expect_names(header["tags"]), expect_names(header["words"])
        transition = expect(arrays["transition"], float, (len(tags) + 1,) * 2, 0, 1)
        require(0 < len(tags) <= MAX_TAGS and UNKNOWN in words and transition.ravel()[:-1].all())
        emission = expect(arrays["emission"], float, (len(words), len(tags)), TINY, 1)
        return cls(tags, words, transition, emission)


@dataclass(frozen=True)
class HiddenMarkovModel(TaggingModel):
    """``P(x, y) = p(</s> | y_T) prod_t p(y_t | y_{t-1}) p(x_t | y_t)``, add-lambda smoothed."""

    transition_lambda: float = 0.1
    emission_lambda: float = 0.001

    def __post_init__(self) -> None:
        check_positive("model.transition_lambda", self.transition_lambda)
        check_positive("model.emission_lambda", self.emission_lambda)

    def estimate(self, sentences: Sentences) -> Tables:
        tags, words, emitted, runs, _ = Counts.of(sentences, 1, MAX_TAGS, UNKNOWN)
        if not (unknown := emitted[words.index(UNKNOWN)]).any():
            # Unseen words behave most like the rarest words seen.
            frequency = emitted.sum(axis=1)
            unknown[:] = emitted[frequency == frequency[frequency > 0].min()].sum(axis=0)
        emitted += self.emission_lambda
        followed = np.full((len(tags) + 1,) * 2, float(self.transition_lambda))
        np.add.at(followed, tuple(runs.T), 1)
        followed[-1, -1] = 0
        transition = followed / followed.sum(axis=1, keepdims=True)
        return Tables(tags, words, transition, emitted / emitted.sum(axis=0))
