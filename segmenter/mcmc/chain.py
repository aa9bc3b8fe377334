"""What the loop needs from a Markov chain."""

from abc import ABC, abstractmethod

import numpy as np

from segmenter.arrays import Array, Arrays

Record = dict[str, float]


class Chain(ABC):
    """A state that sweeps change in place.

    Attributes
    ----------
    labels : (n,)
        Boundary bits or tag ids, each below `label_count`.
    """

    labels: Array
    label_count: int = 2

    @abstractmethod
    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        """Resample every free label once. Returns the sampler's own diagnostics."""

    def settle(self) -> None:  # noqa: B027
        """Bring up to date what is derived from the labels. Must follow every sweep."""

    @abstractmethod
    def log_joint(self) -> float:
        """The untempered log probability of the data and the labels."""

    def independent_parts(self, log_joint: float) -> tuple[Array, Array]:
        """The offsets of the stretches that are independent, and each one's log joint."""
        return np.array([0, len(self.labels)]), np.array([log_joint])

    @abstractmethod
    def state(self) -> Arrays:
        """Enough for `restore` to continue bit for bit."""

    @abstractmethod
    def restore(self, state: Arrays) -> None: ...
