"""One short text, such as a query, in two calls of kernels.

The general way makes some thirty arrays, which takes longer than cutting a few words. This one
gives the same words, and leaves to that whatever is rare: characters that are new or combine, a
corrected sentence, a phrase, and a junction of scripts.
"""

from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus import neighbours
from segmenter.corpus.characters import code_points, from_code_points, nfc
from segmenter.corpus.corpus import BREAK
from segmenter.corpus.span_index import span_key
from segmenter.corpus.units import GAP, Known
from segmenter.jit import kernel
from segmenter.learning.span_model import Decoder, SpanModel, score_sites
from segmenter.segmentation.lexicon.automaton import walk
from segmenter.segmentation.lexicon.best_path import LENGTHS, fill_best_path
from segmenter.stages.junctions import next_junction
from segmenter.stages.trained import TrainedStages

_LONGEST = 256  # characters
_SPACE = ord(" ")
_GIVEN_UP = -1


class _Scratch(NamedTuple):
    """All but the last three have an item a unit. `offsets` are those of the one sentence."""

    units: Array
    codes: Array
    gaps: Array
    constraints: Array
    symbols: Array
    kinds: Array
    nodes: Array
    sites: Array
    labels: Array
    best: Array
    offsets: Array
    spaced: Array

    @classmethod
    def new(cls) -> "_Scratch":
        types = "int32", "uint32", "bool", "uint8", "int32", "uint8", "int32", "float32", "uint8"
        by_unit = [np.zeros(_LONGEST, each) for each in types]
        best, spaced = np.zeros(_LONGEST + LENGTHS + 1), np.zeros(2 * _LONGEST, np.uint32)
        return cls._make([*by_unit, best, np.zeros(2, np.int64), spaced])


@kernel
def _read(
    codes: Array, table: Array, traits: Array, rules: tuple[int, int, bool, bool], into: _Scratch
) -> tuple[int, int]:
    """Returns the number of units, and all their traits."""
    count = 0
    for code in codes:
        unit = table[min(code, len(table) - 1)]
        if unit >= 0:
            into.units[count], into.codes[count], into.gaps[count] = unit, code, False
            count += 1
        elif unit != GAP:
            return _GIVEN_UP, 0
        elif count:
            into.gaps[count - 1] = True
    if not count:
        return _GIVEN_UP, 0
    into.gaps[count - 1], into.offsets[1] = True, count
    present = neighbours.first_rules(into.units[:count], traits, *rules, into.constraints)
    for site in range(count):
        if into.gaps[site]:
            into.constraints[site] = BREAK
    return count, present


@kernel
def _cut(model: Decoder, traits: Array, at_hand: _Scratch) -> tuple[int, np.uint64]:
    """Returns the length of the text in `spaced`, and the sentence's key."""
    count, offsets = at_hand.offsets[1], at_hand.offsets
    units, nodes, labels = at_hand.units[:count], at_hand.nodes[:count], at_hand.labels[:count]
    for site in range(count):
        at_hand.symbols[site] = model.symbols[units[site]]
        at_hand.kinds[site] = model.kinds[units[site]]
        labels[site] = 0
    walk(model.automaton, at_hand.symbols, offsets, nodes)
    score_sites(model.rows, model.shapes, nodes, at_hand.kinds, offsets, at_hand.sites)
    fill_best_path(model.words, nodes, at_hand.constraints, at_hand.sites, at_hand.best, labels)
    size = 0
    for site in range(count):
        at_hand.spaced[size], at_hand.spaced[size + 1] = at_hand.codes[site], _SPACE
        size += 1 + labels[site]
    if next_junction(units, traits, at_hand.constraints, labels, 0) >= 0:
        size = _GIVEN_UP
    return size, span_key(units, 0, count)


class ShortTexts:
    def __init__(self, trained: TrainedStages, known: Known) -> None:
        self._trained, self._known = trained, known
        self._idle: list[_Scratch] = []  # a thread takes one for itself
        self._phrase_firsts = {nfc(each.words[0])[:1] for each in trained.phrases}
        model, rules = trained.words, known.rules
        has_usual_units = rules.spaces == "fixed" and not rules.digraphs
        self._model = None
        if isinstance(model, SpanModel) and has_usual_units and not model.by_marginals:
            self._model = model

    def words(self, text: str) -> list[str] | None:
        """None if the text needs the general way."""
        if not self._model or len(text) > _LONGEST or not self._phrase_firsts.isdisjoint(text):
            return None
        try:
            scratch = self._idle.pop()
        except IndexError:
            scratch = _Scratch.new()
        found = self._words(text, self._model, scratch)
        self._idle.append(scratch)
        return found

    def _words(self, text: str, model: SpanModel, scratch: _Scratch) -> list[str] | None:
        table, rules, inventory = self._known.table, self._known.rules, self._known.inventory
        traits = inventory.traits
        count, present = _read(code_points(text), table, traits, rules.first_rules, scratch)
        if count == _GIVEN_UP:
            return None
        if rules.needs_more_rules(text, present):
            units, gaps = scratch.units[:count], scratch.gaps[:count]
            scratch.constraints[:count] = rules.constraints(units, inventory, gaps, scratch.offsets)
        size, key = _cut(model.decoder, traits, scratch)
        if size == _GIVEN_UP or key in self._trained.memories["words"].key_set:
            return None
        return from_code_points(scratch.spaced[:size]).split()
