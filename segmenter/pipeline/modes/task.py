"""What every mode is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from segmenter.corpus import hyphens
from segmenter.mcmc.chain import Record
from segmenter.mcmc.loop import Callback
from segmenter.pipeline.config import Config
from segmenter.pipeline.run.selection import Judge
from segmenter.report.excerpts import SegmentedText, TaggedText
from segmenter.segmentation.methods import Progress

_Item = TypeVar("_Item")


@dataclass
class Task:
    config: Config
    folder: Path
    judge: Judge
    callback: Callback
    progress: Progress


@dataclass
class Outcome:
    metrics: Record
    text: SegmentedText | TaggedText
    history: list[Record] = field(default_factory=list)
    candidates: list[Record] = field(default_factory=list)
    remark: str = ""


def known(values: list[_Item | None]) -> list[_Item] | None:
    """Gold is there for every sentence or for none."""
    return [value for value in values if value is not None] or None


def word_level(gold: list[str] | None, morphemes: bool) -> list[str] | None:
    return [hyphens.levels(line).words for line in gold] if gold and morphemes else gold
