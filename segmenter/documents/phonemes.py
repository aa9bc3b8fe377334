"""Turning spelling into phonemes, with phonemizer and espeak-ng."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from segmenter.corpus.characters import is_punctuation, nfc, unpunctuated, words_of
from segmenter.documents.document import Example, optional
from segmenter.documents.sentence import Sentence
from segmenter.documents.syllables import Phonemes, onsets_of, syllables
from segmenter.errors import InputError, warn

# CHAT's signs for compounds, and for length and pitch. espeak would read out their names.
_JOINS, _PROSODY = re.compile("[+_]"), re.compile("[:^↑↓ˈˌ]")
_TONAL = ("cmn", "yue", "hak")
_MOST = 4  # phonemes to a letter; more are likely to be its name


@cache
def _backend(language: str) -> Any:
    espeak = optional("phonemizer.backend", "phonemes", "data.phonemes").EspeakBackend
    if not espeak.is_available():
        raise InputError("data.phonemes needs espeak-ng: on Debian, apt install espeak-ng")
    if not espeak.is_supported_language(language):
        raise InputError(
            f"data.phonemes must be a language such as en-us, not {language!r}: "
            "espeak-ng --voices lists them"
        )
    return espeak(language, language_switch="remove-flags")


def _pronounced(words: list[str], language: str) -> Iterator[Phonemes]:
    backend = _backend(language)
    separator = optional("phonemizer.separator", "phonemes", "data.phonemes").Separator
    for word in words:
        # Alone, a word of one letter is read as that letter's name.
        is_letter = len(word) == 1 and word.isalpha()
        said = backend.phonemize(
            [_JOINS.sub(" ", word) + " 2" * is_letter], separator(phone=" ", word="|"), strip=True
        )
        parts = nfc(" ".join(said)).split("|")
        yield tuple(" ".join(parts[:-1] if is_letter and parts[1:] else parts).split())


def _spelled(line: str) -> list[str]:
    words = words_of(_PROSODY.sub("", line))
    return [unpunctuated(word).lower() for word in words if not is_punctuation(word)]


class Transcriber:
    """Takes each word by itself, since espeak runs the words of a sentence together. So a word has
    one form, whatever text it is in.

    Attributes
    ----------
    spellings
        Of each form that it has written.
    """

    def __init__(self, language: str) -> None:
        self.language, self.spellings = language, dict[str, set[str]]()
        self._phonemes, self._syllables = dict[str, Phonemes](), dict[str, Phonemes]()

    def _learn(self, words: Iterable[str]) -> None:
        if not self._phonemes and self.language.startswith(_TONAL):
            warn(
                f"espeak-ng writes some tones of {self.language} alike, such as Mandarin's first "
                "and fourth, so words that differ only in tone become one: give the tones yourself"
            )
        new = sorted(set(words) - self._phonemes.keys())
        self._phonemes |= zip(new, _pronounced(new, self.language), strict=True)
        if odd := [w for w in new if w.isalpha() and len(self._phonemes[w]) > _MOST * len(w)]:
            warn(
                f"espeak-ng seems to spell out {len(odd):,} of the words, such as {odd[0][:40]!r}: "
                f"are they in data.phonemes={self.language}?"
            )
        onsets = onsets_of(self._phonemes.values())
        for word in new:
            phonemes = self._phonemes[word]
            self._syllables[word] = tuple(filter(None, syllables(phonemes, onsets)))
            self.spellings.setdefault("".join(phonemes), set()).add(word)

    def transcribed(self, examples: Iterable[Example], unit: str) -> Iterator[Example]:
        """With their words as gold."""
        given = [(each.sentence, _spelled((each.gold or each.sentence).text)) for each in examples]
        self._learn(word for _, words in given for word in words)
        forms = self._syllables if unit == "syllable" else self._phonemes
        for sentence, words in given:
            units = tuple(part for word in words for part in forms[word])
            gold = " ".join("".join(forms[word]) for word in words if forms[word])
            spoken = replace(sentence, text="".join(units), tokens=None, units=units)
            yield Example(spoken, Sentence(gold))
