"""The one loop that drives any chain."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.errors import InputError
from segmenter.mcmc.chain import Chain, Record
from segmenter.mcmc.checkpoint import Checkpoint, held_signals
from segmenter.mcmc.convergence import mixing_metrics
from segmenter.mcmc.estimates import Decode, Samples
from segmenter.mcmc.schedules import Schedule
from segmenter.storage import Header, blaming, nest, require, unnest

Callback = Callable[[Record], object]
_ALWAYS_RECORDED = {"tau", "log_joint", "nbc", "sweep_seconds"}


class Loop:
    """A chain, its generator and its past.

    `describe` adds the task's own figures to each record. It alone may know the gold labels.
    The schedule spans the first `anneal_iterations`, and its last tau holds after them.
    """

    def __init__(
        self,
        chain: Chain,
        schedule: Schedule,
        iterations: int,
        counted: range,
        rng: np.random.Generator,
        describe: Callable[[Samples], Record],
    ) -> None:
        self.chain, self.schedule, self.iterations = chain, schedule, iterations
        self.anneal_iterations = iterations
        self.rng, self.describe = rng, describe
        self.samples = Samples(chain, counted)
        self.history: list[Record] = []

    def run(self, callback: Callback | None, checkpoint: Checkpoint | None) -> None:
        """Pass a record an iteration to `callback`, those of a restored past first.

        With a checkpoint, a signal or an exception from `callback` saves the run on its way.
        """
        callback = callback or (lambda record: None)
        for record in self.history:
            callback(record)
        while len(self.history) <= self.iterations:
            with held_signals(checkpoint is not None) as held:
                self.history.append(self._advance())
                stopping = True
                try:
                    callback(self.history[-1])
                    stopping = len(self.history) > self.iterations
                finally:
                    if checkpoint and (stopping or held or checkpoint.due()):
                        checkpoint.save(*self.state())

    def _tau(self, iteration: int) -> float:
        last = max(self.anneal_iterations, 1)
        return float(self.schedule(min(max(iteration, 1), last), last))

    def _advance(self) -> Record:
        iteration, chain = len(self.history), self.chain
        tau = self._tau(iteration)
        before: Array = chain.labels.copy()
        started = time.perf_counter()
        diagnostics = chain.sweep(tau, self.rng) if iteration else {}
        seconds = time.perf_counter() - started if iteration else 0.0
        if iteration:
            chain.settle()
        log_joint = chain.log_joint()
        self.samples.add(iteration, log_joint)
        return {
            "iteration": iteration,
            "tau": tau,
            "log_joint": log_joint,
            "nbc": int(np.count_nonzero(before != chain.labels)),
            "sweep_seconds": seconds,
            **self.describe(self.samples),
            **diagnostics,
        }

    def summary(self) -> Record:
        """The last iteration's NBC and tau, the time of all the sweeps, and how they mixed."""
        seconds = sum(record["sweep_seconds"] for record in self.history)
        last = self.history[-1]
        summary = {"nbc": last["nbc"], "tau": last["tau"], "sampling_seconds": seconds}
        return summary | mixing_metrics(self.history)

    def state(self) -> tuple[Header, Arrays]:
        counted = self.samples.counted
        header = {
            "rng": self.rng.bit_generator.state,
            "history": self.history,
            "anneal_iterations": self.anneal_iterations,
            "counted": [counted.start, counted.stop, counted.step],
        }
        return header, nest("chain", self.chain.state()) | nest("samples", self.samples.state())

    def restore(self, header: Header, arrays: Arrays) -> None:
        self.rng.bit_generator.state = header["rng"]
        self.history = header["history"]
        self.anneal_iterations = int(header["anneal_iterations"])
        done = len(self.history) - 1
        require(done >= 0)
        if done > self.iterations:
            raise InputError(
                f"the checkpoint has {done} iterations, more than the {self.iterations} asked for"
            )
        for iteration, record in enumerate(self.history):
            require(record["iteration"] == iteration and record.keys() >= _ALWAYS_RECORDED)
        for record in self.history + header["notes"].get("candidates", []):
            require(set(map(type, record.values())) <= {int, float})
        self.chain.restore(unnest("chain", arrays))
        self.samples.restore(unnest("samples", arrays), done, range(*header["counted"]))


@dataclass(frozen=True)
class Plan:
    """How to run a chain, and whom to tell."""

    anneal: Schedule
    decode: Decode
    iterations: int
    seed: int
    callback: Callback | None = None
    checkpoint: Checkpoint | None = None
    anneal_iterations: int | None = None

    @cached_property
    def notes(self) -> Header:
        """Whatever is put here is saved with each checkpoint, and comes back with it."""
        return self.checkpoint.notes if self.checkpoint else {}

    def run(
        self,
        start: Callable[[np.random.Generator, bool], Chain],
        describe: Callable[[Samples], Record],
    ) -> Loop:
        """`start` makes the chain; its flag says that a checkpoint will overwrite the state."""
        saved = self.checkpoint.load() if self.checkpoint else None
        rng, counted = np.random.default_rng(self.seed), self.decode.counted(self.iterations)
        chain = start(rng, saved is not None)
        loop = Loop(chain, self.anneal, self.iterations, counted, rng, describe)
        if self.anneal_iterations is not None:
            loop.anneal_iterations = self.anneal_iterations
        if saved and self.checkpoint:
            header, arrays = saved
            with blaming(self.checkpoint.path, "checkpoint"):
                loop.restore(self._migrated(header), arrays)
        loop.run(self.callback, self.checkpoint)
        return loop

    def _migrated(self, header: Header) -> Header:
        """Before version 3 a run could not change its length, which therefore tells the rest."""
        if header["version"] >= 3:
            return header
        iterations = header["settings"]["iterations"]
        counted = self.decode.counted(iterations)
        return header | {
            "anneal_iterations": iterations,
            "counted": [counted.start, counted.stop, counted.step],
        }
