"""A setting is obeyed or questioned: unknown keys are refused, and idle ones get a warning."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from hydra.utils import get_class
from omegaconf import DictConfig, OmegaConf

import segmenter
from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import GROUPS, Choices, Config, flatten

_TRAINING = (
    "model",
    "base",
    "init",
    "sampler",
    "anneal",
    "decode",
    "iterations",
    "seed",
    "experiment",
    "checkpoint",
    "data.repeats",
)


def config_folder() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(segmenter.__file__).parent
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


@cache
def _declared(path: Path) -> Config:
    contents: Any = OmegaConf.to_container(OmegaConf.load(path))
    return {key: value for key, value in contents.items() if key not in ("defaults", "hydra")}


def _all_keys() -> set[str]:
    keys = {*GROUPS, *dict(flatten(_declared(config_folder() / "config.yaml")))}
    for path in config_folder().glob("*/*.yaml"):
        if (group := path.parent.name) in GROUPS[:-1]:
            keys |= {f"{group}.{key}" for key in _declared(path).get(group, _declared(path))}
    return keys


def hint(key: str, known: Collection[str] | None = None) -> str:
    near = get_close_matches(key, sorted(set(known or _all_keys()) - {key}), 1, 0.75)
    return f": did you mean {near[0]}?" if near else ""


def refuse_unknown(composed: DictConfig) -> None:
    """Hydra's + adds any key. At the top that is a user's own label, but not in our sections."""
    for section, declared in _declared(config_folder() / "config.yaml").items():
        if isinstance(declared, dict) and isinstance(given := composed.get(section), DictConfig):
            for key in map(str, given.keys() - declared.keys()):
                raise InputError(f"{section}.{key} is not a key{hint(f'{section}.{key}')}")


def _idle(config: Config, choices: Choices) -> dict[str, str]:
    """The keys and groups that have no effect on this run, and why."""
    if config["mode"] != "train":
        idle = dict.fromkeys(_TRAINING, f"with mode={config['mode']}")
        if config["mode"] != "apply":
            rules = "punctuation", "rules", "patterns", "letters"
            idle |= {f"data.{rule}": f"with mode={config['mode']}" for rule in rules}
        if config["mode"] == "evaluate":
            idle["model."] = idle.pop("model")  # the group itself chooses the task
        return idle
    idle = {"data.predicted_encoding": "with mode=train"}
    for group in GROUPS:
        if isinstance(option := config.get(group), dict) and "_target_" in option:
            ignored = getattr(get_class(option["_target_"]), "ignores", ())
            idle |= dict.fromkeys(ignored, f"with {group}={choices[group]}")
    if config["supervision"]["whole_words"]:
        idle.pop("supervision.words", None)
    if not config["supervision"]["words"]:
        for key in "word_weight", "whole_words":
            idle[f"supervision.{key}"] = "without supervision.words"
    if not (config["select"]["ratio"] or config["select"]["reference"]):
        for key in "tokens", "lowercase":
            idle[f"select.{key}"] = "without select.ratio or select.reference"
    return idle


def question(config: Config, choices: Choices, named: Iterable[str]) -> None:
    """`named` are the keys on the command line."""
    idle, own = _idle(config, choices), _declared(config_folder() / "config.yaml").keys() | GROUPS
    for typed in named:
        key = typed.lstrip("+~")
        group = key.partition(".")[0]
        if reason := idle.get(key) or idle.get(group) or (key != group and idle.get(f"{group}.")):
            console.warn(f"{key} has no effect {reason}")
        elif group not in own and (near := hint(key)):
            console.warn(f"{key} is only a label of your own{near}")
