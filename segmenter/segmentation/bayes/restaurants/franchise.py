"""The Chinese restaurant franchise of the bigram model, with every table tracked.

With customers c, tables t, discount d and strength a::

    p(w | v) = (c[v, w] - d t[v, w] + (a + d t[v]) p(w)) / (c[v] + a)

and likewise p(w) over G0. Each table of a bigram restaurant is one customer of the unigram one.
The Dirichlet-process model is the unigram restaurant alone, whose tables do not matter at d = 0.

A table that empties stays, so a move can be undone by returning each customer to its table. Owners
build a fresh franchise from time to time.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import inline, kernel, prefetch_item, record
from segmenter.segmentation.bayes.restaurants import edge_tables
from segmenter.storage import require

EDGE = 0  # the word `$` between sentences, and the root of the trie
UNKNOWN = 1  # any word that is not in the trie; it never has customers
NONE = 0  # no pair, no table, or the end of a list

# G0 gives `$` this much, and words the rest.
EDGE_G0 = 0.5

_DISH = dict.fromkeys(("customers", "tables", "first_table", "last_table"), np.int32)
_WORD = record(
    **dict.fromkeys(("parent", "unit", "chained"), np.int32),  # its place in the trie
    **_DISH,
    **dict.fromkeys(("context_customers", "context_tables"), np.int32),  # as a restaurant
    g0=np.float64,  # 0 until the node is used as a word
    **dict.fromkeys(("followers", "leaders"), np.uint64),  # Bloom filters of its neighbours
)
_PAIR = record(**dict.fromkeys(("context", "word", "chained"), np.int32), **_DISH)
_TABLE = record(**dict.fromkeys(("customers", "dish", "parent", "previous", "next"), np.int32))
_TOTALS = record(
    **dict.fromkeys(("words", "pairs", "tables", "customers", "unigram_tables", "tokens"), np.int64)
)


class Parameters(NamedTuple):
    """The shape of a franchise.

    With `bigrams`, a sentence ends by the word `$`, and `gamma` is 0. Without, there is only the
    unigram restaurant, and a sentence ends after each word with probability `gamma`.
    """

    bigrams: bool
    gamma: float
    unigram_discount: float
    unigram_strength: float
    bigram_discount: float
    bigram_strength: float

    @property
    def word_share(self) -> float:
        """How much of G0 is left for words other than `$`."""
        return 1 - EDGE_G0 if self.bigrams else 1.0

    def numbers(self) -> dict[str, float]:
        """As files hold them."""
        return dict(zip(self._fields[1:], self[1:], strict=True))

    @classmethod
    def from_numbers(cls, gamma: float, *pitman_yor: float) -> "Parameters":
        shares, strengths = (gamma, *pitman_yor[::2]), pitman_yor[1::2]
        require(all(0 <= d < 1 for d in shares) and all(0 < a < math.inf for a in strengths))
        return cls(gamma == 0, *map(float, (gamma, *pitman_yor)))


class Franchise(NamedTuple):
    """Arenas of records. `totals[0]` says how much of each is used, and sums the unigram level."""

    parameters: Parameters
    words: Array
    word_heads: Array
    pairs: Array
    pair_heads: Array
    tables: Array
    edge_sums: Array
    totals: Array


def new_franchise(parameters: Parameters, room: int, tokens: int) -> Franchise:
    """Room for `room` units of words and as many customers, tuned for about `tokens`."""
    heads = 2 ** max(int(tokens).bit_length(), 6)
    # Untouched pages of these are never resident.
    words, pairs = np.zeros(room + 2, _WORD), np.zeros(room + 1, _PAIR)
    words["g0"][EDGE] = EDGE_G0
    return Franchise(
        parameters,
        words,
        np.zeros(heads, np.int32),
        pairs,
        np.zeros(2 * heads, np.int32),
        np.zeros(2 * room + 1, _TABLE),
        np.zeros(2 * room + 1, edge_tables.SUMS),
        np.array([(UNKNOWN + 1, NONE + 1, NONE + 1, 0, 0, 0)], _TOTALS),
    )


@inline
def has_room(franchise: Franchise, needed: int) -> bool:
    used = franchise.totals[0]
    return max(used.words, used.pairs, used.tables // 2 + 1) + needed < len(franchise.pairs)


@inline
def _bucket(heads: Array, first: int, second: int) -> np.uint64:
    key = (np.uint64(first) << np.uint64(32)) | np.uint64(second)
    mixed = (key ^ (key >> np.uint64(19))) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(32)) & np.uint64(len(heads) - 1)


@inline
def child(franchise: Franchise, node: int, unit: int) -> int:
    """The trie node one unit further on, or UNKNOWN."""
    found = franchise.word_heads[_bucket(franchise.word_heads, node, unit)]
    while found != NONE:
        word = franchise.words[np.uint64(found)]
        if word.parent == node and word.unit == unit:
            return found
        found = word.chained
    return UNKNOWN


@inline
def prefetch_child(franchise: Franchise, node: int, unit: int) -> None:
    prefetch_item(franchise.word_heads, _bucket(franchise.word_heads, node, unit))


@inline
def intern(franchise: Franchise, units: Array, start: int, end: int) -> int:
    node = EDGE
    for position in range(start, end):
        parent, unit = node, units[position]
        node = child(franchise, parent, unit)
        if node == UNKNOWN:
            node = franchise.totals[0].words
            franchise.totals[0].words += 1
            word, bucket = franchise.words[node], _bucket(franchise.word_heads, parent, unit)
            word.parent, word.unit, word.chained = parent, unit, franchise.word_heads[bucket]
            franchise.word_heads[bucket] = node
    return node


@inline
def _filter_bit(word: int) -> np.uint64:
    return np.uint64(word & 63)


@inline
def find_pair(franchise: Franchise, context: int, word: int) -> int:
    follows = franchise.words[np.uint64(context)].followers >> _filter_bit(word)
    leads = franchise.words[np.uint64(word)].leaders >> _filter_bit(context)
    if not follows & leads & np.uint64(1):
        return NONE
    found = franchise.pair_heads[_bucket(franchise.pair_heads, context, word)]
    while found != NONE:
        pair = franchise.pairs[np.uint64(found)]
        if pair.context == context and pair.word == word:
            break
        found = pair.chained
    return found


@inline
def prefetch_pair(franchise: Franchise, context: int, word: int) -> None:
    prefetch_item(franchise.pair_heads, _bucket(franchise.pair_heads, context, word))


@inline
def intern_pair(franchise: Franchise, context: int, word: int) -> int:
    index = find_pair(franchise, context, word)
    if index == NONE:
        index = franchise.totals[0].pairs
        franchise.totals[0].pairs += 1
        pair, bucket = franchise.pairs[index], _bucket(franchise.pair_heads, context, word)
        pair.context, pair.word, pair.chained = context, word, franchise.pair_heads[bucket]
        franchise.pair_heads[bucket] = index
        franchise.words[context].followers |= np.uint64(1) << _filter_bit(word)
        franchise.words[word].leaders |= np.uint64(1) << _filter_bit(context)
    return index


@inline
def new_table_weight(franchise: Franchise) -> float:
    _, _, d, a, _, _ = franchise.parameters
    return a + d * franchise.totals[0].unigram_tables


@inline
def novel_share(franchise: Franchise) -> float:
    """``p(w) / G0(w)`` for a word without customers."""
    _, gamma, _, a, _, _ = franchise.parameters
    return (1 - gamma) * new_table_weight(franchise) / (franchise.totals[0].customers + a)


@inline
def unigram(franchise: Franchise, word: int) -> float:
    """p(w). In the Dirichlet-process model each word pays ``1 - gamma``, and `$` corrects it."""
    bigrams, gamma, d, a, _, _ = franchise.parameters
    if not bigrams and word == EDGE:
        return gamma / (1 - gamma)
    dish = franchise.words[np.uint64(word)]
    weight = dish.customers - d * dish.tables + new_table_weight(franchise) * dish.g0
    return (1 - gamma) * weight / (franchise.totals[0].customers + a)


@inline
def backoff(franchise: Franchise, context: int) -> float:
    """``p(w | v) / p(w)`` for a word that has not followed v."""
    _, _, _, _, d, a = franchise.parameters
    restaurant = franchise.words[np.uint64(context)]
    return (a + d * restaurant.context_tables) / (a + restaurant.context_customers)


@inline
def direct(franchise: Franchise, context: int, word: int) -> float:
    """The part of p(w | v) that does not come from backing off."""
    index = find_pair(franchise, context, word)
    if index == NONE:
        return 0.0
    _, _, _, _, d, a = franchise.parameters
    pair = franchise.pairs[np.uint64(index)]
    return (pair.customers - d * pair.tables) / (
        a + franchise.words[np.uint64(context)].context_customers
    )


@inline
def log_probability(franchise: Franchise, context: int, word: int) -> float:
    backed_off = backoff(franchise, context) * unigram(franchise, word)
    return math.log(direct(franchise, context, word) + backed_off)


@inline
def _choose_table(tables: Array, table: int, discount: float, draw: float) -> int:
    """The table in the list on which `draw` falls. The oldest come first, and are the largest."""
    while table != NONE:
        if tables[table].customers > 0:
            draw -= tables[table].customers - discount
            if draw <= 0:
                break
        table = tables[table].next
    return table


@inline
def _link(tables: Array, dish: Any, table: int, following: int) -> None:
    if table == NONE:
        dish.first_table = following
    else:
        tables[table].next = following


@inline
def _drop_last(tables: Array, dish: Any) -> None:
    dish.last_table = tables[dish.last_table].previous
    _link(tables, dish, dish.last_table, NONE)


@inline
def open_table(franchise: Franchise, dishes: Array, dish: int, parent: int) -> int:
    """An empty table: of a pair under the table `parent`, or of a word under NONE."""
    index = franchise.totals[0].tables
    franchise.totals[0].tables += 1
    table, last = franchise.tables[index], dishes[dish].last_table
    table.dish, table.parent, table.previous, table.next = dish, parent, last, NONE
    _link(franchise.tables, dishes[dish], last, index)
    dishes[dish].last_table = index
    return index


@kernel
def drop_tables(franchise: Franchise, kept: int) -> None:
    """Forget all but the first `kept`. The later ones must be empty, and end their lists."""
    for index in range(franchise.totals[0].tables - 1, kept - 1, -1):
        table = franchise.tables[index]
        if table.parent == NONE:
            _drop_last(franchise.tables, franchise.words[table.dish])
        else:
            _drop_last(franchise.tables, franchise.pairs[table.dish])
    franchise.totals[0].tables = kept


@inline
def _draw_table(
    franchise: Franchise,
    dishes: Array,
    dish: int,
    is_edge: bool,
    weights: tuple[float, float],
    rng: np.random.Generator,
) -> int:
    """`weights` are the discount, and the weight of a new table, for which NONE stands."""
    d, new = weights
    old = dishes[dish].customers - d * dishes[dish].tables
    if old == 0:
        return NONE
    draw = rng.random() * (old + new)
    if draw >= old:
        return NONE
    if is_edge:
        return edge_tables.reaching(franchise.edge_sums, d, old - draw)
    return _choose_table(franchise.tables, dishes[dish].first_table, d, old - draw)


@kernel
def move(franchise: Franchise, place: int, change: int) -> None:
    """Add a customer to a place that `seat` returned (`change` 1), or take one away (-1)."""
    totals = franchise.totals[0]
    if not franchise.parameters.bigrams:
        if place != EDGE:
            franchise.words[place].customers += change
            totals.customers += change
        return
    emptiest = 1 if change > 0 else 0  # the size just after opening or closing
    table = franchise.tables[place]
    pair = franchise.pairs[table.dish]
    restaurant = franchise.words[pair.context]
    table.customers += change
    pair.customers += change
    restaurant.context_customers += change
    totals.tokens += change
    if table.customers == emptiest:
        pair.tables += change
        restaurant.context_tables += change
        parent, dish = franchise.tables[table.parent], franchise.words[pair.word]
        parent.customers += change
        dish.customers += change
        totals.customers += change
        if parent.customers == emptiest:
            dish.tables += change
            totals.unigram_tables += change
        if pair.word == EDGE:
            opened = change * (parent.customers == emptiest)
            edge_tables.tally(franchise.edge_sums, table.parent, change, opened)


@kernel
def seat(franchise: Franchise, context: int, word: int, rng: np.random.Generator) -> int:
    """Seat one customer, and return its place: a table, or the word itself at d = 0 alone."""
    bigrams, _, d1, _, d2, a2 = franchise.parameters
    place = word
    if bigrams:
        pair = intern_pair(franchise, context, word)
        new = (a2 + d2 * franchise.words[context].context_tables) * unigram(franchise, word)
        place = _draw_table(franchise, franchise.pairs, pair, False, (d2, new), rng)
        if place == NONE:
            new = new_table_weight(franchise) * franchise.words[word].g0
            parent = _draw_table(franchise, franchise.words, word, word == EDGE, (d1, new), rng)
            if parent == NONE:
                parent = open_table(franchise, franchise.words, word, NONE)
            place = open_table(franchise, franchise.pairs, pair, parent)
    move(franchise, place, 1)
    return place
