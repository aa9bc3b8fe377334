"""Which words of the translation a new stem may mean, and what speaks for each."""

import math
from typing import Any, NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.glossing.associations import GLOSSED, NO_AFFIX, WORD_AFTER, WORD_BEFORE, class_odds
from segmenter.glossing.features import Rows, bucket, feature, flag, measure
from segmenter.glossing.keys import ALONE, count_of, mixed
from segmenter.glossing.passages import Arrays
from segmenter.glossing.readings import Reading, parses_of, steps_of, taken_by_others
from segmenter.glossing.translations import WordClass
from segmenter.jit import inline, kernel, record

_MOST_WORDS, _MOST_SENTENCES = 60, 40  # that are looked at, of those with a stem's letters
_MOST_LETTERS, _MOST_TRANSLATED = 24, 100
_LEAST_LIKENESS = 0.5
_UNKNOWN = WordClass.UNKNOWN.value
NO_MEANING = -math.inf

# The priors of these make the rough score, by which a stem's few likeliest meanings are chosen.
_RARE, _TAKEN, _GLOSSED, _RECURS, _LIKE, _VARIANT, _FAR = 0.9, -3.0, 0.5, 0.6, 2.8, 2.0, -1.3
RARE = feature("how rare a word of the translation is", _RARE)
TAKEN = feature("how surely another word of the sentence stands for it", _TAKEN)
IS_GLOSSED = feature("the log of how often it was a gloss, where a translation had it", _GLOSSED)
RECURS = feature("how surely it recurs in other sentences with the stem's letters", _RECURS)
LIKE = feature("how like the stem it is, as a name or a loan would be", _LIKE)
VARIANT = feature("how like the stem is to the known one with that meaning", _VARIANT)
FAR = feature("how far apart the two stand in their sentences", _FAR)
_AFFIXES, _NEIGHBOURS = 0.7, 0.3
AFFIXES = feature("how well its class suits the stem's affixes", _AFFIXES)
NEIGHBOURS = feature("how well its class suits the words beside the stem's", _NEIGHBOURS)
RETURNS = feature("how surely it recurs in other sentences with that very word", 0.3)
CLASSLESS = feature("nothing tells its class, as with most adverbs", -0.3)
CLASS = feature("its class, and whether the stem is in the last word")
CLAIMED = feature("how much other new stems of the sentence claim it", -1.5)
MET = feature("how often it was met, and whether as a gloss")
LENGTH = feature("its length")
AFTER = feature("the function word before it, and its ending")
HITS = feature("in how many of those other sentences it stands, and of how many")
HITS_ELSEWHERE = feature("in how many of those the letters are in another word")
ONLY_HERE = feature("how common it is, and how common the stem's letters are")
PLACES = feature("where the two stand in their sentences")
BESIDE = feature("how far it stands from the meaning of the word before, or after")
SHARED = feature("the log of how many words have a long stem's letters", 0.05)
BRANCHES = feature("they go on in several ways", 0.15)
OVERRUNS = feature("more words have all but its last letter", -0.3)
CUT_WORDS = feature("how many words have the stem's letters, by its length")
CUT_END = feature("whether fewer go on as this one does, and more have less of it")
CUT_START = feature("whether fewer begin as this one does")

# `hits` are the other sentences with the stem's letters that have the word too, and `variety` those
# of them in which the letters stand in another word.
MEANING = record(
    **dict.fromkeys(("promise", "recurs", "likeness", "variant", "glossed", "distance"), float),
    **dict.fromkeys(("returns", "affixes", "neighbours"), float),
    **dict.fromkeys(("hits", "variety", "others"), int),
)


class Workings(NamedTuple):
    """`meanings` has an item for each word of a translation."""

    meanings: Array
    lengths: Array

    @classmethod
    def empty(cls) -> "Workings":
        return cls(np.zeros(_MOST_TRANSLATED, MEANING), np.zeros(_MOST_LETTERS + 1, np.int64))


@inline
def likeness(first: Array, second: Array, lengths: Array) -> float:
    """The share of their letters that they have in common, in order. It is 0 unless it is high."""
    first, second = first[:_MOST_LETTERS], second[:_MOST_LETTERS]
    if min(len(first), len(second)) < 2 or abs(len(first) - len(second)) > 4:
        return 0.0
    lengths[: len(second) + 1] = 0
    for letter in first:
        diagonal = 0
        for k in range(len(second)):
            longest = diagonal + 1 if letter == second[k] else max(lengths[k], lengths[k + 1])
            diagonal, lengths[k + 1] = lengths[k + 1], longest
    common = lengths[len(second)]
    share = 2 * common / (len(first) + len(second))
    return float(share) if share > _LEAST_LIKENESS and (common > 2 or share > 0.7) else 0.0


