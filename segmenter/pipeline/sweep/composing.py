"""Composing the configs of a sweep's jobs, which mostly differ in a few values.

Hydra reads and merges every file again for each job, once to check it and once to run it. That
takes as long as sampling a small corpus. Two helpers here are private to Hydra, which is pinned.
"""

import pickle
from functools import lru_cache
from pathlib import Path
from typing import Any

from hydra._internal.config_loader_impl import ConfigLoaderImpl, get_overrides_dirname
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from omegaconf import DictConfig

from segmenter.pipeline.config import OPTION_GROUPS
from segmenter.pipeline.schema import KEYS

_FOLDER_KEYS = ("hydra.sweep.subdir", "hydra.output_subdir")


def path_override(key: str, path: Path | str) -> str:
    """In which no character of the path means anything to Hydra."""
    text = str(path).replace("${", r"\${")
    return f"{key}={QuotedString(text, Quote.double).with_quotes()}"


@lru_cache(maxsize=4096)
def _parsed(override: str) -> Override:
    return OverridesParser.create().parse_overrides([override])[0]


def _sets_a_value(override: str) -> bool:
    """As opposed to one that may choose a file."""
    key = _parsed(override).key_or_group
    group, dot, _ = key.partition(".")
    return key in KEYS or key in _FOLDER_KEYS or bool(dot and group in OPTION_GROUPS)


class ReusingLoader:
    """Stands in for Hydra's config loader, and travels with the jobs to their workers."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader
        self._composed: dict[tuple[str, ...], bytes] = {}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)  # pickle asks before there is a loader
        return getattr(self._loader, name)

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets only what has been composed, which is all that it will be asked for."""
        return {"_loader": None, "_composed": self._composed}

    def compose_ahead(self, master_config: DictConfig, overrides: list[str]) -> bytes:
        """The config with the files that these overrides choose, but without their values."""
        choosing = tuple(text for text in overrides if not _sets_a_value(text))
        if choosing not in self._composed:
            composed = self._loader.load_sweep_config(master_config, list(choosing))
            # No job shows the help, and Hydra takes long to write it into each one's folder.
            composed.hydra.help.template = composed.hydra.hydra_help.template = ""
            # Unpickling is several times as fast as OmegaConf's own copying.
            self._composed[choosing] = pickle.dumps(composed)
        return self._composed[choosing]

    def load_sweep_config(self, master_config: DictConfig, sweep_overrides: list[str]) -> Any:
        config = pickle.loads(self.compose_ahead(master_config, sweep_overrides))
        values = [_parsed(text) for text in sweep_overrides if _sets_a_value(text)]
        ConfigLoaderImpl._apply_overrides_to_config(values, config)
        own = [text for text in sweep_overrides if not _parsed(text).is_hydra_override()]
        config.hydra.overrides.task = own
        config.hydra.job.override_dirname = get_overrides_dirname(
            [_parsed(text) for text in own], **config.hydra.job.config.override_dirname
        )
        return config
