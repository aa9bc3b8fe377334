"""Whether chains have mixed, by the statistics of Vehtari et al. (2021).

They are computed here because ArviZ takes longer to import than a short run does to sample. The
tests check them against it. Draws are arrays of (chains, draws).
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Record

R_HAT_LIMIT = 1.05
_FEWEST_DRAWS = 4


class Diagnosis(NamedTuple):
    """Of the log joint, in so many `chains` of so many `draws` each."""

    r_hat: float
    ess: float
    chains: int
    draws: int

    @property
    def has_mixed(self) -> bool:
        return self.r_hat < R_HAT_LIMIT


def kept_records(history: Sequence[Record]) -> list[Record]:
    """The second half of a chain, or nothing if tau changes in it and so there is no one target."""
    sampled = [record for record in history if "log_joint" in record]
    kept = sampled[(len(sampled) + 1) // 2 :]
    return kept if len({record["tau"] for record in kept}) == 1 else []


def log_joint_draws(histories: Sequence[Sequence[Record]]) -> Array | None:
    """Of runs of one setting. A run's further chains are its `log_joint_2` and so on."""
    chains = []
    for history in histories:
        kept = kept_records(history)
        if len(kept) < _FEWEST_DRAWS:
            return None
        chains += [[record[key] for record in kept] for key in chain_keys(kept[0])]
    if len({len(chain) for chain in chains}) != 1:
        return None
    return np.array(chains)


def chain_keys(record: Record) -> list[str]:
    """Those of the log joint of each of a run's chains."""
    keys = ["log_joint"]
    while f"log_joint_{len(keys) + 1}" in record:
        keys.append(f"log_joint_{len(keys) + 1}")
    return keys


def diagnose(histories: Sequence[Sequence[Record]]) -> Diagnosis | None:
    """None if the runs are too short, anneal to their ends, or all stand still in one state."""
    draws = log_joint_draws(histories)
    if draws is None or np.ptp(_split(draws)) == 0 or not np.isfinite(draws).all():
        return None
    # Chains that stand still in different states have an infinite R-hat, which JSON lacks.
    worst = float(draws.size)
    return Diagnosis(min(r_hat(draws), worst), effective_size(draws), *draws.shape)


def mixing_metrics(history: Sequence[Record]) -> Record:
    """Those of one run."""
    diagnosis = diagnose([history])
    return {"r_hat": diagnosis.r_hat, "ess": diagnosis.ess} if diagnosis else {}


def _split(draws: Array) -> Array:
    """Each half as a chain of its own, so that a drift shows as disagreement."""
    half = draws.shape[1] // 2
    return np.concatenate((draws[:, :half], draws[:, -half:]))


def _rank_normalised(draws: Array) -> Array:
    """Each draw's normal quantile by its rank among all. Ties share their mean rank."""
    _, places, counts = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    shares = (ranks - 3 / 8) / (draws.size + 1 / 4)  # Blom's offsets
    quantiles = np.array([NormalDist().inv_cdf(share) for share in shares.tolist()])
    return quantiles[places].reshape(draws.shape)


def _plain_r_hat(draws: Array) -> float:
    length = draws.shape[1]
    within = draws.var(axis=1, ddof=1).mean()
    between = draws.mean(axis=1).var(ddof=1)
    if within == 0:
        return math.inf if between else 1.0
    return math.sqrt((length - 1) / length + between / within)


def r_hat(draws: Array) -> float:
    """Rank-normalised split R-hat: the larger of those for the location and for the spread."""
    halves = _split(draws)
    distances = np.abs(halves - np.median(halves))
    return max(_plain_r_hat(_rank_normalised(halves)), _plain_r_hat(_rank_normalised(distances)))


def autocovariances(draws: Array) -> Array:
    """Of each chain, at each lag from 0."""
    length = draws.shape[1]
    spectrum = np.fft.rfft(draws - draws.mean(axis=1, keepdims=True), 2 * length)
    return np.fft.irfft(np.abs(spectrum) ** 2)[:, :length] / length


def effective_size(draws: Array) -> float:
    """The bulk effective sample size: how many independent draws would tell as much."""
    halves = _rank_normalised(_split(draws))
    length = halves.shape[1]
    covariances = autocovariances(halves).mean(axis=0)
    within = covariances[0] * length / (length - 1)
    variance = covariances[0] + halves.mean(axis=1).var(ddof=1)
    correlations = 1 - (within - covariances) / variance
    correlations[0] = 1
    # Geyer's rule: the sums of neighbouring lags are positive and fall, until noise takes over.
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    trusted = 0
    while 2 * trusted + 4 < length and pairs[trusted] > 0:
        trusted += 1
    remainder = correlations[2 * trusted]
    if pairs[trusted] < 0:
        remainder = max(remainder, 0)
    steps_a_draw = 2 * np.minimum.accumulate(pairs[:trusted]).sum() - 1 + remainder
    return float(halves.size / max(steps_a_draw, 1 / math.log10(halves.size)))
