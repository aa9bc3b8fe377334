"""Weighing a sentence's candidates by its translation and by the words around each."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache

from segmenter.corpus.characters import is_punctuation, unpunctuated
from segmenter.documents.labels import Morph, class_of, is_stem, parts
from segmenter.documents.sentence import Morpheme, Sentence, Word
from segmenter.glossing import meanings
from segmenter.glossing.candidates import FAMILIAR, Candidate, Features, bucket, candidates, core_of
from segmenter.glossing.chooser import MOST_CHOICES
from segmenter.glossing.lexicon import Lexicon
from segmenter.glossing.meanings import Associations, Concordance, key_of
from segmenter.glossing.spelling import letters_of

_MEANINGS = 4
_TRANSLATION_WORDS = 25


@dataclass
class Slot:
    """A word's candidates, the features of there being no right one, and its context."""

    candidates: list[Candidate]
    none: Candidate
    contexts: list[str] = field(default_factory=list)


@dataclass
class Evidence:
    """All that some glossed sentences give."""

    lexicon: Lexicon = field(default_factory=Lexicon)
    associations: Associations = field(default_factory=Associations)
    _candidates: dict[tuple[str, tuple[Morpheme, ...]], tuple[list[Candidate], Features]] = field(
        default_factory=dict
    )

    def changed(self) -> None:
        self._candidates.clear()

    def candidates(self, word: Word) -> tuple[list[Candidate], Features]:
        key = letters_of(word.text), word.morphemes
        if key not in self._candidates:
            self._candidates[key] = candidates(self.lexicon, *key)
        return self._candidates[key]

    def _is_familiar(self, word: Word) -> bool:
        return (
            sum(map(len, self.lexicon.analyses.get(letters_of(word.text), {}).values())) >= FAMILIAR
        )

    def slots(
        self,
        sentence: Sentence,
        words: Sequence[Word],
        place: int,
        concordance: Concordance,
        parsing: bool = True,
    ) -> list[Slot]:
        """`words` have what is given of them, and `place` is the sentence's in the text. Without
        `parsing`, those that would need it have no candidates."""
        own = [self.candidates(w) if parsing or self._is_familiar(w) else ([], []) for w in words]
        reading = _Reading(
            self.associations,
            concordance,
            sentence.translation or "",
            [each[0] for each, _ in own if each],
        )
        likeliest = [each[0].morphs if each else () for each, _ in own]
        slots = []
        for index, (word, (found, none)) in enumerate(zip(words, own, strict=True)):
            where = (index + 0.5) / len(words)
            capital = f"{word.text[:1].isupper()} {index == 0}"
            if not (found or parsing):
                slots.append(Slot([], Candidate()))
                continue
            expanded = [
                new for each in found for new in reading.meanings(each, word, where, capital)
            ]
            placed = [
                each.plus(reading.features(each) + nearness)
                for each, nearness in zip(expanded, _nearness(expanded, place), strict=True)
            ]
            mentioned = any(reading.is_mentioned(each) for each in found[:4] if not each.new)
            none = [
                *none,
                (
                    f"none mentioned {mentioned} {bool(reading.words)} "
                    f"{bool(found and found[0].places)}",
                    1,
                ),
                (f"none capital {capital}", 1),
            ]
            slots.append(
                Slot(
                    placed[: MOST_CHOICES - 1],
                    Candidate().plus(none),
                    [*_contexts(words, likeliest, index), f"capital {capital}", *reading.contexts],
                )
            )
        return slots


def _nearness(found: list[Candidate], place: int) -> list[Features]:
    """Conventions drift, so the analyses of nearby sentences count for more."""
    if sum(bool(each.places) for each in found) < 2:
        return [[]] * len(found)

    def closeness(places: Sequence[int]) -> float:
        at = bisect_left(places, place)
        return sum(1 / (abs(each - place) + 10) ** 2 for each in places[max(at - 4, 0) : at + 4])

    own = [closeness(each.places) for each in found]
    return [
        [("near", math.log(value / sum(own) + 0.01) / 2), (f"nearest {value == max(own)}", 1)]
        if value
        else []
        for value in own
    ]


