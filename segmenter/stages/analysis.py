"""Taking one text through the stages, as often as the user knows more."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from segmenter.corpus.alignment import parted
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError
from segmenter.learning import supervision
from segmenter.learning.items import Correction, Phrase, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.phrases import Places
from segmenter.learning.supervision import Supervised
from segmenter.mcmc.loop import Plan
from segmenter.reuse import reused
from segmenter.segmentation.methods import ListedWords, Problem, Progress, Solution
from segmenter.segmentation.stage import Stage
from segmenter.stages.drafts import Drafts
from segmenter.stages.memory import Memory
from segmenter.stages.revising import Revising
from segmenter.stages.scoring import Gold, RunScorer, named
from segmenter.stages.trained import TrainedStages
from segmenter.storage import Header

# Makes the plan, given a way to get the fingerprint that a checkpoint needs.
Planner = Callable[[Callable[[], str]], Plan]
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Outcome:
    """Attributes
    ----------
    solutions
        By level.
    corrected
        The correction of each line that has one, whole or not.
    phrases
        Those in force, with their places.
    """

    text: Text
    trained: TrainedStages
    solutions: dict[str, Solution]
    corrected: dict[int, Correction]
    unmatched: list[Correction]
    given: list[Correction | WordList]
    phrases: list[Phrase]


@dataclass(frozen=True)
class _Known:
    """The text, with all that the user knows laid over it.

    Attributes
    ----------
    corpus
        That of `supervised`, with an alphabet that spells the `words` too.
    corrections
        Those that are whole.
    by_line
        The correction that holds for each line that has one, whole or not.
    """

    rules: TextRules
    text: Text
    corpus: Corpus
    supervised: Supervised
    words: ListedWords
    corrections: list[Correction]
    by_line: dict[int, Correction]

    @property
    def corrected(self) -> dict[int, Sentence]:
        """The whole corrections, by the number of their sentence in the corpus."""
        return {number: each.sentence for number, each in self.supervised.corrections.items()}

    def pinned(self, stage: Stage, pieces: dict[int, list[str]]) -> Corpus:
        """With the `pieces` of whole sentences known, and the known words of the others."""
        numbers = np.searchsorted(self.text.rows, list(self.by_line)).tolist()
        partly = {
            number: stage.known_pieces(each.sentence)
            for number, each in zip(numbers, self.by_line.values(), strict=True)
            if number not in pieces and (not each.is_whole or _has_pending(each))
        }
        corpus = self.supervised.pinned(self.corpus, pieces)
        return supervision.with_words_pinned(corpus, self.supervised.gaps, partly)


def _has_pending(correction: Correction) -> bool:
    return any(word.pending for word in correction.sentence.all_tokens)


@dataclass
class Analysis:
    """Holds no knowledge itself, only what further runs can reuse.

    Attributes
    ----------
    settings
        All that a draft depends on, besides its sentence.
    """

    sentences: list[Sentence]
    gold: Gold
    stages: list[Stage]
    rules: TextRules
    word_weight: float
    settings: Header
    drafts: Drafts
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def keeping(self, name: str, key: object, make: Callable[[], _Value]) -> _Value:
        """The value that was made under that name, if its key was equal."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    def _annotated(self) -> list[Correction]:
        if self.rules.spaces == "symbol":
            return []
        return list(filter(None, map(supervision.as_annotated, self.sentences)))

    def _parse(self, rules: TextRules, corrected: dict[int, Correction]) -> Text:
        lines = [sentence.line for sentence in self.sentences]
        for row, correction in corrected.items():
            if isinstance(line := lines[row], str):  # no digraph may hide a corrected boundary
                lines[row] = parted(line, correction.sentence.text)
        # Lines that are equal as strings may still be parted differently.
        key = lines, rules, corrected
        text = reused("text", key, lambda: Text.parse(lines, rules))
        if not len(text.corpus):
            raise InputError("there is no text to segment")
        return text

    def _known(self, knowledge: Knowledge) -> _Known:
        given = self.keeping("file", None, self._annotated) + knowledge.in_force(Correction)
        if self.rules.spaces == "symbol" and (self.gold or given):
            raise InputError(
                "gold and supervised sentences mark words by spaces, so spaces cannot be symbols"
            )
        lists = knowledge.in_force(WordList)
        whole_words = self.keeping(
            "whole", lists, lambda: supervision.whole_words(lists, self.rules)
        )
        rules = replace(self.rules, whole=tuple(whole_words))

        by_line = supervision.by_line(self.sentences, given)
        parting = by_line if rules.digraphs else {}
        text = self.keeping("text", (whole_words, parting), lambda: self._parse(rules, parting))

        whole_lines = {row: each for row, each in by_line.items() if each.is_whole}
        overruled = {each.subject for each in by_line.values()}
        overruled -= {each.subject for each in whole_lines.values()}
        corrections = [each for each in given if each.is_whole and each.subject not in overruled]
        supervised = Supervised.of(text, corrections, whole_lines, rules)

        alphabet = supervised.corpus.alphabet
        read_lists = partial(supervision.listed_words, lists, rules, alphabet, self.word_weight)
        words = self.keeping("listed", (lists, alphabet), read_lists)
        corpus = replace(supervised.corpus, alphabet=words.corpus.alphabet)
        return _Known(rules, text, corpus, supervised, words, corrections, by_line)

    def run(self, knowledge: Knowledge, planner: Planner, progress: Progress) -> Outcome:
        known = self._known(knowledge)
        levels = _Levels(self, known, knowledge.in_force(Phrase), planner, progress)
        for stage in self.stages:
            levels.fill(stage)
        solutions, supervised = levels.solutions, known.supervised
        if known.corrections:
            matched = np.count_nonzero(supervised.given < known.text.corpus.sentences)
            counts = {"corrections": len(known.corrections), "matched_corrections": int(matched)}
            solutions["words"].metrics.update(counts)
        models = {level: each.model for level, each in solutions.items() if each.model}
        trained = TrainedStages(known.rules, models, levels.memories, tuple(levels.phrases))
        given: list[Correction | WordList] = [*known.corrections, *knowledge.in_force(WordList)]
        return Outcome(
            known.text,
            trained,
            solutions,
            known.by_line,
            supervised.unmatched,
            given,
            levels.phrases,
        )


