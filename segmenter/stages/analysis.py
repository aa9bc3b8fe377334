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
from segmenter.learning.knowledge import Correction, Knowledge, Phrase, WordList
from segmenter.learning.supervision import Supervised
from segmenter.mcmc.loop import Plan
from segmenter.reuse import reused
from segmenter.segmentation.methods import Problem, Progress, Solution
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
    """`solutions` are by level. `corrected` has the correction of each line that has one."""

    text: Text
    trained: TrainedStages
    solutions: dict[str, Solution]
    corrected: dict[int, Correction]
    unmatched: list[Correction]
    given: list[Correction | WordList]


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

    def _reused(self, name: str, key: object, make: Callable[[], _Value]) -> _Value:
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

    def run(self, knowledge: Knowledge, planner: Planner, progress: Progress) -> Outcome:
        lists, phrases = knowledge.in_force(WordList), knowledge.in_force(Phrase)
        corrections = self._reused("file", None, self._annotated) + knowledge.in_force(Correction)
        if self.rules.spaces == "symbol" and (self.gold or corrections):
            raise InputError(
                "gold and supervised sentences mark words by spaces, so spaces cannot be symbols"
            )
        whole = self._reused("whole", lists, partial(supervision.whole_words, lists, self.rules))
        rules = replace(self.rules, whole=tuple(whole))
        corrected = supervision.by_line(self.sentences, corrections)
        apart = corrected if rules.digraphs else {}
        text = self._reused("text", (whole, apart), partial(self._parse, rules, apart))
        supervised = Supervised.of(text, corrections, corrected, rules)
        arguments = lists, rules, supervised.corpus.alphabet, self.word_weight
        words = self._reused(
            "listed", arguments[::2], partial(supervision.listed_words, *arguments)
        )
        corpus = replace(supervised.corpus, alphabet=words.corpus.alphabet)
        sentences = {number: each.sentence for number, each in supervised.corrections.items()}
        free = np.setdiff1d(np.arange(text.corpus.sentences), list(sentences))
        solutions, memories = dict[str, Solution](), dict[str, Memory]()
        outer = plan = None
        for stage in self.stages:
            pieces = stage.taught(sentences)
            own, pinned = corpus, supervised.pinned(corpus, pieces)
            if outer:
                own, pinned = (stage.within(c, outer.labels, rules.letters) for c in (own, pinned))
                words, phrases = words.none(), []
            # Later stages are not the run's chain, so they have no checkpoint or history.
            plan = (
                replace(plan, callback=None, checkpoint=None)
                if plan
                else planner(partial(_fingerprint, pinned, words.corpus))
            )
            score = RunScorer(text, free, pinned, self.gold.get(stage.level))
            examples = pinned.select(supervised.given[np.isin(supervised.given, list(pieces))])[0]
            problem = Problem(pinned, words.corpus, plan, score, progress, rules, examples)
            if stage.learner:
                revising = Revising(
                    stage, problem, own, supervised, list(pieces), self.drafts, self.settings
                )
                key = own.fingerprint(), id(words.counts) * len(words), revising.has_draft
                learner = self._reused(stage.level, key, partial(revising.learner, words))
                found = revising.solution(learner, words, phrases, outer)
            else:
                found = stage.method.solve(problem)
            labels = (
                stage.finished(corpus, outer.labels, found.labels, rules.letters)
                if outer
                else found.labels
            )
            metrics = score.final(labels) | found.metrics
            outer = replace(
                found, labels=labels, metrics=named(stage.level, metrics) if outer else metrics
            )
            remembered = np.array([*pieces] * stage.method.remembers, int)
            solutions[stage.level] = outer
            memories[stage.level] = Memory.of(corpus, labels, remembered)
        if corrections:
            matched = int(np.count_nonzero(supervised.given < text.corpus.sentences))
            solutions["words"].metrics.update(
                corrections=len(corrections), matched_corrections=matched
            )
        models = {level: each.model for level, each in solutions.items() if each.model}
        trained = TrainedStages(rules, models, memories, tuple(knowledge.in_force(Phrase)))
        return Outcome(
            text, trained, solutions, corrected, supervised.unmatched, [*corrections, *lists]
        )


def _fingerprint(*corpora: Corpus) -> str:
    return "".join(each.fingerprint() for each in corpora)
