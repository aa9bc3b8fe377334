"""A trained glosser, and filling sentences in with it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.characters import is_punctuation
from segmenter.documents.labels import Morph, is_placeholder
from segmenter.documents.sentence import Guess, Morpheme, Sentence, Word, as_given
from segmenter.glossing import chooser, settling, training
from segmenter.glossing.associations import associate
from segmenter.glossing.candidates import Candidate, analysis_of, candidate_of
from segmenter.glossing.choices import NONE_OF_THESE, UNKNOWN, choices_of
from segmenter.glossing.chooser import Weights
from segmenter.glossing.concordance import Concordance
from segmenter.glossing.conventions import Conventions
from segmenter.glossing.keys import PairCounts
from segmenter.glossing.lattices import MOST_STEPS
from segmenter.glossing.lessons import Entered, Lesson
from segmenter.glossing.lexicon import Lexicon
from segmenter.glossing.matching import Matcher
from segmenter.glossing.passages import Evidence, Passage, ToGloss
from segmenter.glossing.readings import LONGEST
from segmenter.glossing.settling import Novel, Offer
from segmenter.threads import Lock, in_threads, without_collection

_ALTERNATIVES = 8
# A candidate that is less likely than this is dropped, unless it is among a word's first few.
_LEAST_CHANCE, _ALWAYS_KEPT = 0.003, 3
_SENTENCES_AT_ONCE = 100
# The matcher generalises anew once the lexicon has grown by this factor.
_GROWTH = 1.02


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
        return sum(1 - ranked[0].probability for ranked in self.alternatives if ranked)


class _Scored(NamedTuple):
    """`glosses` is a key, and the rest is as in `chooser.CANDIDATE`."""

    chance: float
    glosses: int
    parse: int
    meaning: int
    way: int


@dataclass(frozen=True)
class _Likeliest:
    """For each token its likeliest candidates, in order. They become objects only when read."""

    offsets: Array
    rows: Array

    def __iter__(self) -> Iterator[list[_Scored]]:
        for start, end in pairwise(self.offsets.tolist()):
            yield list(map(_Scored._make, self.rows[start:end].tolist()))


def _to_fill(word: Word) -> Word:
    """Without our earlier guesses, but with the morphemes that a segmenter has proposed."""
    is_only_cut = all(each.guessed == Guess.FORM and not each.gloss for each in word.morphemes)
    return word if is_only_cut and not word.unpaired else as_given(word)


def _likeliest(choices: chooser.Choices, chances: Array) -> _Likeliest:
    """Of those that may be proposed."""
    words = np.repeat(np.arange(len(choices.offsets) - 1), np.diff(choices.offsets))
    is_proposed = choices.candidates["parse"] != NONE_OF_THESE
    is_proposed &= choices.candidates["meaning"] != UNKNOWN
    order = np.lexsort((-chances, ~is_proposed, words))
    ranks = np.arange(len(order)) - choices.offsets[words]
    is_likely = (ranks < _ALWAYS_KEPT) | (chances[order] > _LEAST_CHANCE)
    kept = order[is_likely & is_proposed[order]]
    columns = (choices.candidates[name][kept] for name in _Scored._fields[1:])
    offsets = np.searchsorted(words[kept], np.arange(len(choices.offsets)))
    return _Likeliest(offsets, np.rec.fromarrays([chances[kept], *columns]).view(np.ndarray))


class _Filler:
    """Makes the alternatives of a passage's tokens. Equal ones are made once."""

    def __init__(self, passage: Passage, conventions: Conventions) -> None:
        self.passage, self.conventions = passage, conventions
        self._words: dict[tuple[int, Candidate], Word] = {}
        self._is_left = list(map(self._is_left_alone, passage.words))
        arrays = passage.arrays
        parses = arrays.found.parses
        new_steps = arrays.found.steps[parses["first_step"] + np.maximum(parses["new"], 0)]
        needs_meaning = arrays.grammar.morphs["needs_meaning"][new_steps["morph"]]
        self._stem_of: list[int] = np.where(needs_meaning, arrays.stem_of, -1).tolist()

    def _is_left_alone(self, word: Word) -> bool:
        if word.unpaired or word.pending or len(word.morphemes) > MOST_STEPS:
            return True
        if word.morphemes:
            return any(is_placeholder(each.form) for each in word.morphemes)
        marks = self.conventions.punctuation
        return bool(word.gloss) or (is_punctuation(word.text) and marks[False] >= marks[True])

    def _word(self, token: int, candidate: Candidate) -> Word:
        if (token, candidate) not in self._words:
            word = self.passage.words[token]
            analysis, new = analysis_of(self.passage, word, candidate)
            self._words[token, candidate] = self.conventions.filled(word, analysis, new)
        return self._words[token, candidate]

    def novel(self, sentence: int, token: int, scored: list[_Scored]) -> Novel | None:
        if self._is_left[token] or not scored or self._stem_of[scored[0].parse] < 0:
            return None
        offers = [
            Offer(candidate_of(self.passage, *each[2:]), self.passage.stems[stem], each.chance)
            for each in scored
            if (stem := self._stem_of[each.parse]) >= 0
        ]
        return Novel(sentence, int(self.passage.arrays.spellings[token]["word"]), offers)

    def alternatives(
        self, token: int, scored: list[_Scored], first: tuple[Candidate, float] | None
    ) -> list[Alternative]:
        """`first` is what was settled for its new stem."""
        word = self.passage.words[token]
        if self._is_left[token]:
            return [Alternative(word, 1.0)]
        totals: dict[int, float] = {}
        best: dict[int, _Scored] = {}
        for each in scored:
            totals[each.glosses] = totals.get(each.glosses, 0) + each.chance
            best.setdefault(each.glosses, each)
        if word.morphemes and all(each.gloss for each in word.morphemes):
            totals = dict.fromkeys(list(totals)[:1], 1.0)  # only its categories are guessed
        found = []
        for key in sorted(totals, key=totals.__getitem__, reverse=True)[:_ALTERNATIVES]:
            candidate = candidate_of(self.passage, *best[key][2:])
            found.append(Alternative(self._word(token, candidate), min(totals[key], 1.0)))
        return _with_first(found, self._word(token, first[0]), first[1]) if first else found


