"""A trained glosser: its evidence, its weights, and filling a sentence in with them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from segmenter.corpus.characters import is_punctuation
from segmenter.documents import infixes
from segmenter.documents.interlinear import morphemes_of
from segmenter.documents.labels import Morph, is_placeholder
from segmenter.documents.sentence import Guess, Morpheme, Sentence, Word, as_given
from segmenter.glossing import chooser, learning
from segmenter.glossing.candidates import Candidate
from segmenter.glossing.chooser import Weights
from segmenter.glossing.evidence import Evidence
from segmenter.glossing.learning import Entered, Lesson
from segmenter.glossing.lexicon import EDGE, Conventions
from segmenter.glossing.meanings import Associations, Concordance
from segmenter.threads import Lock

_ALTERNATIVES = 8
# The chooser's work grows with this, so a longer sentence is taken in parts.
_LONGEST = 200


class Alternative(NamedTuple):
    """One analysis of a word. Those that differ only in their forms count as one."""

    word: Word
    probability: float


class Glossed(NamedTuple):
    """`alternatives` has a list for each token, the likeliest first. A given one has itself."""

    sentence: Sentence
    alternatives: list[list[Alternative]]

    @property
    def probabilities(self) -> list[float]:
        """Of each token's first alternative."""
        return [ranked[0].probability if ranked else 0.0 for ranked in self.alternatives]

    @property
    def expected_errors(self) -> float:
        return sum(1 - own[0].probability for own in self.alternatives if own)


def _to_fill(word: Word) -> Word:
    """Without our earlier guesses, but with the morphemes that a segmenter has proposed."""
    is_only_cut = all(each.guessed == Guess.FORM and not each.gloss for each in word.morphemes)
    return word if is_only_cut and not word.unpaired else as_given(word)


def _as_it_will_be_read(morpheme: Morpheme) -> list[Morpheme]:
    """A file parts a form at its hyphens, so each part of `kulo-kulo` gets the gloss."""
    if not morpheme.guessed & Guess.FORM or morpheme.form.isalpha():
        return [morpheme]
    if "<" in morpheme.form:
        return infixes.taken_out(morpheme)
    pieces = morphemes_of(morpheme.form, None)
    if len(pieces) == 1:
        return [morpheme]
    is_name = (morpheme.gloss or "").lower() == morpheme.form.lower()
    dotted = re.sub("[-=~]", ".", morpheme.gloss or "")
    parts = [
        replace(morpheme, form=e.form, gloss=e.form if is_name else dotted, lead=e.lead, trail="")
        for e in pieces
    ]
    parts[0] = replace(parts[0], lead=morpheme.lead)
    parts[-1] = replace(parts[-1], trail=morpheme.trail)
    return parts


