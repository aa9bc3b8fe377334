"""Choosing among the unigram tables of `$`, by a Fenwick tree over the tables' numbers.

`$` has half of G0, and so about as many tables as all the words together. Walking their list for
each draw would take time in the square of the vocabulary.
"""

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import cast_int, inline, record

SUMS = record(customers=np.int32, tables=np.int32)


@inline
def tally(sums: Array, table: int, customers: int, tables: int) -> None:
    node = cast_int(table)
    while node < len(sums):
        sums[node].customers += customers
        sums[node].tables += tables
        node += node & -node


@inline
def reaching(sums: Array, discount: float, mass: float) -> int:
    """The first table at which the running sum of ``customers - discount`` reaches `mass`."""
    before, customers, tables, step = 0, 0, 0, 1
    while 2 * step < len(sums):
        step *= 2
    while step:
        if before + step < len(sums):
            node = sums[before + step]
            if customers + node.customers - discount * (tables + node.tables) < mass:
                before += step
                customers, tables = customers + node.customers, tables + node.tables
        step //= 2
    return before + 1