class _Levels:
    """One pass through the stages. Each cuts the pieces of the `outer` one before it."""

    def __init__(
        self,
        analysis: Analysis,
        known: _Known,
        phrases: list[Phrase],
        planner: Planner,
        progress: Progress,
    ) -> None:
        self.analysis, self.known, self.phrases = analysis, known, phrases
        self.planner, self.progress = planner, progress
        self.solutions: dict[str, Solution] = {}
        self.memories: dict[str, Memory] = {}
        self.outer: Solution | None = None
        self.plan: Plan | None = None

    def _inside_outer(self, stage: Stage, corpus: Corpus) -> Corpus:
        if self.outer is None:
            return corpus
        return stage.within(corpus, self.outer.labels, self.known.rules.letters)

    def _next_plan(self, pinned: Corpus, words: ListedWords) -> Plan:
        if self.plan is None:
            self.plan = self.planner(lambda: pinned.fingerprint() + words.corpus.fingerprint())
            return self.plan
        # Later stages are not the run's chain, so they have no checkpoint or history.
        return replace(self.plan, callback=None, checkpoint=None)

    def _revised(
        self, stage: Stage, problem: Problem, words: ListedWords, corrected: list[int]
    ) -> Solution:
        analysis, known = self.analysis, self.known
        corpus = self._inside_outer(stage, known.corpus)
        revising = Revising(
            stage, problem, corpus, known.supervised, corrected, analysis.drafts, analysis.settings
        )
        which_words = id(words.counts) if words else None
        key = corpus.fingerprint(), which_words, revising.has_draft
        learner = analysis.keeping(stage.level, key, partial(revising.learner, words))
        phrases = [] if self.outer else self.phrases
        solution = revising.solution(learner, words, phrases, Places(known.text), self.outer)
        if phrases:
            self.phrases = revising.placed_phrases
        return solution

    def fill(self, stage: Stage) -> None:
        known, corrected = self.known, self.known.corrected
        pieces = stage.taught(corrected)
        pinned = self._inside_outer(stage, known.pinned(stage, pieces))
        words = known.words.none() if self.outer else known.words
        uncorrected = np.setdiff1d(np.arange(known.text.corpus.sentences), list(corrected))
        score = RunScorer(known.text, uncorrected, pinned, self.analysis.gold.get(stage.level))
        given = known.supervised.given
        examples, _ = pinned.select(given[np.isin(given, list(pieces))])
        plan = self._next_plan(pinned, words)
        problem = Problem(pinned, words.corpus, plan, score, self.progress, known.rules, examples)
        if stage.learner:
            solution = self._revised(stage, problem, words, list(pieces))
        else:
            solution = stage.method.solve(problem)

        labels = solution.labels
        if self.outer:
            labels = stage.finished(known.corpus, self.outer.labels, labels, known.rules.letters)
        metrics = score.final(labels) | solution.metrics
        if self.outer:
            metrics = named(stage.level, metrics)
        self.outer = self.solutions[stage.level] = replace(solution, labels=labels, metrics=metrics)
        remembered = list(pieces) if stage.method.remembers else []
        self.memories[stage.level] = Memory.of(known.corpus, labels, np.array(remembered, int))
