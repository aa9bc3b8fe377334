"""One sentence beside its translation: which words of that the known stems account for."""

from typing import Any, NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.glossing.associations import dice
from segmenter.glossing.passages import Arrays
from segmenter.jit import inline, kernel, record

LONGEST = 200  # words of a sentence; a longer one is taken in parts
_MOST_TRANSLATED = 100
_PARTLY = 0.6  # of a mention that has only a lemma's beginning
_SURELY = 0.3  # a link of a stem to a word of the translation that is at least this strong

# `strength` is that of the best link to it from a token's likeliest parse, and `token` that token.
# `other_strength` is the best from any other token. `claims` are those of new stems.
ACCOUNT = record(strength=float, token=int, other_strength=float, claims=float)


class Reading(NamedTuple):
    """Attributes
    ----------
    tokens, words
        Those of the sentence and of its translation.
    accounts
        One for each of the `words`.
    anchors
        For each token, the index of the word that it surely stands for, or -1.
    claims : (tokens, words)
        How likely each is to be a new stem with that meaning, by a first rough score.
    key, place
        The sentence's.
    """

    tokens: Array
    words: Array
    accounts: Array
    anchors: Array
    claims: Array
    key: int
    place: int


class Room(NamedTuple):
    """For the `Reading` of any one sentence."""

    accounts: Array
    anchors: Array
    claims: Array

    @classmethod
    def empty(cls) -> "Room":
        claims = np.zeros((LONGEST, _MOST_TRANSLATED))
        return cls(np.zeros(_MOST_TRANSLATED, ACCOUNT), np.zeros(LONGEST, np.int64), claims)


@inline
def parses_of(arrays: Arrays, token: int) -> range:
    word = arrays.spellings[token].word
    return range(arrays.found.offsets[word], arrays.found.offsets[word + 1])


@inline
def steps_of(arrays: Arrays, index: int) -> slice:
    parse = arrays.found.parses[index]
    return slice(parse.first_step, parse.first_step + parse.size)


@inline
def naming(morph: Any, word: Any) -> float:
    """Whether a word of the translation is in a morpheme's gloss."""
    found = 0.0
    for index in range(len(morph.lemmas)):
        if morph.lemmas[index] == word.lemma:
            return 1.0
        if morph.beginnings[index] == word.beginning:
            found = _PARTLY
    return found


@kernel
def link_of(arrays: Arrays, morph: Any, words: Array) -> tuple[int, float, float]:
    """The index of the word that a morpheme most likely stands for, or -1; how much of its gloss
    the translation has; and how strongly it goes with any word of that."""
    best, best_strength, strongest = -1, 0.0, 0.0
    for index in range(len(words)):
        word = arrays.vocabulary[words[index]]
        association = dice(arrays.associations, morph.core, word.lemma)
        strongest = max(strongest, association)
        if naming(morph, word) + association > best_strength:
            best, best_strength = index, naming(morph, word) + association
    named, count = 0.0, 0
    for k in range(len(morph.lemmas) if morph.is_stem else 0):
        share = 0.0
        for number in words:
            word = arrays.vocabulary[number]
            if morph.lemmas[k] == word.lemma:
                share = 1.0
            elif morph.beginnings[k] == word.beginning:
                share = max(share, _PARTLY)
        named += share
        count += morph.lemmas[k] != 0
    return (best if best_strength >= _SURELY else -1), named / max(count, 1), strongest


@inline
def _account_for(arrays: Arrays, reading: Reading, position: int, morph: Any) -> None:
    for index in range(len(reading.words)):
        word, account = arrays.vocabulary[reading.words[index]], reading.accounts[index]
        strength = max(naming(morph, word), dice(arrays.associations, morph.core, word.lemma))
        if strength > account.strength:
            if account.token != position:
                account.other_strength = account.strength
            account.strength, account.token = strength, position
        elif account.token != position:
            account.other_strength = max(account.other_strength, strength)


@inline
def taken_by_others(reading: Reading, position: int, index: int) -> float:
    account = reading.accounts[index]
    return float(account.other_strength if account.token == position else account.strength)


@inline
def reading_of(arrays: Arrays, sentence: int, room: Room) -> Reading:
    tokens = arrays.tokens[arrays.token_offsets[sentence] : arrays.token_offsets[sentence + 1]]
    offsets = arrays.translation_offsets
    words = arrays.translations[offsets[sentence] : offsets[sentence + 1]]
    key, place = arrays.sentences[sentence].key, arrays.sentences[sentence].place
    reading = Reading(tokens, words, room.accounts, room.anchors, room.claims, key, place)
    for account in room.accounts[: len(words)]:
        account.strength, account.token, account.other_strength, account.claims = 0.0, -1, 0.0, 0.0
    for position in range(len(tokens)):
        room.anchors[position] = -1
        parses = parses_of(arrays, tokens[position])
        if len(parses) == 0:
            continue
        for step in arrays.found.steps[steps_of(arrays, parses.start)]:
            morph = arrays.grammar.morphs[step.morph]
            if not morph.is_new:
                _account_for(arrays, reading, position, morph)
            if morph.is_stem and not morph.is_new:
                room.anchors[position] = link_of(arrays, morph, words)[0]
    return reading
