"""Splitting or joining a word everywhere.

A phrase is some words with spaces between. Wherever found words spell its letters, from one
boundary to another, they are cut as it is.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, FREE, JOIN, Corpus
from segmenter.corpus.text import Text
from segmenter.documents.sentence import Sentence, identify
from segmenter.segmentation.lexicon.word_table import word_ends


def _occurrences(corpus: Corpus, labels: Array, units: Array) -> Array:
    """Their starts. Of two that overlap, the first counts."""
    starts = np.append(0, word_ends(labels)[:-1])
    sentence_ends = corpus.offsets[np.searchsorted(corpus.offsets, starts, "right")]
    starts = starts[starts + len(units) <= sentence_ends]
    for offset, unit in enumerate(units):
        starts = starts[corpus.units[starts + offset] == unit]
    apart: list[int] = []
    for start in starts[labels[starts + len(units) - 1] != 0].tolist():
        if not apart or start >= apart[-1] + len(units):
            apart.append(start)
    return np.array(apart, int)


def pin_phrases(
    corpus: Corpus, labels: Array, phrases: Sequence[Corpus], held: Sequence[Array] = ()
) -> tuple[Corpus, list[Array]]:
    """With the phrases' inner sites known, unless they were already, and where each phrase starts.
    A later phrase overrules. `held` has, for each, the starts at which it applies in any case."""
    pinned, all_starts = corpus, []
    for phrase, kept in zip_longest(phrases, held):
        constraints = pinned.constraints.copy()
        if kept is not None:
            edges = np.concatenate((kept - 1, kept + len(phrase) - 1))
            constraints[edges[corpus.constraints[edges] == FREE]] = BREAK
        pinned = replace(corpus, constraints=constraints)
        starts = _occurrences(corpus, pinned.constrain(labels), phrase.units)
        sites = starts[:, None] + np.arange(len(phrase) - 1)
        wanted = np.where(phrase.constraints[:-1] == BREAK, BREAK, JOIN)
        is_free = corpus.constraints[sites] == FREE
        constraints[sites] = np.where(is_free, wanted, constraints[sites])
        all_starts.append(starts)
    return pinned, all_starts


class Places:
    """Turns a phrase's starts in a text into places that outlive edits to other lines, and back."""

    def __init__(self, text: Text) -> None:
        self.text = text

    @cached_property
    def _lines(self) -> list[str]:
        """The id of each sentence."""
        lines = (Sentence(self.text.lines[row]) for row in self.text.rows.tolist())
        return [each.id for each in identify(lines)]

    def of(self, starts: Array) -> tuple[tuple[str, int], ...]:
        offsets = self.text.corpus.offsets
        starts = starts[starts < offsets[-1]]
        numbers = np.searchsorted(offsets, starts, "right") - 1
        before = (starts - offsets[numbers]).tolist()
        return tuple(zip([self._lines[k] for k in numbers.tolist()], before, strict=True))

    def starts(self, places: Sequence[tuple[str, int]], length: int) -> Array:
        """Of those that the text has, for a phrase of so many units."""
        numbers = {name: number for number, name in enumerate(self._lines)} if places else {}
        offsets = self.text.corpus.offsets
        found = [(numbers[name], before) for name, before in places if name in numbers]
        fitting = [(k, n) for k, n in found if 0 <= n <= offsets[k + 1] - offsets[k] - length]
        return np.array([offsets[number] + before for number, before in fitting], int)


def rephrased(text: Text, labels: Array, corrected: list[int], phrases: Sequence[Corpus]) -> Array:
    """The labels under the phrases. The lines `corrected` keep theirs."""
    constraints = text.corpus.constraints.copy()
    for span in map(text.span, corrected):
        constraints[span] = np.where(labels[span], BREAK, JOIN)
    corpus = replace(text.corpus, constraints=constraints)
    return pin_phrases(corpus, labels, phrases)[0].constrain(labels)
