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
    """Room for one text. `offsets` are those of its one sentence, `best` is for the best path, and
    `output` gets its code points with spaces between the words. The rest have an item a unit."""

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
    output: Array

    @classmethod
    def new(cls) -> "_Scratch":
        return cls(
            units=np.zeros(_LONGEST, np.int32),
            codes=np.zeros(_LONGEST, np.uint32),
            gaps=np.zeros(_LONGEST, bool),
            constraints=np.zeros(_LONGEST, np.uint8),
            symbols=np.zeros(_LONGEST, np.int32),
            kinds=np.zeros(_LONGEST, np.uint8),
            nodes=np.zeros(_LONGEST, np.int32),
            sites=np.zeros(_LONGEST, np.float32),
            labels=np.zeros(_LONGEST, np.uint8),
            best=np.zeros(_LONGEST + LENGTHS + 1),
            offsets=np.zeros(2, np.int64),
            output=np.zeros(2 * _LONGEST, np.uint32),
        )


@kernel
def _read(
    codes: Array, table: Array, traits: Array, rules: tuple[int, int, bool, bool], scratch: _Scratch
) -> tuple[int, int]:
    """Returns the number of units, and all their traits."""
    count = 0
    for code in codes:
        unit = table[min(code, len(table) - 1)]
        if unit >= 0:
            scratch.units[count], scratch.codes[count], scratch.gaps[count] = unit, code, False
            count += 1
        elif unit != GAP:
            return _GIVEN_UP, 0
        elif count:
            scratch.gaps[count - 1] = True
    if not count:
        return _GIVEN_UP, 0
    scratch.gaps[count - 1], scratch.offsets[1] = True, count
    present = neighbours.first_rules(scratch.units[:count], traits, *rules, scratch.constraints)
    for site in range(count):
        if scratch.gaps[site]:
            scratch.constraints[site] = BREAK
    return count, present


@kernel
def _cut(model: Decoder, traits: Array, scratch: _Scratch) -> tuple[int, np.uint64]:
    """Returns the length of the `output`, and the sentence's key."""
    count, offsets = scratch.offsets[1], scratch.offsets
    units, nodes, labels = scratch.units[:count], scratch.nodes[:count], scratch.labels[:count]
    for site in range(count):
        scratch.symbols[site] = model.symbols[units[site]]
        scratch.kinds[site] = model.kinds[units[site]]
        labels[site] = 0
    walk(model.automaton, scratch.symbols, offsets, nodes)
    score_sites(model.rows, model.shapes, nodes, scratch.kinds, offsets, scratch.sites)
    fill_best_path(model.words, nodes, scratch.constraints, scratch.sites, scratch.best, labels)
    size = 0
    for site in range(count):
        scratch.output[size], scratch.output[size + 1] = scratch.codes[site], _SPACE
        size += 1 + labels[site]
    if next_junction(units, traits, scratch.constraints, labels, 0) >= 0:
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
        return from_code_points(scratch.output[:size]).split()
