"""The config's keys, with their types and defaults. docs/config.md describes each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from segmenter.documents.options import ReadOptions, key

_SEGMENTING: Any = {"tasks": "segment", "effect": "train apply"}
_TRAINING: Any = {"effect": "train"}


@dataclass
class Data(ReadOptions):
    name: str = "???"
    punctuation: bool = key(False, **_SEGMENTING)
    rules: Any = key([], **_SEGMENTING)
    patterns: Any = key([], **_SEGMENTING)
    repeats: str | None = key(tasks="segment", **_TRAINING)
    size: Any = key(tasks="segment")
    shuffle: int | None = key(tasks="segment")
    hold_out: Any = key(tasks="segment", modes="train")


@dataclass
class Supervision:
    sentences: str | None = key(path=True, tasks="segment gloss", modes="train")
    lexicon: Any = key(path=True, tasks="gloss", modes="train apply")
    words: str | None = key(path=True, tasks="segment", modes="train apply")
    phrases: str | None = key(path=True, tasks="segment", modes="train")
    gold_part: Any = key(tasks="segment", modes="train")
    word_weight: float = key(0.5, needs="supervision.words")
    whole_words: bool = key(False, needs="supervision.words")
    encoding: str | None = None
    project: bool = True
    take_back: Any = key([], modes="train", needs="revise")
    redo: Any = key([], modes="train", needs="revise")


@dataclass
class Select:
    reference: str | None = key(path=True, tasks="segment", modes="train evaluate stats")
    ratio: float | None = key(tasks="segment", modes="train evaluate stats")
    tokens: Any = key(needs="select.ratio select.reference")
    lowercase: bool = key(False, needs="select.ratio select.reference")


@dataclass
class Checkpoint:
    seconds: float = key(300, **_TRAINING)


@dataclass
class Tracking:
    uri: str | None = "${oc.env:MLFLOW_TRACKING_URI,sqlite:///mlflow.db}"
    experiment: str = "segmenter"


@dataclass
class Schema:
    iterations: int = key(100, **_TRAINING)
    anneal_iterations: int | None = key(**_TRAINING)
    seed: int = key(0, **_TRAINING)
    mode: str = "train"
    model_path: str | None = key(path=True)
    predicted: str | None = key(path=True)
    resume: str | None = key(path=True)
    revise: str | None = key(path=True)
    repeat: str | None = None
    morphemes: bool = key(False, tasks="segment")
    data: Data = field(default_factory=Data)
    supervision: Supervision = field(default_factory=Supervision)
    select: Select = field(default_factory=Select)
    objective: str | None = None
    separator: str | None = key(tasks="segment")
    report: bool = True
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    tracking: Tracking = field(default_factory=Tracking)


def _declared(section: Any, prefix: str = "") -> Iterator[tuple[str, Mapping[str, Any]]]:
    for each in fields(section):
        if is_dataclass(each.type):
            yield from _declared(each.type, f"{prefix}{each.name}.")
        else:
            yield prefix + each.name, {"type": each.type, **each.metadata}


# What `key` says of each, and its type.
KEYS = dict(_declared(Schema))
SECTIONS = {name.rpartition(".")[0] for name in KEYS if "." in name}


def register() -> None:
    """The top level is no closed class, since users may put labels of their own there."""
    from hydra.core.config_store import ConfigStore

    ConfigStore.instance().store("schema", vars(Schema()))
