"""What translations say about glosses, and about stems that nobody has glossed."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, product

import regex

from segmenter.documents.labels import parts

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
# Those that an ending most often takes the place of, in the usual languages of translation.
_LAST_LETTERS = "eyoar"
_MOST_PLACES = 200


@lru_cache(maxsize=2**15)
def words_of(translation: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(translation))


@lru_cache(maxsize=2**15)
def keys_of(translation: str) -> tuple[str, ...]:
    """Its words without case or most endings, each once."""
    return tuple(dict.fromkeys(key_of(word) for word in words_of(translation)))


def key_of(word: str) -> str:
    return word.lower()[:5]


@lru_cache(maxsize=2**15)
def _lexical_words(gloss: str) -> tuple[str, ...]:
    words = _WORD.findall(re.sub(r"\(.*?\)", "", parts(gloss)[0]) or gloss)
    return tuple(
        word.lower().rstrip("0123456789") or word
        for word in words
        if not word.isupper() or len(word) == 1
    )


def is_form_of(word: str, lemma: str) -> bool:
    """Whether it begins like it, as `carried` does like `carry`."""
    return word == lemma or (
        len(lemma) > 2
        and len(word) <= len(lemma) + 4
        and word.startswith(lemma[: max(len(lemma) - 1, 3)])
    )


def mention(gloss: str, words: Sequence[str]) -> float:
    """The share of a gloss's words that a translation has, by their letters."""
    own = _lexical_words(gloss)
    found = sum(
        len(lemma)
        for lemma in own
        if any(is_form_of(word, lemma) for word in words if word[0] == lemma[0])
    )
    return found / sum(map(len, own)) if found else 0.0


class Associations:
    """Between the glosses of a sentence and the words of its translation.

    Attributes
    ----------
    endings
        How a translation's word turns into a gloss, as `-ied` into `-y`, and how often.
    """

    def __init__(self) -> None:
        self.glosses, self.words = Counter[str](), Counter[str]()
        self.together = defaultdict[str, Counter[str]](Counter)
        self.endings, self.could = Counter[tuple[str, str]](), Counter[str]()
        self.explained, self.lemmas = Counter[str](), Counter[str]()

    def add(self, glosses: Iterable[str], translation: str, times: int = 1) -> None:
        """With `times` -1 it is taken out again."""
        cores, keys = (
            list(dict.fromkeys(parts(gloss)[0] for gloss in glosses)),
            keys_of(translation),
        )
        change = Counter.update if times > 0 else Counter.subtract
        lemmas = [core for core in cores if core.islower() and core.isalpha()]
        for counts, items in (
            (self.glosses, cores),
            (self.words, keys),
            (self.lemmas, lemmas),
            *((self.together[core], keys) for core in cores),
        ):
            change(counts, items)
        for word in dict.fromkeys(map(str.lower, words_of(translation))):
            for lemma in [each for each in lemmas if each[0] == word[0] and is_form_of(word, each)][
                :1
            ]:
                same = len(lemma) - (not word.startswith(lemma))
                self.endings[word[same:], lemma[same:]] += times
                self.explained[key_of(word)] += times
                change(self.could, [word[-k:] for k in range(1, min(len(word), 6))])

    def dice(self, core: str, key: str) -> float:
        together = self.together.get(core)
        return (
            2 * together.get(key, 0) / (self.glosses[core] + self.words[key] + 1)
            if together
            else 0.0
        )

    def strongest(self, core: str, keys: Sequence[str]) -> float:
        together, own = self.together.get(core), self.glosses.get(core, 0) + 1
        if not together:
            return 0.0
        return max(
            (2 * together[k] / (own + self.words[k]) for k in keys if k in together), default=0.0
        )

    def lemmas_of(self, word: str) -> list[tuple[str, float]]:
        """The glosses that a word may stand for, each with a chance."""
        found, rest = {}, 1.0
        for old, new in product((word[k:] for k in range(3, len(word))), ("", *_LAST_LETTERS)):
            if (count := self.endings.get((old, new), 0)) > 1:
                found[word[: -len(old)] + new] = chance = count / (self.could[old] + 1)
                rest -= chance
        return sorted([(word, max(rest, 0.05)), *found.items()], key=lambda each: -each[1])


class Concordance:
    """Finds the translations of all sentences that have some letters, glossed or not."""

    def __init__(self, sentences: Iterable[tuple[str, str]]) -> None:
        """Each is its letters and its translation."""
        pairs = [pair for pair in dict.fromkeys(sentences) if pair[1]]
        self.text, self.translations = (
            "\n".join(text for text, _ in pairs),
            [each for _, each in pairs],
        )
        self.ends = list(accumulate(len(text) + 1 for text, _ in pairs))
        self.counts = Counter(key for each in self.translations for key in keys_of(each))
        self.vocabulary = Counter(word for each in self.translations for word in words_of(each))
        self._found: dict[str, tuple[Counter[str], int]] = {}

    def beside(self, letters: str) -> tuple[Counter[str], int]:
        """How often each word stands in those translations, and how many there are."""
        if letters not in self._found:
            rows, place = list[int](), self.text.find(letters)
            while place >= 0 and len(rows) < _MOST_PLACES:
                rows.append(bisect_right(self.ends, place))
                place = self.text.find(letters, self.ends[rows[-1]])
            self._found[letters] = (
                Counter(k for row in rows for k in keys_of(self.translations[row])),
                len(rows),
            )
        return self._found[letters]

    def rarity(self, key: str) -> float:
        return math.log((len(self.translations) + 2) / (self.counts[key] + 1))
