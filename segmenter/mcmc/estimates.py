"""From a chain's samples to one answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.errors import InputError, check_integer, is_number
from segmenter.jit import kernel
from segmenter.mcmc.chain import Chain
from segmenter.mcmc.options import Option
from segmenter.storage import expect, require


@kernel
def _vote(labels: Array, votes: Array, leaders: Array) -> None:
    for site in range(len(labels)):
        label = labels[site]
        votes[site, label] += 1
        if votes[site, label] > votes[site, leaders[site]]:
            leaders[site] = label


class Samples:
    """What every estimate needs of a chain's past, in memory that does not grow with it."""

    def __init__(self, chain: Chain, counted: range) -> None:
        self.counted = counted
        self.chain = chain
        self.count = 0
        self.binary = chain.label_count == 2
        sites = len(chain.labels)
        # Bits need only the votes for 1, and their majority needs no bookkeeping.
        self.votes = np.zeros(sites if self.binary else (sites, chain.label_count), np.int32)
        self.leaders = np.zeros(0 if self.binary else sites, chain.labels.dtype)
        self.best = chain.labels.copy()
        self.best_log_joints = np.array([-np.inf])

    def add(self, iteration: int, log_joint: float) -> None:
        labels = self.chain.labels
        offsets, log_joints = self.chain.independent_parts(log_joint)
        better = log_joints > self.best_log_joints
        if better.all():
            self.best[:] = labels
        elif better.any():
            np.copyto(self.best, labels, where=np.repeat(better, np.diff(offsets)))
        self.best_log_joints = np.maximum(log_joints, self.best_log_joints)
        if iteration in self.counted:
            self._count_present_labels()

    def _count_present_labels(self) -> None:
        self.count += 1
        if self.binary:
            self.votes += self.chain.labels
        else:
            _vote(self.chain.labels, self.votes, self.leaders)

    def majority(self) -> Array:
        """Each site's commonest label; the present one until a sample has been counted."""
        if not self.count:
            return self.chain.labels
        if self.binary:
            return (self.votes > self.count // 2).astype(self.chain.labels.dtype)
        return self.leaders

    def marginals(self) -> Array:
        """(n,) shares of 1 for two labels, else (n, labels) shares of each."""
        return self.votes / self.count

    def state(self) -> Arrays:
        return {
            "count": np.asarray(self.count),
            # A signed type that holds minus the count holds the count less one.
            "votes": self.votes.astype(np.min_scalar_type(-self.count - 1)),
            "leaders": self.leaders,
            "best": self.best,
            "best_log_joints": self.best_log_joints,
        }

    def restore(self, state: Arrays, done: int, counted: range) -> None:
        """`done` is the last iteration that was added, while those `counted` were to vote."""
        self.count = int(state["count"])
        require(self.count == sum(iteration in counted for iteration in range(done + 1)))
        last_label = self.chain.label_count - 1
        for name, most in ("votes", self.count), ("leaders", last_label), ("best", last_label):
            own = getattr(self, name)
            own[:] = expect(state[name], own.dtype, own.shape, 0, most)
        _, parts = self.chain.independent_parts(0.0)
        self.best_log_joints = expect(state["best_log_joints"], float, parts.shape)
        self._adapt_to_new_length(done, counted.start)

    def _adapt_to_new_length(self, done: int, first_voter: int) -> None:
        """A run of another length would have counted other samples. Only their sum was kept, so
        the past ones stay or go together."""
        wanted = self.counted
        if wanted.start > done:
            self.count = 0
            self.votes[:] = 0
            self.leaders[:] = 0
        elif self.count:
            self.counted = range(first_voter, wanted.stop, wanted.step)
        else:
            self.counted = range(done, wanted.stop, wanted.step)
            self._count_present_labels()


class Decode(Option, ABC):
    def counted(self, total: int) -> range:
        """The iterations whose samples estimate marginals: by default the second half."""
        return range(min(total // 2 + 1, total), total + 1)

    @abstractmethod
    def __call__(self, samples: Samples) -> Array: ...


class LastSample(Decode):
    """The state in which the chain ends."""

    def __call__(self, samples: Samples) -> Array:
        return samples.chain.labels


class BestSample(Decode):
    """Minimum risk under 0-1 cost: the most probable sample, for tags sentence by sentence."""

    def __call__(self, samples: Samples) -> Array:
        return samples.best


@dataclass(frozen=True)
class MinimumBayesRisk(Decode):
    """Minimum risk under Hamming cost: each site's commonest label.

    Every `thin`-th sample counts, after `burn_in` iterations (a share of the run if below 1).
    """

    burn_in: float = 0
    thin: int = 1

    def __post_init__(self) -> None:
        if not (is_number(self.burn_in) and 0 <= self.burn_in < 1):
            check_integer("decode.burn_in", self.burn_in, 0)  # type: ignore[arg-type]
        check_integer("decode.thin", self.thin, 1)

    def counted(self, total: int) -> range:
        skipped = int(self.burn_in * total if self.burn_in < 1 else self.burn_in)
        if skipped and skipped >= total:
            raise InputError(f"decode.burn_in={skipped} leaves none of the {total} iterations")
        return range(min(skipped + 1, total), total + 1, self.thin)

    def __call__(self, samples: Samples) -> Array:
        return samples.majority()
