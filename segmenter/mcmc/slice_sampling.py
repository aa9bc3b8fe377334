"""Sampling one real number from a density that is known only up to a constant."""

from collections.abc import Callable

import numpy as np

_WIDTH = 1.0


def slice_sample(
    log_density: Callable[[float], float], present: float, rng: np.random.Generator
) -> float:
    """One step of Neal's (2003) sampler, by stepping out and shrinking. The density must fall to
    nothing on both sides."""
    level = log_density(present) - rng.exponential()
    low = present - _WIDTH * rng.random()
    high = low + _WIDTH
    while log_density(low) > level:
        low -= _WIDTH
    while log_density(high) > level:
        high += _WIDTH
    while True:
        proposed = rng.uniform(low, high)
        # At a huge tau, rounding may leave nothing in the slice but the present point.
        if proposed == present or log_density(proposed) > level:
            return proposed
        if proposed < present:
            low = proposed
        else:
            high = proposed
