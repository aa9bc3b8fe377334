"""A run's config, with types. Nothing here needs a model."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

from segmenter.pipeline.schema import KEYS, Schema

Plain = dict[str, Any]  # as JSON or YAML has it
Choices = dict[str, str | None]  # each group's option

OPTION_GROUPS = ("model", "base", "init", "sampler", "anneal", "decode")
GROUPS = ("data", *OPTION_GROUPS, "experiment")
MINIMISED = ("ratio_gap", "log_joint_gap", "marginal_error", "sampling_seconds")
PATHS = (
    "model.weights",
    "model.grammar",
    "model.segmenter",
    "init.path",
    *(key for key, about in KEYS.items() if about.get("path")),
)
# They say how a run is recorded, and change none of its results.
BOOKKEEPING = ("tracking.", "checkpoint.", "report", "resume", "repeat")


@dataclass
class Config(Schema):
    """Attributes
    ----------
    options
        For each of the `OPTION_GROUPS`, the `_target_` and the arguments of its class.
    labels
        The keys that the user has added at the top level.
    """

    options: dict[str, Any] = field(default_factory=dict)
    labels: Plain = field(default_factory=dict)

    @classmethod
    def from_plain(cls, plain: Plain) -> "Config":
        """A missing key gets its default, which does what the releases without it did."""
        declared = vars(_section(Schema, plain))
        options = {key: plain[key] for key in OPTION_GROUPS if key in plain}
        labels = {key: plain[key] for key in plain if key not in declared and key not in options}
        return cls(**declared, options=options, labels=labels)

    def plain(self) -> Plain:
        plain = asdict(self)
        options = plain.pop("options")
        labels = plain.pop("labels")
        return plain | options | labels

    def flat(self) -> Plain:
        """By the keys as they are typed, such as `model.gamma`."""
        return dict(flatten(self.plain()))

    def changed(self, values: Mapping[str, object]) -> "Config":
        """A copy with these values for keys as they are typed."""
        plain = self.plain()
        for key, value in values.items():
            *sections, leaf = key.split(".")
            section: Any = plain
            for name in sections:
                section = section[name]
            section[int(leaf) if isinstance(section, list) else leaf] = deepcopy(value)
        return Config.from_plain(plain)

    def argument(self, group: str, name: str) -> Any:
        """Of the group's option, or None if that has no such argument."""
        option = self.options.get(group)
        return option.get(name) if isinstance(option, dict) else None

    def paths(self) -> dict[str, Path]:
        """Of the files that a run reads. Those of a list have their index after its key."""
        paths: dict[str, Path] = {}
        for key, value in self.flat().items():
            if is_path(key, value) and isinstance(value, list):
                paths |= {f"{key}.{index}": Path(str(each)) for index, each in enumerate(value)}
            elif is_path(key, value) and value:
                paths[key] = Path(str(value))
        return paths


def _section(kind: Any, plain: Plain) -> Any:
    values = {}
    for each in fields(kind):
        if each.name not in plain:
            continue
        if is_dataclass(each.type):
            values[each.name] = _section(each.type, plain[each.name])
        else:
            values[each.name] = plain[each.name]
    return kind(**values)


def listed(value: Any) -> list[Any]:
    """For a key that takes one value or several."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def is_bookkeeping(key: str) -> bool:
    section, dot, _ = key.partition(".")
    return section + dot in BOOKKEEPING


def is_path(key: str, value: object) -> bool:
    is_name = key == "model.grammar" and str(value).isidentifier()
    return key in PATHS and value is not None and not is_name


def flatten(plain: Plain, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in plain.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def sign(objective: str) -> int:
    """1 if more is better, else -1."""
    return -1 if objective in MINIMISED else 1


def masked(text: str) -> str:
    """Without a URI's password: up to the last @, since it may hold one."""
    return re.sub(r"(://[^/:\s]+):(?!\d+/)\S+@", r"\1:***@", text)
