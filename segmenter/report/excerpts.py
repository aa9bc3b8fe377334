"""The output of a run, as a report and the terminal need it."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

from segmenter.corpus.characters import nfc
from segmenter.mcmc.chain import Record

# Reports study this many characters, so that they stay quick on any corpus.
EXCERPT_SIZE = 2_000_000
# Stands for the separator, which the text itself may hold. No reader lets a NUL through.
MARK = "\0"
_PREVIEW_LINES, _PREVIEW_WIDTH = 3, 96
_EXAMPLE_WIDTH = 700


def around(word: str, line: str) -> str:
    """The line or, if it is very long, the part of it that has the word."""
    if len(line) <= _EXAMPLE_WIDTH:
        return line
    start = max(line.find(word, 0, 100 * _EXAMPLE_WIDTH) - _EXAMPLE_WIDTH // 2, 0)
    return part if word in (part := line[start : start + _EXAMPLE_WIDTH]) else ""


@dataclass
class SegmentedText:
    """`lines` have a MARK or whitespace between words, and may be only the start of the text.

    `lexicon` is of all of it.
    """

    lines: list[str]
    gold: list[str] | None
    separator: str = " "
    spaces_are_symbols: bool = False
    lexicon: Counter[str] | None = None
    morphemes: list[str] | None = None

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

    def scores(self) -> Record:
        if self.gold is None:
            return {}
        right = [
            nfc(tag) == nfc(truth)
            for tags, gold in zip(self.tags, self.gold, strict=True)
            for tag, truth in zip(tags, gold, strict=True)
            if truth is not None
        ]
        return {"accuracy": sum(right) / max(len(right), 1)}

    def preview(self) -> list[str]:
        sentences = islice(zip(self.words, self.tags, strict=True), _PREVIEW_LINES)
        return [
            " ".join(map("/".join, zip(*sentence, strict=True)))[:_PREVIEW_WIDTH]
            for sentence in sentences
        ]
