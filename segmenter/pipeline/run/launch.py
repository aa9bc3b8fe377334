"""What a composed config asks for: a new run, a revision of an old one, or its continuation."""

import math
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from segmenter.errors import InputError
from segmenter.pipeline import console, keys, settings
from segmenter.pipeline.config import GROUPS, Choices, Config, flatten
from segmenter.pipeline.run.files import CHECKPOINT, OUTPUTS, owning
from segmenter.pipeline.run.job import Job
from segmenter.pipeline.run.run_file import FINISHED, NAME, RUNNING, RunFile, revisable
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.sweep import runs, watcher
from segmenter.pipeline.tracking import store
from segmenter.pipeline.tracking.tracker import Tracker


def run_job(composed: DictConfig) -> float:
    """Returns the objective, or NaN if there is none.

    A job in a sweep records its failure and does not raise, since Hydra would show only the first.
    """
    hydra = HydraConfig.get()
    sweep = Path(hydra.sweep.dir).absolute() if hydra.mode == RunMode.MULTIRUN else None
    try:
        config, overrides = settings.resolve(composed), list(hydra.overrides.task)
        config["tracking"]["uri"] = store.absolute(config["tracking"]["uri"])
        named = [override.partition("=")[0] for override in overrides]
        if config["resume"] is not None:
            if sweep:
                raise InputError("resume continues runs one at a time: leave out -m")
            return _resume(config, named)
        folder = Path(hydra.runtime.output_dir)
        choices = {group: hydra.runtime.choices.get(group) for group in GROUPS}
        if config["revise"] is not None:
            config, choices = _revision(config, named)
        with owning(folder):
            _check_replaceable(folder, config)
            if not sweep or hydra.job.num == 0:
                keys.question(config, choices, named)
            run = RunFile(config, choices, overrides, runs.tag_of(sweep) if sweep else None)
            objective = Job(run, folder, sweep, f"#{hydra.job.num}" if sweep else None).execute()
        return _for_sweeper(objective, hydra.sweeper)
    except (InputError, OmegaConfBaseException) as error:
        if sweep:
            raise  # there is no run.json to hold it, and the other jobs share the fault
        console.fail(str(error).partition("\n")[0])


def _for_sweeper(objective: float, sweeper: DictConfig) -> float:
    """Optuna ends a study at a NaN, so there a failed job gets the worst value instead."""
    if "direction" not in sweeper or not math.isnan(objective):
        return objective
    return math.inf if "minimize" in str(sweeper.direction) else -math.inf


def _revision(config: Config, named: list[str]) -> tuple[Config, Choices]:
    """The config and choices of the run that is to be revised, with the new supervision."""
    run, given = revisable(Path(config["revise"])), dict(flatten(config))
    revised = run.config
    for key in named:
        section, _, leaf = key.partition(".")
        if section not in ("revise", "supervision", "tracking", "report"):
            raise InputError(f"a run is revised with its own config: leave out {key}")
        (revised[section] if leaf else revised)[leaf or section] = given[key]
    return revised, run.choices


def _check_replaceable(folder: Path, config: Config) -> None:
    """A run may replace an ended one of its own kind. Any other would leave a mixture of files."""
    for key, path in settings.paths(config).items():
        own = path.name in OUTPUTS and path.resolve().parent == folder.resolve()
        if own or (key == "revise" and path.resolve() == folder.resolve()):
            raise InputError(f"this run would overwrite {key}={path}: choose another hydra.run.dir")
    if (folder / CHECKPOINT).exists():
        resume = console.override("resume", console.relative(folder))
        raise InputError(f"{folder} holds an unfinished run: use {resume}, or delete it")
    if not (folder / NAME).exists():
        return
    earlier = RunFile.read(folder)
    if earlier.status == FINISHED and (
        earlier.config["mode"] != config["mode"]
        or settings.is_tagging(earlier.config) != settings.is_tagging(config)
    ):
        raise InputError(f"{folder} holds a run of another mode or task: choose another folder")


def _resume(config: Config, named: list[str]) -> float:
    """Of a run, or of each job of a sweep."""
    for key in set(named) - {"resume", "tracking.uri", "tracking.experiment"}:
        raise InputError(f"a run is resumed with its own config: leave out {key}")
    tracking = {
        key: value for key, value in config["tracking"].items() if f"tracking.{key}" in named
    }
    top, objective = Path(config["resume"]), math.nan
    folders = [top] if (top / NAME).exists() else list(runs.jobs(top)) or [top]
    for folder in folders:
        RunFile.read(folder)  # before a lock is put into what may be no run's folder
        with owning(folder):
            run = RunFile.read(folder)
            run.config["tracking"] |= tracking
            if run.status == FINISHED:
                _send(folder, run)
                continue
            run.status, run.error = RUNNING, None
            objective = Job(run, folder, None, None).execute()
        if folder in runs.jobs(folder.parent):
            watcher.summarise(folder.parent)
    return objective


def _send(folder: Path, run: RunFile) -> None:
    (folder / CHECKPOINT).unlink(missing_ok=True)
    run.write(folder)
    stop.patient, tracker = True, Tracker(lambda: [(folder, run)])
    tracker.close()
    tracker.settle(folder, run, folder)
    tracked = run.config["tracking"]["uri"] is not None
    if tracked and not tracker.ended:
        raise SystemExit(stop.exit_code if stop.signal else 1)
    console.say(f"{console.relative(folder)} has finished" + ", and MLflow has all of it" * tracked)
