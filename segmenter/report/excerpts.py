"""The output of a run, as a report and the terminal need it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice
from statistics import fmean

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.alignment import is_filled
from segmenter.corpus.characters import nfc, words_of, written_words
from segmenter.mcmc.chain import Record
from segmenter.report.by_word import WordTable
from segmenter.report.mistakes import Alignment, Mistake, Words, confusions
from segmenter.report.parses import ParsedText
from segmenter.reuse import reused

# Reports study this many characters, so that they stay quick on any corpus.
EXCERPT_SIZE = 2_000_000
# Stands for the separator, which the text itself may hold. No reader lets a NUL through.
MARK = "\0"
_PREVIEW_LINES, _PREVIEW_WIDTH = 3, 96
_EXAMPLE_WIDTH = 700
_MISTAKES = 1000  # of each kind
_SENTENCES_AT_ONCE = 10_000


def around(word: str, line: str) -> str:
    """The line or, if it is very long, the part of it that has the word."""
    if len(line) <= _EXAMPLE_WIDTH:
        return line
    start = max(line.find(word, 0, 100 * _EXAMPLE_WIDTH) - _EXAMPLE_WIDTH // 2, 0)
    return part if word in (part := line[start : start + _EXAMPLE_WIDTH]) else ""


@dataclass
class SegmentedText:
    """`lines` have a MARK or whitespace between words, and may be only the start of the text.

    `lexicon` is of all of it. If they are a portion of a corpus, `places` has the line of each of
    the corpus's sentences, or None.
    """

    lines: list[str]
    gold: list[str] | None
    separator: str = " "
    spaces_are_symbols: bool = False
    lexicon: Counter[str] | None = None
    morphemes: list[str] | None = None
    unscored: Collection[int] = ()
    parses: ParsedText | None = None
    places: list[int | None] | None = None

    @cached_property
    def excerpt(self) -> tuple[Words, Words | None]:
        """The words of the first sentences, as found and in the gold."""
        lines = self.lines[: offsets_of(map(len, self.lines)).searchsorted(EXCERPT_SIZE)]
        if self.spaces_are_symbols or not all(map(str.isascii, lines)):
            sentences = [words_of(self.space(line)) for line in lines]
        else:  # there is nothing to normalise
            sentences = [line.replace(MARK, " ").split() for line in lines]
        found = Words(list(filter(None, sentences)))

        def gold_words() -> Words:
            return Words(list(islice(filter(None, map(words_of, self.gold or ())), len(found))))

        gold = reused("gold words", (self.gold, len(found)), gold_words)
        return found, gold if len(gold) else None

    def first_sentences(self, count: int) -> list[list[str]]:
        """Their words, as they are written."""
        sentences = (written_words(self.space(line)) for line in self.lines)
        return list(islice(filter(None, sentences), count))

    @cached_property
    def _excerpt_aligned(self) -> Alignment | None:
        found, gold = self.excerpt
        return Alignment(found, gold) if gold else None

    @cached_property
    def mistakes(self) -> dict[str, list[Mistake]]:
        return self._excerpt_aligned.mistakes(_MISTAKES) if self._excerpt_aligned else {}

    @cached_property
    def _is_scored(self) -> Array:
        """For each sentence."""
        unscored = set(self.unscored)
        rows = (row for row, line in enumerate(self.lines) if is_filled(self.space(line)))
        return np.array([row not in unscored for row in rows], bool)

    def _scored_parts(self) -> Iterator[Alignment]:
        """The sentences that are scored, some at a time."""
        if not self._excerpt_aligned:
            return
        if not self.unscored and sum(map(len, self.lines)) < EXCERPT_SIZE:
            yield self._excerpt_aligned
            return
        found = filter(None, map(words_of, map(self.space, self.lines)))
        gold = filter(None, map(words_of, self.gold or ()))
        pairs = compress(zip(found, gold, strict=False), self._is_scored)
        while block := list(islice(pairs, _SENTENCES_AT_ONCE)):
            yield Alignment(Words([pair[0] for pair in block]), Words([pair[1] for pair in block]))

    def tallies(self) -> Array:
        """Each sentence's right, found and gold tokens, in the corpus's own order; zeros if it is
        not scored."""
        nothing = np.zeros((0, 3), int)
        tallies = np.concatenate([nothing, *(part.tallies() for part in self._scored_parts())])
        if self.unscored:
            scored, tallies = tallies, np.zeros((len(self._is_scored), 3), int)
            tallies[self._is_scored] = scored
        if self.places:
            return np.array([(0, 0, 0) if row is None else tallies[row] for row in self.places])
        return tallies

    @cached_property
    def by_word(self) -> WordTable:
        return WordTable.summed([part.by_word() for part in self._scored_parts()])

    def space(self, line: str) -> str:
        """The line with whitespace between its words, and nowhere else."""
        if self.spaces_are_symbols:
            line = "␣".join(line.split())
        return line.replace(MARK, " ")

    def doubt(self) -> str | None:
        """Why the scores may mean nothing."""
        if (
            self.gold
            and sum(map(len, self.gold)) > 200
            and all(len(line.split()) < 2 for line in self.gold)
        ):
            return "the gold has one word on every line: text without spaces is not gold"
        return None

    def spaced(self) -> list[str]:
        return list(map(self.space, self.lines))

    def preview(self) -> list[str]:
        return [
            line.strip()[:_PREVIEW_WIDTH].replace(MARK, self.separator)
            for line in islice(filter(str.strip, self.morphemes or self.lines), _PREVIEW_LINES)
        ]


@dataclass
class TaggedText:
    words: list[list[str]]
    tags: list[list[str]]
    gold: list[list[str | None]] | None
    viterbi: list[list[str]] | None = None

    def doubt(self) -> str | None:
        """Why the scores may mean nothing."""
        used = set(chain.from_iterable(self.tags))
        foreign = [tag not in used for tags in self.gold or () for tag in tags if tag]
        if sum(foreign) > max(len(foreign) / 2, 5):
            return "most gold tags never occur in the output: is data.tagset that of the training?"
        return None

    @cached_property
    def mistakes(self) -> dict[str, list[Mistake]]:
        return (
            {"confusion": confusions(self.words, self.tags, self.gold, _MISTAKES)}
            if self.gold
            else {}
        )

    def _verdicts(self) -> Iterator[list[tuple[str, bool]]]:
        """For each sentence, the words that have a gold tag, and whether they got it."""
        for sentence in zip(self.words, self.tags, self.gold or (), strict=False):
            rows = zip(*sentence, strict=True)
            yield [(word, nfc(tag) == nfc(truth)) for word, tag, truth in rows if truth is not None]

    def tallies(self) -> Array:
        verdicts = self._verdicts()
        return np.array([(sum(right for _, right in v), len(v), len(v)) for v in verdicts])

    def scores(self, knows: Callable[[str], bool] = bool) -> Record:
        if self.gold is None:
            return {}
        verdicts = list(chain.from_iterable(self._verdicts()))
        scores = {"accuracy": sum(right for _, right in verdicts) / max(len(verdicts), 1)}
        if unknown := [right for word, right in verdicts if not knows(word)]:
            scores |= {"unknown_tokens": len(unknown), "unknown_accuracy": fmean(unknown)}
        return scores

    def preview(self) -> list[str]:
        sentences = islice(zip(self.words, self.tags, strict=True), _PREVIEW_LINES)
        return [
            " ".join(map("/".join, zip(*sentence, strict=True)))[:_PREVIEW_WIDTH]
            for sentence in sentences
        ]
