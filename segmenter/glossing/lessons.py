"""What a person has glossed, as the glosser learns it."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from segmenter.corpus.characters import nfc
from segmenter.documents import interlinear
from segmenter.documents.labels import Morph, is_placeholder
from segmenter.documents.sentence import Guess, Morpheme, Pending, Sentence, Word
from segmenter.glossing.spelling import letters_of

Analysis = tuple[Morph, ...]
# A dictionary's morphemes, each with its variants.
Entered = Sequence[tuple[Morpheme, tuple[str, ...]]]
_LIKE_ITS_WORD = 0.7  # how alike an item of morphemes must be to a word, to be taken for it


def _is_unsure(morpheme: Morpheme) -> bool:
    is_guess = bool(morpheme.guessed) and morpheme.guessed != Guess.CATEGORY
    return is_guess or is_placeholder(morpheme.gloss) or is_placeholder(morpheme.form)


@lru_cache(maxsize=2**16)
def checked_analysis(word: Word) -> Analysis | None:
    """If the user has given all of it, and a guess like it would be read back as it was written."""
    if not word.morphemes or word.pending == Pending.CONFLICT:
        return None
    has_lone_mark = not all(interlinear.needs_mark(*pair) for pair in pairwise(word.morphemes))
    if has_lone_mark or any(map(_is_unsure, word.morphemes)):
        return None
    return tuple(Morph(nfc(each.form), nfc(each.gloss or "")) for each in word.morphemes)


def _taught_words(sentence: Sentence) -> Sequence[Word]:
    """Where its lines do not pair up, the words that some item of them plainly belongs to."""
    if not sentence.unpaired:
        return list(map(interlinear.as_one_morpheme, sentence.all_tokens))
    if any(word.pending for word in sentence.all_tokens):
        return []  # the lines hold guesses
    words = {letters_of(word.text): word for word in sentence.all_tokens}
    forms, glosses = (line.split() for line in sentence.unpaired)
    if len(forms) != len(glosses):
        return []
    for form, gloss in zip(forms, glosses, strict=True):
        for letters in get_close_matches(form.replace("-", "").lower(), words, 1, _LIKE_ITS_WORD):
            words[letters] = interlinear.word_of(words[letters].text, [(form, gloss, None)])
    return list(words.values())


class Lesson(NamedTuple):
    """A sentence with some checked analyses, and its place in the text."""

    sentence: Sentence
    place: int
    words: Sequence[Word]
    analyses: list[Analysis | None]

    @classmethod
    def of(cls, sentence: Sentence, place: int) -> "Lesson | None":
        if sentence.tokens is None and not sentence.unpaired:
            return None
        words = _taught_words(sentence)
        analyses = list(map(checked_analysis, words))
        return cls(sentence, place, words, analyses) if any(analyses) else None
