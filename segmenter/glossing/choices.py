"""Each word's candidates in its sentence: its parses, a new stem with each of its likeliest
meanings, and last "none of these"."""

import math
from typing import Any, NamedTuple

import numpy as np

from segmenter.arrays import Array, room_for
from segmenter.glossing import new_stems
from segmenter.glossing.chooser import CANDIDATE, MOST_CHOICES, Choices
from segmenter.glossing.contexts import MOST_CONTEXTS, add_contexts
from segmenter.glossing.features import Rows, bucket, end_row, feature, flag, measure
from segmenter.glossing.keys import ALONE, count_of, mixed
from segmenter.glossing.lattices import MOST_STEPS
from segmenter.glossing.new_stems import NO_MEANING, Workings, function_word_before
from segmenter.glossing.passages import AS_LEMMA, AS_USUAL, AS_WRITTEN, Arrays, Passage
from segmenter.glossing.readings import (
    Reading,
    Room,
    link_of,
    parses_of,
    reading_of,
    steps_of,
    taken_by_others,
)
from segmenter.jit import inline, kernel

_MEANINGS, _WITH_VARIANTS = 4, 2  # for each new stem, and those that get all their glosses
_MOST_FEATURES = 56 + 10 * MOST_STEPS
_NEAREST = 4  # places on each side
# In place of a parse, and of a meaning. A candidate with an unknown meaning is never proposed, but
# lets a word whose meaning the translation lacks teach its cut and its affixes.
NONE_OF_THESE, ITSELF, UNKNOWN = -1, -1, -2

NAMED = feature("how much of a stem's gloss the translation has", 1.5)
STEM_GOES_WITH = feature("how strongly a stem goes with a word of the translation", 1.0)
AFFIX_GOES_WITH = feature("the same for an affix", 0.4)
STEM_MEANT = feature("both for a stem, by how common it is and whether the word was seen")
STEM_MATCHED = feature("whether it is named, by how it matches its letters")
NAMED_TWICE = feature("how surely another word of the sentence stands for the same", -0.3)
NEAR = feature("how near the places are where the word had this analysis", 0.3)
NEAREST = feature("whether they are the nearest")
LABEL_AFTER = feature("a label, and a function word near the stem's meaning")
LABEL_ENDING = feature("a label, and the ending of the stem's meaning")
CLASSES_AFTER = feature("all classes, the function word before that meaning, and its ending")
UNTRANSLATED = feature("a new stem is its own gloss", -2.0)
UNTRANSLATED_CAPITAL = feature("that, by its capital, and whether it is the first word")
UNTRANSLATED_SHAPE = feature("that, by whether it has letters and the translation has it")
IS_UNKNOWN = feature("a new stem's meaning is none of these", 0.7)
UNKNOWN_IF = feature("that, by whether there is a translation, and the word's capital")
OPEN_CAPITAL = feature("a gloss that many forms share, by the word's capital")
HAS_MEANING = feature("a new stem has a word of the translation for its gloss")
RANK = feature("the rank of a meaning by its rough score")
NOT_LEMMA = feature("a gloss is not the lemma of its word", -1.5)
NAME = feature("it is a word that always has a capital, as it is written", 2.5)
WAY = feature("how a gloss is made of its word, by that word's capital and place")
WAY_CAPITAL = feature("the same, by both words' capitals")
WAY_ENDING = feature("the same, by that word's ending")
NONE_NAMED = feature("none is right, by whether a known parse is named and the word was seen")
NONE_CAPITAL = feature("none is right, by the word's capital and place")


class _Output(NamedTuple):
    """There is a row of `own` features for each candidate, and one of `contexts` for each token."""

    offsets: Array
    candidates: Array
    own: Rows
    contexts: Rows


