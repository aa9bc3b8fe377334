"""Some sentences as kernels read them: their words with their parses, and their translations."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import code_points, is_punctuation
from segmenter.documents.labels import Morph, parts
from segmenter.documents.sentence import Sentence, Word
from segmenter.glossing import parse_features, parsing
from segmenter.glossing.concordance import Concordance, Occurrences, key_of_sentence, word_class
from segmenter.glossing.features import Rows
from segmenter.glossing.keys import Table, key_of
from segmenter.glossing.lattices import Builder, Grammar, Lattices, Query
from segmenter.glossing.matching import Matcher
from segmenter.glossing.parsing import Parses
from segmenter.glossing.spelling import letters_of
from segmenter.glossing.translations import Language, words_of
from segmenter.jit import record
from segmenter.threads import in_threads

_WORDS_AT_ONCE = 500
# The ways to make a gloss of a word of the translation.
AS_LEMMA, AS_WRITTEN, AS_USUAL = range(3)

# `word` is its row among the words that were parsed. `mark` is its last letter, if that is one.
TOKEN = record(word=int, key=int, ending=int, mark=int, is_capital=bool, is_alphabetic=bool)
# `rarity` is the negative log of the share of translations that have its lemma. `glosses` has a key
# for each way to make a gloss of it, or 0 if that gives nothing new. The two spans of `letters` are
# its own, and those of the stem that the user has glossed with it.
TRANSLATED = np.dtype(
    (
        np.record,
        [
            *(
                (name, int)
                for name in ("key", "lemma", "beginning", "ending", "word_class", "count")
            ),
            *((name, bool) for name in ("is_function_word", "is_capital", "is_always_capital")),
            ("rarity", float),
            ("glosses", int, 3),
            ("letters", int, 3),
        ],
    )
)
SENTENCE = record(key=int, place=int)
# For a stretch of letters: its ranges in the two concordances, and how many words have it, have it
# less its last letter, with the letter after it, and with the letter before it.
STEM = np.dtype(
    (
        np.record,
        [
            ("key", int),
            ("ranges", int, (2, 2)),
            *((name, int) for name in ("words", "if_shorter", "if_longer", "if_earlier")),
        ],
    )
)


class ToGloss(NamedTuple):
    """`words` have what is given of them, and `place` is the sentence's in the text."""

    sentence: Sentence
    words: Sequence[Word]
    place: int


class Arrays(NamedTuple):
    """Sentence s has the `tokens` from ``token_offsets[s]`` on, and likewise its `translations`.
    Those are rows of `spellings` and of `vocabulary`. `stem_of` has a row of `stems` for each parse
    with a new stem."""

    sentences: Array
    token_offsets: Array
    tokens: Array
    spellings: Array
    translation_offsets: Array
    translations: Array
    vocabulary: Array
    letters: Array
    grammar: Grammar
    lattices: Lattices
    found: Parses
    stem_of: Array
    stems: Array
    associations: Table
    occurrences: tuple[Occurrences, Occurrences]


@dataclass(frozen=True)
class Evidence:
    """All that the glossed sentences give, and the text that they belong to."""

    matcher: Matcher
    associations: Table
    concordance: Concordance

    @property
    def language(self) -> Language:
        return self.concordance.language


