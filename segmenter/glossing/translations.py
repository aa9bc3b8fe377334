"""The words of translations and of glosses, as lemmas."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from segmenter.documents.labels import parts
from segmenter.glossing.function_words import FUNCTION_WORDS
from segmenter.glossing.keys import key_of

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_SAMPLE = 300  # translations, that tell their language
_MOST_WORDS = 100  # of one translation
_VERBAL = ("ed", "ng", "irregular")  # endings
_BEGINNING = 4  # letters, which `hunt` and `hunter` share


class WordClass(IntEnum):
    UNKNOWN = 1
    NOUN = 2
    MODIFIER = 3
    VERB = 4


class Translated(NamedTuple):
    """One word of a translation."""

    written: str
    lemma: str
    is_function_word: bool

    @property
    def ending(self) -> str:
        """Of an inflected form. All irregular ones have the same."""
        word = self.written.lower()
        if word == self.lemma.lower():
            return ""
        is_regular = word.startswith(self.lemma[:-1].lower()) or word.endswith("s")
        return word[-2:] if is_regular else "irregular"


@lru_cache(maxsize=2**16)
def words_of(translation: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(translation)[:_MOST_WORDS])


@lru_cache(maxsize=2**17)
def _read(word: str, code: str) -> Translated:
    from simplemma import lemmatize  # it loads a dictionary

    lemma = lemmatize(word.lower(), code, low_memory=True) if word.isalpha() else word.lower()
    if code != "de" or not word[0].isupper():  # German's nouns keep their capitals
        lemma = lemma.lower()
    if not lemma.isalnum():
        lemma = word.lower()
    return Translated(word, lemma, word.lower() in FUNCTION_WORDS[code].every)


@lru_cache(maxsize=2**16)
def _gloss_words(gloss: str) -> tuple[str, ...]:
    """Without its labels, what stands in brackets, and the numbers of senses."""
    words = _WORD.findall(re.sub(r"\(.*?\)", "", parts(gloss)[0]) or gloss)
    return tuple(w.rstrip("0123456789") or w for w in words if len(w) == 1 or not w.isupper())


@dataclass(frozen=True)
class Language:
    """That of the translations. One that we do not know is read as English, which leaves its words
    as they are."""

    code: str = "en"

    @classmethod
    def of(cls, translations: Sequence[str]) -> "Language":
        sample = translations[:: len(translations) // _SAMPLE + 1]
        words = Counter(word.lower() for each in sample for word in words_of(each))
        hits = {
            code: sum(map(words.__getitem__, known.every)) for code, known in FUNCTION_WORDS.items()
        }
        return cls(max(hits, key=hits.__getitem__))

    def read(self, word: str) -> Translated:
        return _read(word, self.code)

    def lemma_keys(self, translation: str) -> tuple[int, ...]:
        """Each once."""
        return _lemma_keys(translation, self.code)

    def word_classes(self, translation: str) -> Iterator[tuple[str, WordClass]]:
        """The lemmas of its content words, each with the class that its neighbours suggest."""
        known, words = FUNCTION_WORDS[self.code], list(map(self.read, words_of(translation)))
        for index, word in enumerate(words):
            if word.is_function_word:
                continue
            before = words[index - 1].written.lower() if index else ""
            is_last = index + 1 == len(words) or words[index + 1].is_function_word
            found = WordClass.UNKNOWN
            if before in known.before_nouns:
                is_noun = is_last or words[index + 1].ending in _VERBAL
                found = WordClass.NOUN if is_noun else WordClass.MODIFIER
            elif before in known.before_verbs or word.ending in _VERBAL:
                found = WordClass.VERB
            yield word.lemma.lower(), found

    def lemmas_in(self, gloss: str) -> list[str]:
        """Those that say most: `big` of `be.big`."""
        words = [self.read(word) for word in _gloss_words(gloss)]
        telling = [each for each in words if not each.is_function_word] or words
        return [each.lemma.lower() for each in telling]

    @staticmethod
    def beginning(lemma: str) -> int:
        return key_of(lemma[:_BEGINNING].lower())


@lru_cache(maxsize=2**16)
def _lemma_keys(translation: str, code: str) -> tuple[int, ...]:
    lemmas = (_read(word, code).lemma.lower() for word in words_of(translation))
    return tuple(dict.fromkeys(map(key_of, lemmas)))
