"""What speaks for a parse, wherever its word stands."""

import math
from typing import Any

from segmenter.arrays import Array
from segmenter.glossing.features import Rows, bucket, end_row, feature, flag, measure
from segmenter.glossing.keys import ALONE, count_of, mixed
from segmenter.glossing.lattices import Grammar, Lattices
from segmenter.glossing.matching import How
from segmenter.glossing.parsing import Parses, class_chance
from segmenter.jit import inline, kernel

_MOST_A_PARSE, _MOST_A_STEP = 20, 16
_SEEN = How.SEEN.value
_FARTHEST = 15.0  # behind the best parse

GAP = feature("how far it is behind the best parse", 1.0)
GAP_IF = feature("the same, by how familiar the word is and whether a stem is new")
GAP_SIZE = feature("roughly how far")
SEEN = feature("the word had this analysis", 2.0)
SEEN_TIMES = feature("how often, and of how many times")
SEEN_SHARE = feature("the log of that share", 0.7)
THIS_WORD = feature("this word with these glosses")
UNSEEN = feature("it did not, by how familiar the word is and whether a stem is new")
HAS_NEW = feature("it has a new stem", -1.0)
SIZE = feature("its numbers of morphemes and of stems")
CLASSES = feature("all its classes")
CLASS_PAIR = feature("two classes in a row")
CLASS_TRIPLE = feature("three classes in a row")
SLOT_PAIR = feature("two slots in a row")
TAIL = feature("the tail of a gloss, and whether the word ends there")
ODD_PAIR = feature("two classes that were never seen in a row", -0.5)
STEPS = feature("a morpheme", -0.3)
STEM_LETTERS = feature("the letters of a known stem")
NEW_LETTERS = feature("the letters of a new stem", -0.3)
UNSEEN_SPELLING = feature("a morpheme is spelled as it never was", -1.5)
NEW_SIZE = feature("the length of a new stem")
NEW_LAST = feature("its last letter, and the class after it")
NEW_ENDING = feature("its last two letters")
NEW_BEGINNING = feature("its first two letters")
STEM_SIZE = feature("how a stem matches, and its length")
STEM_COUNT = feature("how a stem matches, and how common it is")
STEM_GLOSS = feature("a stem's gloss")
AFFIX_SIZE = feature("how an affix matches, its length, and how common it is")
AFFIX_AFTER = feature("an affix as it is spelled, and the letter before it")
AFFIX_BEFORE = feature("the same, and the letter after it")
FOLLOWS = feature("how often two morphemes were seen in a row")
SUITS = feature("how well a class suits the stem before it", 0.3)
NONE = feature("none of the candidates is right", -0.5)
NONE_SEEN = feature("that, by how often the word was seen and in how many ways")
NONE_FIT = feature("that, by how well the best parse fits")
NONE_SIZE = feature("that, by the word's length")


@inline
def _key_of_letters(letters: Array, start: int, end: int) -> int:
    """Nothing stands outside the word."""
    key = 0
    for letter in letters[max(start, 0) : max(end, 0)]:
        key = mixed(key, letter)
    return key


@inline
def _suits(grammar: Grammar, stem: Any, after: Any) -> float:
    """How much likelier `after` is with stems that take what this one takes, as a log."""
    usual, total, count = class_chance(grammar, stem, after), 0.0, 0
    for taken in stem.taken:
        if taken == after.kind:
            total += 1
        elif taken:
            together = count_of(grammar.company, taken, after.kind)
            total += (together + 2 * usual) / (count_of(grammar.company, taken, ALONE) + 2)
        count += taken != 0
    return math.log((total + usual / 2) / (count + 0.5) / usual)