def _contexts(
    words: Sequence[Word], likeliest: list[tuple[Morph, ...]], index: int
) -> Iterator[str]:
    yield "always"
    for offset in -2, -1, 1, 2:
        inside = 0 <= index + offset < len(words)
        yield f"word {offset} {letters_of(words[index + offset].text) if inside else ''}"
        if inside and abs(offset) == 1:
            yield f"ending {offset} {letters_of(words[index + offset].text)[-2:]}"
    marks = [each.text[-1] * is_punctuation(each.text[-1]) for each in words[index : index + 8]]
    ahead = next((k for k, mark in enumerate(marks) if mark), len(marks) - 1)
    yield f"mark {marks[ahead]} in {min(ahead, 3)}"
    yield f"from the end {bucket(len(words) - 1 - index)}"
    # Of several words with one ending, such as verbs in a chain, the last is often special.
    own = likeliest[index][-1].form if likeliest[index] else ""
    later = [
        k
        for k, morphs in enumerate(likeliest[index + 1 :])
        if len(morphs) > 1 and morphs[-1].form == own
    ]
    yield f"alike {bucket(later[0] + 1) if later else 0} {marks[ahead]}"
    yield f"alike {bool(later)} {ahead == 0}"
    for side, others in (
        ("left", likeliest[max(index - 4, 0) : index]),
        ("right", likeliest[index + 1 : index + 5]),
    ):
        yield from dict.fromkeys(
            f"{side} {morph.gloss}" for morphs in others for morph in morphs if morph.form
        )