def _with_first(found: list[Alternative], word: Word, chance: float) -> list[Alternative]:
    """Where settling has overruled the chooser, no other alternative is left likelier."""
    glosses = [each.gloss for each in word.morphemes]
    others = [e for e in found if [each.gloss for each in e.word.morphemes] != glosses]
    if not others or others[0] is not found[0]:
        return [Alternative(word, found[0].probability), *others]
    chance = min(chance, found[0].probability)
    capped = (Alternative(each.word, min(each.probability, chance)) for each in others)
    return [Alternative(word, chance), *capped][:_ALTERNATIVES]


class GlossModel:
    """It is trained unless it is given its `weights`."""

    def __init__(
        self,
        lessons: Sequence[Lesson],
        entered: Entered,
        concordance: Concordance,
        weights: Weights | None,
        on_lesson: Callable[[int], object],
    ) -> None:
        self.concordance, self.lexicon = concordance, Lexicon(entered)
        self._associations, self._conventions = PairCounts(), Conventions()
        self._matcher: tuple[int, Matcher] | None = None
        self._lock = Lock()  # it may be asked while it learns
        for entry, _ in entered:
            self._conventions.add((entry,))
        with without_collection():
            self.learn(lessons)
            if weights is None:
                known = self.lexicon, self._associations, concordance
                weights = training.trained(lessons, *known, on_lesson)
        self.weights = weights

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """At once, since the weights stay as they are."""
        with self._lock:
            self.lexicon.learn(lessons)
            associate(self._associations, lessons, self.concordance, 1)
            for word, count in Counter(word for each in lessons for word in each.words).items():
                if word.pending:
                    continue
                self._conventions.add(as_given(word).morphemes)
                if is_punctuation(word.text):
                    self._conventions.punctuation[bool(word.morphemes)] += count

    def known(self) -> list[Morph]:
        """The commonest first."""
        with self._lock:
            return sorted(self.lexicon.spellings, key=self.lexicon.counts.__getitem__, reverse=True)

    def _evidence(self) -> Evidence:
        size = len(self.lexicon.shapes)
        if self._matcher is None or size > _GROWTH * self._matcher[0]:
            self._matcher = size, Matcher(self.lexicon)
        return Evidence(self._matcher[1], self._associations.table, self.concordance)

    def _scored(self, passage: Passage) -> _Likeliest:
        def score(start: int) -> _Likeliest:
            end = min(start + _SENTENCES_AT_ONCE, len(passage.sentences))
            choices = choices_of(passage, range(start, end))
            return _likeliest(choices, chooser.chances_of(choices, self.weights))

        starts = range(0, len(passage.sentences), _SENTENCES_AT_ONCE)
        parts = in_threads(score, starts, 1 if len(starts) == 1 else None)
        counts = np.concatenate([np.diff(each.offsets) for each in parts])
        return _Likeliest(offsets_of(counts), np.concatenate([each.rows for each in parts]))

    def _alternatives(self, parts: Sequence[ToGloss]) -> Iterator[list[Alternative]]:
        """For each token of them all."""
        passage = Passage(parts, self._evidence())
        filler, tokens = _Filler(passage, self._conventions), passage.arrays.tokens.tolist()
        scored = self._scored(passage)
        rows = np.repeat(np.arange(len(parts)), np.diff(passage.arrays.token_offsets)).tolist()
        novel = {k: each for k, each in enumerate(map(filler.novel, rows, tokens, scored)) if each}
        firsts = dict(zip(novel, settling.settled(list(novel.values())), strict=True))
        return map(filler.alternatives, tokens, scored, map(firsts.get, range(len(tokens))))

    def gloss(self, sentences: Sequence[Sentence], places: Sequence[int]) -> list[Glossed]:
        """What is missing is filled in, unless a sentence's lines do not pair up. `places` are
        theirs in the text."""
        words = [
            [] if each.unpaired else list(map(_to_fill, each.all_tokens)) for each in sentences
        ]
        parts = [
            ToGloss(sentence, own[start : start + LONGEST], place)
            for sentence, own, place in zip(sentences, words, places, strict=True)
            for start in range(0, len(own), LONGEST)
        ]
        glossed = []
        with self._lock, without_collection():
            found = self._alternatives(parts) if parts else iter(())
            for sentence, given in zip(sentences, words, strict=True):
                if not given:
                    glossed.append(
                        Glossed(sentence, [[Alternative(w, 1.0)] for w in sentence.all_tokens])
                    )
                    continue
                ranked = [next(found) for _ in given]
                pairs = zip(ranked, given, strict=True)
                tokens = tuple(each[0].word if each else word for each, word in pairs)
                glossed.append(Glossed(replace(sentence, tokens=tokens), ranked))
        return glossed


def starred(sentence: Sentence) -> Sentence:
    """For the user's files: the gloss of a new stem cannot pass for a checked one."""

    def marked(each: Morpheme) -> Morpheme:
        if each.guessed & Guess.STEM:
            return replace(each, gloss=f"*{each.gloss}", guessed=each.guessed & ~Guess.STEM)
        return each

    words = (replace(w, morphemes=tuple(map(marked, w.morphemes))) for w in sentence.all_tokens)
    return replace(sentence, tokens=tuple(words))
