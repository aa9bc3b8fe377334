"""A Hydra launcher that stands between any sweeper and the launcher that the user chose.

It puts every job on record before any starts, and passes on only those with work left to do. So
a folder can take further sweeps, and a sweep that was killed knows which jobs it still owes.
"""

import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra.core.plugins import Plugins
from hydra.core.utils import JobReturn, JobStatus
from hydra.experimental.callback import Callback
from hydra.plugins.launcher import Launcher
from omegaconf import DictConfig, OmegaConf, open_dict

from segmenter.documents.options import ReadOptions
from segmenter.errors import InputError
from segmenter.pipeline import keys
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.corpora import CORPORA
from segmenter.pipeline.planning import new_runs
from segmenter.pipeline.planning.continuing import Resumption
from segmenter.pipeline.run.files import MULTIRUN
from segmenter.pipeline.run.run_file import FINISHED, RunFile
from segmenter.pipeline.run.stopping import deaf_children
from segmenter.pipeline.sweep import local
from segmenter.pipeline.sweep.composing import ReusingLoader, path_override
from segmenter.pipeline.sweep.plan import Plan, Request
from segmenter.pipeline.sweep.runs import Run
from segmenter.pipeline.sweep.watcher import Sweep

# Hydra loads a plugin only from that package, so this module is known by a second name.
_PLUGIN_MODULE = "hydra_plugins.segmenter"
_OF_THE_FILE = (
    "path",
    "gold",
    "test",
    "format",
    "field",
    "test_format",
    "unit",
    "speakers",
    "skip_speakers",
    "phonemes",
)


class SweepLauncher(Launcher):
    __module__ = _PLUGIN_MODULE

    def __init__(self, chosen: DictConfig) -> None:
        self.chosen = chosen

    def setup(self, *, hydra_context: Any, task_function: Any, config: DictConfig) -> None:
        config.hydra.launcher = self.chosen
        self.config, self.task, self.context = config, task_function, hydra_context
        self.loader = hydra_context.config_loader = ReusingLoader(hydra_context.config_loader)
        self.launcher = Plugins.instance().instantiate_launcher(
            hydra_context=hydra_context, task_function=task_function, config=config
        )
        self.sweep = Sweep(Path(config.hydra.sweep.dir).absolute())
        self.plan = Plan(self.sweep.folder)
        self.launched = 0
        keys.question_folder(config.hydra.overrides.hydra, "hydra.sweep.dir")
        # The sweeper is about to save this command's config there, even if it is only `resume`.
        record = self.sweep.folder / MULTIRUN
        self.first_record = record.read_bytes() if record.exists() else None
        self.sweep.begin(is_tracked=bool(OmegaConf.select(config, "tracking.uri")))

    def launch(self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int) -> Any:
        if self.config.get("resume") is not None:
            if self.first_record is not None:
                (self.sweep.folder / MULTIRUN).write_bytes(self.first_record)
            config, _ = self._composed(job_overrides[0])
            resumption = Resumption(config, [text for job in job_overrides for text in job])
            if len(job_overrides) > 1:
                raise InputError("resume takes one value for each key, and no list")
            self._run(self.plan.resume(resumption), {})
            return [JobReturn(status=JobStatus.COMPLETED)]
        requests = [self._request(overrides) for overrides in job_overrides]
        folders = self.plan.add(requests)
        self.sweep.objective = requests[-1].run.config.objective
        typed = dict(zip(folders, job_overrides, strict=True))
        self._run([folder for folder in folders if folder not in self.plan.on_hold], typed)
        return [self._returned(folder) for folder in folders]

    def _composed(self, overrides: Sequence[str]) -> tuple[Config, DictConfig]:
        """A job's config, and Hydra's own part of it."""
        composed = self.loader.load_sweep_config(self.config, list(overrides))
        return new_runs.config_of(composed), composed.hydra

    def _request(self, overrides: Sequence[str]) -> Request:
        config, hydra = self._composed(overrides)
        run = new_runs.new_run(config, hydra)
        run.config = self._sparing_named_corpus(run.config)

        def subfolder(number: int) -> str:
            hydra.job.num = number
            hydra.job.id = f"{hydra.job.name}_{number}"
            return str(hydra.sweep.subdir)

        return Request(run, subfolder)

    def _sparing_named_corpus(self, config: Config) -> Config:
        """In a sweep over named corpora and a file, the file's keys are its alone."""
        typed = self.config.hydra.overrides.task
        has_file = any(re.match(r"data=(.*\W)?file\b", override) for override in typed)
        if config.data.name not in CORPORA or not has_file:
            return config
        own: Any = OmegaConf.load(keys.config_folder() / "data" / f"{config.data.name}.yaml")
        defaults = vars(ReadOptions())
        return config.changed({f"data.{key}": own.get(key, defaults[key]) for key in _OF_THE_FILE})

    def _run(self, folders: list[Path], typed: dict[Path, Sequence[str]]) -> None:
        """A worker finds its job in its folder. `typed` serves Hydra's own files of a new job."""
        self.sweep.watch(folders, self.plan.runs)
        batch = []
        for folder in dict.fromkeys(folders):
            if self.plan.runs[folder].status == FINISHED:
                continue
            place = path_override("hydra.sweep.subdir", folder.relative_to(self.sweep.folder))
            if folder in typed and not (folder / ".hydra").exists():
                batch.append([*typed[folder], place])
            else:
                batch.append([place, "hydra.output_subdir=null"])
        if batch:
            with deaf_children():
                self._hand_on(batch)
        self.launched += len(batch)

    def _hand_on(self, batch: list[list[str]]) -> None:
        for overrides in batch:
            self.loader.compose_ahead(self.config, overrides)
        if self.chosen["_target_"] == local.TARGET:
            configs = (
                self._numbered(job, number) for number, job in enumerate(batch, self.launched)
            )
            local.run_jobs(self.task, self.context, configs, self.config.hydra.launcher)
            return
        for job in self.launcher.launch(batch, self.launched):
            job.return_value  # noqa: B018 (raises what kept the job from recording its own failure)

    def _numbered(self, overrides: list[str], number: int) -> DictConfig:
        config = self.loader.load_sweep_config(self.config, overrides)
        config.hydra.job.num = number
        config.hydra.job.id = f"{config.hydra.job.name}_{number}"
        return config

    def _returned(self, folder: Path) -> JobReturn:
        """The job's objective. Optuna ends a study at a NaN, so there a failure is the worst."""
        run = RunFile.read(folder) if folder in self.plan.on_hold else RunFile.latest(folder)
        sweeper = self.config.hydra.sweeper
        if run.status == FINISHED and run.objective:
            objective = Run(folder, run).metrics.get(
                self.sweep.objective or run.objective, math.nan
            )
        elif "direction" not in sweeper:
            objective = math.nan
        else:
            objective = math.inf if "minimize" in str(sweeper.direction) else -math.inf
        returned = JobReturn(status=JobStatus.COMPLETED, working_dir=str(folder))
        returned.return_value = objective
        return returned


class UseSweepLauncher(Callback):
    """Users choose and configure `hydra/launcher` as ever. It is wrapped as a sweep starts."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        sys.modules[_PLUGIN_MODULE] = sys.modules[__name__]
        Plugins.instance().register(SweepLauncher)
        target = f"{_PLUGIN_MODULE}.{SweepLauncher.__name__}"
        wrapper = {"_target_": target, "_recursive_": False, "chosen": config.hydra.launcher}
        with open_dict(config.hydra):
            del config.hydra["launcher"]
            config.hydra.launcher = wrapper
