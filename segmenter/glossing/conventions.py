"""Writing a guess as the user would: with their marks, and their parts of speech."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from segmenter.corpus.characters import is_punctuation
from segmenter.documents import infixes
from segmenter.documents.interlinear import morphemes_of
from segmenter.documents.labels import Morph, class_of
from segmenter.documents.sentence import Guess, Morpheme, MorphType, Word
from segmenter.glossing.lessons import Analysis

_WHOLLY = Guess.FORM | Guess.GLOSS


def _likes(morph: Morph, next_gloss: str | None) -> tuple[object, ...]:
    """Whose conventions it may share, the likest first."""
    return morph, (class_of(morph), next_gloss), class_of(morph)


def _as_it_will_be_read(morpheme: Morpheme) -> list[Morpheme]:
    """A file parts a form at its hyphens, so each part of `kulo-kulo` gets the gloss."""
    pieces = [] if morpheme.form.isalpha() else morphemes_of(morpheme.form, None)
    if len(pieces) < 2:
        return [morpheme]
    is_name = (morpheme.gloss or "").lower() == morpheme.form.lower()
    dotted = re.sub("[-=~]", ".", morpheme.gloss or "")
    parts = []
    for each in pieces:
        gloss = each.form if is_name else dotted
        parts.append(replace(morpheme, form=each.form, gloss=gloss, lead=each.lead, trail=""))
    parts[0] = replace(parts[0], lead=morpheme.lead)
    parts[-1] = replace(parts[-1], trail=morpheme.trail)
    return parts


class Conventions:
    """Attributes
    ----------
    punctuation
        How many marks of punctuation have an analysis, and how many have none.
    """

    def __init__(self) -> None:
        self._votes = defaultdict[tuple[str, object], Counter[str]](Counter)
        self._usual: dict[tuple[Morph, str | None], tuple[str, str, str]] = {}
        self._infixes: set[Morph] = set()
        self.punctuation = Counter[bool]()

    def add(self, morphemes: tuple[Morpheme, ...]) -> None:
        """Those of one word, or a dictionary's entry."""
        self._usual.clear()
        for index, each in enumerate(morphemes):
            morph, is_last = Morph(each.form, each.gloss or ""), index == len(morphemes) - 1
            values = {}
            if each.category:
                values["category"] = each.category
            if index or each.lead:
                values["lead"] = each.lead
            if each.trail or not is_last:
                values["trail"] = each.trail
            if each.type == MorphType.INFIX:
                self._infixes.add(morph)
            for like in _likes(morph, None if is_last else morphemes[index + 1].gloss):
                for part, value in values.items():
                    self._votes[part, like][value] += 1

    def usual(self, morph: Morph, next_gloss: str | None) -> tuple[str, str, str]:
        """Its leading mark, its trailing mark and its category. Each may be empty."""

        def commonest(part: str) -> str:
            for like in _likes(morph, next_gloss):
                if votes := self._votes.get((part, like)):
                    return max(votes, key=votes.__getitem__)
            return ""

        if (morph, next_gloss) not in self._usual:
            found = commonest("lead"), commonest("trail"), commonest("category")
            self._usual[morph, next_gloss] = found
        return self._usual[morph, next_gloss]

    def filled(self, word: Word, analysis: Analysis, new: Collection[int]) -> Word:
        """With what it lacks from the analysis. `new` has the indices of stems in no lexicon."""
        found: list[Morpheme] = []
        for index, morph in enumerate(analysis):
            is_last = index == len(analysis) - 1
            lead, trail, category = self.usual(
                morph, None if is_last else analysis[index + 1].gloss
            )
            guessed = Guess.CATEGORY if category else Guess.NOTHING
            if index in new and not (morph.form.isdecimal() or is_punctuation(morph.form)):
                guessed |= Guess.STEM
            if word.morphemes:
                found.append(_completed(word.morphemes[index], morph.gloss, category, guessed))
            elif morph in self._infixes:
                infix = Morpheme(*morph, category or None, "-", "-", guessed | _WHOLLY)
                found.append(replace(infix, type=MorphType.INFIX))
            else:
                marks = lead if index else "", "" if is_last else trail
                morpheme = Morpheme(*morph, category or None, *marks, guessed | _WHOLLY)
                found += _as_it_will_be_read(morpheme)
        filled = replace(word, morphemes=tuple(found))
        return filled if self._infixes.isdisjoint(analysis) else infixes.placed(filled)


def _completed(given: Morpheme, gloss: str, category: str, guessed: Guess) -> Morpheme:
    if not given.gloss:
        parts = given.guessed | Guess.GLOSS | (guessed & Guess.STEM)
        given = replace(given, gloss=gloss, guessed=parts)
    if category and not given.category:
        given = replace(given, category=category, guessed=given.guessed | Guess.CATEGORY)
    return given
