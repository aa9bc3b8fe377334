"""Scoring finished lines against gold, and describing a corpus."""

from collections.abc import Iterable, Sequence

import numpy as np

from segmenter.corpus.alignment import check_same_text, unspaced
from segmenter.corpus.characters import visible, words_of
from segmenter.corpus.lines import Line, checked, strings
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.documents.marks import levels, levels_in
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, warn
from segmenter.mcmc.chain import Record
from segmenter.segmentation.scores import Scorer
from segmenter.segmentation.statistics import statistics
from segmenter.stages.scoring import named


def warn_of_spaces(texts: Sequence[str], gold: list[str] | None, has_its_spaces: bool) -> None:
    """For a text whose words are to be found."""
    given, wanted = (
        sum(max(len(visible(line).split()) - 1, 0) for line in lines)
        for lines in (texts, gold or ())
    )
    if gold and given and 2 * given >= wanted:
        warn(
            "the text has spaces at most of the gold's boundaries, so the gold leaks into the "
            "model and the scores mean little: remove them first"
        )
    elif has_its_spaces and not gold:
        warn(
            "the text seems to have its spaces already, so its words will be cut up: "
            "data.spaces=gold hides the spaces and scores the result, and morphemes=true keeps them"
        )


def _spaced_line(name: str, line: Line | Sentence) -> str:
    if isinstance(line, Sentence):
        return line.text if line.tokens is None else " ".join(word.text for word in line.tokens)
    return line if isinstance(line, str) else " ".join(strings(name, line, "words"))


def spaced(name: str, lines: Iterable[Line | Sentence]) -> list[str]:
    """Segmented lines as strings; a list is one of words."""
    return [_spaced_line(name, line) for line in checked(name, lines)]


def evaluate(
    predicted: Iterable[Line | Sentence],
    gold: Iterable[Line | Sentence],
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
        return outer | named("morphemes", inner)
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
