"""`model=cues`: rounds of cues, the chain, and more rounds."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from segmenter.arrays import Array, logistic
from segmenter.corpus.corpus import FREE
from segmenter.corpus.rules import TextRules
from segmenter.errors import InputError, check_integer, warn
from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import mixing_metrics
from segmenter.segmentation.bayes.bases.options import Base
from segmenter.segmentation.bayes.method import MAX_LATTICE_CORPUS
from segmenter.segmentation.bayes.models import PitmanYorBigram
from segmenter.segmentation.bayes.samplers import Sampler
from segmenter.segmentation.cues import chain, conventions
from segmenter.segmentation.cues.network import SHIPPED, Network, Weights
from segmenter.segmentation.cues.reading import Reading
from segmenter.segmentation.cues.rounds import Rounds
from segmenter.segmentation.methods import Method, Problem, SegmentationModel, Solution

# With fewer units, most words occur once.
LITTLE_TEXT = 10_000


@dataclass(frozen=True)
class CueModel(SegmentationModel):
    """`weights` is a file from `learn_weights`, in place of the shipped one. `jobs` limits the
    threads, which by default are one a core."""

    weights: str | None = None
    jobs: int | None = None
    ignores = ("init",)

    def __post_init__(self) -> None:
        if self.weights is not None:
            if not isinstance(self.weights, str | os.PathLike):
                raise InputError(f"model.weights must be a file's path, not {self.weights!r}")
            object.__setattr__(self, "weights", os.fspath(self.weights))
        if self.jobs is not None:
            check_integer("model.jobs", self.jobs, 1)

    def method(self, **options: Any) -> "CueMethod":
        return CueMethod(self, options["base"], options["sampler"] or chain.SAMPLER)


@dataclass(frozen=True)
class CueMethod(Method):
    model: CueModel
    base: Base
    sampler: Sampler

    def __post_init__(self) -> None:
        self.sampler.check(PitmanYorBigram())

    @property
    def skips_repeats(self) -> bool:
        return True

    def implied_rules(self, lines: Sequence[str]) -> TextRules:
        return conventions.implied_rules(lines)

    def check_size(self, characters: int) -> None:
        if characters > MAX_LATTICE_CORPUS:
            raise InputError(
                f"model=cues is limited to {MAX_LATTICE_CORPUS:,} characters: train on a part, "
                "then use mode=apply"
            )

    def solve(self, problem: Problem) -> Solution:
        weights, corpus = Weights.load(self.model.weights or SHIPPED), problem.corpus
        if len(corpus) < LITTLE_TEXT:
            warn(
                f"{len(corpus):,} letters, not counting repeated lines, are little to learn from: "
                f"expect many errors with fewer than {LITTLE_TEXT:,}, or give some corrected "
                "sentences"
            )
        problem.progress("counting", 0, 1)
        # BLAS would start threads of its own inside ours, and round differently with each number.
        with threadpool_limits(1):
            run = _Steps(problem, self.model.jobs)
            problem.progress("counting", 1, 1)
            problem.progress("rounds", 0, len(weights.rounds) + problem.plan.iterations)
            for number, networks in enumerate(weights.rounds):
                if number == weights.before_chain:
                    run.sample(self.base, self.sampler)
                run.weigh(number + 1, networks)
        log_odds, history = run.reading.carried_back(run.rounds.log_odds), run.history
        del run
        labels, free = corpus.constrain(log_odds > 0), corpus.constraints == FREE
        chances = np.where(free, logistic(log_odds.clip(-30, 30)), labels)
        seconds = sum(record["sweep_seconds"] for record in history)
        metrics = {"sampling_seconds": seconds} | mixing_metrics(history)
        return Solution(labels, None, chances, metrics, history)


class _Steps:
    """Numbers the rounds and the chain's iterations as one series of steps."""

    def __init__(self, problem: Problem, jobs: int | None) -> None:
        self.problem, self.reading = problem, Reading.of(problem.corpus, problem.rules.letters)
        self.rounds = Rounds(self.reading, problem.plan.seed, jobs)
        self.history: list[Record] = []

    def _log(self, record: Record) -> None:
        self.history.append(record | {"iteration": len(self.history)})
        if self.problem.plan.callback:
            self.problem.plan.callback(self.history[-1])

    def _score(self, labels: Array, types: object = None) -> Record:
        return self.problem.score((self.reading.carried_back(labels - 0.5) > 0).astype(np.uint8))

    def weigh(self, number: int, networks: list[Network]) -> None:
        before, started = self.rounds.log_odds > 0, time.perf_counter()
        self.rounds.advance(networks)
        seconds, bits = time.perf_counter() - started, self.rounds.log_odds > 0
        changed = int(np.count_nonzero(before != bits))
        own = {"iteration": 0, "round": number, "nbc": changed, "sweep_seconds": seconds}
        self._log(own | self._score(bits))

    def sample(self, base: Base, sampler: Sampler) -> None:
        plan = replace(self.problem.plan, callback=self._log)
        chain.run(self.rounds, plan, self._score, base, sampler)
