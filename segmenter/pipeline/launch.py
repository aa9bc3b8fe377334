"""Starting a job: a new run, the continuation of an old one, or one that a sweep has planned."""

import shutil
from pathlib import Path

from omegaconf import DictConfig

from segmenter.errors import InputError
from segmenter.pipeline import console, keys, settings
from segmenter.pipeline.config import Config, key_of
from segmenter.pipeline.job import Job
from segmenter.pipeline.planning import continuing, new_runs
from segmenter.pipeline.run.files import CHECKPOINT, NEXT, owning
from segmenter.pipeline.run.run_file import FAILED, FINISHED, NAME, RunFile, is_sweep, workspace_of
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.sweep import runs, watcher
from segmenter.pipeline.tracking.tracker import Tracker
from segmenter.reuse import reusing


def run_alone(config: Config, hydra: DictConfig) -> None:
    if config.resume is not None:
        _resume(Path(config.resume), continuing.Resumption(config, list(hydra.overrides.task)))
        return
    folder, run = Path(hydra.runtime.output_dir), new_runs.new_run(config, hydra)
    run.folder = str(folder)
    keys.question_folder(hydra.overrides.hydra, "hydra.run.dir")
    with owning(folder):
        _check_replaceable(folder, run.config)
        keys.question(run.config, run.choices, map(key_of, hydra.overrides.task))
        shutil.rmtree(folder / NEXT, ignore_errors=True)
        Job(run, folder).execute()


def run_planned(folder: Path, sweep: Path, is_first: bool) -> None:
    """A failure goes on record and is not raised, since Hydra would show only the first."""
    with owning(folder), reusing():
        run = RunFile.latest(folder)
        if is_first:
            # In a sweep, `gold_part` is meant for some of the methods only.
            named = [key for key in map(key_of, run.overrides) if key != "supervision.gold_part"]
            keys.question(run.config, run.choices, named)
        Job(run, folder, sweep).execute()


def _check_replaceable(folder: Path, config: Config) -> None:
    """A run may replace an ended one of its own kind. Any other would leave a mixture of files."""
    if is_sweep(folder):
        raise InputError(f"{folder} holds a sweep: add -m to add to it, or choose another folder")
    if not (folder / NAME).exists():
        return
    earlier = RunFile.read(folder)
    outputs = {(folder / name).resolve() for name in earlier.files}
    for key, path in config.paths().items():
        is_inside = path.resolve().is_relative_to(folder.resolve())
        is_output = any(output.is_relative_to(path.resolve()) for output in outputs)
        if is_inside and is_output:
            raise InputError(f"this run would overwrite {key}={path}: choose another hydra.run.dir")
    workspace = workspace_of(folder)
    is_failed_rerun = workspace != folder and RunFile.latest(folder).status == FAILED
    if (workspace / CHECKPOINT).exists() and not is_failed_rerun:
        resume = console.override("resume", console.relative(folder))
        raise InputError(f"{folder} holds an unfinished run: use {resume}, or delete {workspace}")
    is_other_task = config.mode != "apply" and earlier.task != settings.task_of(config)
    if earlier.status == FINISHED and (earlier.config.mode != config.mode or is_other_task):
        raise InputError(f"{folder} holds a run of another mode or task: choose another folder")


def _resume(folder: Path, resumption: continuing.Resumption) -> None:
    RunFile.read(folder)  # before a lock is put into what may be no run's folder
    with owning(folder):
        resumption.check(folder)
        was_finished = RunFile.latest(folder).status == FINISHED
        run = resumption.applied_to(folder)
        if run.status == FINISHED:
            _send(folder, run)
            return
        job = Job(run, folder)
        try:
            if was_finished:
                continuing.schedule(folder, run)
            job.execute()
        finally:
            if was_finished and not job.has_begun:
                shutil.rmtree(folder / NEXT, ignore_errors=True)
    if sweep := runs.sweep_around(folder):
        watcher.summarise_again(sweep, folder)


def _send(folder: Path, run: RunFile) -> None:
    """What MLflow lacks of a finished run."""
    (folder / CHECKPOINT).unlink(missing_ok=True)
    run.write(folder)
    stop.patient, tracker = True, Tracker([folder])
    tracker.close()
    tracker.settle(folder, folder)
    if run.config.tracking.uri is None:
        console.say(f"{console.relative(folder)} has finished")
    elif tracker.ended:
        console.say(f"{console.relative(folder)} has finished, and MLflow has all of it")
    else:
        raise SystemExit(stop.exit_code if stop.signal else 1)
