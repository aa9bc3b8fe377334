"""A project's sentences in their order, and how far the work on each has come."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from segmenter import Project, Sentence, Word
from segmenter.arrays import Array
from segmenter.corpus.characters import is_punctuation
from segmenter.documents.labels import is_placeholder
from segmenter.errors import InputError
from segmenter.project.ledger import Ledger

LONGEST = 3000  # characters of a sentence that can be worked on


def editions(project: Project, ledger: Ledger) -> list[tuple[str, str]]:
    """It differs once any file does."""
    return [(name, ledger.files[name].digest) for name in project.files if name in ledger.files]


class Contents:
    """The sentences as their files had them at one time. A row is an index among these."""

    def __init__(self, project: Project, ledger: Ledger) -> None:
        self.sources, self.editions = project.sources(), editions(project, ledger)
        self.rows = {each.id: row for row, each in enumerate(self.sources)}
        self.is_offered = np.array([len(each) <= LONGEST for each in self.sources], bool)

    def row_of(self, id: str) -> int:
        if id not in self.rows:
            raise InputError("that sentence is no longer in the texts")
        return self.rows[id]

    @cached_property
    def by_id(self) -> dict[str, Sentence]:
        return {each.id: each for each in self.sources}

    @cached_property
    def files(self) -> dict[str, range]:
        """The rows of each."""
        files, start = {}, 0
        for name, sentences in groupby(self.sources, lambda each: each.file):
            files[name] = range(start, start + len(list(sentences)))
            start = files[name].stop
        return files


def is_glossed(word: Word) -> bool:
    """Whether a person has glossed all of it."""
    if not word.checked or word.unpaired:
        return False
    if not word.morphemes:
        return bool(word.gloss)
    return not any(is_placeholder(each.gloss) for each in word.morphemes)


def is_done(word: Word, needs_gloss: bool) -> bool:
    if is_punctuation(word.text):
        return not word.pending
    if needs_gloss:
        return is_glossed(word)
    return word.checked or (word.cut_by_person and not word.pending)


def words_done(sentence: Sentence, needs_gloss: bool) -> tuple[int, int]:
    """How many are, and how many it has."""
    words = [each for each in sentence.all_tokens if each.pending or not is_punctuation(each.text)]
    return sum(is_done(each, needs_gloss) for each in words), len(words)


class Tally(NamedTuple):
    """For each row, whether all its words are cut, whether all are glossed, and whether any is."""

    is_cut: Array
    is_glossed: Array
    has_gloss: Array

    @classmethod
    def of(cls, contents: Contents, ledger: Ledger) -> "Tally":
        empty = cls(*np.zeros((3, len(contents.sources)), bool))
        return empty.updated(contents, ledger, contents.rows)

    def updated(self, contents: Contents, ledger: Ledger, ids: Iterable[str]) -> "Tally":
        tally = Tally(*(flags.copy() for flags in self))
        for name in contents.rows.keys() & ids:
            row, sentence = contents.rows[name], ledger.sentence(name)
            cut, count = words_done(sentence, needs_gloss=False)
            tally.has_gloss[row] = sentence.is_glossed
            glossed = words_done(sentence, needs_gloss=True)[0] if tally.has_gloss[row] else 0
            tally.is_cut[row], tally.is_glossed[row] = cut == count, glossed == count
        return tally
