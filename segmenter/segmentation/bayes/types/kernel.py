"""The type moves of the Dirichlet-process model. docs/models.md says why they are exact.

An occurrence of a string *qualifies* if it has a boundary at both edges and at most one inside.
Its *state* is the number of units before that one, or 0 if it is one word. For each pair of states,
the S occurrences that are in either are exchangeable, so only the number m in the second matters::

    p(m) ~ C(S, m) * joint(m) ** tau
"""

import math
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import FREE
from segmenter.jit import cast_int, choose, inline, kernel, prefetch_item, rarely, trailing_zeros
from segmenter.segmentation.bayes.pointwise.kernel import Masses, mass_of
from segmenter.segmentation.bayes.pointwise.word_counts import (
    LONGEST_INDEXED,
    WordCounts,
    change_count,
    count_of,
    same_word,
)
from segmenter.segmentation.lexicon.word_table import same_units

# A window of 64 bits starts every 32 sites, so one of them holds both edges of any such string.
LONGEST = 32
# A string with a part of less mass is left alone, so that no ratio leaves the range of a double.
_LEAST_MASS = 1e-100
# The weights of the m's span thousands of orders of magnitude, so each is kept as
# ``mantissa * _LEVEL ** level``. That is several times as fast as logarithms.
_LEVEL = 1e100
_LOG_LEVEL = math.log(_LEVEL)
_LEAST_MANTISSA, _MOST_MANTISSA = 1e-50, 1e50


class Workspace(NamedTuple):
    """Attributes
    ----------
    windows : (n / 32 + 1,) uint64
        Bit b of window w says whether a word starts at unit 32 w + b.
    starts, states
        Of the qualifying occurrences of the string at hand.
    held : (LONGEST,)
        How many of those are in each state.
    counts, masses : (LONGEST, 2)
        The tokens and ``s G0`` of the two words of each state. State 0 has the string alone.
    mantissas, levels
        Of the weight of each m.
    tokens : (1,)
        In the whole text.
    """

    windows: Array
    starts: Array
    states: Array
    held: Array
    counts: Array
    masses: Array
    mantissas: Array
    levels: Array
    tokens: Array


class Model(NamedTuple):
    words: WordCounts
    masses: Masses
    labels: Array
    constraints: Array
    gamma: float
    s: float
    tau: float


