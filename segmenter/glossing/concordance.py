"""Finding the words that have some letters, and the translations of their sentences."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.documents.sentence import Sentence
from segmenter.glossing.keys import key_of
from segmenter.glossing.spelling import letters_of
from segmenter.glossing.translations import Language, WordClass, words_of

_LONGEST = 9  # letters that are looked for
_SILENT_VOTES = 3
_LAST_LETTER = chr(0x10FFFF)


class Occurrences(NamedTuple):
    """Attributes
    ----------
    words
        For each ending of each word, in the order of the alphabet, that word.
    word_keys, word_offsets, sentences
        The sentences with translations that each word stands in.
    sentence_keys, sentence_offsets, lemmas
        The keys of the lemmas of each sentence's translation.
    """

    words: Array
    word_keys: Array
    word_offsets: Array
    sentences: Array
    sentence_keys: Array
    sentence_offsets: Array
    lemmas: Array


def key_of_sentence(sentence: Sentence) -> int:
    return key_of(f"{sentence.text}\n{sentence.translation}")


def word_class(lemma: str, concordances: Sequence["Concordance"]) -> WordClass:
    """By all its occurrences. Most say nothing, so a few that do are enough."""
    votes = Counter[WordClass]()
    for each in concordances:
        votes.update(each.class_votes.get(lemma, ()))
    votes[WordClass.UNKNOWN] //= _SILENT_VOTES
    return max(reversed(WordClass), key=votes.__getitem__) if votes.total() else WordClass.UNKNOWN


def _flat(rows: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    return offsets_of(map(len, rows)), np.fromiter(chain.from_iterable(rows), np.int64)


class Concordance:
    """Of sentences that need not be glossed. It is built when it is first used."""

    def __init__(self, sentences: Sequence[Sentence], language: Language) -> None:
        self.sentences, self.language = sentences, language

    @cached_property
    def _distinct(self) -> dict[int, Sentence]:
        return {key_of_sentence(each): each for each in self.sentences}

    def has(self, sentence: Sentence) -> bool:
        return key_of_sentence(sentence) in self._distinct

    @cached_property
    def _lemmas(self) -> list[tuple[int, ...]]:
        return [self.language.lemma_keys(s.translation or "") for s in self._distinct.values()]

    @cached_property
    def translated(self) -> int:
        """How many sentences are."""
        return sum(map(bool, self._lemmas))

    @cached_property
    def lemma_counts(self) -> Counter[int]:
        """How many translations have each."""
        return Counter(chain.from_iterable(self._lemmas))

    @cached_property
    def class_votes(self) -> dict[str, Counter[WordClass]]:
        """For each lemma."""
        votes = defaultdict[str, Counter[WordClass]](Counter)
        for translation in filter(None, (each.translation for each in self._distinct.values())):
            for lemma, found in self.language.word_classes(translation):
                votes[lemma][found] += 1
        return dict(votes)

    @cached_property
    def written_words(self) -> set[str]:
        """Of the translations, in their own case."""
        return {
            word for each in self._distinct.values() for word in words_of(each.translation or "")
        }

    @cached_property
    def _index(self) -> tuple[Array, Occurrences]:
        rows = defaultdict[str, list[int]](list)
        for row, sentence in enumerate(self._distinct.values()):
            for letters in dict.fromkeys(letters_of(word.text) for word in sentence.all_tokens):
                rows[letters] += [row] if self._lemmas[row] else []
        endings = (word[k : k + _LONGEST] for word in rows for k in range(len(word)))
        sorted_endings = np.fromiter(endings, f"U{_LONGEST + 1}")
        order = np.argsort(sorted_endings, kind="stable")
        words = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), int))[order]
        word_keys = np.fromiter(map(key_of, rows), np.int64)
        sentence_keys = np.fromiter(self._distinct, np.int64)
        by_word, by_sentence = _flat(list(rows.values())), _flat(self._lemmas)
        return sorted_endings[order], Occurrences(
            words, word_keys, *by_word, sentence_keys, *by_sentence
        )

    @property
    def occurrences(self) -> Occurrences:
        return self._index[1]

    def ranges(self, stretches: Sequence[str]) -> Array:
        """For each, the range in `Occurrences.words` of the words that have it."""
        endings = self._index[0]
        firsts = np.array([each[:_LONGEST] for each in stretches], endings.dtype)
        lasts = np.array([each[:_LONGEST] + _LAST_LETTER for each in stretches], endings.dtype)
        return np.column_stack((endings.searchsorted(firsts), endings.searchsorted(lasts)))