@inline
def _count_hits(
    arrays: Arrays, reading: Reading, stem: Any, own_word: int, meanings: Array
) -> tuple[int, int]:
    """Returns how many other sentences have the stem's letters, and how many that very word."""
    others, repeats = 0, 0
    for source in range(2 if stem.words <= _MOST_WORDS else 0):
        found = arrays.occurrences[source]
        for word in found.words[stem.ranges[source, 0] : stem.ranges[source, 1]]:
            for row in found.sentences[found.word_offsets[word] : found.word_offsets[word + 1]]:
                if others == _MOST_SENTENCES:
                    return others, repeats
                if found.sentence_keys[row] == reading.key:
                    continue
                others += 1
                repeats += found.word_keys[word] == own_word
                lemmas = found.lemmas[found.sentence_offsets[row] : found.sentence_offsets[row + 1]]
                for index in range(len(reading.words)):
                    wanted = arrays.vocabulary[reading.words[index]].lemma
                    for lemma in lemmas:
                        if lemma == wanted:
                            meanings[index].hits += 1
                            meanings[index].variety += found.word_keys[word] != own_word
    return others, repeats


@inline
def _weigh_class(
    arrays: Arrays, reading: Reading, position: int, parse: int, found: int, meaning: Any
) -> None:
    counts, steps = arrays.associations, arrays.found.steps[steps_of(arrays, parse)]
    meaning.affixes = class_odds(counts, NO_AFFIX, found) if len(steps) == 1 else 0.0
    for step in steps:
        meaning.affixes += class_odds(counts, arrays.grammar.morphs[step.morph].kind, found)
    meaning.affixes /= math.sqrt(max(len(steps) - 1, 1))
    meaning.neighbours = 0.0
    for side, index in (WORD_BEFORE, position - 1), (WORD_AFTER, position + 1):
        key = arrays.spellings[reading.tokens[index]].key if 0 <= index < len(reading.tokens) else 0
        meaning.neighbours += class_odds(counts, side + key, found)


@inline
def _surprise(hits: int, others: int, rarity: float) -> float:
    """The log odds that a word is the stem's meaning, and so stands in about half of its other
    sentences, against its standing there by chance. It grows ever more slowly."""
    chance = min(math.exp(-rarity), 0.45)
    odds = hits * math.log(0.5 / chance) + (others - hits) * math.log(0.5 / (1 - chance))
    return math.copysign(math.log1p(abs(odds)), odds)


@inline
def _is_repeated(arrays: Arrays, words: Array, index: int) -> bool:
    for earlier in words[:index]:
        if arrays.vocabulary[earlier].lemma == arrays.vocabulary[words[index]].lemma:
            return True
    return False


@kernel
def weigh(arrays: Arrays, reading: Reading, position: int, parse: int, work: Workings) -> None:
    """Fill in the `meanings` of that parse's new stem."""
    stem, found = arrays.stems[arrays.stem_of[parse]], arrays.found.parses[parse]
    step, lattice = (
        arrays.found.steps[steps_of(arrays, parse)][found.new],
        arrays.lattices.lattices[found.lattice],
    )
    letters = arrays.lattices.letters[lattice.first_letter :][step.start : step.end]
    for meaning in work.meanings[: len(reading.words)]:
        meaning.hits, meaning.variety, meaning.promise = 0, 0, NO_MEANING
    own_word = arrays.spellings[reading.tokens[position]].key
    others, repeats = _count_hits(arrays, reading, stem, own_word, work.meanings)
    for index in range(len(reading.words)):
        word, meaning = arrays.vocabulary[reading.words[index]], work.meanings[index]
        if word.is_function_word or _is_repeated(arrays, reading.words, index):
            continue
        first, middle, last = word.letters[0], word.letters[1], word.letters[2]
        meaning.others, meaning.recurs = others, _surprise(meaning.hits, others, word.rarity)
        meaning.returns = _surprise(meaning.hits - meaning.variety, repeats, word.rarity)
        _weigh_class(arrays, reading, position, parse, word.word_class, meaning)
        meaning.likeness = likeness(letters, arrays.letters[first:middle], work.lengths)
        meaning.variant = likeness(letters, arrays.letters[middle:last], work.lengths)
        glossed = count_of(arrays.associations, GLOSSED, word.lemma) + 0.5
        meaning.glossed = math.log(glossed / (count_of(arrays.associations, ALONE, word.lemma) + 1))
        meaning.distance = abs(
            (position + 0.5) / len(reading.tokens) - (index + 0.5) / len(reading.words)
        )
        meaning.promise = _RARE * word.rarity / 3 + _GLOSSED * meaning.glossed
        meaning.promise += _TAKEN * taken_by_others(reading, position, index)
        meaning.promise += _RECURS * meaning.recurs + _FAR * meaning.distance
        meaning.promise += _AFFIXES * meaning.affixes + _NEIGHBOURS * meaning.neighbours
        meaning.promise += _LIKE * meaning.likeness + _VARIANT * meaning.variant


