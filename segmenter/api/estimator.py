"""What the models share: their settings, their file, and running a chain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from segmenter import storage
from segmenter.arrays import Array, Arrays
from segmenter.errors import InputError, check_integer, warn
from segmenter.mcmc.checkpoint import Checkpoint
from segmenter.mcmc.estimates import Decode, LastSample
from segmenter.mcmc.loop import Callback, Plan
from segmenter.mcmc.options import Option
from segmenter.mcmc.schedules import ConstantSchedule, Schedule
from segmenter.storage import Header, PathLike

CHECKPOINT_SECONDS = 300.0
_Item = TypeVar("_Item")


@dataclass(kw_only=True)
class Saved(ABC):
    """Settings as scikit-learn has them, and a file that holds those and what was learnt."""

    task: ClassVar[str]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn asks for them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **changes: Any) -> Self:
        """Change arguments, or with `model__gamma` an option's. What was fitted is forgotten."""
        arguments = self.get_params()
        for key, value in changes.items():
            name, nested, inner = key.partition("__")
            if name not in arguments or (
                nested and inner not in getattr(arguments[name], "__dataclass_fields__", ())
            ):
                raise InputError(f"{key} is not an argument of this {type(self).__name__}")
            arguments[name] = replace(arguments[name], **{inner: value}) if nested else value
        vars(self).update(vars(type(self)(**arguments)))
        return self

    def _settings(self) -> Header:
        return {
            key: value.describe() if isinstance(value, Option) else value
            for key, value in self.get_params().items()
        }

    @staticmethod
    def _arguments(settings: Header) -> dict[str, Any]:
        """The inverse of `_settings`. A saved model needs none of its options to be applied, so
        one whose class is another program's is left at its default."""
        return {
            key: Option.rebuild(value) if isinstance(value, dict) else value
            for key, value in settings.items()
            if not isinstance(value, dict) or Option.rebuild(value)
        }

    def save(self, path: PathLike) -> None:
        """Write the trained model, for `segmenter.load`."""
        header, arrays = self._contents()
        own = {"task": self.task, "settings": self._settings()}
        storage.write(path, "model", own | header, arrays)

    @classmethod
    def _from_contents(cls, header: Header, arrays: Arrays) -> Self:
        loaded = cls(**cls._arguments(header["settings"]))
        loaded._restore(header, arrays)
        return loaded

    @abstractmethod
    def _contents(self) -> tuple[Header, Arrays]: ...

    @abstractmethod
    def _restore(self, header: Header, arrays: Arrays) -> None: ...


@dataclass(kw_only=True)
class Estimator(Saved):
    """One that runs a chain."""

    anneal: Schedule = ConstantSchedule()
    decode: Decode = LastSample()
    iterations: int = 100
    anneal_iterations: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_kind("anneal", self.anneal, Schedule, "LinearSchedule()")
        check_kind("decode", self.decode, Decode, "MinimumBayesRisk()")
        check_integer("iterations", self.iterations, 0)
        if self.anneal_iterations is not None:
            check_integer("anneal_iterations", self.anneal_iterations, 0)
        check_integer("seed", self.seed, 0)
        self.decode.counted(self.iterations)

    def _settings(self) -> Header:
        settings = super()._settings()
        if self.anneal_iterations is None:
            del settings["anneal_iterations"]  # stored drafts are found by a hash of the settings
        return settings

    def _plan(
        self,
        callback: Callback | None,
        path: PathLike | None,
        seconds: float,
        fingerprint: Callable[[], str],
    ) -> Plan:
        """With a checkpoint at `path`, if given, that belongs to the data's `fingerprint`."""
        checkpoint = (
            None if path is None else Checkpoint(path, seconds, fingerprint(), self._settings())
        )
        return Plan(
            self.anneal,
            self.decode,
            self.iterations,
            self.seed,
            callback,
            checkpoint,
            self.anneal_iterations,
        )


def check_kind(key: str, value: object, kind: Any, example: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{key} must be an object such as segmenter.{example}, not {value!r}")


def like_input(source: Iterable[object], results: Iterator[_Item]) -> Any:
    """A list for any collection that has a size, and a lazy iterator for anything that streams."""
    return list(results) if isinstance(source, Sized) else results


def warn_of_unknown(items: str, unknown: Array, usual_share: float) -> None:
    """A few unknown items prove nothing in a short text."""
    if np.count_nonzero(unknown) > usual_share * len(unknown) + 5:
        warn(
            f"{unknown.mean():.0%} of the text's {items} are unknown to the model: was it trained "
            "on another language, script or format?"
        )
