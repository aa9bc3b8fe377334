"""The charts that show whether chains have mixed."""

from collections.abc import Sequence

import numpy as np

from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import autocovariances, log_joint_draws
from segmenter.report.charts import Panel, Series

_MOST_LAGS = 100


def mixing_panels(settings: Sequence[tuple[Sequence[list[Record]], str | None]]) -> list[Panel]:
    """The trace and the autocorrelation of each chain. A setting is its runs' histories and its
    colour, or None for a colour a chain."""
    traces, correlations = [], []
    for histories, colour in settings:
        draws = log_joint_draws(histories)
        if draws is None:
            continue
        last = max(record["iteration"] for record in histories[0] if "log_joint" in record)
        iterations = np.arange(draws.shape[1]) + last + 1 - draws.shape[1]
        for chain, covariances in zip(draws, autocovariances(draws), strict=True):
            traces.append(Series("", iterations, chain, colour=colour))
            if np.ptp(chain) > 0:
                shown = covariances[: min(len(chain) // 2, _MOST_LAGS) + 1] / covariances[0]
                correlations.append(Series("", np.arange(len(shown)), shown, colour=colour))
    return [
        Panel("log joint, second half", "iteration", traces),
        Panel("autocorrelation of the log joint", "lag", correlations),
    ]
