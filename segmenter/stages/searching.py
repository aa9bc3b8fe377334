"""The tokens for a search index: the best words, and likely ones within and across them."""

import numpy as np
import regex

from segmenter.arrays import Array
from segmenter.corpus.text import Text, Token
from segmenter.segmentation.methods import TrainedModel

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


def _parts(token: Token) -> list[Token]:
    matches = list(_PART.finditer(token.text))
    if len(matches) < 2:
        return []
    return [
        Token(each[0], token.start + each.start(), token.start + each.end()) for each in matches
    ]


def search_tokens(
    text: Text, labels: Array, model: TrainedModel, spaces_are_symbols: bool
) -> list[list[Token]]:
    """Of each line, by their starts and then their ends."""
    found = text.tokens(labels, spaces_are_symbols)
    units_of_lines = text.tokens(np.ones_like(labels), spaces_are_symbols)
    likely = model.likely_words(text.corpus)
    likely = likely[np.argsort(likely["first"], kind="stable")]
    for row, first, end in text.sentences():
        line, units, best = text.lines[row], units_of_lines[row], set(found[row])
        if len(units) != end - first:  # a joiner that stands alone is a token, and no unit
            continue
        in_line = likely[slice(*np.searchsorted(likely["first"], [first, end]))]
        least_chance = _BAR / (len(units) / len(best)) ** _POWER
        kept = in_line[in_line["chance"] > least_chance].tolist()
        spans = ((units[a - first].start, units[b - first].end) for a, b, _ in kept)
        others = {Token(line[start:stop], start, stop) for start, stop in spans}
        others.update(part for token in best for part in _parts(token))
        found[row] = sorted(best | others, key=lambda token: (token.start, token.end))
    return found
