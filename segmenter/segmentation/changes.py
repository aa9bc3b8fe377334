"""What differs between two segmentations of one text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from segmenter.corpus.characters import words_of


class Changes(NamedTuple):
    """Attributes
    ----------
    lines
        The index of each line that changed, with the line before and after.
    words
        How many tokens each word gained or lost, the largest change first.
    """

    lines: list[tuple[int, str, str]]
    words: dict[str, int]

    def __str__(self) -> str:
        words = ", ".join(f"{word} {gain:+}" for word, gain in list(self.words.items())[:8])
        return f"{len(self.lines):,} lines changed" + f"; words: {words}" * bool(words)


def changes(before: Sequence[str], after: Sequence[str], separator: str) -> Changes:
    pairs = enumerate(zip(before, after, strict=True))
    lines = [(row, old, new) for row, (old, new) in pairs if old != new]
    gains = Counter[str]()
    for _, old, new in lines:
        gains.update(words_of(new.replace(separator, " ")))
        gains.subtract(words_of(old.replace(separator, " ")))
    ranked = sorted(gains.items(), key=lambda item: (-abs(item[1]), item[0]))
    return Changes(lines, {word: gain for word, gain in ranked if gain})
