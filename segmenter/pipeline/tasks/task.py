"""What every task is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from segmenter.mcmc.chain import Record
from segmenter.mcmc.loop import Callback
from segmenter.pipeline.config import Config
from segmenter.pipeline.tasks.selection import Judge
from segmenter.report.excerpts import EXCERPT_SIZE, SegmentedText, TaggedText
from segmenter.report.interlinear import GlossedText
from segmenter.segmentation.methods import Progress

_Item = TypeVar("_Item")

NOTHING_NEW = "nothing new was given"


@dataclass
class Workplace:
    """Files are written into `out`, and move to `folder` only when all are whole.

    Attributes
    ----------
    snapshot
        Where the project's work is kept as the run first read it.
    draft
        One to go on from, in place of that of the run which is revised.
    """

    config: Config
    folder: Path
    out: Path
    checkpoint: Path
    input_hashes: dict[str, str]
    judge: Judge
    callback: Callback
    progress: Progress
    snapshot: Path
    draft: Path | None = None


@dataclass
class Outcome:
    metrics: Record
    text: SegmentedText | TaggedText | GlossedText
    history: list[Record] = field(default_factory=list)
    candidates: list[Record] = field(default_factory=list)
    remark: str = ""
    test: SegmentedText | None = None


class Task(ABC):
    """A method for each mode."""

    def __init__(self, place: Workplace) -> None:
        self.place, self.config, self.out = place, place.config, place.out

    @staticmethod
    @abstractmethod
    def build(config: Config) -> Any:
        """The model that the config describes, not yet trained."""

    @abstractmethod
    def train(self) -> Outcome: ...

    @abstractmethod
    def apply(self, model: Any) -> Outcome: ...

    @abstractmethod
    def evaluate(self) -> Outcome: ...

    def stats(self) -> Outcome:
        raise NotImplementedError

    @property
    def chain_keywords(self) -> dict[str, Any]:
        return {
            "callback": self.place.callback,
            "checkpoint": self.place.checkpoint,
            "checkpoint_seconds": self.config.checkpoint.seconds,
        }


def known(values: Iterable[_Item | None]) -> list[_Item] | None:
    """Gold is there for every sentence or for none."""
    return [value for value in values if value is not None] or None


def keeping(
    items: Iterable[_Item], kept: list[_Item], size: Callable[[_Item], int | None]
) -> Iterator[_Item]:
    """Pass items on. Keep the first for the report, and all whose size is None for scoring."""
    total = 0
    for item in items:
        if total < EXCERPT_SIZE:
            kept.append(item)
            total += size(item) or 0
        yield item
