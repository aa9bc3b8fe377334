"""The stages that come with the program: words, and the morphemes inside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import BREAK, Corpus
from segmenter.documents.marks import surface
from segmenter.documents.sentence import Sentence, as_given
from segmenter.errors import warn
from segmenter.learning.reviser import Reviser
from segmenter.mcmc.estimates import MinimumBayesRisk
from segmenter.mcmc.loop import Plan
from segmenter.mcmc.schedules import ConstantSchedule
from segmenter.segmentation.bayes.bases.options import LearnedBase
from segmenter.segmentation.bayes.method import ChainMethod
from segmenter.segmentation.bayes.models import PitmanYorBigram
from segmenter.segmentation.bayes.samplers import BlockedSampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.cues.conventions import Kind
from segmenter.segmentation.cues.method import CueMethod
from segmenter.segmentation.cues.reading import kinds_of
from segmenter.segmentation.methods import ListedWords, Method, Problem, Solution, TrainedModel
from segmenter.segmentation.repeats import SkippingRepeats
from segmenter.segmentation.stage import Pieces, Stage
from segmenter.storage import Header, expect_names

_CHAIN = ChainMethod(
    PitmanYorBigram(), BlockedSampler(12, 5), LearnedBase(), EMInit(refinements=1), 0.5
)
_ITERATIONS = 20


def has_its_spaces(lines: Sequence[str]) -> bool:
    """Whether the spaces are those between words, and not only between phrases as in Thai."""
    counts = [len(line.split()) for line in lines if line.strip()]
    several = sum(count > 1 for count in counts)
    return 3 * several > len(counts) and sum(map(len, lines)) < 16 * sum(counts)


def _beside_stops(corpus: Corpus, letters: Sequence[str]) -> Array:
    stops = (kinds_of(corpus.alphabet, letters) == Kind.STOP)[corpus.units]
    return stops | np.roll(stops, -1)


@dataclass(frozen=True)
class AtSpaces(Method, TrainedModel):
    """For a text that has its words already."""

    kind: ClassVar[str] = "spaces"
    alphabet: tuple[str, ...] = ()

    def solve(self, problem: Problem) -> Solution:
        labels = self.segment(problem.corpus)
        entries = labels | _beside_stops(problem.corpus, problem.rules.letters)
        return Solution(labels, AtSpaces(problem.corpus.alphabet), entries=entries)

    def segment(self, corpus: Corpus) -> Array:
        return (corpus.constraints == BREAK).view(np.uint8)

    def taught(self, corpus: Corpus, truth: Array) -> "AtSpaces":
        return AtSpaces(corpus.alphabet)

    def with_words(self, words: ListedWords) -> "AtSpaces":
        return self

    def contents(self) -> tuple[Header, Arrays]:
        return {"alphabet": self.alphabet}, {}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "AtSpaces":
        return cls(expect_names(header["alphabet"]))


class WordStage(Stage):
    level = "words"

    @classmethod
    def of(cls, method: Method, skips_repeats: bool) -> "WordStage":
        learner = Reviser if isinstance(method, CueMethod) else None
        return cls(SkippingRepeats(method) if skips_repeats else method, learner)

    @classmethod
    def pieces(cls, corrected: dict[int, Sentence]) -> dict[int, list[str]]:
        return {k: [word.text for word in each.all_tokens] for k, each in corrected.items()}

    @classmethod
    def known_pieces(cls, sentence: Sentence) -> Pieces:
        words = sentence.all_tokens
        return [(word.text, not word.guessed or word.pending is not None) for word in words]


class _MorphemeChain(Method):
    """With each word as a sentence, the bigrams learn which morphemes begin and end one."""

    def solve(self, problem: Problem) -> Solution:
        words = problem.corpus.between_breaks()
        plan = Plan(ConstantSchedule(), MinimumBayesRisk(), _ITERATIONS, problem.plan.seed)
        own = Problem(
            words,
            words.select(words.offsets[:0])[0],
            plan,
            lambda *_: {},
            lambda _, done, total: problem.progress("morphemes", done, total),
        )
        shares = _CHAIN.sample(own).samples.marginals()
        # A chain seldom changes its mind, so even all its samples are far from proof.
        return Solution(words.constrain(shares > 0.5), None, (shares + 0.1) / 1.2)


@dataclass(frozen=True)
class MorphemeStage(Stage):
    """Where the text has its spaces, a correction can only be about morphemes."""

    level = "morphemes"
    method: Method = _MorphemeChain()
    learner: type[Reviser] | None = Reviser
    text_has_spaces: bool = False

    @staticmethod
    def within(corpus: Corpus, outer: Array, letters: Sequence[str]) -> Corpus:
        edges = _beside_stops(corpus, letters) | corpus.beside("-")
        return Stage.within(corpus, outer | edges, letters)

    @staticmethod
    def finished(corpus: Corpus, outer: Array, labels: Array, letters: Sequence[str]) -> Array:
        """Punctuation is no morpheme."""
        return outer | (labels & ~_beside_stops(corpus, letters))

    @classmethod
    def pieces(cls, corrected: dict[int, Sentence]) -> dict[int, list[str]]:
        found = {}
        for number, sentence in corrected.items():
            words = sentence.all_tokens
            parts = list(filter(None, map(surface, words)))
            if len(parts) == len(words) and not any(m.guessed for w in words for m in w.morphemes):
                found[number] = [piece for pieces in parts for piece in pieces]
        return found

    @classmethod
    def known_pieces(cls, sentence: Sentence) -> Pieces:
        pieces = Pieces()
        for word in sentence.all_tokens:
            parts = surface(word) if as_given(word).morphemes else None
            pieces += [(part, True) for part in parts] if parts else [(word.text, False)]
        return pieces

    def taught(self, corrected: dict[int, Sentence]) -> dict[int, list[str]]:
        words = (word for sentence in corrected.values() for word in sentence.all_tokens)
        found = self.pieces(corrected)
        if self.text_has_spaces or any(len(w.morphemes) > 1 + w.text.count("-") for w in words):
            return found
        if found:
            warn("no correction has a - between morphemes, so they teach words and no morphemes")
        return {}