class _Reading:
    """Of one translation. `likeliest` has the first candidate of each word of its sentence."""

    def __init__(
        self,
        associations: Associations,
        concordance: Concordance,
        translation: str,
        likeliest: list[Candidate],
    ) -> None:
        self.associations, self.concordance = associations, concordance
        self.written = meanings.words_of(translation)[:100]
        self.words, self.keys = (
            [word.lower() for word in self.written],
            meanings.keys_of(translation),
        )
        self.contexts = [f"means {key}" for key in self.keys[:_TRANSLATION_WORDS]]
        self.cores = {
            core_of(m) for each in likeliest if each.places or not each.new for m in each.morphs
        }
        self._of_gloss, self._open, self._stems = (
            cache(self._weigh),
            cache(self._unexplained),
            cache(self._stem_meanings),
        )

    def _weigh(self, morph: Morph) -> tuple[float, float]:
        mention = meanings.mention(morph.gloss, self.words) if is_stem(morph) else 0.0
        return mention, self.associations.strongest(core_of(morph), self.keys)

    def is_mentioned(self, candidate: Candidate) -> bool:
        return any(self._of_gloss(morph)[0] > 0.9 for morph in candidate.morphs)

    def features(self, candidate: Candidate) -> Features:
        if not self.words:
            return []
        found: Features = []
        for index, morph in enumerate(candidate.morphs):
            if index not in candidate.new:
                mention, dice = self._of_gloss(morph)
                if is_stem(morph):
                    tried = bucket(self.associations.glosses.get(core_of(morph), 0)) // 2
                    found += [
                        ("mentioned", mention),
                        (
                            f"stem meant {mention > 0.9} {int(dice * 5)} {tried} "
                            f"{bool(candidate.places)}",
                            1,
                        ),
                        ("stem dice", 2 * dice),
                    ]
                else:
                    found.append(("affix dice", 2 * dice))
        return found

    def _unexplained(self) -> list[tuple[int, float, Features]]:
        """The words that a new stem might mean: each one's index, promise and features."""
        found, known = [], self.associations
        for index, word in enumerate(self.words):
            if word in self.words[:index]:
                continue
            key, rarity = key_of(word), self.concordance.rarity(key_of(word))
            taken = max((known.dice(core, key) for core in self.cores), default=0)
            named = any(
                meanings.is_form_of(word, lemma)
                for core in self.cores
                for lemma in core.lower().split(".")
            )
            glossed = (known.explained[key] + 0.3) / (known.words[key] + 1)
            features: Features = [
                ("rarity", rarity / 3),
                ("taken", 2 * taken),
                ("named", named),
                ("glossed", math.log(glossed) / 2),
            ]
            features += [
                (f"met {bucket(known.words[key])} {bool(known.explained[key])}", 1),
                (f"length {min(len(word), 8)}", 1),
                (f"after {self.words[index - 1] if index else ''}", 1),
            ]
            found.append(
                (
                    index,
                    rarity / 2
                    - 4 * taken
                    - 3 * named
                    + math.log(glossed)
                    + 0.1 * min(len(word), 6),
                    features,
                )
            )
        return found

    def _stem_meanings(self, stem: str, where: float) -> list[tuple[str, str, Features]]:
        """Each is a gloss, the word that it comes from, and its features."""
        beside, count = self.concordance.beside(stem) if len(stem) > 2 else ({}, 0)
        ranked = []
        for index, promise, features in self._open():
            word, key = self.words[index], key_of(self.words[index])
            elsewhere = max(beside.get(key, 0) - 1, 0)
            dice = 2 * elsewhere / (count + self.concordance.counts[key]) if elsewhere else 0.0
            likeness = (
                SequenceMatcher(None, stem, word).ratio()
                if abs(len(stem) - len(word)) < 4 and len(set(stem) & set(word)) > 2
                else 0.0
            )
            likeness, distance = (
                likeness * (likeness > 0.5),
                abs(where - (index + 0.5) / len(self.words)),
            )
            own = [
                ("recurs", 2 * dice),
                (f"recurs {min(elsewhere, 2)} of {min(bucket(count), 3)}", 1),
                ("likeness", 2 * likeness),
                ("distance", 2 * distance),
            ]
            ranked.append(
                (promise + 6 * dice + 4 * likeness - distance, index, likeness, features + own)
            )
        found = []
        for rank, (_, index, likeness, features) in enumerate(
            sorted(ranked, key=lambda each: -each[0])[:_MEANINGS]
        ):
            word, written, vocabulary = (
                self.words[index],
                self.written[index],
                self.concordance.vocabulary,
            )
            is_name = written != word and (not vocabulary[word] or bool(likeness))
            lemmas = [(written, 1.0)] if is_name else self.associations.lemmas_of(word)
            lemmas = sorted(
                (
                    (
                        g,
                        p
                        * (
                            1
                            + 4
                            * (self.associations.lemmas[g] > 0 or bool(vocabulary[g] and g != word))
                        ),
                    )
                    for g, p in lemmas
                ),
                key=lambda each: -each[1],
            )
            for gloss, chance in lemmas[: 1 + (rank < 2)]:
                own = [
                    (f"rank {rank}", 1),
                    (f"name {is_name} {index == 0}", 1),
                    ("lemma", math.log(chance / sum(p for _, p in lemmas))),
                    (f"lemma known {self.associations.lemmas[gloss] > 0} {gloss == word}", 1),
                ]
                found.append((gloss, word, features + own))
        return found

    def meanings(
        self, candidate: Candidate, word: Word, where: float, capital: str
    ) -> Iterator[Candidate]:
        """With a form and a gloss for each new stem: a word of the translation, or itself."""
        if not candidate.new:
            yield candidate
            return
        morphs, first = (
            list(candidate.morphs),
            max(candidate.new, key=lambda k: len(candidate.spellings[k])),
        )
        for k in candidate.new:
            stem, written = candidate.spellings[k], unpunctuated(word.text)
            form = (
                written[: len(stem)]
                if k == 0 and written.lower().startswith(stem) and not word.morphemes
                else stem
            )
            morphs[k] = Morph(form, form + parts(morphs[k].gloss)[1])
        stem, tail = morphs[first].form, parts(candidate.morphs[first].gloss)[1]
        yield candidate.plus(
            [
                (f"itself {capital}", 1),
                (f"itself {stem.lower() in self.words} {stem.isalpha()} {is_punctuation(stem)}", 1),
            ],
            tuple(morphs),
        )
        labels = [class_of(each) for each in candidate.morphs if each.form]
        for gloss, source, features in self._stems(stem.lower(), where):
            if gloss != stem:
                morphs[first] = Morph(
                    stem if gloss[0].isupper() else candidate.spellings[first], gloss + tail
                )
                crossed = [(f"source {source[-2:]} {label}", 1.0) for label in [*labels, tail]]
                yield candidate.plus(
                    [*features, *crossed, (f"meant {capital} {gloss[0].isupper()}", 1)],
                    tuple(morphs),
                )
