"""Finding all of many strings in a text, at about one probe a unit (Aho and Corasick 1975)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.span_index import span_keys
from segmenter.jit import inline, kernel, prefetch_item, record

ROOT = 0
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_EDGE = record(parent=np.int32, symbol=np.int32, child=np.int32)
_LANES, _LARGEST_TABLE = 32, 2**24


class Trie(NamedTuple):
    """Node 0 is the root, and every other comes after its parent."""

    parents: Array
    symbols: Array


class Automaton(NamedTuple):
    """Attributes
    ----------
    edges
        Open addressing, at most half full.
    suffixes
        For each node, that of its longest proper suffix which has one.
    order
        The nodes by depth.
    """

    edges: Array
    shift: np.uint64
    depths: Array
    suffixes: Array
    order: Array


@inline
def _slot(edges: Array, shift: np.uint64, node: int, symbol: int) -> np.uint64:
    place = (
        (np.uint64(node) << np.uint64(24)) + np.uint64(symbol) + np.uint64(1)
    ) * _MIXER >> shift
    while edges[place].child != ROOT and (
        edges[place].parent != node or edges[place].symbol != symbol
    ):
        place = (place + np.uint64(1)) & np.uint64(len(edges) - 1)
    return place


@inline
def step(automaton: Automaton, node: int, symbol: int) -> int:
    """The node of the longest string that ends the text so far."""
    while True:
        child = automaton.edges[_slot(automaton.edges, automaton.shift, node, symbol)].child
        if child != ROOT or node == ROOT:
            return child
        node = automaton.suffixes[np.uint64(node)]


def _no_edges(count: int) -> tuple[Array, np.uint64]:
    bits = count.bit_length() + 1
    return np.zeros(2**bits, _EDGE), np.uint64(64 - bits)


@kernel
def _insert(
    edges: Array,
    shift: np.uint64,
    text: Array,
    starts: Array,
    ends: Array,
    trie: Trie,
    size: int,
    nodes: Array,
) -> int:
    for node in range(1, size):
        edge = edges[_slot(edges, shift, trie.parents[node], trie.symbols[node])]
        edge.parent, edge.symbol, edge.child = trie.parents[node], trie.symbols[node], node
    for index in range(len(starts)):
        node = ROOT
        for symbol in text[starts[index] : ends[index]]:
            edge = edges[_slot(edges, shift, node, symbol)]
            if edge.child == ROOT:
                edge.parent, edge.symbol, edge.child = node, symbol, size
                trie.parents[size], trie.symbols[size] = node, symbol
                size += 1
            node = edge.child
        nodes[index] = node
    return size


def extended(trie: Trie, text: Array, starts: Array, ends: Array) -> tuple[Trie, Array]:
    """With some spans of a text added, and each one's node."""
    size = len(trie.parents)
    # Room for each distinct span is enough, and far less in a large text.
    _, first, copies = np.unique(
        span_keys(text, starts, ends), return_index=True, return_inverse=True
    )
    most, nodes = int((ends - starts)[first].sum()), np.empty(len(first), np.int32)
    trie, spans = (
        Trie(*(np.pad(each, (0, most)) for each in trie)),
        (each[first].astype(np.int64) for each in (starts, ends)),
    )
    size = _insert(*_no_edges(size + most), text, next(spans), next(spans), trie, size, nodes)
    return Trie(trie.parents[:size].copy(), trie.symbols[:size].copy()), nodes[copies]


def trie_of(text: Array, starts: Array, ends: Array) -> tuple[Trie, Array]:
    return extended(Trie(*np.zeros((2, 1), np.int32)), text, starts, ends)


@kernel
def _fill_depths(parents: Array, depths: Array) -> None:
    for node in range(1, len(parents)):
        depths[node] = depths[parents[node]] + 1


