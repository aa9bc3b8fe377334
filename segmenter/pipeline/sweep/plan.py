"""The jobs that a sweep's folder has, and those that a command adds to them or continues."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import Config
from segmenter.pipeline.planning import continuing, provenance
from segmenter.pipeline.run.files import owning
from segmenter.pipeline.run.run_file import FINISHED, NAME, SCHEDULED, RunFile
from segmenter.pipeline.sweep import differences, runs


@dataclass
class Request:
    """A job that the sweeper asks for. `subfolder` gives its folder's name for a job number."""

    run: RunFile
    subfolder: Callable[[int], str]


def _identity(config: Config) -> str:
    """Equal for two jobs of which one would repeat the other. 1000 and 1e3 are one value."""
    values = {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in config.experiment().items()
    }
    return json.dumps(values, sort_keys=True)


class Plan:
    """Attributes
    ----------
    runs
        The latest run of each job's folder, as it was when it was last planned.
    """

    def __init__(self, sweep: Path) -> None:
        if (sweep / NAME).exists():
            raise InputError(f"{sweep} holds a single run: choose another hydra.sweep.dir")
        self.sweep = sweep
        self.runs = {folder: RunFile.latest(folder) for folder in runs.jobs(sweep)}
        # A folder that has moved keeps its tag, so that MLflow has all its jobs together.
        self.tag = next((run.sweep for run in self.runs.values()), None) or runs.tag_of(sweep)
        self._earlier = {_identity(self._as_it_is_now(folder)): folder for folder in self.runs}

    def _as_it_is_now(self, folder: Path) -> Config:
        run = replace(self.runs[folder])
        run.follow(folder)
        return run.config

    def add(self, requests: list[Request]) -> list[Path]:
        """The folder of each request. A setting that an earlier command had keeps its job."""
        self._check_same_data([request.run.config for request in requests])
        self.runs = {folder: RunFile.latest(folder) for folder in self.runs}
        folders, changed = [], {}
        for request in requests:
            folder = self._earlier.get(_identity(request.run.config))
            if folder is None:
                folder = self._free_folder(request)
                run = replace(request.run, sweep=self.tag, status=SCHEDULED, folder=str(folder))
            else:
                run = self._taken_up(folder, request.run.config)
            self.runs[folder] = changed[folder] = run
            folders.append(folder)
        self._record(changed)
        skipped = sum(run.status == FINISHED for run in changed.values())
        if skipped:
            console.say(f"It has {skipped} of these {len(requests)} jobs already")
        return folders

    def resume(self, resumption: continuing.Resumption) -> list[Path]:
        """The folders of the jobs that are to go on, or to be sent to MLflow."""
        changed = {}
        identities = {_identity(run.config) for run in self.runs.values()}
        for folder, earlier in self.runs.items():
            if resumption.is_spared(folder, earlier):
                continue
            run = resumption.applied_to(folder)
            # In a sweep over iterations, two extended jobs could become the same chain.
            is_longer = earlier.status == FINISHED != run.status
            if is_longer and _identity(run.config) in identities:
                continue
            identities.add(_identity(run.config))
            changed[folder] = run
        self.runs |= changed
        self._record(changed)
        return list(changed)

    def _taken_up(self, folder: Path, asked: Config) -> RunFile:
        run = self.runs[folder]
        if run.status != FINISHED:
            return replace(run, config=asked, status=SCHEDULED, error=None, folder=str(folder))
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

    def _check_same_data(self, asked: list[Config]) -> None:
        """Jobs on two versions of a file would be ranked, or pooled, as if it were one."""

        def sources(config: Config) -> str:
            return repr((config.data.name, config.data.format, config.paths()))

        finished = {
            sources(self._as_it_is_now(folder)): self.runs[folder].provenance
            for folder in self._earlier.values()
            if self.runs[folder].status == FINISHED
        }
        for name, config in {sources(config): config for config in asked}.items():
            if name not in finished:
                continue
            for key in provenance.changed_inputs(finished[name], provenance.input_hashes(config)):
                raise InputError(
                    f"{key} has changed since the jobs in {console.relative(self.sweep)} ran: "
                    "choose another hydra.sweep.dir"
                )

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
