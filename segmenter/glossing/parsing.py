"""The likeliest ways to make a word of known morphemes, and of at most one new stem.

It is a beam search, by a bigram of morphemes that backs off to one of their classes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from segmenter.arrays import Array, room_for
from segmenter.glossing.keys import ALONE, count_of, mixed
from segmenter.glossing.lattices import LONGEST_WORD, MOST_SEEN, MOST_STEPS, STEP, Grammar, Lattices
from segmenter.glossing.matching import How
from segmenter.glossing.spelling import END, START
from segmenter.jit import inline, kernel, record

# How many parses a word gets without a new stem and with one: if it is new, and if it is not.
_KNOWN, _NOVEL, _KNOWN_IF_SEEN = 12, 6, 4
MOST_PARSES = MOST_SEEN + _KNOWN + _NOVEL
_WIDTH, _BEAM, _NOVEL_BEAM, _OPENING_BEAM = 24, 8, 6, 2
# A parse is dropped if it is so far behind the best, or for a word that was seen, behind those.
_MARGIN, _MARGIN_IF_SEEN = 9.0, 5.0
_LONGEST_STEM, _DISCOUNT = 20, 0.75
_START, _END, _NEW = ord(START), ord(END), How.NEW.value
# The charts: of parses with no new stem and with one. Each is followed by one of those that end in
# a morpheme without letters.
_WITHOUT_NEW, _WITH_NEW, _FINISHED, _CHARTS = 0, 2, 4, 6

_ITEM = record(
    total=float,
    score=float,
    **dict.fromkeys(("morph", "how", "from_chart", "from_place", "from_rank"), np.int32),
)
# `seen` is its index among the analyses that were seen, or -1. `new` is the step with its longest
# new stem, or -1. `key` is that of its morphemes, and `glosses` that of their glosses.
PARSE = record(
    score=float,
    **dict.fromkeys(
        ("word", "lattice", "first_step", "size", "seen", "new", "key", "glosses"), int
    ),
)


class Charts(NamedTuple):
    """For each chart and each place in a word, its `sizes` best `items`, the best first."""

    items: Array
    sizes: Array

    @classmethod
    def empty(cls) -> "Charts":
        shape = _CHARTS, LONGEST_WORD + 1
        return cls(np.zeros((*shape, _WIDTH), _ITEM), np.zeros(shape, np.int64))


class Parses(NamedTuple):
    """Word w has those from ``offsets[w]`` to ``offsets[w + 1]``. The first is its likeliest."""

    offsets: Array
    parses: Array
    steps: Array


@inline
def class_chance(grammar: Grammar, before: Any, after: Any) -> float:
    """Of one morpheme's class after another's."""
    alone = (after.in_class + 0.5) / (4 * grammar.morphs[0].count + 5)
    spare = 0.3 * before.after_class + 0.5
    together = count_of(grammar.pairs, before.kind, after.kind)
    return float((together + spare * alone) / (before.in_class + spare))


@inline
def transition(grammar: Grammar, before: Any, after: Any) -> float:
    """The log chance of one morpheme after another."""
    together = max(count_of(grammar.pairs, before.key, after.key) - _DISCOUNT, 0)
    spare = _DISCOUNT * before.followers + 1
    backed_off = spare * class_chance(grammar, before, after) * after.share
    total = before.count if before.followers else 0.0
    return math.log((together + backed_off) / (total + 1))


@inline
def _letter_score(grammar: Grammar, first: int, second: int) -> float:
    """By a bigram of the letters of stems."""
    pairs = grammar.letter_pairs
    alone = (count_of(pairs, ALONE, second) + 1) / (count_of(pairs, ALONE, ALONE) + 30)
    return math.log(
        (count_of(pairs, first, second) + 10 * alone) / (count_of(pairs, first, ALONE) + 10)
    )


@inline
def _offer(charts: Charts, chart: int, place: int, total: float) -> int:
    """Makes room for an item with that total, and returns its rank; or -1 if it is too poor."""
    items, size = charts.items[chart, place], charts.sizes[chart, place]
    if size and total < items[0].total - _MARGIN:
        return -1
    if size == _WIDTH and total <= items[size - 1].total:
        return -1
    rank = min(size, _WIDTH - 1)
    while rank and items[rank - 1].total < total:
        items[rank] = items[rank - 1]
        rank -= 1
    items[rank].total = total
    charts.sizes[chart, place] = min(size + 1, _WIDTH)
    return int(rank)


@kernel
def _extend(
    grammar: Grammar,
    charts: Charts,
    source: tuple[int, int, int],
    target: tuple[int, int],
    match: tuple[int, float, int],
    keeps_order: bool,
) -> None:
    """The best items at a chart and a place, as many as `source` says, each by one morpheme."""
    (from_chart, start, beam), (chart, end), (morph, score, how) = source, target, match
    after = grammar.morphs[morph]
    for rank in range(min(charts.sizes[from_chart, start], beam)):
        item = charts.items[from_chart, start, rank]
        before = grammar.morphs[item.morph]
        if (
            charts.sizes[chart, end]
            and item.total + score < charts.items[chart, end, 0].total - _MARGIN
        ):
            break
        # An affix or a clitic may be written as a word of its own.
        ends_lone_morpheme = morph == 0 and item.from_place == 0
        if keeps_order and not (grammar.may_follow[before.slot, after.slot] or ends_lone_morpheme):
            continue
        new_rank = _offer(
            charts, chart, end, item.total + score + transition(grammar, before, after)
        )
        if new_rank >= 0:
            new = charts.items[chart, end, new_rank]
            new.morph, new.score, new.how = morph, score, how
            new.from_chart, new.from_place, new.from_rank = from_chart, start, rank


@inline
def _open_new_stems(
    grammar: Grammar, charts: Charts, letters: Array, lattice: Any, start: int
) -> None:
    score, last = 0.0, _START
    for end in range(start + 1, min(start + _LONGEST_STEM, lattice.size) + 1):
        if start < lattice.free_again and lattice.barred < end:
            return
        score += _letter_score(grammar, last, letters[end - 1])
        last = letters[end - 1]
        if end - start < min(2, lattice.size):
            continue
        whole = score + _letter_score(grammar, last, _END)
        for morph in range(1, 1 + grammar.new_count):
            for chart in _WITHOUT_NEW, _WITHOUT_NEW + 1:
                source = chart, start, _OPENING_BEAM
                _extend(grammar, charts, source, (_WITH_NEW, end), (morph, whole, _NEW), True)


@kernel
def _search(
    grammar: Grammar, lattices: Lattices, index: int, wants_new: bool, charts: Charts
) -> None:
    """Morphemes that the user has cut are taken in their order, whatever that is."""
    lattice = lattices.lattices[index]
    letters = lattices.letters[lattice.first_letter : lattice.first_letter + lattice.size]
    is_free, next_edge = lattice.free_again < LONGEST_WORD, lattice.first_edge
    charts.sizes[:, : lattice.size + 1] = 0
    charts.items[_WITHOUT_NEW, 0, _offer(charts, _WITHOUT_NEW, 0, 0.0)].morph = 0
    for start in range(lattice.size + 1):
        for chart in _WITHOUT_NEW, _WITH_NEW:
            for each in grammar.silent[: len(grammar.silent) if is_free else 0]:
                match = int(each.morph), float(each.score), int(each.how)
                _extend(
                    grammar, charts, (chart, start, _OPENING_BEAM), (chart + 1, start), match, True
                )
        while next_edge < lattice.last_edge and lattices.edges[next_edge].start == start:
            edge = lattices.edges[next_edge]
            next_edge += 1
            for each in lattices.matches[edge.first_match : edge.last_match]:
                match = int(each.morph), float(each.score), int(each.how)
                for chart in range(_FINISHED):
                    has_new = chart >= _WITH_NEW or each.how == _NEW
                    source = chart, start, _NOVEL_BEAM if chart >= _WITH_NEW else _BEAM
                    target = _WITH_NEW if has_new else _WITHOUT_NEW, int(edge.end)
                    is_whole = edge.end - start == lattice.size
                    _extend(grammar, charts, source, target, match, is_free and not is_whole)
        if wants_new:
            _open_new_stems(grammar, charts, letters, lattice, start)
    for chart in range(_FINISHED):
        source, target = (chart, lattice.size, _WIDTH), (_FINISHED + chart // 2, lattice.size)
        _extend(grammar, charts, source, target, (0, 0.0, 0), is_free)


@inline
def _describe(grammar: Grammar, steps: Array, parse: Any) -> None:
    """Fill in what follows from its steps."""
    parse.key, parse.glosses, parse.new, longest = 0, 0, -1, 0
    for index in range(parse.size):
        step = steps[parse.first_step + index]
        morph = grammar.morphs[step.morph]
        parse.key = mixed(parse.key, morph.key)
        parse.glosses = mixed(parse.glosses, morph.gloss)
        if morph.is_new:
            parse.key = mixed(mixed(parse.key, step.start), step.end)
            if step.end - step.start > longest:
                parse.new, longest = index, step.end - step.start


@inline
def _trace(charts: Charts, last: Any, steps: Array, parse: Any) -> bool:
    """Write the steps that led to a finished item. Returns whether there was room for them."""
    item, parse.size = last, 0
    while True:
        item = charts.items[item.from_chart, item.from_place, item.from_rank]
        if item.morph == 0:
            break
        parse.size += 1
    if not 0 < parse.size <= MOST_STEPS:
        return False
    item = last
    for index in range(parse.size - 1, -1, -1):
        step = steps[parse.first_step + index]
        step.end = item.from_place
        item = charts.items[item.from_chart, item.from_place, item.from_rank]
        step.start, step.morph, step.how, step.score = (
            item.from_place,
            item.morph,
            item.how,
            item.score,
        )
    return True


@inline
def _next_parse(found: Parses, count: int, word: int, lattice: int) -> Any:
    parse = found.parses[count]
    parse.word, parse.lattice, parse.seen, parse.first_step = word, lattice, -1, 0
    if count:
        parse.first_step = found.parses[count - 1].first_step + found.parses[count - 1].size
    return parse


@inline
def _take_seen(grammar: Grammar, lattices: Lattices, index: int, found: Parses, parse: Any) -> None:
    seen, before = lattices.seen[index], grammar.morphs[0]
    parse.seen, parse.size, parse.score = index, seen.last_step - seen.first_step, 0.0
    for k in range(parse.size):
        step = found.steps[parse.first_step + k] = lattices.steps[seen.first_step + k]
        parse.score += step.score + transition(grammar, before, grammar.morphs[step.morph])
        before = grammar.morphs[step.morph]
    parse.score += transition(grammar, before, grammar.morphs[0])
    _describe(grammar, found.steps, parse)


@inline
def _is_repeat(parses: Array, parse: Any) -> bool:
    for each in parses:  # noqa: SIM110 (a kernel has no generators)
        if each.key == parse.key:
            return True
    return False


@inline
def _parse_word(
    grammar: Grammar, lattices: Lattices, number: int, charts: Charts, found: Parses, first: int
) -> int:
    """Writes its parses from `first` on, and returns where they end."""
    word, count, floor = lattices.words[number], first, -math.inf
    for index in range(word.first_seen, word.last_seen):
        parse = _next_parse(found, count, number, word.first_lattice)
        _take_seen(grammar, lattices, index, found, parse)
        floor = max(floor, parse.score - _MARGIN_IF_SEEN)
        count += 1
    lattice_count = word.last_lattice - word.first_lattice
    for index in range(word.first_lattice, word.last_lattice):
        _search(grammar, lattices, index, word.tokens == 0, charts)
        size = lattices.lattices[index].size
        for chart in _FINISHED, _FINISHED + 1:
            most = _KNOWN if chart == _FINISHED else _NOVEL
            if word.tokens:
                most = _KNOWN_IF_SEEN if chart == _FINISHED else 0
            last = min(count + (most + lattice_count - 1) // lattice_count, first + MOST_PARSES)
            for item in charts.items[chart, size, : charts.sizes[chart, size]]:
                if count == last or item.total < floor:
                    break
                parse = _next_parse(found, count, number, index)
                parse.score = item.total
                if _trace(charts, item, found.steps, parse):
                    _describe(grammar, found.steps, parse)
                    count += not _is_repeat(found.parses[first:count], parse)
    return count


@kernel
def _parse_words(
    grammar: Grammar, lattices: Lattices, first: int, charts: Charts, found: Parses
) -> None:
    for index in range(len(found.offsets) - 1):
        end = _parse_word(grammar, lattices, first + index, charts, found, found.offsets[index])
        found.offsets[index + 1] = end


def parsed(grammar: Grammar, lattices: Lattices, words: range) -> Parses:
    """Of some of the words."""
    most = len(words) * MOST_PARSES + 1
    room = room_for(most, PARSE), room_for(most * MOST_STEPS, STEP)
    offsets, parses, steps = found = Parses(np.zeros(len(words) + 1, np.int64), *room)
    _parse_words(grammar, lattices, words.start, Charts.empty(), found)
    parses = parses[: offsets[-1]]
    # Those that were seen stay first, and in their order.
    rank = np.where(parses["seen"] >= 0, -np.inf, -parses["score"])
    ordered = parses[np.lexsort((rank, parses["word"]))]
    return Parses(offsets, ordered, steps[: parses["size"].sum()].copy())


def joined(parts: list[Parses]) -> Parses:
    steps_before = 0
    for each in parts:
        each.parses["first_step"] += steps_before
        steps_before += len(each.steps)
    offsets = np.cumsum(np.concatenate([[0], *(np.diff(each.offsets) for each in parts)]))
    parses = np.concatenate([each.parses for each in parts], dtype=PARSE)
    return Parses(offsets, parses, np.concatenate([each.steps for each in parts], dtype=STEP))
