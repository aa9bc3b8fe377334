"""Training a glosser on the sentences glossed so far, and applying it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.documents import infixes, interlinear
from segmenter.documents.labels import Morph, is_placeholder
from segmenter.documents.sentence import Guess, Morpheme, Pending, Sentence, Word
from segmenter.glossing import chooser
from segmenter.glossing.candidates import hashed
from segmenter.glossing.chooser import Choices, Ragged, Weights
from segmenter.glossing.evidence import Evidence, Slot
from segmenter.glossing.lexicon import Analysis, Lexicon
from segmenter.glossing.meanings import Associations, Concordance
from segmenter.glossing.spelling import letters_of

# A dictionary's morphemes, each with its variants.
Entered = Sequence[tuple[Morpheme, tuple[str, ...]]]

OWN_BITS = 19
# Parsing is the slow part, so it is done in about this many words' worth of sentences.
_FOLDS, _MOST_PARSED = 6, 8_000
# What the features are worth before anything is learnt, so that one glossed sentence is enough.
_PRIORS = {
    "parse": 1.0,
    "seen": 2.0,
    "share": 0.7,
    "new": -1.0,
    "none": -0.5,
    "mentioned": 1.5,
    "stem dice": 0.5,
    "rarity": 0.3,
    "taken": -0.7,
    "named": -1.5,
    "glossed": 0.5,
    "recurs": 1.0,
    "likeness": 1.0,
    "lemma": 0.7,
    "near": 0.3,
    "suits": 0.3,
}


def checked_analysis(word: Word) -> Analysis | None:
    """If the user has given all of it."""
    unsure = (
        m.guessed & ~Guess.CATEGORY or is_placeholder(m.gloss) or is_placeholder(m.form)
        for m in word.morphemes
    )
    if not word.morphemes or word.pending == Pending.CONFLICT or any(unsure):
        return None
    morphemes = infixes.put_in(word.morphemes)
    return tuple(Morph(nfc(each.form), nfc(each.gloss or "")) for each in morphemes)


def _has_lone_mark(word: Word) -> bool:
    """As a guess, such a word would not be read back as it was written."""
    return not all(interlinear.needs_mark(*pair) for pair in pairwise(word.morphemes))


def taught_words(sentence: Sentence) -> Sequence[Word]:
    """Where its lines do not pair up, the words that some item of them plainly belongs to."""
    if not sentence.unpaired:
        return list(map(interlinear.as_one_morpheme, sentence.all_tokens))
    if any(word.pending for word in sentence.all_tokens):
        return []  # the lines hold guesses
    words, (forms, glosses) = (
        {letters_of(w.text): w for w in sentence.all_tokens},
        map(str.split, sentence.unpaired),
    )
    for form, gloss in zip(forms, glosses, strict=True) if len(forms) == len(glosses) else ():
        for letters in get_close_matches(form.replace("-", "").lower(), words, 1, 0.7):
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
        words = taught_words(sentence)
        analyses = [None if _has_lone_mark(word) else checked_analysis(word) for word in words]
        return cls(sentence, place, words, analyses) if any(analyses) else None


def teach(lexicon: Lexicon, lessons: Iterable[Lesson]) -> Lexicon:
    places = defaultdict[tuple[str, Analysis], list[int]](list)
    for lesson in lessons:
        for word, analysis in zip(lesson.words, lesson.analyses, strict=True):
            if analysis:
                places[letters_of(word.text), analysis].append(lesson.place)
    for (letters, analysis), own in places.items():
        lexicon.add(letters, analysis, own)
    return lexicon


def associate(
    associations: Associations, lessons: Iterable[Lesson], times: int = 1
) -> Associations:
    for lesson in lessons:
        if lesson.sentence.translation:
            glosses = (morph.gloss for each in lesson.analyses for morph in each or ())
            associations.add(glosses, lesson.sentence.translation, times)
    return associations


def concordance_of(sentences: Iterable[Sentence]) -> Concordance:
    return Concordance((nfc(each.text).lower(), each.translation or "") for each in sentences)


def _ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    return Ragged(offsets_of(map(len, rows)), np.fromiter(chain.from_iterable(rows), np.uint32))


def choices_of(sentences: Sequence[Sequence[Slot]]) -> Choices:
    """Each word's last analysis is "none of these"."""
    slots = [slot for sentence in sentences for slot in sentence]
    every = [each for slot in slots for each in (*slot.candidates, slot.none)]
    names = _ragged([each.names for each in every])
    return Choices(
        offsets_of(map(len, sentences)),
        offsets_of(len(slot.candidates) + 1 for slot in slots),
        Ragged(names.offsets, names.items % 2**OWN_BITS),
        np.fromiter(chain.from_iterable(each.values for each in every), np.float32),
        _ragged([each.attributes for each in every]),
        _ragged([list(map(hashed, slot.contexts)) for slot in slots]),
        _ragged([each.links for each in every]).items.reshape(-1, chooser.LINKS).astype(np.int64),
    )


