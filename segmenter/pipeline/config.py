"""A run's config as plain data. Nothing here needs a model."""

from collections.abc import Iterator
from typing import Any

Config = dict[str, Any]
Choices = dict[str, str | None]  # each group's option

GROUPS = ("data", "model", "base", "init", "sampler", "anneal", "decode", "experiment")
MINIMISED = ("ratio_gap", "log_joint_gap", "marginal_error", "sampling_seconds")
# Keys that a run.json may lack, with the values that give what its release did.
_ADDED_KEYS: Config = {
    "data": {"rules": [], "patterns": [], "letters": [], "repeats": None, "field": None},
    "supervision": {"whole_words": False, "encoding": None, "phrases": None},
    "morphemes": False,
    "revise": None,
}


def brought_up_to_date(config: Config) -> Config:
    return config | {
        key: default | config.get(key, {})
        if isinstance(default, dict)
        else config.get(key, default)
        for key, default in _ADDED_KEYS.items()
    }


def flatten(config: Config, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def sign(objective: str) -> int:
    """1 if more is better, else -1."""
    return -1 if objective in MINIMISED else 1