@inline
def _closeness(arrays: Arrays, parse: Any, place: int) -> float:
    """Conventions drift, so the analyses of nearby sentences count for more."""
    seen = arrays.lattices.seen[parse.seen]
    places = arrays.lattices.places[seen.first_place : seen.last_place]
    low, high = 0, len(places)
    while low < high:
        if places[(low + high) // 2] < place:
            low = (low + high) // 2 + 1
        else:
            high = (low + high) // 2
    total = 0.0
    for each in places[max(low - _NEAREST, 0) : low + _NEAREST]:
        total += 1 / float(abs(each - place) + 10) ** 2
    return total


@inline
def _add_nearness(arrays: Arrays, parses: range, index: int, place: int, rows: Rows) -> None:
    total, highest, count = 0.0, 0.0, 0
    for other in parses:
        if arrays.found.parses[other].seen >= 0:
            closeness = _closeness(arrays, arrays.found.parses[other], place)
            total, highest, count = total + closeness, max(highest, closeness), count + 1
    if count > 1:
        closeness = _closeness(arrays, arrays.found.parses[index], place)
        measure(rows, NEAR, math.log(closeness / total + 0.01) / 2)
        flag(rows, NEAREST, int(closeness == highest), 0)


@kernel
def _add_labels(arrays: Arrays, reading: Reading, parse: int, index: int, rows: Rows) -> None:
    """For a parse whose stem stands for the word of the translation with that index."""
    ending, classes = arrays.vocabulary[reading.words[index]].ending, 0
    for step in arrays.found.steps[steps_of(arrays, parse)]:
        morph = arrays.grammar.morphs[step.morph]
        classes = mixed(classes, morph.kind)
        flag(rows, LABEL_ENDING, morph.kind, ending)
        for distance in 1, 2, 3, -1:
            word = function_word_before(arrays, reading.words, index, distance)
            if word > 1:
                flag(rows, LABEL_AFTER, mixed(morph.kind, distance > 0), word)
    before = function_word_before(arrays, reading.words, index, 1)
    flag(rows, CLASSES_AFTER, mixed(classes, before), ending)


@kernel
def _add_known(arrays: Arrays, reading: Reading, position: int, parse: int, rows: Rows) -> float:
    """What the translation says of a parse's known morphemes. Returns how well a stem is named."""
    best_named, meaning = 0.0, -1
    for step in arrays.found.steps[steps_of(arrays, parse)]:
        morph = arrays.grammar.morphs[step.morph]
        if morph.is_new or len(reading.words) == 0:
            continue
        index, named, association = link_of(arrays, morph, reading.words)
        if not morph.is_stem:
            measure(rows, AFFIX_GOES_WITH, 2 * association)
            continue
        measure(rows, NAMED, named)
        measure(rows, STEM_GOES_WITH, association)
        tried = bucket(count_of(arrays.associations, morph.core, ALONE)) // 2
        evidence = mixed(named > 0.9, int(5 * association))
        flag(rows, STEM_MEANT, evidence, mixed(tried, arrays.found.parses[parse].seen >= 0))
        flag(rows, STEM_MATCHED, int(step.how), mixed(named > 0.9, association > 0.3))
        if index >= 0:
            measure(rows, NAMED_TWICE, taken_by_others(reading, position, index))
            meaning = index
        best_named = max(best_named, named)
    if meaning >= 0 and arrays.found.parses[parse].new < 0:
        _add_labels(arrays, reading, parse, meaning, rows)
    return best_named


@inline
def _end_candidate(arrays: Arrays, out: _Output, parse: int, meaning: int, way: int) -> None:
    """`meaning` is a row of the vocabulary."""
    candidate, found = out.candidates[out.own.filled[0]], arrays.found.parses[parse]
    candidate.parse, candidate.meaning, candidate.way = parse, meaning, way
    candidate.shared, candidate.glosses = parse + found.word, 0
    classes, stem = 0, 0
    for index, step in enumerate(arrays.found.steps[steps_of(arrays, parse)]):
        morph = arrays.grammar.morphs[step.morph]
        gloss = morph.gloss
        if index == found.new and morph.needs_meaning:
            core = arrays.stems[arrays.stem_of[parse]].key
            if meaning >= 0:
                core = arrays.vocabulary[meaning].glosses[way]
            gloss = mixed(gloss, core)
        candidate.glosses = mixed(candidate.glosses, gloss)
        classes = mixed(classes, morph.kind)
        if morph.is_stem and not stem:
            stem = morph.gloss
    first = arrays.grammar.morphs[arrays.found.steps[steps_of(arrays, parse)][0].morph].gloss
    last = arrays.grammar.morphs[arrays.found.steps[steps_of(arrays, parse)][-1].morph].gloss
    candidate.links[0], candidate.links[1] = classes % 2**32, first % 2**32
    candidate.links[2], candidate.links[3] = last % 2**32, (stem or first) % 2**32
    end_row(out.own)


@inline
def _best_meaning(reading: Reading, position: int, work: Workings) -> int:
    best, best_promise = -1, NO_MEANING
    for index in range(len(reading.words)):
        promise = work.meanings[index].promise - new_stems.claimed_by_others(
            reading, position, index
        )
        if promise > best_promise:
            best, best_promise = index, promise
    return best


@inline
def _add_way(word: Any, token: Any, index: int, way: int, rows: Rows) -> None:
    is_name = way == AS_WRITTEN and word.is_always_capital
    measure(rows, NOT_LEMMA, 0.0 if way == AS_LEMMA else 1.0)
    measure(rows, NAME, 1.0 if is_name else 0.0)
    measure(rows, HAS_MEANING, 1.0)
    flag(rows, WAY, mixed(way, index == 0), mixed(word.is_capital, word.is_always_capital))
    flag(rows, WAY_CAPITAL, way, mixed(word.is_capital, token.is_capital))
    flag(rows, WAY_ENDING, way, word.ending)


@kernel
def _add_novel(
    arrays: Arrays,
    reading: Reading,
    position: int,
    parse: int,
    room: int,
    work: Workings,
    out: _Output,
) -> None:
    """At most `room` candidates, for a parse with a new stem."""
    token, rows, last = (
        arrays.spellings[reading.tokens[position]],
        out.own,
        out.own.filled[0] + room,
    )
    step = arrays.found.steps[steps_of(arrays, parse)][arrays.found.parses[parse].new]
    morph, stem = arrays.grammar.morphs[step.morph], arrays.stems[arrays.stem_of[parse]]
    _add_known(arrays, reading, position, parse, rows)
    new_stems.add_cut(stem, step.end - step.start, rows)
    if not morph.needs_meaning:
        flag(rows, OPEN_CAPITAL, morph.gloss, mixed(token.is_capital, position == 0))
        _end_candidate(arrays, out, parse, ITSELF, 0)
        return
    is_named = False
    for number in reading.words:
        is_named |= arrays.vocabulary[number].key == stem.key
    measure(rows, UNTRANSLATED, 1.0 if len(reading.words) else 0.0)
    flag(rows, UNTRANSLATED_CAPITAL, int(token.is_capital), int(position == 0))
    flag(rows, UNTRANSLATED_SHAPE, int(token.is_alphabetic), int(is_named))
    _end_candidate(arrays, out, parse, ITSELF, 0)
    if rows.filled[0] < last:
        _add_known(arrays, reading, position, parse, rows)
        new_stems.add_cut(stem, step.end - step.start, rows)
        measure(rows, IS_UNKNOWN, 1.0)
        flag(rows, UNKNOWN_IF, int(len(reading.words) > 0), int(token.is_capital))
        _end_candidate(arrays, out, parse, UNKNOWN, 0)
    new_stems.weigh(arrays, reading, position, parse, work)
    for rank in range(_MEANINGS if token.is_alphabetic else 0):
        index = _best_meaning(reading, position, work)
        if index < 0:
            return
        word = arrays.vocabulary[reading.words[index]]
        for way in AS_LEMMA, AS_WRITTEN, AS_USUAL:
            is_wanted = way == AS_LEMMA or rank < _WITH_VARIANTS or word.is_always_capital
            if is_wanted and word.glosses[way] and rows.filled[0] < last:
                _add_known(arrays, reading, position, parse, rows)
                new_stems.add_cut(stem, step.end - step.start, rows)
                new_stems.add_meaning(arrays, reading, position, index, work.meanings[index], rows)
                _add_labels(arrays, reading, parse, index, rows)
                _add_way(word, token, index, way, rows)
                flag(rows, RANK, rank, 0)
                _end_candidate(arrays, out, parse, reading.words[index], way)
        work.meanings[index].promise = NO_MEANING


@inline
def _add_token(
    arrays: Arrays, reading: Reading, position: int, work: Workings, out: _Output
) -> None:
    token, rows = arrays.spellings[reading.tokens[position]], out.own
    parses, named = parses_of(arrays, reading.tokens[position]), 0.0
    last = rows.filled[0] + MOST_CHOICES - 1
    for parse in parses:
        if arrays.stem_of[parse] >= 0:
            room = last - rows.filled[0] - (parses.stop - 1 - parse)
            _add_novel(arrays, reading, position, parse, room, work, out)
            continue
        named = max(named, _add_known(arrays, reading, position, parse, rows))
        if arrays.found.parses[parse].seen >= 0:
            _add_nearness(arrays, parses, parse, reading.place, rows)
        _end_candidate(arrays, out, parse, ITSELF, 0)
    was_seen = arrays.lattices.words[token.word].tokens > 0
    flag(rows, NONE_NAMED, mixed(named > 0.9, len(reading.words) > 0), int(was_seen))
    flag(rows, NONE_CAPITAL, int(token.is_capital), int(position == 0))
    none = out.candidates[rows.filled[0]]
    none.parse, none.shared, none.glosses = NONE_OF_THESE, parses.stop + token.word, 0
    none.links[:] = 0
    end_row(rows)
    add_contexts(arrays, reading, position, out.contexts)
    out.offsets[out.contexts.filled[0]] = rows.filled[0]


@kernel
def _fill(arrays: Arrays, first: int, last: int, room: Room, work: Workings, out: _Output) -> None:
    for sentence in range(first, last):
        reading = reading_of(arrays, sentence, room)
        new_stems.share_out(arrays, reading, work)
        for position in range(len(reading.tokens)):
            _add_token(arrays, reading, position, work, out)


def choices_of(passage: Passage, sentences: range) -> Choices:
    """For some of its sentences."""
    arrays = passage.arrays
    offsets = arrays.token_offsets[sentences.start : sentences.stop + 1]
    tokens = int(offsets[-1] - offsets[0])
    most = tokens * MOST_CHOICES
    out = _Output(
        np.zeros(tokens + 1, np.int64),
        room_for(most, CANDIDATE),
        Rows.with_room(most, most * _MOST_FEATURES),
        Rows.with_room(tokens, tokens * MOST_CONTEXTS),
    )
    _fill(arrays, sentences.start, sentences.stop, Room.empty(), Workings.empty(), out)
    candidates = out.candidates[: out.offsets[-1]].copy()
    rows = out.own.trimmed(), passage.shared, passage.attributes, out.contexts.trimmed()
    return Choices(offsets - offsets[0], out.offsets, candidates, *rows)