def _joined(parts: list[Choices]) -> Choices:
    def offsets(own: Iterable[Array]) -> Array:
        return offsets_of(np.concatenate([np.diff(each) for each in own]))

    def column(own: tuple[Array | Ragged, ...], name: str) -> Array | Ragged:
        if isinstance(own[0], Ragged):
            return Ragged(
                offsets(each[0] for each in own), np.concatenate([each[1] for each in own])
            )
        return offsets(own) if name in ("words", "analyses") else np.concatenate(own)  # type: ignore[arg-type]

    return Choices(*map(column, zip(*parts, strict=True), Choices._fields))  # type: ignore[arg-type]


def _right(slot: Slot, truth: Analysis | None) -> list[bool]:
    """The true analysis or, failing that, those with its glosses. Without one, all."""
    if truth is None:
        return [True] * (len(slot.candidates) + 1)
    glosses = [each.gloss for each in truth]
    same = [each.morphs == truth for each in slot.candidates]
    same = (
        same
        if any(same)
        else [[m.gloss for m in each.morphs] == glosses for each in slot.candidates]
    )
    return [*same, not any(same)]


def examples(
    lessons: Sequence[Lesson],
    associations: Associations,
    concordance: Concordance,
    entered: Entered,
    on_lesson: Callable[[int], object],
) -> Iterator[tuple[Choices, list[bool]]]:
    """Candidates come from the other sentences, so that new words are as common as in use."""
    step = sum(len(each.words) for each in lessons) / _MOST_PARSED
    edges = np.linspace(0, len(lessons), min(_FOLDS, len(lessons)) + 1).astype(int).tolist()
    for start, end in pairwise(edges):
        lexicon = teach(lexicon_of(entered), [*lessons[:start], *lessons[end:]])
        evidence = Evidence(lexicon, associate(associations, lessons[start:end], -1))
        held, parsed = lessons[start:end], set(np.arange(0, end - start, max(step, 1)).astype(int))
        slots = []
        for k, each in enumerate(held):
            on_lesson(start + k)
            words = [Word(word.text) for word in each.words]
            slots.append(evidence.slots(each.sentence, words, each.place, concordance, k in parsed))
        pairs = (
            pair
            for own, each in zip(slots, held, strict=True)
            for pair in zip(own, each.analyses, strict=True)
        )
        associate(associations, lessons[start:end])
        yield choices_of(slots), [flag for pair in pairs for flag in _right(*pair)]


def lexicon_of(entered: Entered) -> Lexicon:
    lexicon = Lexicon()
    for entry, variants in entered:
        for spelling in (entry.form, *variants) if entry.gloss else ():
            lexicon.enter(Morph(nfc(entry.form), nfc(entry.gloss or "")), letters_of(spelling), 1.0)
    return lexicon


def trained(parts: list[tuple[Choices, list[bool]]]) -> Weights:
    priors = np.zeros(2**OWN_BITS, np.float32)
    priors[[hashed(name) % 2**OWN_BITS for name in _PRIORS]] = list(_PRIORS.values())
    if len(parts) < 2:
        return Weights(priors, np.zeros(2**chooser.CROSSED_BITS, np.float32))
    right = np.array([flag for _, own in parts for flag in own], np.uint8)
    return chooser.trained(_joined([choices for choices, _ in parts]), right, priors)
