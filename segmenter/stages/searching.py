"""The tokens for a search index: the best words, and likely ones within and across them."""

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.text import Text, Token
from segmenter.segmentation.methods import TrainedModel

# The chance that a word needs, times the mean length of its line's words: where those are long, the
# doubt is spread over more spans. It was chosen on held-out parts of the Chinese and Thai training
# text, for just under twice as many tokens as words.
_BAR = 0.072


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
        kept = in_line[in_line["chance"] * len(units) / len(best) > _BAR].tolist()
        spans = ((units[a - first].start, units[b - first].end) for a, b, _ in kept)
        others = {Token(line[start:stop], start, stop) for start, stop in spans}
        found[row] = sorted(best | others, key=lambda token: (token.start, token.end))
    return found
