"""Annealing schedules: the inverse temperature tau of each iteration."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from segmenter.errors import check_integer, check_positive
from segmenter.mcmc.options import Option


class Schedule(Option, ABC):
    @abstractmethod
    def __call__(self, iteration: int, total: int) -> float:
        """Tau for `iteration`, which counts from 1 to `total`."""


@dataclass(frozen=True)
class ConstantSchedule(Schedule):
    """The same tau throughout; 1 samples the posterior itself."""

    tau: float = 1.0

    def __post_init__(self) -> None:
        check_positive("anneal.tau", self.tau)

    def __call__(self, iteration: int, total: int) -> float:
        return self.tau


@dataclass(frozen=True)
class _Ramp(Schedule):
    start: float = 0.1
    end: float = 1.0

    def __post_init__(self) -> None:
        check_positive("anneal.start", self.start)
        check_positive("anneal.end", self.end)

    def between(self, share: float) -> float:
        return (1 - share) * self.start + share * self.end


def _share(number: int, total: int) -> float:
    """From 0 at the first of `total` to 1 at the last; a lone one is the last."""
    return (number - 1) / (total - 1) if total > 1 else 1.0


class LinearSchedule(_Ramp):
    """Equal differences from `start` to `end`."""

    def __call__(self, iteration: int, total: int) -> float:
        return self.between(_share(iteration, total))


class GeometricSchedule(_Ramp):
    """Equal ratios from `start` to `end`."""

    def __call__(self, iteration: int, total: int) -> float:
        share = _share(iteration, total)
        return self.start ** (1 - share) * self.end**share


@dataclass(frozen=True)
class StepSchedule(_Ramp):
    """`steps` evenly spaced values from `start` to `end`, each held equally long."""

    steps: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("anneal.steps", self.steps, 1)

    def __call__(self, iteration: int, total: int) -> float:
        steps = min(self.steps, total)
        return self.between(_share((iteration - 1) * steps // total + 1, steps))


@dataclass(frozen=True)
class IncrementSchedule(Schedule):
    """`start`, then `step` more each iteration, without a ceiling."""

    start: float = 0.1
    step: float = 0.1

    def __post_init__(self) -> None:
        check_positive("anneal.start", self.start)
        check_positive("anneal.step", self.step)

    def __call__(self, iteration: int, total: int) -> float:
        return self.start + (iteration - 1) * self.step
