"""The words that a user has corrected or listed, to look those of new text up in."""

from collections.abc import Iterable
from itertools import compress

from segmenter.corpus.characters import nfc
from segmenter.learning.items import WordList
from segmenter.learning.knowledge import Knowledge


def corrected_words(knowledge: Knowledge) -> list[str]:
    sentences = (each.sentence for each in knowledge.corrections())
    return [word.text for sentence in sentences for word in sentence.all_tokens]


def _listed_words(knowledge: Knowledge) -> Iterable[str]:
    for each in knowledge.in_force(WordList):
        yield from compress(map("".join, each.words), each.counts)


def _as_compared(word: str) -> str:
    return nfc(word).casefold()


class UsersWords:
    """Those of one record. Letter case does not count."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._listed = set(map(_as_compared, _listed_words(knowledge)))
        self._corrected = set(map(_as_compared, corrected_words(knowledge)))

    def is_listed(self, word: str) -> bool:
        return _as_compared(word) in self._listed

    def has(self, word: str) -> bool:
        """Whether it is listed or corrected."""
        compared = _as_compared(word)
        return compared in self._listed or compared in self._corrected
