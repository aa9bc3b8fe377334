"""What a linguist may want to look over: the morphemes, the disagreements, and what to do next."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.characters import nfc
from segmenter.documents.interlinear import joined
from segmenter.documents.morph_types import Types
from segmenter.documents.sentence import Sentence
from segmenter.glossing.lessons import Lesson
from segmenter.glossing.model import Glossed
from segmenter.glossing.spelling import letters_of, spelled

# Reading a sentence costs about this many words more than it has.
_OVERHEAD = 3
_USUAL = 3


class MorphemeEntry(NamedTuple):
    """`variants` are its spellings in words, and `sentences` the indices of those that have it."""

    form: str
    variants: list[str]
    gloss: str
    tokens: int
    sentences: list[int]
    type: str


class Disagreement(NamedTuple):
    """Something was analysed `usually` in one way, and in the `sentence` with this index `here`."""

    kind: str
    subject: str
    usually: str
    usual_count: int
    here: str
    own_count: int
    sentence: int


class _Sense(NamedTuple):
    """What makes two morphemes one entry, as in FLEx."""

    citation: str
    homograph: int
    type: str
    gloss: str


def morphemes(lessons: Sequence[Lesson]) -> list[MorphemeEntry]:
    """The commonest first."""
    spellings = defaultdict[_Sense, Counter[str]](Counter)
    places = defaultdict[_Sense, dict[int, None]](dict)
    words = [word for each in lessons for word in each.words]
    typed = cache(Types(each for word in words for each in word.morphemes).typed)
    for lesson in lessons:
        for word, analysis in zip(lesson.words, lesson.analyses, strict=True):
            if not analysis:
                continue
            pieces = spelled(letters_of(word.text), tuple(each.form for each in analysis))
            has_types = all(each.type for each in word.morphemes)
            morphemes = word.morphemes if has_types else typed(word).morphemes
            for each, morph, letters in zip(morphemes, analysis, pieces, strict=True):
                citation = nfc(each.citation or morph.form)
                sense = _Sense(citation, each.homograph or 0, str(each.type), morph.gloss)
                spellings[sense][letters] += 1
                places[sense][lesson.place] = None
    entries = []
    for sense, counts in spellings.items():
        variants = [letters for letters, _ in counts.most_common() if letters]
        rows = list(places[sense])
        entries.append(
            MorphemeEntry(sense.citation, variants, sense.gloss, counts.total(), rows, sense.type)
        )
    return sorted(entries, key=lambda each: (-each.tokens, each.form, each.gloss))


def _alike(first: str, second: str) -> bool:
    """As a slip is like what was meant: but for case, dots, order or one letter."""
    a, b = (
        sorted(letter for letter in each.lower() if letter.isalnum()) for each in (first, second)
    )
    different = Counter(a)
    different.subtract(b)
    return a == b or (
        len(a) > 2 and first[0] == second[0] and sum(map(abs, different.values())) == 1
    )


def disagreements(lessons: Sequence[Lesson]) -> list[Disagreement]:
    """The likeliest slips first. A word may well be ambiguous, so these are only places to look."""
    seen = defaultdict[tuple[str, str], dict[str, list[int]]](dict)
    for lesson in lessons:
        for word, analysis in zip(lesson.words, lesson.analyses, strict=True):
            if analysis:
                letters, forms, glosses = (
                    letters_of(word.text),
                    joined(word, "form"),
                    joined(word, "gloss"),
                )
                said = [("cut", f"{letters} {glosses}", forms.lower()), ("word", letters, glosses)]
                for kind, subject, value in (
                    *said,
                    *(("gloss", m.form.lower(), m.gloss) for m in analysis),
                ):
                    seen[kind, subject].setdefault(value, []).append(lesson.place)

    def found() -> Iterator[Disagreement]:
        for (kind, subject), values in seen.items():
            ranked = sorted(values.items(), key=lambda item: -len(item[1]))[:12]
            for (usual, many), (other, few) in combinations(ranked, 2):
                is_odd = usual == ranked[0][0] and (kind == "cut" or len(many) >= _USUAL * len(few))
                if _alike(usual, other) if kind == "gloss" else is_odd:
                    yield Disagreement(kind, subject, usual, len(many), other, len(few), few[0])

    return sorted(
        found(), key=lambda each: (each.kind == "word", -each.usual_count / each.own_count)
    )


def most_instructive(glossed: Sequence[Glossed], count: int) -> list[int]:
    """The sentences whose doubtful words recur most, for their length. A word counts only once."""
    doubts, words = Counter[str](), list[set[str]]()
    for each in glossed:
        pairs = zip(each.sentence.all_tokens, each.alternatives, strict=True)
        own = [
            (letters_of(word.text), 1 - ranked[0].probability if ranked else 1)
            for word, ranked in pairs
        ]
        words.append({letters for letters, doubt in own if doubt > 0.05})
        for letters, doubt in own:
            doubts[letters] += doubt  # type: ignore[assignment]

    def worth(row: int) -> float:
        return sum(doubts[letters] for letters in sorted(words[row])) / (
            len(glossed[row].alternatives) + _OVERHEAD
        )

    heap, chosen = (
        sorted((-worth(row), row) for row in range(len(glossed)) if words[row]),
        list[int](),
    )
    while heap and len(chosen) < count:
        _, row = heapq.heappop(heap)
        if heap and worth(row) < -heap[0][0] - 1e-9:
            heapq.heappush(heap, (-worth(row), row))
            continue
        chosen.append(row)
        for letters in words[row]:
            doubts[letters] *= 0.1  # type: ignore[assignment]
    return chosen


class Novelty:
    """`most_instructive` from the words alone, quick enough to ask after every sentence."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        numbers: dict[str, int] = {}
        words = [{letters_of(word.text) for word in each.words} for each in sentences]
        self._kinds = np.array([numbers.setdefault(w, len(numbers)) for k in words for w in k], int)
        self._sizes = np.array(list(map(len, words)))
        self._rows = np.repeat(np.arange(len(words)), self._sizes)

    def ranked(self, checked: Array, count: int = 500) -> Array:
        """The sentences whose unseen words recur most. `checked` has a flag for each."""
        seen, waiting = (np.bincount(self._kinds, k[self._rows]) for k in (checked, ~checked))
        doubts = waiting * np.where(seen, 0.05 / (1 + seen), 1)
        worth = np.bincount(self._rows, doubts[self._kinds], len(checked)) * ~checked
        return np.argsort(-worth / (self._sizes + _OVERHEAD), kind="stable")[:count]


def unpaired(sentences: Sequence[Sentence]) -> list[int]:
    """Those with lines, or with a word, whose morphemes and glosses do not pair up."""
    return [
        k
        for k, each in enumerate(sentences)
        if each.unpaired or any(w.unpaired for w in each.tokens or ())
    ]
