"""Where a word stands in its sentence, and whether two words say the same.

A place is counted in the decomposed characters of the sentence's words, without spaces. So it does
not change when the words are cut otherwise.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from segmenter.corpus.alignment import bare
from segmenter.documents.interlinear import outline, own_gloss
from segmenter.documents.sentence import Sentence, Word, as_given

_BETWEEN_LINES = "\n"
Meaning = tuple[str, str, str, str, bool]
_NOTHING: Meaning = ("", "", "", "", False)


class Placed(NamedTuple):
    start: int
    end: int
    word: Word

    def overlaps(self, other: "Placed") -> bool:
        return self.start < other.end and other.start < self.end

    def has_span_of(self, other: "Placed") -> bool:
        return (self.start, self.end) == (other.start, other.end)

    def agrees_with(self, other: "Placed") -> bool:
        return self.has_span_of(other) and meaning(self.word) == meaning(other.word)


@lru_cache(maxsize=2**16)
def characters(text: str) -> str:
    """Those that places count."""
    return unicodedata.normalize("NFD", bare(text))


@lru_cache(maxsize=2**16)
def meaning(word: Word) -> Meaning:
    """What a person has written of it, and whether that is still to be checked."""
    return (*outline(as_given(word)), own_gloss(as_given(word)) or "", word.pending is not None)


def has_analysis(word: Word) -> bool:
    return meaning(word) != _NOTHING


def is_work(word: Word) -> bool:
    """Whether a person has had any part in it."""
    return word.cut_by_person or has_analysis(word)


def placed(words: Iterable[Word]) -> list[Placed]:
    found, start = [], 0
    for word in words:
        end = start + (len(characters(word.text)) or 1)
        found.append(Placed(start, end, word))
        start = end
    return found


def placed_words(sentence: Sentence) -> list[Placed]:
    """Lines that do not pair up belong to no one word, so they make the whole sentence one."""
    words = placed(sentence.all_tokens)
    if not (sentence.unpaired and words):
        return words
    text = "".join(each.word.text for each in words)
    whole = Word(text, unpaired=_BETWEEN_LINES.join(sentence.unpaired))
    return [Placed(0, words[-1].end, whole)]


def unpaired_lines(word: Word) -> tuple[str, str] | None:
    """If the word stands for a sentence's."""
    forms, between, glosses = (word.unpaired or "").partition(_BETWEEN_LINES)
    return (forms, glosses) if between else None


def overlapping(words: Iterable[Placed], other: Placed) -> list[Placed]:
    return [each for each in words if each.overlaps(other)]


def spelling_at(words: Sequence[Placed], start: int, end: int) -> str:
    """The text of that stretch of a sentence. A joiner stays with the letter before it."""
    pieces = []
    for word_start, word_end, word in words:
        if start <= word_start and word_end <= end:
            pieces.append(word.text)
        elif word_start < end and start < word_end:
            position = word_start
            for letter in word.text:
                position += len(characters(letter))
                if start < position <= end:
                    pieces.append(letter)
    return "".join(pieces)


def with_text(word: Word, text: str) -> Word:
    return word if word.text == text else replace(word, text=text, units=None)
