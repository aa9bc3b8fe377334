"""The type sampler against the annealed pointwise chain, and how well it mixes."""

from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean

import numpy as np
from joblib import Parallel, delayed

import segmenter as sg
from segmenter.mcmc.convergence import effective_size, r_hat
from segmenter.pipeline.data.corpora import locate

# The corpus, its model, the log joint to reach, and the annealed iterations to compare with.
_CASES = (
    ("brent", sg.DirichletProcess(gamma=0.3, s=20), -198_150, 20_000),
    ("cbt", sg.DirichletProcess(gamma=0.2, s=1000), -1_655_000, 10_000),
)


def _history(corpus: str, model: sg.DirichletProcess, **settings: object) -> list[dict]:
    lines = [line.replace(" ", "") for line in sg.read_lines(locate(corpus)["path"])]
    return sg.Segmenter(model=model, base=sg.UnigramBase(), **settings).fit(lines).result.history


def _seconds(history: list[dict]) -> list[float]:
    return list(accumulate(record["sweep_seconds"] for record in history))


def speed() -> Iterator[str]:
    """The three seeds of the type sampler run before and after the annealed chain."""
    for corpus, model, least, iterations in _CASES:
        own = [_history(corpus, model, sampler=sg.TypeSampler(), seed=seed) for seed in (0, 1)]
        annealed = _history(corpus, model, anneal=sg.LinearSchedule(), iterations=iterations)
        own.append(_history(corpus, model, sampler=sg.TypeSampler(), seed=2))
        joints = np.mean([[record["log_joint"] for record in each] for each in own], axis=0)
        seconds = np.mean([_seconds(each) for each in own], axis=0)
        their_joint, their_seconds = annealed[-1]["log_joint"], _seconds(annealed)[-1]
        passed = int(np.argmax(joints > their_joint))
        yield f"{corpus}: {joints[-1]:,.0f} after 100 iterations (at least {least:,})"
        yield (
            f"{corpus}: {seconds[-1]:.2f} s, against {their_seconds:.0f} s for {their_joint:,.0f}: "
            f"{their_seconds / seconds[-1]:.0f} times as quick (at least 15)"
        )
        yield (
            f"{corpus}: passes that at iteration {passed}, after {seconds[passed]:.2f} s: "
            f"{their_seconds / seconds[passed]:.0f} times as soon (the goal is 100)"
        )


def convergence() -> Iterator[str]:
    corpus, model, *_ = _CASES[0]
    starts = sg.RandomInit(), sg.NoBoundaries(), sg.AllBoundaries(), sg.RandomInit(0.6)
    histories = Parallel(-1)(
        delayed(_history)(
            corpus, model, sampler=sg.TypeSampler(), init=init, seed=seed, iterations=30_000
        )
        for seed, init in enumerate(starts)
    )
    joints = np.array([[record["log_joint"] for record in each] for each in histories])
    for iterations in 100, 1000, 3000, 10_000, 30_000:
        draws = joints[:, iterations // 2 + 1 : iterations + 1]
        seconds = fmean(_seconds(each)[iterations] for each in histories)
        yield (
            f"{iterations:,} iterations, {seconds:.0f} s a chain: R-hat {r_hat(draws):.2f} "
            f"(the goal is 1.05), ESS {effective_size(draws):.0f}, mean {draws.mean():,.0f}, "
            f"chains {np.ptp(draws.mean(axis=1)):.0f} apart"
        )
