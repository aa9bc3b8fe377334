"""The jobs that a sweep's folder has, and those that a command adds to them or continues."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import Config
from segmenter.pipeline.planning import continuing
from segmenter.pipeline.run.files import owning
from segmenter.pipeline.run.run_file import FINISHED, NAME, SCHEDULED, RunFile
from segmenter.pipeline.sweep import differences, runs
from segmenter.pipeline.sweep.differences import identity
from segmenter.pipeline.sweep.inputs import SweepInputs


@dataclass
class Request:
    """A job that the sweeper asks for. `subfolder` gives its folder's name for a job number."""

    run: RunFile
    subfolder: Callable[[int], str]


def _spellings(folder: Path, run: RunFile) -> list[Config]:
    """Its config as it was, and with the inputs that have moved along with its folder."""
    moved = replace(run)
    moved.follow(folder)
    return [run.config, moved.config]


class Plan:
    """Attributes
    ----------
    runs
        The latest run of each job's folder, as it was when it was last planned.
    on_hold
        The folders whose finished run was asked for again, while an extension of it is unfinished.
    """

    def __init__(self, sweep: Path) -> None:
        if (sweep / NAME).exists():
            raise InputError(f"{sweep} holds a single run: choose another hydra.sweep.dir")
        self.sweep = sweep
        held = runs.jobs(sweep)
        self.runs = {folder: RunFile.latest(folder) for folder in held}
        self.on_hold: set[Path] = set()
        # A folder that has moved keeps its tag, so that MLflow has all its jobs together.
        self.tag = next((run.sweep for run in self.runs.values()), None) or runs.tag_of(sweep)
        self._inputs = SweepInputs(sweep)
        self._folders: dict[str, Path] = {}  # by a job's identity
        self._being_extended: set[str] = set()
        for folder, run in held.items():
            configs = _spellings(folder, run)
            if run.status == FINISHED:
                self._inputs.note(configs, run.provenance)
            if self.runs[folder].key != run.key:
                self._being_extended.update(map(identity, configs))
                configs += _spellings(folder, self.runs[folder])
            for config in configs:
                self._folders.setdefault(identity(config), folder)

    def add(self, requests: list[Request]) -> list[Path]:
        """The folder of each request. A setting that was asked for before keeps its job."""
        self.runs = {folder: RunFile.latest(folder) for folder in self.runs}
        for request in requests:
            self._inputs.check(request.run.config, has_begun=False)
        self._question_schedule(requests[0].run.config)
        folders, changed = [], {}
        for request in requests:
            job = identity(request.run.config)
            folder = self._folders.get(job)
            if folder is None:
                folder = self._folders[job] = self._free_folder(request)
                run = replace(request.run, sweep=self.tag, status=SCHEDULED, folder=str(folder))
                self.runs[folder] = changed[folder] = run
            elif job in self._being_extended:
                self.on_hold.add(folder)
            else:
                self.runs[folder] = changed[folder] = self._taken_up(folder, request.run.config)
            folders.append(folder)
        self._record(changed)
        done = [
            each for each in folders if each in self.on_hold or changed[each].status == FINISHED
        ]
        if done:
            console.say(f"It has {len(done)} of these {len(requests)} jobs already")
        return folders

    def resume(self, resumption: continuing.Resumption) -> list[Path]:
        """The folders of the jobs that are to go on, or to be sent to MLflow."""
        changed = {}
        jobs = {identity(run.config) for run in self.runs.values()}
        for folder, earlier in self.runs.items():
            if resumption.is_spared(folder, earlier):
                continue
            run = resumption.applied_to(folder)
            is_extended = earlier.status == FINISHED and run.status != FINISHED
            # In a sweep over iterations, two extended jobs could become the same chain.
            if is_extended and identity(run.config) in jobs:
                console.say(f"#{folder.name} stays as it is, or it would repeat another job")
                continue
            if run.status != FINISHED:
                self._inputs.check(run.config, continuing.iterations_done(folder, earlier) > 0)
            jobs.add(identity(run.config))
            changed[folder] = run
        self.runs |= changed
        self._record(changed)
        if resumption.iterations is not None:
            self._remark_on_lengths(list(changed.values()), resumption.iterations)
        return list(changed)

    def _remark_on_lengths(self, resumed: list[RunFile], asked: int) -> None:
        lengths = {run.config.iterations for run in resumed if continuing.has_chain(run)}
        if not lengths or max(lengths) <= asked:
            return
        if len(lengths) > 1:
            resume = console.override("resume", console.relative(self.sweep))
            console.warn(
                f"jobs of {min(lengths)} to {max(lengths)} iterations are ranked apart: "
                f"{resume} iterations={max(lengths)} evens them out"
            )
        elif asked:
            console.warn(f"its jobs have {max(lengths)} iterations already, and cannot go back")

    def _question_schedule(self, asked: Config) -> None:
        """An extended job annealed for less than its length, which a new one does only if told."""
        if asked.anneal_iterations is not None:
            return
        for run in self.runs.values():
            earlier = run.config
            has_same_schedule = earlier.options.get("anneal") == asked.options.get("anneal")
            has_same_length = earlier.iterations == asked.iterations
            if earlier.anneal_iterations is not None and has_same_schedule and has_same_length:
                console.warn(
                    f"earlier jobs annealed for only {earlier.anneal_iterations} iterations: add "
                    f"anneal_iterations={earlier.anneal_iterations} for new ones to be like them"
                )
                return

    def _taken_up(self, folder: Path, asked: Config) -> RunFile:
        run = self.runs[folder]
        if run.status != FINISHED:
            return replace(run, config=asked, status=SCHEDULED, error=None, folder=str(folder))
        if asked.objective and asked.objective not in runs.Run(folder, run).metrics:
            raise InputError(f"objective={asked.objective} was not measured by job {folder.name}")
        if asked.tracking.uri:
            return replace(run, config=replace(run.config, tracking=asked.tracking))
        return run

    def _free_folder(self, request: Request) -> Path:
        numbers = [int(each.name) for each in self.runs if re.fullmatch(r"[0-9]+", each.name)]
        number = max([len(self.runs), *(each + 1 for each in numbers)])
        while True:
            folder = self.sweep / request.subfolder(number)
            if folder not in self.runs and not folder.exists():
                return folder
            if request.subfolder(number + 1) == request.subfolder(number):
                raise InputError(f"{folder} is taken: hydra.sweep.subdir must differ for each job")
            number += 1

    def _record(self, changed: dict[Path, RunFile]) -> None:
        """Write the changed runs, and any other whose label no longer tells it from the rest."""
        labels = differences.labels(list(self.runs.values()))
        for (folder, run), label in zip(self.runs.items(), labels, strict=True):
            if folder not in changed and run.label == label:
                continue
            run.label = label
            folder.mkdir(parents=True, exist_ok=True)
            with owning(folder):
                if (folder / NAME).exists():
                    continuing.schedule(folder, run)
                else:
                    run.write(folder)
