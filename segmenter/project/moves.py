"""Following each word's place when its sentence is edited, joined or split."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from segmenter.documents.interlinear import plain_letters
from segmenter.documents.sentence import Sentence
from segmenter.project.matching import letters, likeness
from segmenter.project.places import Placed, characters, placed, placed_words

# The least likeness of a stretch that was cut anew and corrected, and of a respelled word that
# stands among others which came or went.
_RECUT, _RESPELLED = 0.8, 0.5


class Position(NamedTuple):
    """`sentence` is an index among the old sentences, or among the new."""

    sentence: int
    offset: int


class _Token(NamedTuple):
    key: str
    characters: str
    start: Position


def _tokens(sentences: Sequence[Sentence]) -> list[_Token]:
    return [
        _Token(plain_letters(word.text), characters(word.text) or " ", Position(number, start))
        for number, sentence in enumerate(sentences)
        for start, _, word in placed(sentence.all_tokens)
    ]


def _positions(tokens: Sequence[_Token]) -> list[Position]:
    """Of each of their characters."""
    return [
        Position(token.start.sentence, token.start.offset + step)
        for token in tokens
        for step in range(len(token.characters))
    ]


def _spelling(tokens: Sequence[_Token]) -> str:
    return "".join(token.characters for token in tokens)


class Moves:
    """From some old sentences to the new ones that they have become.

    Attributes
    ----------
    firsts, lasts
        For each old character, where a word that begins with it begins now, and likewise ends.
    """

    def __init__(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        self.firsts: dict[Position, Position] = {}
        self.lasts: dict[Position, Position] = {}
        before, after = _tokens(old), _tokens(new)
        if _spelling(before) == _spelling(after):
            self._align(before, after)
            return
        before, after = self._align_ends(before, after)
        keys = [token.key for token in before], [token.key for token in after]
        for kind, first, last, start, end in SequenceMatcher(None, *keys, False).get_opcodes():
            if kind in ("equal", "replace"):
                self._pair(before[first:last], after[start:end])

    def _align_ends(
        self, old: list[_Token], new: list[_Token]
    ) -> tuple[list[_Token], list[_Token]]:
        """Words that are the same at either end stay there, even if they come again in between.
        Returns the rest."""
        head = _equal_words(old, new)
        self._pair(old[:head], new[:head])
        old, new = old[head:], new[head:]
        tail = _equal_words(old[::-1], new[::-1])
        if not tail:
            return old, new
        self._pair(old[-tail:], new[-tail:])
        return old[:-tail], new[:-tail]

    def _pair(self, old: list[_Token], new: list[_Token]) -> None:
        old_letters, new_letters = letters(_spelling(old)), letters(_spelling(new))
        if len(old) == len(new) and (old_letters != new_letters or _same_keys(old, new)):
            for before, after in zip(old, new, strict=True):
                self._align([before], [after])
        elif likeness(old_letters, new_letters) >= _RECUT and not _has_odd_word(old, new):
            self._align(old, new)
        else:
            for before in old:
                scores = [likeness(before.key, after.key) for after in new]
                if scores and max(scores) >= _RESPELLED:
                    best = scores.index(max(scores))
                    self._align([before], [new[best]])
                    new = new[best + 1 :]

    def _align(self, old: list[_Token], new: list[_Token]) -> None:
        """Letter by letter. What was added at either end belongs to the word there."""
        before, after = _positions(old), _positions(new)
        if not before:
            return
        if _spelling(old) == _spelling(new):
            self.firsts |= zip(before, after, strict=True)
            self.lasts |= zip(before, after, strict=True)
            return
        matcher = SequenceMatcher(None, _spelling(old), _spelling(new), autojunk=False)
        for _, first, last, start, end in matcher.get_opcodes():
            is_one_to_one = last - first == end - start
            for step, position in enumerate(before[first:last]):
                begins = start + step if is_one_to_one else min(start + step, end)
                ends = end - 1 if first + step == last - 1 else min(start + step, end - 1)
                if begins < len(after):
                    self.firsts[position] = after[begins]
                if ends >= 0:
                    self.lasts[position] = after[ends]
        self.firsts[before[0]], self.lasts[before[-1]] = after[0], after[-1]

    def of(self, sentence: int, start: int, end: int) -> tuple[int, int, int] | None:
        """The new sentence, start and end. None if the word has gone, or has been torn apart."""
        first = self.firsts.get(Position(sentence, start))
        last = self.lasts.get(Position(sentence, end - 1))
        if first is None or last is None or first.sentence != last.sentence or first > last:
            return None
        return first.sentence, first.offset, last.offset + 1

    def carried(self, old: Sequence[Sentence], count: int) -> list[list[Placed]]:
        """The words of the old sentences, at their places in each of the `count` new ones."""
        found: list[list[Placed]] = [[] for _ in range(count)]
        for number, sentence in enumerate(old):
            for start, end, word in placed_words(sentence):
                if place := self.of(number, start, end):
                    found[place[0]].append(Placed(place[1], place[2], word))
        return found


def _equal_words(old: list[_Token], new: list[_Token]) -> int:
    """How many they begin with."""
    pairs = zip(old, new, strict=False)
    return len(list(takewhile(lambda pair: pair[0].key == pair[1].key, pairs)))


def _same_keys(old: list[_Token], new: list[_Token]) -> bool:
    return [token.key for token in old] == [token.key for token in new]


def _has_odd_word(old: list[_Token], new: list[_Token]) -> bool:
    """Whether a short word came or went beside a respelled one, which is no new cut."""
    if letters(_spelling(old)) == letters(_spelling(new)):
        return False
    fewer, more = sorted((old, new), key=len)
    together = likeness(_spelling(fewer), _spelling(more))
    ends_dropped = _spelling(more[1:]), _spelling(more[:-1])
    return any(likeness(_spelling(fewer), each) > together for each in ends_dropped)


def same_characters(first: Sentence, second: Sentence) -> bool:
    """Whether places in one are places in the other."""
    first_words, second_words = first.all_tokens, second.all_tokens
    if first_words == second_words:
        return True
    spellings = (
        "".join(characters(word.text) for word in own) for own in (first_words, second_words)
    )
    return next(spellings) == next(spellings)


def laid_on(sentence: Sentence, target: Sentence) -> list[Placed]:
    """The words of one version of a sentence, at their places in another."""
    if same_characters(sentence, target):
        return placed_words(sentence)
    return Moves([sentence], [target]).carried([sentence], 1)[0]
