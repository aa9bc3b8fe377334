"""Scoring words against gold: at each iteration of a run, or in finished lines."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.alignment import check_same_text, is_filled, unspaced
from segmenter.corpus.characters import words_of
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.hyphens import levels, levels_in
from segmenter.corpus.lines import Line, checked, strings
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.errors import InputError, warn
from segmenter.mcmc.chain import Record
from segmenter.segmentation import supervision
from segmenter.segmentation.lexicon.word_table import WordTable, WordTypes, count_types, new_table
from segmenter.segmentation.morphemes import named
from segmenter.segmentation.scores import Scorer, sizes
from segmenter.segmentation.statistics import statistics


class RunScorer:
    """Sizes of the whole corpus; with gold, scores of the sentences that were not supervised."""

    def __init__(
        self, text: Text, free: Array, corpus: Corpus, gold: list[str] | None, spaced: bool
    ) -> None:
        """`spaced` says that the text is meant to have its spaces."""
        self.corpus = corpus
        self.scorer: Scorer | None = None
        self.positions: Array | None = None
        if gold is None:
            return
        check_same_text(gold, "the gold", text.lines, "the text")
        gold = list(filter(is_filled, gold))
        if len(free) == corpus.sentences:
            self.scorer = Scorer(corpus, gold)
        elif len(free):
            subset, self.positions = supervision.select(text.corpus, free)
            self.scorer = Scorer(subset, [gold[sentence] for sentence in free])
        if not spaced:
            _warn_of_leak(text, gold)

    @cached_property
    def _table(self) -> WordTable:
        return new_table(self.corpus.units)

    def __call__(self, labels: Array, types: WordTypes | None = None) -> Record:
        if self.scorer is not None and self.positions is None:
            return self.scorer(labels, types)
        scores = self.scorer(labels[self.positions]) if self.scorer else {}
        return scores | sizes(types or count_types(self._table, labels))

    def final(self, labels: Array) -> Record:
        """With the scores that are not worth their time at each iteration."""
        scored = labels if self.positions is None else labels[self.positions]
        return self(labels) | (self.scorer.rand_index(scored) if self.scorer else {})


def _warn_of_leak(text: Text, gold: list[str]) -> None:
    given = int(np.count_nonzero(text.gaps)) - text.corpus.sentences
    if given and 2 * given >= sum(len(line.split()) - 1 for line in gold):
        warn(
            "the text has spaces at most of the gold's boundaries, so the gold leaks into the "
            "model and the scores mean little: remove them first"
        )


def spaced(name: str, lines: Iterable[Line]) -> list[str]:
    """Segmented lines as strings; a list is one of words."""
    return [
        line if isinstance(line, str) else " ".join(strings(name, line, "words"))
        for line in checked(name, lines)
    ]


def evaluate(
    predicted: Iterable[Line],
    gold: Iterable[Line],
    *,
    units: Iterable[Line] | None = None,
    digraphs: Sequence[str] = (),
    morphemes: bool = False,
) -> Record:
    """BPA and wordseg's scores, for lines with spaces between their words.

    `units` are the lines as a model saw them, and `digraphs` its digraphs, if BPA should count
    other units than graphemes. With `morphemes`, `-` marks those, and both levels are scored.
    """
    found, truth = spaced("predicted", predicted), spaced("gold", gold)
    if morphemes:
        given = list(checked("units", units or [unspaced(levels(line).words) for line in truth]))
        sides = [levels_in(side, list(map("".join, given))) for side in (found, truth)]
        outer, inner = (
            evaluate(
                *([each[k] for each in side] for side in sides), units=given, digraphs=digraphs
            )
            for k in (0, 1)
        )
        return outer | named(inner)
    check_same_text(found, "the prediction", truth, "the gold")
    lines = map(unspaced, truth) if units is None else checked("units", units)
    text = Text.parse(list(lines), TextRules(digraphs=digraphs))
    check_same_text(text.lines, "the units", truth, "the gold")
    return Scorer(text.corpus, truth).of_lines(found)


def corpus_stats(
    gold: Iterable[Line],
    *,
    units: Iterable[Line] | None = None,
    syllables: Iterable[Line] | None = None,
    digraphs: Sequence[str] = (),
) -> dict[str, Record]:
    """wordseg's statistics of lines with spaces between their words. `units` are as for
    `evaluate`, and `syllables` the lines as lists of those."""
    truth = spaced("gold", gold)
    if not (sentences := list(filter(None, map(words_of, truth)))):
        raise InputError("there is no text to describe")
    given = {"syllables": syllables, "phones": truth if units is None else units}
    texts = {
        name: Text.parse(list(checked(name, lines)), TextRules(digraphs=digraphs))
        for name, lines in given.items()
        if lines is not None
    }
    counts = {name: np.bincount(text.corpus.units).tolist() for name, text in texts.items()}
    return statistics(sentences, counts)