@inline
def _claim(arrays: Arrays, reading: Reading, position: int, work: Workings) -> None:
    """Its chance of having a new stem is shared out among the words of the translation."""
    claims, parses = (
        reading.claims[position, : len(reading.words)],
        parses_of(arrays, reading.tokens[position]),
    )
    claims[:] = 0
    all_parses, novel_parses = 0.0, 0.0
    for parse in parses:
        weight = math.exp(
            (arrays.found.parses[parse].score - arrays.found.parses[parses.start].score) / 3
        )
        all_parses += weight
        if arrays.stem_of[parse] >= 0:
            novel_parses += weight
            weigh(arrays, reading, position, parse, work)
            for index in range(len(claims)):
                claims[index] += weight * math.exp(work.meanings[index].promise)
    total = novel_parses  # for a meaning that the translation lacks
    for claim in claims:
        total += claim
    for index in range(len(claims) if novel_parses else 0):
        claims[index] *= novel_parses / all_parses / total
        reading.accounts[index].claims += claims[index]


@kernel
def share_out(arrays: Arrays, reading: Reading, work: Workings) -> None:
    for position in range(len(reading.tokens)):
        _claim(arrays, reading, position, work)


@inline
def claimed_by_others(reading: Reading, position: int, index: int) -> float:
    return float(reading.accounts[index].claims - reading.claims[position, index])


@inline
def add_cut(stem: Any, size: int, rows: Rows) -> None:
    """What the other words of the text say of where the stem begins and ends."""
    measure(rows, SHARED, math.log(min(max(stem.words, 1), 8)) if size > 3 else 0.0)
    measure(rows, BRANCHES, 1.0 if stem.if_longer < stem.words else 0.0)
    measure(rows, OVERRUNS, 1.0 if stem.if_shorter > stem.words and size > 4 else 0.0)
    flag(rows, CUT_WORDS, bucket(stem.words), min(size, 6))
    shape = mixed(stem.if_longer < stem.words, stem.if_shorter > stem.words)
    flag(rows, CUT_END, shape, min(size, 5))
    flag(rows, CUT_START, int(stem.if_earlier < stem.words), min(size, 5))


@inline
def function_word_before(arrays: Arrays, words: Array, index: int, distance: int) -> int:
    """Its key. 1 stands for any other word, and 0 for none."""
    if not 0 <= index - distance < len(words):
        return 0
    word = arrays.vocabulary[words[index - distance]]
    return int(word.key) if word.is_function_word else 1


@kernel
def add_meaning(
    arrays: Arrays, reading: Reading, position: int, index: int, meaning: Any, rows: Rows
) -> None:
    word = arrays.vocabulary[reading.words[index]]
    measure(rows, RARE, word.rarity / 3)
    measure(rows, TAKEN, taken_by_others(reading, position, index))
    measure(rows, CLAIMED, claimed_by_others(reading, position, index))
    measure(rows, IS_GLOSSED, meaning.glossed)
    measure(rows, RECURS, meaning.recurs)
    measure(rows, LIKE, meaning.likeness)
    measure(rows, VARIANT, meaning.variant)
    measure(rows, FAR, meaning.distance)
    measure(rows, RETURNS, meaning.returns)
    measure(rows, AFFIXES, meaning.affixes)
    measure(rows, NEIGHBOURS, meaning.neighbours)
    measure(rows, CLASSLESS, 1.0 if word.word_class == _UNKNOWN else 0.0)
    flag(rows, CLASS, word.word_class, int(position == len(reading.tokens) - 1))
    met = bucket(count_of(arrays.associations, ALONE, word.lemma))
    flag(rows, MET, met, int(word.letters[2] > word.letters[1]))
    flag(rows, LENGTH, min(word.letters[1] - word.letters[0], 8), 0)
    flag(rows, AFTER, function_word_before(arrays, reading.words, index, 1), word.ending)
    flag(rows, HITS, min(meaning.hits, 3), min(bucket(meaning.others), 4))
    flag(rows, HITS_ELSEWHERE, min(meaning.variety, 2), 0)
    flag(rows, ONLY_HERE, bucket(word.count - 1 - meaning.hits), min(bucket(meaning.others), 2))
    thirds = 3 * position // len(reading.tokens), 3 * index // len(reading.words)
    flag(rows, PLACES, thirds[0], thirds[1])
    for side in -1, 1:
        if 0 <= position + side < len(reading.tokens) and reading.anchors[position + side] >= 0:
            flag(
                rows,
                BESIDE,
                side + 1,
                4 + min(max(index - reading.anchors[position + side], -4), 4),
            )
