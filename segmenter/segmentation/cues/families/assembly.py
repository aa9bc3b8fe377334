"""Putting families side by side, a block of sites at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from segmenter.arrays import Array
from segmenter.jit import kernel
from segmenter.segmentation.cues.families.grams import RIGHT, Grams
from segmenter.threads import in_threads

# Blocks do not depend on the number of threads, so neither does any result.
_BLOCK = 2048
# Cues that are kept take a byte each, in steps of this.
STEP = 1 / 16


class Family(Protocol):
    @property
    def width(self) -> int: ...

    def fill(self, sites: Array, out: Array) -> None: ...


@kernel
def _gather(values: Array, offsets: Array, scale: float, sites: Array, out: Array) -> None:
    columns = values.shape[1]
    for index, site in enumerate(sites):
        for place, offset in enumerate(offsets):
            source = values[min(max(site + offset, 0), len(values) - 1)]
            target = out[index, place * columns :]
            for column in range(columns):
                target[column] = np.float32(scale) * source[column]


class Nearby(NamedTuple):
    """The rows of `values` for the sites at some offsets."""

    values: Array
    offsets: Sequence[int]
    scale: float = 1.0

    @property
    def width(self) -> int:
        return self.values.shape[1] * len(self.offsets)

    def fill(self, sites: Array, out: Array) -> None:
        _gather(self.values, np.array(self.offsets), self.scale, sites, out)


def everywhere(*cues: float) -> Nearby:
    return Nearby(np.array([cues], np.float32), [0])


def cues_at(families: Sequence[Family], sites: Array) -> Array:
    out, column = np.empty((len(sites), sum(each.width for each in families)), np.float32), 0
    for family in families:
        family.fill(sites, out[:, column : column + family.width])
        column += family.width
    return out


def in_bytes(cues: Array) -> Array:
    return np.rint(cues / np.float32(STEP)).clip(-127, 127).astype(np.int8)


def in_blocks(work: Callable[[Array], None], sites: Array, jobs: int | None) -> None:
    in_threads(work, (sites[k : k + _BLOCK] for k in range(0, len(sites), _BLOCK)), jobs)


def table_of(families: Sequence[Family], grams: Grams, jobs: int | None) -> Array:
    """The cues of every site in bytes; zeros at an edge."""
    table = np.zeros((len(grams.ids), sum(each.width for each in families)), np.int8)

    def keep(sites: Array) -> None:
        table[sites] = in_bytes(cues_at(families, sites))

    in_blocks(keep, np.flatnonzero(grams.room[RIGHT]), jobs)
    return table
