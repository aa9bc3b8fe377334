"""The run that a command line asks for, before it has a folder."""

from pathlib import Path

from omegaconf import DictConfig

from segmenter.pipeline import keys, settings
from segmenter.pipeline.config import GROUPS, Config, key_of
from segmenter.pipeline.planning import repeating
from segmenter.pipeline.run.run_file import RunFile
from segmenter.pipeline.tracking import store


def config_of(composed: DictConfig) -> Config:
    keys.refuse_unknown(composed)
    config = settings.resolve(composed)
    config.tracking.uri = store.absolute(config.tracking.uri)
    return config


def new_run(config: Config, hydra: DictConfig) -> RunFile:
    """With `revise` or `repeat`, its config is mostly another run's."""
    overrides = list(hydra.overrides.task)
    if config.repeat is not None:
        return repeating.repeated(config, overrides)
    if config.revise is not None:
        # Imported late, since it needs Numba and a sweep's parent otherwise does not.
        from segmenter.pipeline.run.revising import revisable

        given = config.plain() | config.flat()
        changes = {key: given.get(key) for key in map(key_of, overrides)}
        revised = revisable(Path(config.revise), changes)
        return RunFile(revised.config, revised.choices, overrides, None)
    choices = {group: hydra.runtime.choices.get(group) for group in GROUPS}
    return RunFile(config, choices, overrides, None)