@lru_cache(maxsize=2**16)
def plain_code_points(text: str) -> str:
    """One for each of its own, without accents."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)


class Passage:
    """Attributes
    ----------
    words
        The distinct ones. A token is an index among them.
    morphs, spelled
        What the numbers in a parse stand for, and the letters of each lattice.
    glosses
        For each row of the vocabulary, the gloss that each way makes of it.
    shared, attributes
        Of the parses, as `parse_features` gives them.
    """

    def __init__(self, sentences: Sequence[ToGloss], evidence: Evidence) -> None:
        self.sentences = sentences
        base = evidence.concordance
        strangers = [each.sentence for each in sentences if not base.has(each.sentence)]
        self._concordances = base, Concordance(strangers, base.language)
        numbers: dict[Word, int] = {}
        tokens = [numbers.setdefault(w, len(numbers)) for each in sentences for w in each.words]
        self.words = list(numbers)
        queries: dict[Query, int] = {}
        spellings = [self._token(word, queries) for word in self.words]
        grammar, lattices, found = self._parse(list(queries), evidence)
        written: dict[str, int] = {}
        by_sentence = [words_of(each.sentence.translation or "") for each in sentences]
        translations = [written.setdefault(w, len(written)) for each in by_sentence for w in each]
        self.arrays = Arrays(
            np.array([(key_of_sentence(s.sentence), s.place) for s in sentences], SENTENCE),
            offsets_of(len(each.words) for each in sentences),
            np.array(tokens, np.int64),
            np.array(spellings, TOKEN),
            offsets_of(map(len, by_sentence)),
            np.array(translations, np.int64),
            *self._vocabulary(list(written), evidence),
            grammar,
            lattices._replace(letters=_code_points(map(plain_code_points, self.spelled))),
            found,
            *self._stems(found),
            evidence.associations,
            (base.occurrences, self._concordances[1].occurrences),
        )

    @staticmethod
    def _token(word: Word, queries: dict[Query, int]) -> tuple[object, ...]:
        letters, last = letters_of(word.text), word.text[-1:]
        number = queries.setdefault(Query(letters, word.morphemes, not word.unpaired), len(queries))
        mark = ord(last) if last and is_punctuation(last) else 0
        keys = key_of(letters), key_of(letters[-2:])
        return number, *keys, mark, word.text[:1].isupper(), not is_punctuation(word.text)

    def _parse(self, queries: list[Query], evidence: Evidence) -> tuple[Grammar, Lattices, Parses]:
        builder = Builder(evidence.matcher, evidence.language)
        for query in queries:
            builder.add(query)
        grammar, lattices = builder.built()
        self.morphs, self.spelled = list(builder.morphs), builder.spelled

        def parse(start: int) -> tuple[Parses, Rows]:
            words = range(start, min(start + _WORDS_AT_ONCE, len(queries)))
            found = parsing.parsed(grammar, lattices, words)
            return found, parse_features.features_of(grammar, lattices, words, found)

        starts = range(0, max(len(queries), 1), _WORDS_AT_ONCE)
        parts = in_threads(parse, starts, 1 if len(starts) == 1 else None)
        self.shared = Rows.joined([rows for _, rows in parts])
        found = parsing.joined([each for each, _ in parts])
        self.attributes = parse_features.attributes_of(grammar, found)
        return grammar, lattices, found

    def _vocabulary(self, words: list[str], evidence: Evidence) -> tuple[Array, Array]:
        language, (base, own) = evidence.language, self._concordances
        rows, letters, start = [], [], 0
        self.glosses: list[tuple[str, str, str]] = []
        for word in map(language.read, words):
            lemma, lower = word.lemma.lower(), word.written.lower()
            stem = evidence.matcher.stem_meaning(lemma, language) or Morph("", word.lemma)
            glosses = word.lemma, word.written, parts(stem.gloss)[0]
            keys = [
                0 if each in glosses[:way] else key_of(each) for way, each in enumerate(glosses)
            ]
            count = base.lemma_counts[key_of(lemma)] + own.lemma_counts[key_of(lemma)]
            is_capital = word.written != lower
            is_also_small = lower in base.written_words or lower in own.written_words
            letters += [plain_code_points(lower), plain_code_points(stem.form.lower())]
            span = start, start + len(letters[-2]), start + len(letters[-2]) + len(letters[-1])
            start = span[-1]
            self.glosses.append(glosses)
            rows.append(
                (
                    *(key_of(lower), key_of(lemma), language.beginning(lemma), key_of(word.ending)),
                    word_class(lemma, self._concordances),
                    *(count, word.is_function_word, is_capital, is_capital and not is_also_small),
                    *(math.log((base.translated + own.translated + 2) / (count + 1)), keys, span),
                )
            )
        return np.array(rows, TRANSLATED), _code_points(letters)

    def _stems(self, found: Parses) -> tuple[Array, Array]:
        novel = np.flatnonzero(found.parses["new"] >= 0)
        parses = found.parses[novel]
        steps = found.steps[parses["first_step"] + parses["new"]]
        spans = zip(
            *(each.tolist() for each in (parses["lattice"], steps["start"], steps["end"])),
            strict=True,
        )
        numbers: dict[tuple[int, int, int], int] = {}
        stem_of = np.full(len(found.parses), -1)
        stem_of[novel] = [numbers.setdefault(span, len(numbers)) for span in spans]
        self.stems = [self.spelled[lattice][start:end] for lattice, start, end in numbers]
        stems = np.zeros(len(numbers), STEM)
        stems["key"] = list(map(key_of, self.stems))
        stems["ranges"] = np.stack([each.ranges(self.stems) for each in self._concordances], 1)
        shifts = {
            "words": (0, 0),
            "if_shorter": (0, -1),
            "if_longer": (0, 1),
            "if_earlier": (-1, 0),
        }
        for name, (left, right) in shifts.items():
            stretches = [
                self.spelled[k][max(start + left, 0) : end + right] for k, start, end in numbers
            ]
            stems[name] = sum(np.diff(each.ranges(stretches))[:, 0] for each in self._concordances)
        return stem_of, stems


def _code_points(texts: Iterable[str]) -> Array:
    return code_points("".join(texts)).astype(np.int64)
