"""Scoring a run against gold, at each iteration and at each level."""

from functools import cached_property

from segmenter.arrays import Array
from segmenter.corpus.alignment import check_same_text, is_filled
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.text import Text
from segmenter.documents.marks import levels_in
from segmenter.mcmc.chain import Record
from segmenter.reuse import reused
from segmenter.segmentation.lexicon.word_table import WordTable, WordTypes, count_types, new_table
from segmenter.segmentation.scores import Scorer, sizes

# For each level that it has, the lines with spaces between that level's pieces.
Gold = dict[str, list[str]]


def gold_levels(marked: list[str], texts: list[str], morphemes: bool) -> Gold:
    gold = {"words": marked}
    if morphemes:
        levels = levels_in(marked, texts)
        gold = {"words": [each.words for each in levels]}
        if gold["words"] != marked:
            gold["morphemes"] = [each.morphemes for each in levels]
    check_same_text(gold["words"], "the gold", texts, "the text")
    return gold


def named(level: str, metrics: Record) -> Record:
    """As the metrics of a level below the words."""
    return {f"{level.removesuffix('s')}_{key}": value for key, value in metrics.items()}


class RunScorer:
    """Sizes of the whole corpus; with gold, scores of the text's `free` sentences."""

    def __init__(self, text: Text, free: Array, corpus: Corpus, gold: list[str] | None) -> None:
        self.corpus = corpus
        self.scorer: Scorer | None = None
        self.positions: Array | None = None
        if gold is None:
            return
        if len(free) == corpus.sentences:
            self.scorer = reused(
                "scorer",
                (corpus.fingerprint(), gold),
                lambda: Scorer(corpus, list(filter(is_filled, gold))),
            )
        elif len(free):
            filled = list(filter(is_filled, gold))
            subset, self.positions = text.corpus.select(free)
            self.scorer = Scorer(subset, [filled[sentence] for sentence in free])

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