@kernel
def _link(trie: Trie, automaton: Automaton) -> None:
    for node in automaton.order[1:]:
        parent, symbol = trie.parents[node], trie.symbols[node]
        if parent != ROOT:
            automaton.suffixes[node] = step(automaton, automaton.suffixes[parent], symbol)
        edge = automaton.edges[_slot(automaton.edges, automaton.shift, parent, symbol)]
        edge.parent, edge.symbol, edge.child = parent, symbol, node


def automaton_of(trie: Trie) -> Automaton:
    depths, suffixes = np.zeros((2, len(trie.parents)), np.int32)
    _fill_depths(trie.parents, depths)
    automaton = Automaton(
        *_no_edges(len(depths)), depths, suffixes, np.argsort(depths, kind="stable")
    )
    _link(trie, automaton)
    return automaton


@kernel
def _fill_marked(automaton: Automaton, flags: Array, longest: Array) -> None:
    for node in automaton.order[1:]:
        longest[node] = node if flags[node] else longest[automaton.suffixes[node]]


def longest_marked(automaton: Automaton, flags: Array) -> Array:
    """For each node, the longest of its suffixes that is flagged, itself too, or else the root."""
    longest = np.zeros(len(flags), np.int32)
    _fill_marked(automaton, flags, longest)
    return longest


@kernel
def walk(automaton: Automaton, symbols: Array, offsets: Array, nodes: Array) -> None:
    for sentence in range(len(offsets) - 1):
        node = ROOT
        for position in range(offsets[sentence], offsets[sentence + 1]):
            node = step(automaton, node, symbols[np.uint64(position)])
            nodes[np.uint64(position)] = node


@kernel
def _fill_table(trie: Trie, automaton: Automaton, table: Array) -> None:
    for node in range(1, len(table)):
        table[trie.parents[node], trie.symbols[node]] = node
    for node in automaton.order[1:]:
        row, fallback = table[node], table[automaton.suffixes[node]]
        for symbol in range(len(row)):
            row[symbol] = row[symbol] or fallback[symbol]


@kernel
def _walk_table(table: Array, symbols: Array, offsets: Array, lanes: Array, nodes: Array) -> None:
    """Each lane runs through its share of the text, so that the others work while it waits for
    memory. Then the starts of lanes and sentences are mended, until a node stays the same."""
    other, width = table.shape[1] - 1, len(symbols) // len(lanes)
    for offset in range(width):
        for lane in range(len(lanes)):
            position = np.uint64(lane * width + offset)
            node = table[np.uint64(lanes[lane]), np.uint64(min(symbols[position], other))]
            lanes[lane] = nodes[position] = node
            following = symbols[min(position + np.uint64(1), np.uint64(len(symbols) - 1))]
            prefetch_item(table[np.uint64(node)], min(following, other))
    nodes[width * len(lanes) :] = -1
    for sentence in range(len(offsets) - 1):
        node, position, end = ROOT, offsets[sentence], offsets[sentence + 1]
        while position < end:
            node = table[node, min(symbols[position], other)]
            if node == nodes[position]:
                position = min((position // width + 1) * width, end) - 1
                node = nodes[position]
            nodes[position], position = node, position + 1


class Walker:
    """Finds the node at each unit of some sentences."""

    def __init__(self, trie: Trie) -> None:
        self.trie, self.automaton = trie, automaton_of(trie)
        self._shape = len(trie.parents), int(trie.symbols.max()) + 2

    @cached_property
    def _table(self) -> Array:
        """Every step. The last column stands for all higher symbols."""
        table = np.zeros(self._shape, np.int32)
        _fill_table(self.trie, self.automaton, table)
        return table

    def __call__(self, symbols: Array, offsets: Array) -> Array:
        nodes, cells = np.empty(len(symbols), np.int32), self._shape[0] * self._shape[1]
        # A table repays itself on a long text in a small alphabet.
        if cells <= _LARGEST_TABLE and len(symbols) > max(cells // 32, _LANES**2):
            _walk_table(self._table, symbols, offsets, np.zeros(_LANES, np.int32), nodes)
        else:
            walk(self.automaton, symbols, offsets, nodes)
        return nodes
