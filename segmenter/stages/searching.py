"""The tokens for a search index: the best words, and likely ones within and across them."""

import numpy as np
import regex

from segmenter.arrays import Array
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text, Token
from segmenter.segmentation.methods import TrainedModel
from segmenter.stages.junctions import with_junctions_fixed
from segmenter.stages.users_words import UsersWords

# A word's chance, times this power of the mean length of its line's words, must pass the bar: where
# words are long, the doubt is spread over more spans. Both were chosen on held-out parts of the
# Chinese and Thai training text, for just under twice as many tokens as words.
_POWER, _BAR = 0.8, 0.066
# The rules keep `GameInformer`, `Wi-Fi6` and `29-30` whole, so the lattice lacks their parts.
_PART = regex.compile(
    r"""(?: \p{Lu}\p{M}* )? (?: \p{Ll}\p{M}* | ['’](?=\p{Ll}) )+  # a word, perhaps with a capital
      | (?: \p{Lu}\p{M}*+ (?!\p{Ll}) )+                           # one in capitals
      | \p{Nd}+ (?: [.,:]\p{Nd}+ )*                               # a number""",
    regex.VERBOSE,
)
_SHORTEST_PART = 2  # characters, of a word inside a listed one


def _part(token: Token, start: int, end: int) -> Token:
    return Token(token.text[start:end], token.start + start, token.start + end)


def _parts_of_run(token: Token) -> list[Token]:
    parts = [_part(token, *match.span()) for match in _PART.finditer(token.text)]
    return parts if len(parts) > 1 else []


def _parts_of_listed(token: Token, words: UsersWords) -> list[Token]:
    """The fewest known words that spell it. A list makes the model so sure of its word that the
    lattice no longer has these."""
    size = len(token.text)
    if size < 2 * _SHORTEST_PART or not words.is_listed(token.text):
        return []
    parts_up_to: dict[int, list[Token]] = {0: []}
    for end in range(_SHORTEST_PART, size + 1):
        ways = [
            [*parts, _part(token, start, end)]
            for start, parts in parts_up_to.items()
            if _SHORTEST_PART <= end - start < size
            if words.has(token.text[start:end])
        ]
        if ways:
            parts_up_to[end] = min(ways, key=len)
    return parts_up_to.get(size, [])


def search_tokens(
    text: Text, labels: Array, model: TrainedModel, rules: TextRules, words: UsersWords
) -> list[list[Token]]:
    """Of each line, by their starts and then their ends."""
    spaces_are_symbols = rules.spaces == "symbol"
    found = text.tokens(labels, spaces_are_symbols)
    pieces_of_lines = text.tokens(np.ones_like(labels), spaces_are_symbols)
    likely = model.likely_words(with_junctions_fixed(text, labels))
    likely = likely[np.argsort(likely["first"], kind="stable")]
    for row, first, end in text.sentences():
        units = [piece for piece in pieces_of_lines[row] if rules.is_unit(piece.text)]
        best = found[row]
        tokens = set(best)
        for token in best:
            tokens.update(_parts_of_run(token), _parts_of_listed(token, words))
        in_line = likely[slice(*np.searchsorted(likely["first"], [first, end]))]
        least_chance = _BAR / (len(units) / len(best)) ** _POWER
        for first_unit, last_unit, _ in in_line[in_line["chance"] > least_chance].tolist():
            start, stop = units[first_unit - first].start, units[last_unit - first].end
            tokens.add(Token(text.lines[row][start:stop], start, stop))
        found[row] = sorted(tokens, key=lambda token: (token.start, token.end))
    return found
