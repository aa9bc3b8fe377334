"""The composed config: given its types, checked once, and turned into options."""

import inspect
from pkgutil import resolve_name
from typing import Any

from omegaconf import DictConfig, OmegaConf

from segmenter.corpus.lines import check_separator
from segmenter.errors import InputError, check_choice, check_flag, check_positive
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.corpora import CORPORA
from segmenter.pipeline.schema import KEYS

_DOING = {"segment": "segmenting", "tag": "tagging", "gloss": "glossing"}


def resolve(composed: DictConfig) -> Config:
    """With absolute paths, so that the run can be resumed from any folder."""
    plain = {}
    for key in composed:
        if key == "hydra":
            continue
        value = composed[key]
        is_section = OmegaConf.is_config(value)
        plain[str(key)] = OmegaConf.to_container(value, resolve=True) if is_section else value
    config = Config.from_plain(plain)
    if isinstance(config.separator, str):
        config.separator = config.separator.replace(r"\t", "\t")
    tidied: dict[str, object] = {}
    for key, value in config.flat().items():
        is_count = key.endswith(("iterations", "steps", "tokens"))
        if is_count and isinstance(value, float) and value.is_integer():
            tidied[key] = int(value)  # 1e3
    for key, path in config.paths().items():
        if not (key == "select.reference" and str(path) in CORPORA):
            tidied[key] = str(path.expanduser().absolute())
    return config.changed(tidied)


def _limited(config: Config, about: str) -> dict[str, list[str]]:
    """The keys that are set, and that `key` limits to some tasks or modes."""
    given = (key for key, value in config.flat().items() if value or type(value) is int)
    return {key: KEYS[key][about] for key in given if KEYS.get(key, {}).get(about)}


def check(config: Config) -> None:
    """What no estimator or reader would notice by itself."""
    check_choice("mode", config.mode, ("train", "apply", "evaluate", "stats"))
    check_flag("morphemes", config.morphemes)
    check_flag("report", config.report)
    check_separator(config.separator)
    check_positive("checkpoint.seconds", config.checkpoint.seconds)
    if (config.model_path is None) == (config.mode == "apply"):
        raise InputError("mode=apply and model_path=FILE go together")
    if (config.predicted is None) == (config.mode == "evaluate"):
        raise InputError("mode=evaluate and predicted=FILE go together")
    for key, modes in _limited(config, "modes").items():
        if config.mode not in modes:
            raise InputError(f"{key} is for {' and '.join(f'mode={mode}' for mode in modes[:2])}")


def check_task(config: Config, task: str) -> None:
    """Refuse the options of the other tasks."""
    name = config.data.name
    if name in CORPORA and CORPORA[name].task != task:
        fitting = [other for other, corpus in CORPORA.items() if corpus.task == task]
        raise InputError(
            f"data={name} is for {_DOING[CORPORA[name].task]}; "
            f"with this model, data is one of {', '.join(fitting)}, file"
        )
    limited = _limited(config, "tasks")
    if config.mode == "apply":
        # The other keys may be defaults of the `model` group, which a saved model replaces.
        limited = {key: tasks for key, tasks in limited.items() if key.startswith("supervision")}
    elif config.options.get("base"):
        limited["base"] = ["segment"]
    if config.data.spaces == "symbol":
        limited["data.spaces=symbol"] = ["segment"]
    for key, tasks in limited.items():
        if task not in tasks:
            wanted = " and ".join(_DOING[each] for each in tasks)
            raise InputError(f"{key} is for {wanted}, not for {_DOING[task]}")


def option_class(config: Config, group: str) -> Any:
    target = config.argument(group, "_target_")
    if target is None:
        raise InputError(f"{group} must name one of the files in conf/{group}")
    try:
        return resolve_name(str(target))
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise InputError(
            f"{group}._target_={target} cannot be loaded ({error}): its module must be in the "
            "working folder, or installed"
        ) from None


def option(config: Config, group: str) -> Any:
    cls = option_class(config, group)
    arguments = {key: value for key, value in config.options[group].items() if key != "_target_"}
    known = inspect.signature(cls).parameters
    for key in arguments:
        if key not in known:
            names = ", ".join(known) or "none"
            raise InputError(f"{group}.{key} is not a key of this {group}, which has: {names}")
    return cls(**arguments)


def task_of(config: Config) -> str:
    """That of the `model` group's option."""
    return str(option(config, "model").task)


def trains_on_gold(config: Config) -> bool:
    """Whether the model is one of those that `supervision.gold_part` is for."""
    return getattr(option_class(config, "model"), "trains_on_gold", False)


def chain_arguments(config: Config) -> dict[str, Any]:
    return {
        "model": option(config, "model"),
        "anneal": option(config, "anneal"),
        "decode": option(config, "decode"),
        "iterations": config.iterations,
        "anneal_iterations": config.anneal_iterations,
        "seed": config.seed,
    }
