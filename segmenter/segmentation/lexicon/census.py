"""The word types of a segmentation that changes a little at a time."""

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import kernel
from segmenter.segmentation.lexicon import word_table
from segmenter.segmentation.lexicon.word_table import WordTable, WordTypes

# Following one changed bit costs about as much as counting this many tokens afresh.
_TOKENS_A_CHANGE = 8


@kernel
def _follow(table: WordTable, old: Array, new: Array, changed_sites: Array) -> None:
    """Recount each stretch that has a change, between two boundaries that both labels share."""
    stretch_end = 0
    for changed in changed_sites:
        if changed < stretch_end:
            continue
        stretch_start = changed
        while stretch_start > 0 and not old[stretch_start - 1]:
            stretch_start -= 1
        old_start = new_start = stretch_start
        for end in range(changed + 1, len(old) + 1):
            if old[end - 1]:
                word_table.remove(table, word_table.find(table, old_start, end))
                old_start = end
            if new[end - 1]:
                word_table.add(table, new_start, end)
                new_start = end
            if old[end - 1] and new[end - 1]:
                stretch_end = end
                break


class Census:
    """Remembers the labels that it counted last."""

    def __init__(self, table: WordTable) -> None:
        """`table` is any table over the text."""
        self._table = word_table.empty_like(table)
        self._labels = np.zeros(0, np.uint8)

    def recount(self, labels: Array) -> WordTypes:
        """The types in an order that depends on the labels alone."""
        self._labels = labels.copy()
        return word_table.count_types(self._table, labels)

    def follow(self, labels: Array) -> WordTypes:
        """The same types in any order, in time that grows with the bits that have changed."""
        differs = labels != self._labels
        if np.count_nonzero(differs) * _TOKENS_A_CHANGE > np.count_nonzero(labels):
            return self.recount(labels)
        _follow(self._table, self._labels, labels, np.flatnonzero(differs))
        self._labels[:] = labels
        return word_table.live_types(self._table)
