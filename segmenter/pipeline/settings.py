"""The composed config as plain data: checked once, and turned into an estimator."""

import inspect
from pathlib import Path
from typing import Any

from hydra.utils import get_class
from omegaconf import DictConfig, OmegaConf

from segmenter import (
    HiddenMarkovModel,
    PointwiseSampler,
    RandomInit,
    Segmenter,
    Tagger,
    TrigramModel,
)
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import check_separator
from segmenter.errors import InputError, check_choice, check_flag, check_positive
from segmenter.pipeline.config import Config, flatten
from segmenter.pipeline.data.corpora import CORPORA

_SECTIONS = {
    "data": "path=FILE",
    "supervision": "sentences=FILE",
    "select": "reference=FILE",
    "checkpoint": "seconds=60",
    "tracking": "uri=URI",
}
_PATHS = (
    "model.weights",
    "model_path",
    "predicted",
    "resume",
    "revise",
    "data.path",
    "data.gold",
    "data.test",
    "supervision.sentences",
    "supervision.words",
    "supervision.phrases",
    "select.reference",
)
_SEGMENTING_ONLY = (
    "base",
    "separator",
    "morphemes",
    "data.field",
    "data.gold",
    "data.digraphs",
    "data.punctuation",
    "data.rules",
    "data.patterns",
    "data.letters",
    "data.repeats",
    "supervision.sentences",
    "supervision.words",
    "supervision.phrases",
    "select.ratio",
    "select.reference",
)


def resolve(composed: DictConfig) -> Config:
    """With absolute paths, so that the run can be resumed from any folder."""
    config: Any = OmegaConf.to_container(composed, resolve=True)
    for section, example in _SECTIONS.items():
        if not isinstance(config.get(section), dict):
            raise InputError(
                f"{section} is a section: set one of its keys, as in {section}.{example}"
            )
    if isinstance(config["separator"], str):
        config["separator"] = config["separator"].replace(r"\t", "\t")
    for section in config, *filter(lambda value: isinstance(value, dict), config.values()):
        for key in section.keys() & {"iterations", "steps", "tokens"}:
            if isinstance(section[key], float) and section[key].is_integer():
                section[key] = int(section[key])  # 1e3
    for key in _PATHS:
        *parents, leaf = key.split(".")
        section = config.get(parents[0]) if parents else config
        if (
            isinstance(section, dict)
            and section.get(leaf) is not None
            and not (leaf == "reference" and section[leaf] in list(CORPORA))
        ):
            section[leaf] = str(Path(str(section[leaf])).expanduser().absolute())
    return config


def paths(config: Config) -> dict[str, Path]:
    """Of the files that a run reads."""
    return {key: Path(value) for key, value in flatten(config) if key in _PATHS and value}


def check(config: Config) -> None:
    """What no estimator or reader would notice by itself."""
    check_choice("mode", config["mode"], ("train", "apply", "evaluate", "stats"))
    for key in "report", "morphemes":
        check_flag(key, config[key])
    check_separator(config["separator"])
    check_positive("checkpoint.seconds", config["checkpoint"]["seconds"])
    for key, mode in ("model_path", "apply"), ("predicted", "evaluate"):
        if (config[key] is None) == (config["mode"] == mode):
            raise InputError(f"mode={mode} and {key}=FILE go together")
    if config["mode"] != "train":
        _refuse_set(config, ("supervision.sentences", "supervision.phrases"), "is for mode=train")
    if config["mode"] in ("evaluate", "stats"):
        _refuse_set(config, ("supervision.words",), "is for mode=train and mode=apply")


def check_task(config: Config, tagging: bool) -> None:
    """Refuse the options of the other task."""
    name = config["data"]["name"]
    if name in CORPORA and CORPORA[name].is_tagged != tagging:
        fitting = [other for other, corpus in CORPORA.items() if corpus.is_tagged == tagging]
        raise InputError(
            f"data={name} is for {'segmenting' if tagging else 'tagging (model=trigram)'}; "
            f"with this model, data is one of {', '.join(fitting)}, file"
        )
    if not tagging:
        _refuse_set(config, ("data.test", "data.test_format"), "is for model=hmm and model=trigram")
    elif config["data"]["spaces"] == "symbol":
        raise InputError("data.spaces=symbol is for segmenting, not for tagging")
    elif config["mode"] != "apply":
        _refuse_set(config, _SEGMENTING_ONLY, "is for segmenting, not for tagging")


def _refuse_set(config: Config, keys: tuple[str, ...], reason: str) -> None:
    values = config | dict(flatten(config))
    for key in keys:
        if values.get(key):
            raise InputError(f"{key} {reason}")


def _option(config: Config, group: str) -> Any:
    if not isinstance(config.get(group), dict) or "_target_" not in config[group]:
        raise InputError(f"{group} must name one of the files in conf/{group}")
    arguments = dict(config[group])
    cls = get_class(arguments.pop("_target_"))
    known = inspect.signature(cls).parameters
    for key in arguments.keys() - known.keys():
        raise InputError(
            f"{group}.{key} is not a key of this {group}, which has: {', '.join(known) or 'none'}"
        )
    return cls(**arguments)


def is_tagging(config: Config) -> bool:
    return isinstance(_option(config, "model"), HiddenMarkovModel | TrigramModel)


def _common(config: Config) -> Config:
    options = {group: _option(config, group) for group in ("model", "anneal", "decode")}
    return options | {"iterations": config["iterations"], "seed": config["seed"]}


def build_tagger(config: Config) -> Tagger:
    if _option(config, "init") != RandomInit():
        raise InputError("a tagger starts from random tags: init=random, without init.p")
    if _option(config, "sampler") != PointwiseSampler():
        raise InputError("a tagger has one sampler: sampler=pointwise")
    return Tagger(**_common(config))


def text_rules(config: Config) -> TextRules:
    return TextRules(**{key: config["data"][key] for key in ("rules", "patterns", "letters")})


def build_segmenter(config: Config) -> Segmenter:
    data = config["data"]
    return Segmenter(
        **_common(config),
        **{group: _option(config, group) for group in ("base", "init", "sampler")},
        spaces="symbol" if data["spaces"] == "symbol" else "fixed",
        digraphs=data["digraphs"],
        punctuation=data["punctuation"],
        **{key: data[key] for key in ("rules", "patterns", "letters", "repeats")},
        separator=config["separator"],
        word_weight=config["supervision"]["word_weight"],
        whole_words=config["supervision"]["whole_words"],
        morphemes=config["morphemes"],
    )
