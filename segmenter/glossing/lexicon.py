"""What the glossed words say of morphemes: their spellings, and their order."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from segmenter.corpus.characters import nfc
from segmenter.documents.labels import Morph, class_of, is_stem
from segmenter.documents.morph_types import Types, is_before_stem
from segmenter.documents.sentence import MorphType, Word
from segmenter.glossing.keys import ALONE, PairCounts, key_of
from segmenter.glossing.lessons import Analysis, Entered, Lesson
from segmenter.glossing.spelling import END, START, letters_of, spelled

EDGE = Morph("", "\0edge")
_UNTYPED = Types()


class Slot(IntEnum):
    """Where in a word a morpheme stands."""

    ANY = 0
    EDGE = 1
    PREFIX = 2
    STEM = 3
    SUFFIX = 4


_SLOTS: dict[MorphType | None, Slot] = {
    MorphType.PREFIX: Slot.PREFIX,
    MorphType.STEM: Slot.STEM,
    MorphType.SUFFIX: Slot.SUFFIX,
}


@lru_cache(maxsize=2**16)
def key_of_morph(morph: Morph) -> int:
    return key_of(f"{morph.form}\n{morph.gloss}")


@lru_cache(maxsize=2**16)
def key_of_class(morph: Morph) -> int:
    return key_of(f"class {class_of(morph)}")


def _weight(tokens: int) -> float:
    """Nearer to counting types than tokens, since new words are like rare ones."""
    return 1 + math.log(tokens) if tokens else 0.0


def _slots(word: Word) -> list[Slot]:
    """Of a typed word's morphemes."""
    slots = []
    for index, each in enumerate(word.morphemes):
        if each.type in _SLOTS:
            slots.append(_SLOTS[each.type])
        elif each.type is None:
            slots.append(Slot.ANY)
        elif each.place:
            slots.append(Slot.PREFIX if each.place > 0 else Slot.SUFFIX)
        else:
            slots.append(Slot.PREFIX if is_before_stem(word, index) else Slot.SUFFIX)
    return slots


def _spellings(letters: str, analysis: Analysis, word: Word) -> tuple[str, ...]:
    """Of each morpheme. An infix is taken out of the word, so that its stem is whole."""
    forms = [each.form for each in analysis]
    index = next((k for k, each in enumerate(word.morphemes) if each.place), None)
    if index is None or forms[index].lower() not in letters[1:]:
        return spelled(letters, tuple(forms))
    infix = forms.pop(index).lower()
    others = spelled(letters[0] + letters[1:].replace(infix, "", 1), tuple(forms))
    return *others[:index], infix, *others[index:]


class Shape(NamedTuple):
    """What follows from a word's analysis, however often it has that.

    Attributes
    ----------
    slot_pairs, pairs
        Each two slots in a row, and the keys of each two morphemes and each two classes in a row.
    infixes, copies
        Its part of what a `Lexicon` has under those names.
    """

    spellings: tuple[str, ...]
    slots: list[Slot]
    slot_pairs: list[tuple[Slot, Slot]]
    pairs: list[int]
    infixes: list[tuple[Morph, int]]
    copies: list[tuple[tuple[str, bool], str]]

    @classmethod
    def of(cls, letters: str, analysis: Analysis, word: Word) -> "Shape":
        if not all(each.type for each in word.morphemes):
            word = _UNTYPED.typed(word)
        spellings, slots = _spellings(letters, analysis, word), _slots(word)
        shape = cls(spellings, slots, list(pairwise((Slot.EDGE, *slots, Slot.EDGE))), [], [], [])
        for before, after in pairwise((EDGE, *analysis, EDGE)):
            shape.pairs.extend(map(key_of_morph, (before, after)))
            shape.pairs.extend(map(key_of_class, (before, after)))
        for index, (morph, morpheme) in enumerate(zip(analysis, word.morphemes, strict=True)):
            if morpheme.place:
                shape.infixes.append((morph, morpheme.place))
            if slots[index] == Slot.STEM or not spellings[index]:
                continue
            if "".join(spellings[index + 1 :]).startswith(spellings[index]):
                shape.copies.append(((morph.gloss, True), spellings[index]))
            elif "".join(spellings[:index]).endswith(spellings[index]):
                shape.copies.append(((morph.gloss, False), spellings[index]))
        return shape


