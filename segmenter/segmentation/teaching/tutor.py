"""Revising a draft by corrected sentences and a word list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from segmenter.arrays import Array, positions_of
from segmenter.corpus.corpus import BREAK, FREE, Corpus
from segmenter.mcmc.chain import Record
from segmenter.segmentation.cues.dictionary import NO_WORDS
from segmenter.segmentation.cues.reading import symbols_of
from segmenter.segmentation.cues.rounds import logistic
from segmenter.segmentation.cues.spacer import Spacer, dictionary_of
from segmenter.segmentation.methods import Later, Solution, WordList
from segmenter.segmentation.scores import token_fscore
from segmenter.segmentation.teaching.design import design_of
from segmenter.segmentation.teaching.phrases import pin_phrases
from segmenter.segmentation.teaching.regression import Design, fitted, predicted
from segmenter.threads import all_at_once

_FOLDS = 5
# Cross-validation looks at no more corrected sites than this.
_MOST_CHECKED = 30_000
_TEMPERATURES = np.linspace(0.5, 1.5, 21)


def _sharpness(log_odds: Array, truth: Array) -> float:
    """The factor under which unseen sites' log odds fit best, with a prior that it is 1."""
    margins = log_odds * (2.0 * truth - 1)
    losses = np.logaddexp(0, -np.outer(_TEMPERATURES, margins)).sum(axis=1)
    return float(_TEMPERATURES[np.argmin(losses + 20 * (_TEMPERATURES - 1) ** 2)])


class Tutor:
    """Keeps what it has counted, so that more corrections cost little.

    `corpus` has the constraints of the rules alone, and `draft` the log odds of its sites.
    """

    def __init__(
        self, corpus: Corpus, letters: tuple[str, ...], draft: Array, words: WordList | None
    ) -> None:
        self.corpus, self.letters, self.dictionary = corpus, letters, NO_WORDS
        symbols = symbols_of(corpus.alphabet, letters)[0][corpus.units]
        if words:
            self.dictionary = dictionary_of(words, letters, np.bincount(symbols))
        self.draft = self.dictionary.weigh(corpus, symbols, draft)

    @cached_property
    def _design(self) -> Design:
        return design_of(self.corpus, self.letters, self.draft, None)

    def revise(
        self, constraints: Array, corrected: Array, phrases: Sequence[Corpus] = ()
    ) -> Solution:
        """`constraints` pin the sentences `corrected`."""
        pinned = replace(self.corpus, constraints=constraints)
        log_odds, metrics = self._learn(constraints == BREAK, corrected)
        pinned = pin_phrases(pinned, pinned.constrain(log_odds > 0), phrases)
        labels = pinned.constrain(log_odds > 0)
        chances = np.where(pinned.constraints == FREE, logistic(log_odds.clip(-30, 30)), labels)
        metrics["expected_errors"] = float(np.abs(labels - chances).sum())
        model = Later(partial(Spacer.fit, self.corpus, self.letters, labels, self.dictionary))
        return Solution(labels, model, chances.astype(float), metrics)

    def _learn(self, truth: Array, corrected: Array) -> tuple[Array, Record]:
        starts, ends = self.corpus.offsets[corrected], self.corpus.offsets[corrected + 1]
        positions, free = positions_of(starts, ends), self.corpus.constraints == FREE
        folds = np.repeat(np.arange(len(corrected)) % _FOLDS, ends - starts)
        sites = positions[free[positions]]
        if not len(sites):
            return self.draft, {}
        design, unseen = self._design, np.zeros(len(truth), np.float32)

        def everywhere() -> Array:
            return predicted(design, fitted(design, sites, truth[sites]), np.arange(len(truth)))

        def check(fold: int) -> Array:
            held, rest = (positions[(folds == fold) == side] for side in (True, False))
            rest = rest[free[rest]]
            unseen[held] = predicted(design, fitted(design, rest, truth[rest]), held)
            return held

        count = min(len(corrected), _FOLDS, _MOST_CHECKED * _FOLDS // len(sites) + 1)
        tasks: list[Callable[[], Array]] = [everywhere]
        tasks += [partial(check, fold) for fold in range(count if len(corrected) > 1 else 0)]
        log_odds, *held = all_at_once(tasks, None)
        if not held:
            return log_odds, {}
        checked = np.concatenate(held)
        guessed = self.corpus.constrain(unseen > 0)[checked]
        estimate = token_fscore(guessed, truth[checked].view(np.uint8))
        checked = checked[free[checked]]
        sharpness = _sharpness(unseen[checked], truth[checked])
        return sharpness * log_odds, {"estimated_token_fscore": estimate}
