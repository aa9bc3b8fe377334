"""What a finished segmentation run holds."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.alignment import bare
from segmenter.corpus.text import Text
from segmenter.documents.sentence import Sentence, identify
from segmenter.errors import InputError
from segmenter.learning.estimates import token_chances
from segmenter.learning.items import Correction, WordList
from segmenter.learning.queries import most_instructive
from segmenter.mcmc.chain import Record
from segmenter.segmentation.lexicon.word_table import count_types, find_all, new_table, word_ends
from segmenter.segmentation.methods import Parses
from segmenter.stages import writing
from segmenter.stages.analysis import Analysis, Outcome


class Entry(NamedTuple):
    """`confidence` is the mean chance that a token is right, and `example` the index of a line."""

    word: str
    tokens: int
    confidence: float
    example: int


class Unit(NamedTuple):
    """`probability` is that of a word boundary after it, and a space there is the text's own."""

    text: str
    ends_word: bool
    ends_morpheme: bool
    probability: float
    ends_in_space: bool


@dataclass(frozen=True)
class Segmentation:
    """The decoded output of `Segmenter.fit`. Lists have an item for each input line.

    Attributes
    ----------
    metrics
        Of the decoded output.
    history
        A record for the initial state and for each iteration.
    candidates
        The starts that `EMInit` tried.
    corrected
        The indices of the lines that were given as corrections, and so are not scored.
    parses
        With an `AdaptorGrammar`, its `trees()` and `yields(count)`.
    """

    metrics: Record
    history: list[Record] = field(repr=False)
    candidates: list[Record] = field(repr=False)
    corrected: list[int] = field(repr=False)
    parses: Parses | None = field(repr=False)
    _sentences: list[Sentence] = field(repr=False)
    _text: Text = field(repr=False)
    _labels: dict[str, Array] = field(repr=False)
    _chances: dict[str, Array] = field(repr=False)
    _entries: Array = field(repr=False)
    _separator: str = field(repr=False)
    _gold: list[str] | None = field(repr=False)
    _given: list[Correction | WordList] = field(repr=False)
    _corrections: dict[int, Correction] = field(repr=False)

    @classmethod
    def of(cls, analysis: Analysis, outcome: Outcome, separator: str) -> Self:
        solutions, own = outcome.solutions, slice(len(outcome.text.corpus))
        words, labels = solutions["words"], {k: each.labels[own] for k, each in solutions.items()}
        return cls(
            {key: value for each in solutions.values() for key, value in each.metrics.items()},
            words.history,
            words.candidates,
            [row for row, each in outcome.corrected.items() if each.is_whole],
            next(filter(None, (each.parses for each in reversed(solutions.values()))), None),
            analysis.sentences,
            outcome.text,
            labels,
            {k: each.chances[own] for k, each in solutions.items()},
            labels["words"] if words.entries is None else words.entries[own],
            separator,
            analysis.gold.get("words"),
            outcome.given,
            outcome.corrected,
        )

    @cached_property
    def lines(self) -> list[str]:
        """The input, with a separator added at each boundary."""
        return self.separated(self._separator)

    def separated(self, separator: str) -> list[str]:
        """`lines` with another separator."""
        return self._text.render(self._labels["words"], separator)

    def marked(self, level: str) -> list[str]:
        """`lines` with the boundaries of all levels down to that one."""
        if level not in self._labels:
            raise InputError(f"only Segmenter({level}=True) finds {level}")
        return writing.marked_lines(self._text, self._labels, level, self._separator)

    @cached_property
    def morphemes(self) -> list[str]:
        """`lines` with `-` between morphemes."""
        return self.marked("morphemes")

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The input, with its ids, its words and their morphemes."""
        named = identify(self._sentences)
        return writing.analysed(named, self._text, self._labels, self._corrections)

    @cached_property
    def word_probabilities(self) -> list[list[float]]:
        """For each word of `sentences`, the chance that all its boundaries are right."""
        words = self._labels["words"]
        chances = token_chances(words, self._doubts).tolist()
        firsts = np.searchsorted(word_ends(words), self._text.corpus.offsets, "right").tolist()
        found: list[list[float]] = [[] for _ in self._text.lines]
        for row, first, last in zip(self._text.rows.tolist(), firsts, firsts[1:], strict=False):
            found[row] = chances[first:last]
        return found

    @cached_property
    def boundaries(self) -> list[Array]:
        """1 after each unit that ends a word, else 0."""
        return self._by_line(self._labels["words"])

    @cached_property
    def probabilities(self) -> list[Array]:
        """Of a boundary after each unit."""
        return self._by_line(self._chances["words"])

    def flat(self) -> tuple[Array, Array, Array]:
        """All `boundaries` in one array, all `probabilities` in another, and each line's length."""
        lengths = np.zeros(len(self._text.lines), np.int64)
        lengths[self._text.rows] = np.diff(self._text.corpus.offsets)
        return self._labels["words"], self._chances["words"], lengths

    def units(self, line: int) -> list[Unit]:
        """Those of the line with this index."""
        words = self._labels["words"]
        span = self._text.span(line := range(len(self._text.lines))[line])
        ends = (
            (each[span] != 0).tolist() for each in (words, self._labels.get("morphemes", words))
        )
        rest = self._chances["words"][span].tolist(), self._text.gaps[span].tolist()
        return list(map(Unit, self._text.spellings(line), *ends, *rest))

    @cached_property
    def lexicon(self) -> Counter[str]:
        """Each word, in NFC, and its number of tokens; the commonest first."""
        corpus = self._text.corpus
        lexicon: Counter[str] = Counter()
        for start, end, count in zip(
            *count_types(new_table(corpus.units), self._entries), strict=True
        ):
            lexicon[corpus.spell(start, end)] += int(count)
        return Counter(dict(sorted(lexicon.items(), key=lambda item: (-item[1], item[0]))))

    @cached_property
    def entries(self) -> list[Entry]:
        """The lexicon, with how sure the run is of each word and where it is surest."""
        corpus, ends = self._text.corpus, word_ends(self._entries)
        starts, sure = (
            np.append(0, ends[:-1]),
            token_chances(self._entries, self._doubts_at("words")),
        )
        count_types(table := new_table(corpus.units), self._entries)
        kinds = find_all(table, starts, ends)
        sums = np.bincount(kinds, sure)
        # The first of each kind's surest tokens is its example.
        surest = np.zeros(len(sums))
        np.maximum.at(surest, kinds, sure)
        candidates = np.flatnonzero(sure == surest[kinds])
        tokens = candidates[np.unique(kinds[candidates], return_index=True)[1]]
        rows = self._text.rows[np.searchsorted(corpus.offsets, starts[tokens], "right") - 1]
        totals: Counter[str] = Counter()
        examples: dict[str, int] = {}
        for start, end, total, row in zip(
            starts[tokens].tolist(),
            ends[tokens].tolist(),
            sums[kinds[tokens]].tolist(),
            rows.tolist(),
            strict=True,
        ):
            word = corpus.spell(start, end)
            totals[word] += total
            examples.setdefault(word, row)
        return [Entry(w, n, float(totals[w] / n), examples[w]) for w, n in self.lexicon.items()]

    @cached_property
    def new_words(self) -> list[Entry]:
        """The `entries` that no list or correction has, the likeliest to be real words first."""
        known = {
            bare(word).lower()
            for item in self._given
            for word in (
                item.sentence.text.split()
                if isinstance(item, Correction)
                else map("".join, item.words)
            )
        }
        new = [
            e for e in self.entries if e.word.lower() not in known and any(map(str.isalpha, e.word))
        ]
        # A word is real if any one of its tokens is right, but these are far from independent.
        return sorted(new, key=lambda each: -(each.confidence**2) * math.log1p(each.tokens))

    def _doubts_at(self, level: str) -> Array:
        return np.minimum(np.abs(self._labels[level] - self._chances[level]), 1)

    @cached_property
    def _doubts(self) -> Array:
        """The chance that each site is wrong, at the level where that is highest."""
        highest, *later = (self._doubts_at(level) for level in self._labels)
        for doubts in later:
            # A later level may have had a boundary for its own use, and then taken it out.
            highest = np.maximum(highest, np.where(doubts < 1, doubts, 0))
        return highest

    def least_certain(self, count: int = 100) -> list[tuple[int, float]]:
        """The lines with the most bits expected wrong: each one's index, and that number."""
        wrong = np.add.reduceat(self._doubts, self._text.corpus.offsets[:-1])
        worst = np.argsort(-wrong, kind="stable")[:count]
        return [(int(self._text.rows[k]), float(wrong[k])) for k in worst if wrong[k] > 0]

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        """The same for the lines that teach most for their length, without near-repeats."""
        corpus = self._text.corpus
        wrong = np.add.reduceat(self._doubts, corpus.offsets[:-1])
        chosen = most_instructive(corpus, self._doubts, count)
        return [(int(self._text.rows[k]), float(wrong[k])) for k in chosen]

    def _by_line(self, values: Array) -> list[Array]:
        rows = [values[:0]] * len(self._text.lines)
        for row, start, end in self._text.sentences():
            rows[row] = values[start:end]
        return rows