@inline
def _add_neighbours(grammar: Grammar, before: Any, after: Any, rows: Rows) -> None:
    flag(rows, CLASS_PAIR, before.kind, after.kind)
    flag(rows, SLOT_PAIR, before.slot, after.slot)
    flag(rows, TAIL, before.tail, mixed(before.is_stem, after.key == grammar.morphs[0].key))
    if count_of(grammar.pairs, before.kind, after.kind) == 0:
        measure(rows, ODD_PAIR, 1.0)
    if before.is_new or after.is_new:
        return
    seen = min(bucket(count_of(grammar.pairs, before.key, after.key)), 2)
    is_first, is_last = before.key == grammar.morphs[0].key, after.key == grammar.morphs[0].key
    subject = after if is_first else before
    place = mixed(mixed(is_first, is_last), subject.is_stem)
    flag(rows, FOLLOWS, mixed(place, seen), bucket(subject.count) // 2)
    if before.is_stem:
        measure(rows, SUITS, _suits(grammar, before, after) / 2)


@inline
def _add_step(morph: Any, step: Any, next_kind: int, letters: Array, rows: Rows) -> None:
    start, end = int(step.start), int(step.end)
    size, how = end - start, int(step.how)
    measure(rows, STEPS, 0.5)
    if how != _SEEN and not morph.is_new:
        measure(rows, UNSEEN_SPELLING, 1.0)
    if morph.is_new:
        measure(rows, NEW_LETTERS, min(size, 10) / 3)
        flag(rows, NEW_SIZE, min(size, 9), morph.kind)
        flag(rows, NEW_LAST, _key_of_letters(letters, end - 1, end), next_kind)
        flag(rows, NEW_ENDING, _key_of_letters(letters, end - 2, end), int(end < len(letters)))
        flag(rows, NEW_BEGINNING, _key_of_letters(letters, start, start + 2), int(start > 0))
    elif morph.is_stem:
        measure(rows, STEM_LETTERS, min(size, 6) / 3)
        flag(rows, STEM_SIZE, how, min(size, 6))
        flag(rows, STEM_COUNT, how, bucket(morph.count))
        flag(rows, STEM_GLOSS, morph.gloss, 0)
    else:
        spelled = mixed(morph.gloss, _key_of_letters(letters, start, end))
        flag(rows, AFFIX_SIZE, mixed(how, min(size, 3)), bucket(morph.count))
        flag(rows, AFFIX_AFTER, spelled, _key_of_letters(letters, start - 1, start))
        flag(rows, AFFIX_BEFORE, spelled, _key_of_letters(letters, end, end + 1))


@inline
def _add_shape(grammar: Grammar, steps: Array, letters: Array, rows: Rows) -> None:
    edge = before = grammar.morphs[0]
    classes, stems = 0, 0
    for index in range(len(steps)):
        morph = grammar.morphs[steps[index].morph]
        after = grammar.morphs[steps[index + 1].morph] if index + 1 < len(steps) else edge
        _add_neighbours(grammar, before, morph, rows)
        _add_step(morph, steps[index], after.kind, letters, rows)
        flag(rows, CLASS_TRIPLE, mixed(before.kind, morph.kind), after.kind)
        classes = mixed(classes, morph.kind)
        stems += morph.is_stem
        before = morph
    _add_neighbours(grammar, before, edge, rows)
    flag(rows, CLASSES, classes, 0)
    flag(rows, SIZE, min(len(steps), 6), stems)


@inline
def _add_standing(lattices: Lattices, parse: Any, best: float, rows: Rows) -> None:
    word, gap = lattices.words[parse.word], max(parse.score - best, -_FARTHEST)
    familiar, has_new = min(bucket(word.tokens), 3), int(parse.new >= 0)
    measure(rows, GAP, gap / 3)
    measure(rows, mixed(GAP_IF, mixed(familiar, has_new)), gap / 3)
    flag(rows, GAP_SIZE, min(bucket(-gap), 4), min(familiar, 1))
    if parse.seen < 0:
        flag(rows, UNSEEN, familiar, has_new)
        measure(rows, HAS_NEW, float(has_new))
        return
    times = lattices.seen[parse.seen].last_place - lattices.seen[parse.seen].first_place
    measure(rows, SEEN, 1.0)
    flag(rows, SEEN_TIMES, bucket(times), bucket(word.tokens))
    measure(rows, SEEN_SHARE, math.log(times / word.tokens))
    flag(rows, THIS_WORD, word.key, parse.glosses)


@inline
def _add_none(word: Any, size: int, best: float, has_known: bool, rows: Rows) -> None:
    familiar, misfit = min(bucket(word.tokens), 3), bucket(min(-2 * best / size, 99.0))
    measure(rows, NONE, 1.0)
    flag(rows, NONE_SEEN, bucket(word.tokens), min(word.last_seen - word.first_seen, 3))
    flag(rows, NONE_FIT, mixed(familiar, misfit), int(has_known))
    flag(rows, NONE_SIZE, familiar, bucket(size))


@kernel
def _fill(grammar: Grammar, lattices: Lattices, first_word: int, found: Parses, rows: Rows) -> None:
    for index in range(len(found.offsets) - 1):
        parses = found.parses[found.offsets[index] : found.offsets[index + 1]]
        best, has_known = -math.inf, False
        for parse in parses:
            best = max(best, parse.score)
            has_known |= parse.new < 0
        for parse in parses:
            lattice = lattices.lattices[parse.lattice]
            letters = lattices.letters[lattice.first_letter : lattice.first_letter + lattice.size]
            _add_standing(lattices, parse, best, rows)
            _add_shape(grammar, found.steps[parse.first_step :][: parse.size], letters, rows)
            end_row(rows)
        word = lattices.words[first_word + index]
        _add_none(word, lattices.lattices[word.first_lattice].size, best, has_known, rows)
        end_row(rows)


@kernel
def _fill_attributes(grammar: Grammar, found: Parses, rows: Rows) -> None:
    for index in range(len(found.offsets) - 1):
        for parse in found.parses[found.offsets[index] : found.offsets[index + 1]]:
            classes = 0
            for step in found.steps[parse.first_step :][: parse.size]:
                measure(rows, grammar.morphs[step.morph].gloss, 1.0)
                classes = mixed(classes, grammar.morphs[step.morph].kind)
            measure(rows, classes, 1.0)
            end_row(rows)
        end_row(rows)


def attributes_of(grammar: Grammar, found: Parses) -> Rows:
    """What is crossed with a word's contexts: each gloss, and all classes together. The rows are
    those of `features_of`."""
    count = len(found.parses) + len(found.offsets) - 1
    rows = Rows.with_room(count, len(found.parses) + len(found.steps))
    _fill_attributes(grammar, found, rows)
    return rows


def features_of(grammar: Grammar, lattices: Lattices, words: range, found: Parses) -> Rows:
    """A row for each parse of a word, and then one for "none of these". So that of parse p of word
    w is ``p + w``."""
    count = len(found.parses) + len(words)
    rows = Rows.with_room(count, _MOST_A_PARSE * count + _MOST_A_STEP * len(found.steps))
    _fill(grammar, lattices, words.start, found, rows)
    return rows.trimmed()
