"""A setting is obeyed or questioned: unknown keys are refused, and idle ones get a warning."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

import segmenter
from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import GROUPS, OPTION_GROUPS, Choices, Config, Plain, key_of
from segmenter.pipeline.schema import KEYS, SECTIONS
from segmenter.pipeline.settings import option_class, trains_on_gold

_EXAMPLES = {
    "data": "path=FILE",
    "data.tiers": "words=NAME",
    "supervision": "sentences=FILE",
    "select": "reference=FILE",
    "checkpoint": "seconds=60",
    "tracking": "uri=URI",
}


def config_folder() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(segmenter.__file__).parent
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


@cache
def _declared(path: Path) -> Plain:
    contents: Any = OmegaConf.to_container(OmegaConf.load(path))
    return {key: value for key, value in contents.items() if key not in ("defaults", "hydra")}


def _options_by_key() -> dict[str, list[str]]:
    """For each key of a group, such as `model.gamma`, the options that have it."""
    options: dict[str, list[str]] = {}
    for group in ("data", *OPTION_GROUPS):
        for path in sorted((config_folder() / group).glob("*.yaml")):
            declared = _declared(path)
            for key in declared.get(group, declared):
                options.setdefault(f"{group}.{key}", []).append(f"{group}={path.stem}")
    return options


def hint(key: str) -> str:
    """The end of a message about a key that the config lacks."""
    options = _options_by_key()
    if key in options:
        return f": it belongs to {' and '.join(options[key])}"
    near = get_close_matches(key, sorted({*GROUPS, *KEYS, *options} - {key}), 1, 0.75)
    if not near:
        return ""
    if near[0] in options and near[0] not in KEYS:
        return f": did you mean {near[0]}? It belongs to {' and '.join(options[near[0]])}"
    return f": did you mean {near[0]}?"


def refuse_unknown(composed: DictConfig) -> None:
    """Hydra's + adds any key. At the top that is a user's own label, but not in our sections."""
    for section in sorted(SECTIONS):
        if not isinstance(given := OmegaConf.select(composed, section), DictConfig):
            raise InputError(mistyped(section, given))
        for key in {f"{section}.{key!s}" for key in given} - KEYS.keys() - SECTIONS:
            raise InputError(f"{key} is not a key{hint(key)}")


def mistyped(key: str, value: object) -> str:
    """Why a value does not fit the schema."""
    if key in SECTIONS:
        example = _EXAMPLES.get(key, "KEY=VALUE")
        return f"{key} is a section: set one of its keys, as in {key}.{example}"
    kinds = {bool: "true or false", float: "a number", int: "a whole number"}
    declared = KEYS.get(key, {}).get("type")
    wanted = next((name for kind, name in kinds.items() if declared in (kind, kind | None)), "text")
    return f"{key} must be {wanted}, not {value!r}"


def _idle(config: Config, choices: Choices) -> dict[str, str]:
    """The keys and groups that have no effect on this run, and why."""
    mode, values, idle = config.mode, config.flat(), dict[str, str]()
    for key, about in KEYS.items():
        if mode not in about.get("effect", [mode]):
            idle[key] = f"with mode={mode}"
        elif "needs" in about and not any(map(values.get, about["needs"])):
            idle[key] = f"without {' or '.join(about['needs'])}"
    if mode != "train":
        groups = [
            "model." if (group, mode) == ("model", "evaluate") else group for group in GROUPS[1:]
        ]
        return idle | dict.fromkeys(groups, f"with mode={mode}")  # `model` still chooses the task
    for group in OPTION_GROUPS:
        if config.argument(group, "_target_"):
            ignored = getattr(option_class(config, group), "ignores", ())
            idle |= dict.fromkeys(ignored, f"with {group}={choices[group]}")
    if not trains_on_gold(config):
        idle["supervision.gold_part"] = f"with model={choices['model']}"
    if config.supervision.whole_words:
        idle.pop("supervision.words", None)
    return idle


def question(config: Config, choices: Choices, named: Iterable[str]) -> None:
    """`named` are the keys on the command line."""
    idle, own = _idle(config, choices), {*KEYS, *SECTIONS, *GROUPS}
    for typed in named:
        key = typed.lstrip("+~")
        group = key.partition(".")[0]
        if reason := idle.get(key) or idle.get(group) or (key != group and idle.get(f"{group}.")):
            console.warn(f"{key} has no effect {reason}")
        elif group not in own and (near := hint(key)):
            console.warn(f"{key} is only a label of your own{near}")


def question_folder(overrides: Iterable[str], needed: str) -> None:
    """Hydra has one key for a run's folder and another for a sweep's, and ignores the wrong one."""
    named = {"hydra.run.dir", "hydra.sweep.dir"} & set(map(key_of, overrides))
    if named and needed not in named:
        console.warn(f"{named.pop()} has no effect: this command's folder is {needed}")
