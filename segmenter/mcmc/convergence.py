"""Whether chains agree."""

import numpy as np

from segmenter.arrays import Array


def split_r_hat(chains: Array) -> float | None:
    """Split R-hat of the second half of each row: near 1 if the rows sample one distribution.

    None if they are too short, or do not vary.
    """
    length = chains.shape[1] // 4
    if length < 2:
        return None
    halves = chains[:, -2 * length :].reshape(-1, length)
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    return float(np.sqrt((length - 1) / length + between / within)) if within else None
