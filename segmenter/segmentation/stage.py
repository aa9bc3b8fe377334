"""A stage fills one level: its method drafts with no labels, and its learner revises the draft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, Corpus
from segmenter.documents.sentence import Sentence
from segmenter.segmentation.methods import ListedWords, Method, TrainedModel

# A sentence's pieces, each with whether it is known.
Pieces = list[tuple[str, bool]]


@dataclass(frozen=True)
class Lesson:
    """Attributes
    ----------
    truth : (n,)
        The boundaries of the sentences `corrected`.
    checked
        Those of them that an estimate of accuracy may rest on.
    """

    truth: Array
    corrected: Array
    checked: Array


@dataclass(frozen=True)
class Revision:
    """Attributes
    ----------
    unedited
        The corrections that look like a slip, and were not learnt from.
    held_out
        The corrections whose log odds come from a model that had not seen them.
    """

    log_odds: Array
    unedited: Array
    held_out: Array | None = None


class Learner(ABC):
    """For one draft. It keeps what it has counted, so that more corrections cost little."""

    def __init__(
        self, corpus: Corpus, letters: Sequence[str], draft: Array, words: ListedWords | None
    ) -> None:
        """`corpus` has the constraints of the rules alone. `draft` has its sites' log odds, or NaN
        in sentences that the method has not seen, for which the learner fills them in."""
        self.corpus, self.letters, self.draft, self.words = corpus, tuple(letters), draft, words

    @abstractmethod
    def revise(self, lesson: Lesson) -> Revision: ...

    @abstractmethod
    def trained(self, log_odds: Array, lesson: Lesson) -> TrainedModel:
        """For new text, from the final log odds of this one."""


@dataclass(frozen=True)
class Stage:
    """Without a learner, the method itself is given the corrections, and starts again with more.

    Every stage but the first cuts the pieces of the one before it. Its `level`, such as
    `morphemes`, names its output file and, in the singular, begins its metrics. `sign` marks its
    boundaries there.
    """

    level: ClassVar[str]
    sign: ClassVar[str] = "-"
    levels: ClassVar[dict[str, type["Stage"]]] = {}
    method: Method
    learner: type[Learner] | None = None

    def taught(self, corrected: dict[int, Sentence]) -> dict[int, list[str]]:
        """Those `pieces` that a run should learn from."""
        return self.pieces(corrected)

    def __init_subclass__(cls) -> None:
        Stage.levels[cls.level] = cls

    @staticmethod
    def within(corpus: Corpus, outer: Array, letters: Sequence[str]) -> Corpus:
        """The corpus to solve, given the labels of the level above."""
        return replace(corpus, constraints=np.where(outer, np.uint8(BREAK), corpus.constraints))

    @staticmethod
    def finished(corpus: Corpus, outer: Array, labels: Array, letters: Sequence[str]) -> Array:
        """The labels to report."""
        return labels

    @classmethod
    def pieces(cls, corrected: dict[int, Sentence]) -> dict[int, list[str]]:
        """Of those sentences that say how they are cut at this level."""
        return {}

    @classmethod
    def known_pieces(cls, sentence: Sentence) -> Pieces:
        """The same for a sentence that says it of only some words."""
        return [(word.text, False) for word in sentence.all_tokens]
