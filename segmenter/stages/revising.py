"""One stage with a learner: its draft, the revision of that, and what the revision is worth."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from segmenter.arrays import Array, logistic
from segmenter.corpus.corpus import BREAK, FREE, Corpus
from segmenter.documents.marks import written
from segmenter.errors import warn
from segmenter.learning import estimates
from segmenter.learning.items import Phrase
from segmenter.learning.phrases import Places, pin_phrases
from segmenter.learning.supervision import Supervised, phrases_in
from segmenter.learning.training import CERTAIN
from segmenter.mcmc.chain import Record
from segmenter.segmentation.methods import LazyModel, ListedWords, Problem, Solution
from segmenter.segmentation.stage import Learner, Lesson, Stage
from segmenter.stages.drafts import Drafts
from segmenter.storage import Header

# With more than this share of a text new and uncorrected, the method runs for the sake of it.
_LITTLE_NEW = 0.05


class Revising:
    """`corpus` is the problem's, without the corrections of the sentences `corrected`."""

    def __init__(
        self,
        stage: Stage,
        problem: Problem,
        corpus: Corpus,
        supervised: Supervised,
        corrected: list[int],
        drafts: Drafts,
        settings: Header,
    ) -> None:
        self.stage, self.problem, self.corpus, self.supervised = stage, problem, corpus, supervised
        self.drafts, self.settings = drafts, settings
        checked = [number for number in corrected if not supervised.corrections[number].doubted]
        truth = problem.corpus.constraints == BREAK
        self.lesson = Lesson(truth, np.array(corrected, int), np.array(checked, int))
        self.draft = drafts.get(stage.level, corpus, supervised.gaps, settings)
        self.drafted = self._draft_the_rest()
        self.placed_phrases: list[Phrase] = []
        self.has_draft = not np.isnan(self.draft).all()

    def _draft_the_rest(self) -> Solution | None:
        """By the method, which is shown the text alone. Sentences that have a draft keep it."""
        corpus, pinned = self.corpus, self.problem.corpus
        sentences = corpus.sentences - len(self.supervised.unmatched)
        size, given = corpus.offsets[sentences], corpus.select(self.lesson.corrected)[1]
        missing, rest = np.isnan(self.draft[:size]), np.zeros(len(corpus) - size, np.uint8)
        wanted = missing.sum() - missing[given[given < size]].sum()
        if wanted <= _LITTLE_NEW * size * (not missing.all()):
            return None

        def score(labels: Array, types: object = None) -> Record:
            return self.problem.score(pinned.constrain(np.concatenate((labels, rest))))

        text = corpus.select(np.arange(sentences))[0] if len(rest) else corpus
        found = self.stage.method.solve(
            replace(self.problem, corpus=text, score=score, examples=None)
        )
        chances = found.chances[missing].clip(1e-6, 1 - 1e-6)
        self.draft[:size][missing] = np.log(chances / (1 - chances))
        return found

    def learner(self, words: ListedWords) -> Learner:
        assert self.stage.learner
        return self.stage.learner(
            self.corpus, self.problem.rules.letters, self.draft, words or None
        )

    def solution(
        self,
        learner: Learner,
        words: ListedWords,
        phrases: Sequence[Phrase],
        places: Places,
        outer: Solution | None,
    ) -> Solution:
        corpus, level = self.corpus, self.stage.level
        self.drafts.put(level, corpus, self.supervised.gaps, self.settings, learner.draft)
        revision = learner.revise(self.lesson)
        if outer is None:
            self._question(revision.unedited)
        log_odds = self._steady(revision.log_odds, words)
        pinned = self._with_phrases(log_odds, phrases, places)
        labels, free = pinned.constrain(log_odds > 0), pinned.constraints == FREE
        chances = np.where(free, logistic(log_odds.clip(-30, 30)), labels).astype(float)
        metrics, held_out = {"expected_errors": float(np.abs(labels - chances).sum())}, None
        if revision.held_out is not None:
            held_out, positions = np.full(len(corpus), np.nan), corpus.select(revision.held_out)[1]
            held_out[positions] = revision.log_odds[positions]
            above = outer.held_out if outer else None
            metrics["estimated_token_fscore"] = estimates.token_f(
                corpus, self.lesson, held_out, revision.log_odds, above
            )
        # The saved model applies phrases itself. In its weights they could not be taken back.
        given = np.where(self.lesson.truth, CERTAIN, -CERTAIN)
        final = np.where(self.problem.corpus.constraints == FREE, log_odds, given)
        found = Solution(
            labels,
            LazyModel(partial(learner.trained, final, self.lesson)),
            chances,
            metrics,
            held_out=held_out,
        )
        if self.drafted is None:
            return found
        return replace(found, metrics=self.drafted.metrics | metrics, history=self.drafted.history)

    def _with_phrases(self, log_odds: Array, phrases: Sequence[Phrase], places: Places) -> Corpus:
        pinned = self.problem.corpus
        parsed = phrases_in(phrases, self.problem.rules, self.corpus.alphabet)
        held = [
            places.starts(phrase.places or (), len(units))
            for phrase, units in zip(phrases, parsed, strict=True)
        ]
        pinned, starts = pin_phrases(pinned, pinned.constrain(log_odds > 0), parsed, held)
        self.placed_phrases = [
            replace(phrase, places=places.of(found)) if phrase.places is None else phrase
            for phrase, found in zip(phrases, starts, strict=True)
        ]
        return pinned

    def _question(self, unedited: Array) -> None:
        if len(unedited):
            text = self.supervised.corrections[int(unedited[0])].sentence.text
            more = f" (and {len(unedited) - 1} more)" * (len(unedited) > 1)
            warn(
                f"is {text[:60]!r}{more} really one word? It looks unedited, so it stays as it was "
                "given and teaches nothing: put its spaces in, or take it back"
            )

    def _steady(self, log_odds: Array, words: ListedWords) -> Array:
        """With nothing new to learn from, an edit to one sentence must not change the others."""
        if not (self.supervised.corrections or words):
            return log_odds
        corrections = self.supervised.corrections.values()
        lines = sorted({(written(each.sentence), each.doubted) for each in corrections})
        digest = hashlib.sha256(repr(lines).encode("utf-8", "surrogatepass"))
        digest.update(np.diff(words.corpus.offsets).tobytes() + words.counts.tobytes())
        digest.update(f"{words.weight} {words.corpus.spell(0, len(words.corpus))!r}".encode())
        name, taught = f"revised_{self.stage.level}", self.settings | {"taught": digest.hexdigest()}
        kept = self.drafts.get(name, self.corpus, self.supervised.gaps, taught)
        log_odds = np.where(np.isnan(kept), log_odds, kept)
        self.drafts.put(name, self.corpus, self.supervised.gaps, taught, log_odds)
        return log_odds
