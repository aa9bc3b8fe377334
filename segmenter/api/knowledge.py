"""What a user knows besides the text: corrected sentences, words and phrases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from segmenter.api.scoring import spaced
from segmenter.corpus import hyphens, word_lists
from segmenter.corpus.alignment import unspaced
from segmenter.corpus.lines import Line, checked
from segmenter.corpus.rules import TextRules
from segmenter.errors import check_positive
from segmenter.segmentation import supervision
from segmenter.segmentation.methods import WordList
from segmenter.segmentation.supervision import Segmented

# The lines of a word list, words as lists of units, or words with their counts.
Words = Iterable[Line] | Mapping[str, float]


@dataclass(frozen=True)
class Knowledge:
    sentences: list[Segmented] = field(default_factory=list)
    words: list[Line] = field(default_factory=list)
    counts: list[float] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        sentences: Iterable[Segmented] | None,
        words: Words | None,
        phrases: Iterable[Line] = (),
    ) -> "Knowledge":
        given = [] if words is None else list(checked("words", words))
        word_lists.check_entries(len(given), "words")
        units = [word for word in given if not isinstance(word, str)]
        if isinstance(words, Mapping):
            for word, count in words.items():
                check_positive(f"the count of {word!r}", count)
        else:
            words = word_lists.entries([w for w in given if isinstance(w, str)], "words", False)
        return cls(
            [] if sentences is None else list(checked("supervised", sentences)),
            [*words, *units],
            [*words.values(), *[1.0] * len(units)],
            spaced("phrases", phrases),
        )

    def __add__(self, more: "Knowledge") -> "Knowledge":
        return Knowledge(
            self.sentences + more.sentences,
            self.words + more.words,
            self.counts + more.counts,
            self.phrases + more.phrases,
        )

    def as_text(self, morphemes: bool) -> list[Line]:
        """The corrected sentences without their boundaries, for a user who has no other text."""
        return [
            unspaced(hyphens.levels(line).words if morphemes else line)
            if all(isinstance(word, str) for word in words) and (line := supervision.as_line(words))
            else [unit for word in words for unit in word]
            for words in supervision.words_in(self.sentences)
        ]

    def word_list(self, rules: TextRules, alphabet: Sequence[str], weight: float) -> WordList:
        corpus, rows = supervision.word_list(self.words, rules, alphabet)
        return WordList(corpus, np.array(self.counts, float)[rows], weight)

    def whole_words(self, rules: TextRules, all_of_them: bool) -> list[str]:
        """The words that a rule must keep whole."""
        if all_of_them:
            return list(map(supervision.spelled, self.words))
        return supervision.torn_words(self.words, rules)