class Lexicon:
    """A word counts by the logarithm of how often it had an analysis.

    Attributes
    ----------
    analyses
        For each word's letters, where in the text it had each analysis.
    shapes
        For each word's letters and analysis.
    spellings
        For each morpheme, how often it was spelled in each way.
    followers, class_followers
        What has stood after each morpheme and after each class, in the order in which it first did.
    pairs
        By their keys, the counts of two morphemes in a row, and of two classes.
    letter_pairs
        Of the spellings of stems, by their code points.
    infixes
        For each, the places that it had.
    copies
        For a gloss, and whether it stands first, the reduplicants that have had it.
    """

    def __init__(self, entered: Entered = ()) -> None:
        self.analyses: dict[str, dict[Analysis, list[int]]] = {}
        self._entered = entered
        self.shapes: dict[tuple[str, Analysis], Shape] = {}
        self.spellings: dict[Morph, dict[str, float]] = {}
        self.by_letters = defaultdict[str, list[Morph]](list)
        self.by_form = defaultdict[str, list[Morph]](list)
        self.counts = defaultdict[Morph, float](float)
        self.class_counts = defaultdict[int, float](float)
        self.followers = defaultdict[Morph, dict[Morph, None]](dict)
        self.class_followers = defaultdict[int, set[int]](set)
        self.pairs, self.letter_pairs = PairCounts(), PairCounts()
        self.slots = defaultdict[Morph, set[Slot]](set)
        self.slot_pairs = Counter[tuple[Slot, Slot]]()
        self.infixes = defaultdict[Morph, set[int]](set)
        self.copies = defaultdict[tuple[str, bool], set[str]](set)
        for entry, variants in entered:
            if entry.gloss:
                morph = Morph(nfc(entry.form), nfc(entry.gloss))
                self.slots[morph].add(_SLOTS.get(entry.type, Slot.ANY))
                for spelling in entry.form, *variants:
                    self._enter(morph, letters_of(spelling), 1.0)

    def learn(self, lessons: Iterable[Lesson]) -> None:
        places = defaultdict[tuple[str, Analysis], list[int]](list)
        shapes: dict[tuple[str, Analysis], Shape] = {}
        for lesson in lessons:
            for word, analysis in zip(lesson.words, lesson.analyses, strict=True):
                if not analysis:
                    continue
                key = letters_of(word.text), analysis
                places[key].append(lesson.place)
                if key not in shapes:
                    shapes[key] = self.shapes.get(key) or Shape.of(*key, word)
        for key, shape in shapes.items():
            self._add(*key, shape, places[key])

    def without(self, places: Container[int]) -> "Lexicon":
        """As if the sentences at those places had not been glossed."""
        other = Lexicon(self._entered)
        for (letters, analysis), shape in self.shapes.items():
            if kept := [each for each in self.analyses[letters][analysis] if each not in places]:
                other._add(letters, analysis, shape, kept)
        return other

    def _add(self, letters: str, analysis: Analysis, shape: Shape, new_places: list[int]) -> None:
        places = self.analyses.setdefault(letters, {}).setdefault(analysis, [])
        if not places:
            self._note_shape(letters, analysis, shape)
        weight = _weight(len(places) + len(new_places)) - _weight(len(places))
        places[:] = sorted(places + new_places)
        for morph, spelling in zip(analysis, shape.spellings, strict=True):
            self._enter(morph, spelling, weight)
        self.counts[EDGE] += weight
        self.class_counts[key_of_class(EDGE)] += weight
        self.pairs.add_pairs(shape.pairs, weight)

    def _note_shape(self, letters: str, analysis: Analysis, shape: Shape) -> None:
        self.shapes[letters, analysis] = shape
        for before, after in pairwise((EDGE, *analysis, EDGE)):
            self.followers[before][after] = None
            self.class_followers[key_of_class(before)].add(key_of_class(after))
        for pair in shape.slot_pairs:
            self.slot_pairs[pair] += 1
        for morph, slot in zip(analysis, shape.slots, strict=True):
            self.slots[morph].add(slot)
        for morph, place in shape.infixes:
            self.infixes[morph].add(place)
        for key, copy in shape.copies:
            self.copies[key].add(copy)

    def _enter(self, morph: Morph, spelling: str, weight: float) -> None:
        """Also for a dictionary's entry, which says nothing of order."""
        if morph not in self.spellings:
            self.spellings[morph] = {letters_of(morph.form): 0.0}
            self.by_form[morph.form].append(morph)
            self.by_letters[letters_of(morph.form)].append(morph)
        spellings = self.spellings[morph]
        if spelling not in spellings:
            spellings[spelling] = 0.0
            self.by_letters[spelling].append(morph)
        if not spellings[spelling] and is_stem(morph):
            self._count_letters(spelling)
        spellings[spelling] += weight
        self.counts[morph] += weight
        self.class_counts[key_of_class(morph)] += weight

    def _count_letters(self, stem: str) -> None:
        for first, second in pairwise(map(ord, START + stem + END)):
            self.letter_pairs.add_all((first, ALONE), (second, ALONE), 1.0)
