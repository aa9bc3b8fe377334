"""What stands around a word. Each of these is crossed with each gloss of its candidates."""

from segmenter.glossing.features import Rows, bucket, end_row, feature, flag
from segmenter.glossing.lattices import MOST_STEPS
from segmenter.glossing.passages import Arrays
from segmenter.glossing.readings import Reading, parses_of, steps_of
from segmenter.jit import inline, kernel

_NEAR, _AHEAD, _TRANSLATED = 4, 8, 25  # words
MOST_CONTEXTS = 16 + 2 * _NEAR * MOST_STEPS + 2 * _TRANSLATED

ALWAYS = feature("anywhere")
WORD = feature("a word nearby")
ENDING = feature("the ending of a neighbour")
MARK = feature("the next mark of punctuation, and how far off it is")
FROM_END = feature("how many words follow")
ALIKE = feature("how far off the next word with the same last morpheme is")
HAS_ALIKE = feature("whether there is one, and whether this word ends a clause")
GLOSS = feature("a gloss of a word nearby")
CAPITAL = feature("whether it has a capital, and is the first word")
MEANS = feature("a word of the translation")
INFLECTED = feature("the ending of a word of the translation")


@inline
def _last_morpheme(arrays: Arrays, token: int) -> int:
    """The key of that of its likeliest parse, if that has several."""
    parses = parses_of(arrays, token)
    if len(parses) == 0 or arrays.found.parses[parses.start].size < 2:
        return 0
    return int(
        arrays.grammar.morphs[arrays.found.steps[steps_of(arrays, parses.start)][-1].morph].key
    )


@inline
def _add_clause(arrays: Arrays, reading: Reading, position: int, rows: Rows) -> None:
    later, ahead = reading.tokens[position:], 0
    while ahead < min(len(later), _AHEAD) - 1 and not arrays.spellings[later[ahead]].mark:
        ahead += 1
    mark = arrays.spellings[later[ahead]].mark
    flag(rows, MARK, mark, min(ahead, 3))
    flag(rows, FROM_END, bucket(len(later) - 1), 0)
    # Of several words with one ending, such as verbs in a chain, the last is often special.
    own, distance = _last_morpheme(arrays, later[0]), 0
    for step in range(len(later) - 1, 0, -1):
        if own and _last_morpheme(arrays, later[step]) == own:
            distance = step
    flag(rows, ALIKE, bucket(distance), mark)
    flag(rows, HAS_ALIKE, int(distance > 0), int(ahead == 0))


@inline
def _drop_if_repeated(rows: Rows) -> None:
    last = rows.filled[1] - 1
    for index in range(rows.offsets[rows.filled[0]], last):
        if rows.items[index] == rows.items[last]:
            rows.filled[1] = last


@kernel
def add_contexts(arrays: Arrays, reading: Reading, position: int, rows: Rows) -> None:
    tokens = reading.tokens
    flag(rows, ALWAYS, 0, 0)
    flag(rows, CAPITAL, int(arrays.spellings[tokens[position]].is_capital), int(position == 0))
    for offset in -2, -1, 1, 2:
        if not 0 <= position + offset < len(tokens):
            flag(rows, WORD, offset + 2, 0)
            continue
        neighbour = arrays.spellings[tokens[position + offset]]
        flag(rows, WORD, offset + 2, neighbour.key)
        if abs(offset) == 1:
            flag(rows, ENDING, offset + 2, neighbour.ending)
    _add_clause(arrays, reading, position, rows)
    for other in range(max(position - _NEAR, 0), min(position + _NEAR + 1, len(tokens))):
        parses = parses_of(arrays, tokens[other])
        if other == position or len(parses) == 0:
            continue
        for step in arrays.found.steps[steps_of(arrays, parses.start)]:
            flag(rows, GLOSS, int(other < position), arrays.grammar.morphs[step.morph].gloss)
            _drop_if_repeated(rows)
    for number in reading.words[:_TRANSLATED]:
        word = arrays.vocabulary[number]
        flag(rows, MEANS, word.key if word.is_function_word else word.lemma, 0)
        _drop_if_repeated(rows)
        flag(rows, INFLECTED, word.ending, 0)
        _drop_if_repeated(rows)
    end_row(rows)
