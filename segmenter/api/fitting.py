"""One text on its way through a segmenter: rules, the method, corrections, morphemes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from segmenter.api.drafts import Drafts
from segmenter.api.knowledge import Knowledge
from segmenter.api.notebook import ShownSegmentation
from segmenter.api.scoring import RunScorer
from segmenter.api.trained import Trained
from segmenter.arrays import Array
from segmenter.corpus import hyphens
from segmenter.corpus.corpus import BREAK, Corpus
from segmenter.corpus.lines import Line
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.mcmc.loop import Plan
from segmenter.segmentation import morphemes, supervision
from segmenter.segmentation.cues.spacer import Spacer
from segmenter.segmentation.methods import Later, Problem, Progress, Solution, WordList, unobserved
from segmenter.segmentation.near_misses import warn_of_near_misses
from segmenter.segmentation.repeats import solve_once
from segmenter.segmentation.supervision import Segmented, Supervised
from segmenter.segmentation.teaching.tutor import Tutor
from segmenter.storage import Header

if TYPE_CHECKING:
    from segmenter.api.segmenting import Segmenter

# Makes the plan, given a way to get the fingerprint that a checkpoint needs.
Planner = Callable[[Callable[[], str]], Plan]
# Settings that a draft does not depend on.
_LATER_SETTINGS = ("separator", "word_weight", "whole_words", "morphemes")


@dataclass
class Fitting:
    """Keeps what further corrections can reuse.

    Attributes
    ----------
    plain
        A run that version 1 began goes on as it would have there.
    """

    model: "Segmenter"
    lines: list[Line]
    gold: list[str] | None
    drafts: Drafts
    plain: bool = False
    known: Knowledge = field(default_factory=Knowledge)
    _text: Text | None = None
    _tutor: Tutor | None = None

    def __post_init__(self) -> None:
        self.method = self.model._method()
        self.method.check_size(sum(map(len, self.lines)))
        self.strings = [
            line if isinstance(line, str) else "".join(map(str, line)) for line in self.lines
        ]
        self.implied = self.method.implied_rules(self.strings)
        self.spaced = self.model.morphemes and morphemes.has_its_spaces(self.strings)
        settings = self.model._settings().items()
        self.settings: Header = {
            key: value for key, value in settings if key not in _LATER_SETTINGS
        }

    @property
    def rules(self) -> TextRules:
        return replace(self.model._own_rules.completed(self.implied), plain=self.plain)

    def learn(
        self, more: Knowledge, planner: Planner, progress: Progress = unobserved
    ) -> tuple[ShownSegmentation, Trained]:
        known, model = self.known + more, self.model
        if model.spaces == "symbol" and (self.gold is not None or known.sentences):
            raise InputError(
                "gold and supervised sentences mark words by spaces, so spaces cannot be symbols"
            )
        if known.phrases and not self.method.is_revised:
            raise InputError("supervision.phrases needs experiment=universal")
        gold = self.gold
        sentences: Sequence[Segmented] = known.sentences
        if model.morphemes:
            gold, gold_morphemes = self._levels(gold or [])
            sentences, known_morphemes = self._levels(sentences)
        text = self._parse(more, sentences)
        supervised = supervision.supervise(text, sentences, self.rules)
        listed = known.word_list(self.rules, supervised.corpus.alphabet, model.word_weight)
        supervised = supervised.in_alphabet(listed.corpus.alphabet)
        if supervised.unmatched and more.sentences:
            warn_of_near_misses(supervised.unmatched, len(sentences), self.strings)
        score = RunScorer(text, supervised.free, supervised.corpus, gold or self.gold, self.spaced)
        plan = planner(lambda: supervised.corpus.fingerprint() + listed.corpus.fingerprint())
        examples = supervision.select(supervised.corpus, supervised.given)[0]
        problem = Problem(
            supervised.corpus, listed.corpus, plan, score, progress, self.rules, examples
        )

        found = self._words(problem, supervised, listed, known.phrases)
        metrics, inner = score.final(found.labels) | found.metrics, None
        if sentences:
            matched = len(sentences) - len(supervised.unmatched)
            metrics |= {"corrections": len(sentences), "matched_corrections": matched}
        if model.morphemes:
            marked = supervision.supervise(text, known_morphemes, self.rules)
            inner = self._morphemes(
                problem, supervised, found.labels, marked if known_morphemes else None
            )
            scores = RunScorer(
                text, supervised.free, supervised.corpus, gold_morphemes or None, True
            )
            metrics |= morphemes.named(scores.final(inner.labels) | inner.metrics)
        self.known, size = known, len(text.corpus)
        chances = found.labels.astype(float) if found.probabilities is None else found.probabilities
        result = ShownSegmentation(
            metrics,
            found.history,
            found.candidates,
            np.delete(text.rows, supervised.free).tolist(),
            text,
            found.labels[:size],
            chances[:size],
            model.output_separator,
            inner.labels[:size] if inner else None,
            gold,
        )
        return result, Trained(
            self.implied, found.model, inner.model if inner else None, self.spaced
        )

    def _levels(self, marked: Sequence[Segmented]) -> tuple[list[str], list[str]]:
        """Lines with spaces between words, and between morphemes if any line marks those."""
        lines = [s if isinstance(s, str) else supervision.as_line(s) for s in marked]
        levels = hyphens.levels_in(lines, self.strings) if lines else []
        words = [each.words for each in levels]
        return words, [each.morphemes for each in levels] if words != lines else []

    def _parse(self, more: Knowledge, sentences: Sequence[Segmented]) -> Text:
        lines = self.lines
        if more.words and not self.plain:
            whole = more.whole_words(self.rules, self.model.whole_words)
            self.implied = replace(self.implied, whole=(*self.implied.whole, *whole))
            self._text = None
        if self.model.digraphs and sentences:
            lines, self._text = supervision.keep_words_apart(lines, sentences), None
        if self._text is None:
            self._text, self._tutor = Text.parse(lines, self.rules), None
        if not len(self._text.corpus):
            raise InputError("there is no text to segment")
        return self._text

    def _solve(self, problem: Problem) -> Solution:
        repeats = self.model.repeats
        once = (
            self.method.skips_repeats and not self.plain if repeats is None else repeats == "skip"
        )
        return solve_once(self.method, problem) if once else self.method.solve(problem)

    def _words(
        self, problem: Problem, supervised: Supervised, listed: WordList, phrases: list[str]
    ) -> Solution:
        pinned, corpus = supervised.corpus, supervised.unpinned
        if self.spaced:
            labels = (pinned.constraints == BREAK).astype(np.uint8)
            return Solution(labels, Later(partial(Spacer.fit, corpus, self.rules.letters, labels)))
        if not self.method.is_revised:
            return self._solve(problem)

        def score(labels: Array, types: object = None) -> Record:
            return problem.score(pinned.constrain(labels))

        found, draft = None, self._draft("words", corpus)
        if draft is None:
            found = self._solve(replace(problem, corpus=corpus, score=score, examples=None))
            draft = self.drafts.put("words", corpus, self.settings, log_odds_of(found))
        if self._tutor is None or len(self._tutor.corpus) != len(corpus):
            self._tutor = Tutor(corpus, tuple(self.rules.letters), draft, listed)
        parsed = supervision.phrases_in(phrases, self.rules, corpus.alphabet)
        revised = self._tutor.revise(pinned.constraints, supervised.corrected, parsed)
        if found is None:
            return revised
        return replace(revised, metrics=found.metrics | revised.metrics, history=found.history)

    def _draft(self, level: str, corpus: Corpus) -> Array | None:
        """The saved one, carried on to any sentences that have been appended since."""
        draft = self.drafts.get(level, corpus, self.settings)
        if draft is None or len(draft) == len(corpus):
            return draft
        start, _ = supervision.select(
            corpus, np.arange(np.searchsorted(corpus.offsets, len(draft)))
        )
        spacer = Spacer.fit(start, self.rules.letters, start.constrain(draft > 0))
        return np.concatenate((draft, spacer.log_odds(corpus)[len(draft) :]))

    def _morphemes(
        self, problem: Problem, supervised: Supervised, words: Array, marked: Supervised | None
    ) -> Solution:
        corpus, letters = morphemes.within_words(supervised.unpinned, words), self.rules.letters
        draft = self._draft("morphemes", supervised.unpinned)
        if draft is None:
            draft = morphemes.draft_morphemes(corpus, problem.plan.seed, problem.progress)
            self.drafts.put("morphemes", corpus, self.settings, draft)
        return morphemes.revised(supervised.unpinned, tuple(letters), draft, words, marked)


def log_odds_of(found: Solution) -> Array:
    assert found.probabilities is not None
    chances = found.probabilities.clip(1e-6, 1 - 1e-6)
    return np.log(chances / (1 - chances)).astype(np.float32)
