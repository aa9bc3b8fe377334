"""Where each string that recurs stands. The lists come from the text alone, and never change."""

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.jit import kernel
from segmenter.segmentation.lexicon.substrings import repeated_substrings


@kernel
def _keep_apart(marked: Array, length: int, constraints: Array, kept: Array) -> int:
    """Of each string, the occurrences that may be cut out and overlap no earlier one, if two are
    left. `marked` has each string's first start inverted, and `kept` its last."""
    size = first = free_from = 0
    for index in range(len(marked)):
        start = max(marked[index], ~marked[index])
        is_joined = constraints[start - 1] == JOIN or constraints[start + length - 1] == JOIN
        if start >= free_from and not is_joined:
            kept[size] = start
            size += 1
            free_from = start + length
        is_last = index + 1 == len(marked) or marked[index + 1] < 0
        if is_last:
            if size - first < 2:
                size = first
            else:
                kept[size - 1] = ~kept[size - 1]
            first, free_from = size, 0
    return size


def occurrences_by_length(corpus: Corpus, longest: int) -> dict[int, Array]:
    """The starts of the occurrences, string after string. Each string's last is given as `~start`.

    No occurrence has a known boundary inside it. Two that differ in which of their sites must not
    be cut count as different strings, so all of one string allow the same states.
    """
    symbols = 2 * corpus.units + (corpus.constraints == JOIN)
    substrings = repeated_substrings(symbols, corpus.constraints == BREAK, longest)
    found = {}
    for length, marked in enumerate(substrings, 1):
        kept = np.empty_like(marked)
        size = _keep_apart(marked, length, corpus.constraints, kept)
        if length > 1 and size:
            found[length] = kept[:size].copy()
    return found