def new_workspace(units: int, most_occurrences: int) -> Workspace:
    room = max(most_occurrences + 1, LONGEST)
    return Workspace(
        np.zeros(units // 32 + 1, np.uint64),
        np.zeros(room, np.int32),
        np.zeros(room, np.int64),
        np.zeros(LONGEST, np.int64),
        np.zeros((LONGEST, 2)),
        np.zeros((LONGEST, 2)),
        np.zeros(room),
        np.zeros(room, np.int64),
        np.zeros(1, np.int64),
    )


def load_labels(workspace: Workspace, labels: Array) -> None:
    word_starts = np.zeros(32 * (len(workspace.windows) + 1), np.uint8)
    word_starts[0] = 1
    word_starts[1 : len(labels) + 1] = labels
    halves = np.packbits(word_starts, bitorder="little").view("<u4").astype(np.uint64)
    workspace.windows[:] = halves[:-1] | (halves[1:] << np.uint64(32))
    workspace.tokens[0] = np.count_nonzero(labels)


@inline
def _flip(model: Model, workspace: Workspace, unit: int) -> None:
    """Whether a word starts at that unit."""
    model.labels[unit - 1] ^= 1
    workspace.windows[unit >> 5] ^= np.uint64(1) << np.uint64(unit & 31)
    if unit >= 32:
        workspace.windows[(unit >> 5) - 1] ^= np.uint64(1) << np.uint64((unit & 31) + 32)


@inline
def _change_bits(model: Model, workspace: Workspace, start: int, source: int, target: int) -> None:
    """Of one occurrence, from one state to another."""
    if source:
        _flip(model, workspace, start + source)
    if target:
        _flip(model, workspace, start + target)
    workspace.tokens[0] += cast_int(source == 0) - cast_int(target == 0)


@inline
def _state_at(workspace: Workspace, start: int, length: int) -> int:
    """The first boundary after a qualifying occurrence's start is inside it, or else is its end."""
    state = 1 + trailing_zeros(workspace.windows[start >> 5] >> np.uint64((start & 31) + 1))
    return choose(state == length, 0, state)


@inline
def _add_words(model: Model, start: int, end: int, state: int, change: int) -> None:
    if state:
        change_count(model.words, start, start + state, change)
    change_count(model.words, start + state, end, change)


@kernel
def _move(
    model: Model,
    workspace: Workspace,
    length: int,
    source: int,
    target: int,
    count: int,
    rng: np.random.Generator,
) -> None:
    """Take `count` occurrences, chosen uniformly, from one state to the other."""
    candidates = workspace.held[source]
    workspace.held[source] -= count
    workspace.held[target] += count
    index = -1
    while count:
        index += 1
        if workspace.states[index] != source:
            continue
        if count == candidates or rng.random() * candidates < count:
            start = cast_int(workspace.starts[index])
            _add_words(model, start, start + length, source, -1)
            _add_words(model, start, start + length, target, 1)
            _change_bits(model, workspace, start, source, target)
            workspace.states[index] = target
            count -= 1
        candidates -= 1


class _Line(NamedTuple):
    """A factor of ``joint(m + 1) / joint(m)``. The `present` count is kept apart from the mass,
    which may be far below its last digit."""

    present: float
    slope: float
    mass: float


@inline
def _at(line: _Line, steps: int) -> float:
    """`steps` is m, less the present m."""
    return (line.present + line.slope * steps) + line.mass


@inline
def _factors(
    model: Model, workspace: Workspace, length: int, first: int, second: int
) -> tuple[_Line, _Line, _Line, _Line]:
    """Of the two words that one more move takes away, and of the two that it adds.

    The first state cuts the string into a and b, and the second into c and d. Some of these may be
    the same word. If the first state is 0, a is the string, and b stands for the extra token.
    """
    units, counts, masses = model.words.table.units, workspace.counts, workspace.masses
    start = cast_int(workspace.starts[0])
    c_is_d = cast_int(2 * second == length and same_units(units, start, start + second, second))
    if first == 0:
        per_token = 1 / (1 - model.gamma)
        return (
            _Line(counts[0, 0] - 1, -1.0, masses[0, 0]),
            _Line(workspace.tokens[0] * per_token, per_token, model.s * per_token),
            _Line(counts[second, 0], 1.0 + c_is_d, masses[second, 0]),
            _Line(counts[second, 1] + c_is_d, 1.0 + c_is_d, masses[second, 1]),
        )
    a_is_b = cast_int(2 * first == length and same_units(units, start, start + first, first))
    is_mirrored = first + second == length
    a_is_d = cast_int(is_mirrored and same_units(units, start, start + second, first))
    b_is_c = cast_int(is_mirrored and same_units(units, start, start + first, second))
    return (
        _Line(counts[first, 0] - 1, a_is_d - 1.0 - a_is_b, masses[first, 0]),
        _Line(counts[first, 1] - 1 - a_is_b, b_is_c - 1.0 - a_is_b, masses[first, 1]),
        _Line(counts[second, 0] - b_is_c, 1.0 + c_is_d - b_is_c, masses[second, 0]),
        _Line(counts[second, 1] - a_is_d + c_is_d, 1.0 + c_is_d - a_is_d, masses[second, 1]),
    )


@inline
def binomial_step(total: int, m: int) -> float:
    """``C(total, m + 1) / C(total, m)``"""
    return (total - m) / (m + 1)


@inline
def fill_weights(model: Model, workspace: Workspace, length: int, first: int, second: int) -> int:
    """``p(m)`` for each m, up to a constant. Returns the highest level."""
    a, b, c, d = _factors(model, workspace, length, first, second)
    present = workspace.held[second]
    total = workspace.held[first] + present
    workspace.mantissas[0] = mantissa = 1.0
    workspace.levels[0] = level = highest = 0
    for m in range(total):
        steps = m - present
        ratio = (_at(c, steps) * _at(d, steps)) / (_at(a, steps) * _at(b, steps))
        if model.tau != 1:
            log_ratio = model.tau * math.log(ratio)
            whole_levels = cast_int(log_ratio / _LOG_LEVEL)
            ratio = math.exp(log_ratio - whole_levels * _LOG_LEVEL)
            level += whole_levels
        mantissa *= ratio * binomial_step(total, m)
        while rarely(mantissa > _MOST_MANTISSA):
            mantissa /= _LEVEL
            level += 1
        while rarely(mantissa < _LEAST_MANTISSA):
            mantissa *= _LEVEL
            level -= 1
        workspace.mantissas[np.uint64(m + 1)] = mantissa
        workspace.levels[np.uint64(m + 1)] = level
        highest = max(highest, level)
    return highest


@inline
def _first_above(sums: Array, last: int, threshold: float) -> int:
    """Of ascending sums. Counting has no branch to mispredict."""
    place = 0
    for index in range(np.uint64(last)):
        place += cast_int(sums[index] <= threshold)
    return place


@inline
def _draw(workspace: Workspace, total: int, highest: int, rng: np.random.Generator) -> int:
    """An m up to `total`. One that is two levels down has a chance below 1e-100, taken as none."""
    sums, running = workspace.mantissas, 0.0
    for m in range(np.uint64(total + 1)):
        depth = highest - workspace.levels[m]
        running += sums[m] * choose(depth == 0, 1.0, choose(depth == 1, 1 / _LEVEL, 0.0))
        sums[m] = running
    return _first_above(sums, total, rng.random() * running)


@inline
def _read_counts(model: Model, workspace: Workspace, length: int) -> None:
    start = cast_int(workspace.starts[0])
    workspace.counts[0, 0] = count_of(model.words, start, start + length, 0)
    for state in range(1, length):
        workspace.counts[state, 0] = count_of(model.words, start, start + state, 0)
        workspace.counts[state, 1] = count_of(model.words, start + state, start + length, 0)


@inline
def take_up(model: Model, workspace: Workspace, length: int, found: int) -> bool:
    """Fill in all that is known of `found` occurrences. False if a mass is too small."""
    start = cast_int(workspace.starts[0])
    for state in range(length):
        workspace.held[state] = 0
    for index in range(found):
        state = _state_at(workspace, workspace.starts[index], length)
        workspace.states[index] = state
        workspace.held[state] += 1
    least = workspace.masses[0, 0] = mass_of(model.masses, start, start + length)
    for state in range(1, length):
        workspace.masses[state, 0] = mass_of(model.masses, start, start + state)
        workspace.masses[state, 1] = mass_of(model.masses, start + state, start + length)
        least = min(least, workspace.masses[state, 0], workspace.masses[state, 1])
    _read_counts(model, workspace, length)
    return least > _LEAST_MASS


@kernel
def _resample_string(
    model: Model, workspace: Workspace, length: int, found: int, rng: np.random.Generator
) -> int:
    """Every pair of states in turn. Returns how many occurrences moved."""
    if not take_up(model, workspace, length, found):
        return 0
    held, moved = workspace.held, 0
    allowed = occupied = 0  # sets of states, as bits
    for state in range(length):
        site = workspace.starts[0] + state - 1
        allowed |= cast_int(state == 0 or model.constraints[site] == FREE) << state
        occupied |= cast_int(held[state] > 0) << state
    for first in range(length - 1):
        second = first
        while (allowed >> first) & 1:
            # A pair in which both states are empty has nothing to draw.
            partners = choose(held[first] > 0, allowed, occupied) >> (second + 1)
            if not partners:
                break
            second += 1 + trailing_zeros(np.uint64(partners))
            highest = fill_weights(model, workspace, length, first, second)
            change = _draw(workspace, held[first] + held[second], highest, rng) - held[second]
            if rarely(change != 0):
                source, target = (first, second) if change > 0 else (second, first)
                _move(model, workspace, length, source, target, abs(change), rng)
                _read_counts(model, workspace, length)
                occupied |= 1 << target
                if not held[source]:
                    occupied ^= 1 << source
                moved += abs(change)
    return moved


@inline
def _resample_lone(
    model: Model, workspace: Workspace, length: int, state: int, rng: np.random.Generator
) -> int:
    """With one occurrence there is no subset to choose, so all states are weighed at once."""
    start = cast_int(workspace.starts[0])
    end, weights = start + length, workspace.mantissas
    _add_words(model, start, end, state, -1)
    other_tokens = workspace.tokens[0] - 1 - cast_int(state > 0)
    second_word = (1 - model.gamma) / (other_tokens + 1 + model.s)
    least = mass_of(model.masses, start, end)
    highest = weights[0] = count_of(model.words, start, end, 0) + least
    for cut in range(start + 1, end):
        left_mass, right_mass = mass_of(model.masses, start, cut), mass_of(model.masses, cut, end)
        least = min(least, left_mass, right_mass)
        left = count_of(model.words, start, cut, 0) + left_mass
        right = count_of(model.words, cut, end, 0) + same_word(model.words, start, cut, end)
        weight = left * (right + right_mass) * second_word * (model.constraints[cut - 1] == FREE)
        weights[cut - start] = weight
        highest = max(highest, weight)
    drawn = state
    if least > _LEAST_MASS:
        running = 0.0
        for each in range(length):
            running += weights[each] if model.tau == 1 else (weights[each] / highest) ** model.tau
            weights[each] = running
        drawn = _first_above(weights, length - 1, rng.random() * running)
    _add_words(model, start, end, drawn, 1)
    if drawn == state:
        return 0
    _change_bits(model, workspace, start, state, drawn)
    return 1


@inline
def _prefetch_string(model: Model, start: int, length: int) -> None:
    """Strings come in the order of their letters, so no cache has the next one's place."""
    for unit in range(start, start + length):
        prefetch_item(model.words.ids, unit * LONGEST_INDEXED)
    for unit in start, start + length // 2, start + length:
        prefetch_item(model.masses.opening, unit)
        prefetch_item(model.masses.closing, unit)
    prefetch_item(model.constraints, start)
    prefetch_item(model.words.table.units, start)


@kernel
def resample_strings(
    model: Model, workspace: Workspace, length: int, occurrences: Array, rng: np.random.Generator
) -> int:
    """Visit each string of one length, and return how many occurrences moved.

    A lone qualifying occurrence is visited too. Its boundary can then shift in one step, which
    reaches a given log joint three times as soon.
    """
    one = np.uint64(1)
    edges = one | (one << np.uint64(length))
    inside = (one << np.uint64(length)) - np.uint64(2)
    windows, starts = workspace.windows, workspace.starts
    found = moved = 0
    for index in range(np.uint64(len(occurrences))):
        # Both tests are rarely true, which a test for the end of a string alone would not be.
        marked = cast_int(occurrences[index])
        ones_if_last = marked >> 63
        start = np.uint64(marked ^ ones_if_last)
        window = windows[start >> np.uint64(5)] >> (start & np.uint64(31))
        inner = window & inside
        faults = (~window & edges) | (inner & (inner - one))
        if rarely(faults == 0):
            if found == 0:
                _prefetch_string(model, cast_int(start), length)
            starts[found] = start
            found += 1
        if rarely(found & ones_if_last != 0):
            if found > 1:
                moved += _resample_string(model, workspace, length, found, rng)
            else:
                state = _state_at(workspace, starts[0], length)
                moved += _resample_lone(model, workspace, length, state, rng)
            found = 0
    return moved
