"""What differs between two segmentations of one text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from segmenter.corpus.characters import visible, written_words
from segmenter.documents.sentence import Sentence, identify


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


def _paired(
    before: Sequence[str], after: Sequence[str], separator: str
) -> Iterator[tuple[int, str, str]]:
    """Line by line, by their text. One that was added or removed is paired with nothing."""
    old, new = (
        [each.id for each in identify(Sentence(line.replace(separator, " ")) for line in lines)]
        for lines in (before, after)
    )
    rows, wanted, cursor = {name: row for row, name in enumerate(old)}, set(new), 0
    for row, name in enumerate([*new, None]):
        if name in rows or name is None:
            while cursor < len(old) and old[cursor] not in wanted:
                yield row, before[cursor], ""
                cursor += 1
            if name is not None:
                yield row, before[rows[name]], after[row]
                cursor = max(cursor, rows[name] + 1)
        elif cursor < len(old) and old[cursor] not in wanted:
            yield row, before[cursor], after[row]
            cursor += 1
        else:
            yield row, "", after[row]


def changes(
    before: Sequence[str], after: Sequence[str], separator: str, edited: bool = False
) -> Changes:
    """If the text may have been `edited` in between, its lines are matched by their letters."""
    pairs = _paired(before, after, separator) if edited else zip(count(), before, after)
    lines = [(row, old, new) for row, old, new in pairs if old != new]
    gains, spellings = Counter[str](), dict[str, str]()
    for _, old, new in lines:
        for line, gain in (new, 1), (old, -1):
            for word in written_words(line.replace(separator, " ")):
                gains[spellings.setdefault(visible(word), word)] += gain
    ranked = sorted(gains.items(), key=lambda item: (-abs(item[1]), item[0]))
    return Changes(lines, {word: gain for word, gain in ranked if gain})