@dataclass
class GlossModel:
    evidence: Evidence
    weights: Weights
    conventions: Conventions
    # How many marks of punctuation have an analysis, and how many have none.
    punctuation: Counter[bool]
    _lock: Lock = field(default_factory=Lock)  # it may be asked while it learns

    @classmethod
    def of(
        cls,
        lessons: Sequence[Lesson],
        entered: Entered,
        concordance: Concordance,
        weights: Weights | None,
        on_lesson: Callable[[int], object],
    ) -> "GlossModel":
        """It is trained unless it has its `weights` already."""
        model = cls(
            Evidence(learning.lexicon_of(entered), Associations()),
            weights or learning.trained([]),
            Conventions(),
            Counter(),
        )
        for entry, _ in entered:
            model.conventions.add((entry,))
        model.learn(lessons)
        if weights is None:
            parts = learning.examples(
                lessons, model.evidence.associations, concordance, entered, on_lesson
            )
            model.weights = learning.trained(list(parts))
        return model

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """At once, since the weights stay as they are."""
        with self._lock:
            learning.teach(self.evidence.lexicon, lessons)
            learning.associate(self.evidence.associations, lessons)
            self.evidence.changed()
            for word, count in Counter(word for each in lessons for word in each.words).items():
                if word.pending:
                    continue
                self.conventions.add(as_given(word).morphemes)
                self.punctuation[bool(word.morphemes)] += count * is_punctuation(word.text)

    def known(self) -> list[Morph]:
        with self._lock:
            lexicon = self.evidence.lexicon
            found = [morph for morph, own in lexicon.spellings.items() if own and morph != EDGE]
            return sorted(found, key=lambda morph: -lexicon.counts[morph])

    def _filled(self, word: Word, candidate: Candidate | None) -> Word:
        """With the user's usual marks, and their parts of speech if they have any."""
        morphs, usual, found = candidate.morphs if candidate else (), self.conventions.usual, []
        for k, morph in enumerate(morphs):
            following = morphs[k + 1].gloss if k + 1 < len(morphs) else None
            marks = (
                usual("lead", morph, following) * (k > 0),
                usual("trail", morph, following) * bool(following),
            )
            own = (
                word.morphemes[k]
                if word.morphemes
                else Morpheme(morph.form, None, None, *marks, Guess.FORM)
            )
            is_new = candidate and k in candidate.new and morph.form.strip("0123456789")
            if not own.gloss:
                own = replace(
                    own,
                    gloss=morph.gloss,
                    guessed=own.guessed
                    | Guess.GLOSS
                    | (Guess.STEM if is_new and not is_punctuation(morph.form) else Guess.NOTHING),
                )
            if not own.category and (category := usual("category", morph, following)):
                own = replace(own, category=category, guessed=own.guessed | Guess.CATEGORY)
            found += _as_it_will_be_read(own)
        return replace(word, morphemes=tuple(found)) if found else word

    def _ranked(
        self, word: Word, candidates: Sequence[Candidate], chances: Iterable[float]
    ) -> list[Alternative]:
        is_mark = is_punctuation(word.text) and self.punctuation[False] >= self.punctuation[True]
        if (
            word.unpaired
            or word.pending
            or (word.gloss and not word.morphemes)
            or (is_mark and not word.morphemes)
            or any(is_placeholder(m.form) for m in word.morphemes)
        ):
            return [Alternative(word, 1.0)]
        if any(each.place for each in word.morphemes):
            return [Alternative(word, 1.0)]
        if word.morphemes and all(each.gloss for each in word.morphemes):
            return [Alternative(self._filled(word, next(iter(candidates), None)), 1.0)]
        totals, best = Counter[tuple[str, ...]](), dict[tuple[str, ...], Candidate]()
        for chance, candidate in sorted(
            zip(chances, candidates, strict=False), key=lambda pair: -pair[0]
        ):
            glosses = tuple(each.gloss for each in candidate.morphs)
            totals[glosses] += chance  # type: ignore[assignment]
            best.setdefault(glosses, candidate)
        return [
            Alternative(self._filled(word, best[k]), float(p))
            for k, p in totals.most_common(_ALTERNATIVES)
        ]

    def _analyses(
        self, sentence: Sentence, words: list[Word], place: int, concordance: Concordance
    ) -> list[list[Alternative]]:
        slots = self.evidence.slots(sentence, words, place, concordance)
        choices = learning.choices_of([slots])
        chances = chooser.chances_of(choices, self.weights).tolist()
        return [
            self._ranked(word, slot.candidates, chances[first : first + len(slot.candidates)])
            for word, slot, first in zip(words, slots, choices.analyses.tolist(), strict=False)
        ]

    def gloss(self, sentence: Sentence, place: int, concordance: Concordance) -> Glossed:
        """What is missing is filled in, unless its lines do not pair up."""
        words = list(map(_to_fill, sentence.all_tokens))
        if sentence.unpaired or not words:
            return Glossed(sentence, [[Alternative(word, 1.0)] for word in sentence.all_tokens])
        with self._lock:
            parts = (words[start : start + _LONGEST] for start in range(0, len(words), _LONGEST))
            ranked = [k for own in parts for k in self._analyses(sentence, own, place, concordance)]
        tokens = tuple(
            own[0].word if own else word for own, word in zip(ranked, words, strict=True)
        )
        return Glossed(replace(sentence, tokens=tokens), ranked)


def starred(sentence: Sentence) -> Sentence:
    """For the user's files: the gloss of a new stem cannot pass for a checked one."""

    def marked(each: Morpheme) -> Morpheme:
        return (
            replace(each, gloss=f"*{each.gloss}", guessed=each.guessed & ~Guess.STEM)
            if each.guessed & Guess.STEM
            else each
        )

    return replace(
        sentence,
        tokens=tuple(
            replace(w, morphemes=tuple(map(marked, w.morphemes))) for w in sentence.all_tokens
        ),
    )
