"""Scoring words against gold: at each iteration of a run, or in finished lines."""

from collections.abc import Iterable

from segmenter.arrays import Array
from segmenter.corpus.alignment import boundary_bits, check_same_text, unspaced
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.lines import Line, checked, strings
from segmenter.corpus.text import Text, TextRules
from segmenter.mcmc.chain import Record
from segmenter.segmentation import supervision
from segmenter.segmentation.lexicon.word_table import WordTypes, count_types, new_table
from segmenter.segmentation.scores import Scorer, score_lines, sizes


class RunScorer:
    """Sizes of the whole corpus; with gold, scores of the sentences that were not supervised."""

    def __init__(self, text: Text, free: Array, corpus: Corpus, gold: list[str] | None) -> None:
        self.table = new_table(corpus.units)
        self.scorer: Scorer | None = None
        self.positions: Array | None = None
        if gold is None:
            return
        check_same_text(gold, "the gold", text.lines, "the text")
        bits = boundary_bits(text.corpus, gold)
        if len(free) == corpus.sentences:
            self.scorer = Scorer(self.table, len(free), bits)
        elif len(free):
            subset, self.positions = supervision.select(text.corpus, free)
            self.scorer = Scorer(new_table(subset.units), len(free), bits[self.positions])

    def __call__(self, labels: Array, types: WordTypes | None = None) -> Record:
        types = types or count_types(self.table, labels)
        if self.scorer is None:
            return sizes(types)
        if self.positions is None:
            return self.scorer(labels, types)
        return self.scorer(labels[self.positions]) | sizes(types)


def spaced(name: str, lines: Iterable[Line]) -> list[str]:
    """Segmented lines as strings; a list is one of words."""
    return [
        line if isinstance(line, str) else " ".join(strings(name, line, "words"))
        for line in checked(name, lines)
    ]


def evaluate(
    predicted: Iterable[Line], gold: Iterable[Line], *, units: Iterable[Line] | None = None
) -> Record:
    """BPA and wordseg's twelve scores, for lines with spaces between their words.

    `units` are the lines as a model saw them, if BPA should count other units than graphemes.
    """
    found, truth = spaced("predicted", predicted), spaced("gold", gold)
    check_same_text(found, "the prediction", truth, "the gold")
    lines = map(unspaced, truth) if units is None else checked("units", units)
    text = Text.parse(list(lines), TextRules())
    check_same_text(text.lines, "the units", truth, "the gold")
    return score_lines(found, truth, text.corpus)
