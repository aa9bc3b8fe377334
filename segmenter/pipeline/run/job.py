"""One run, alone or in a sweep, from its config to its exit status."""

import math
import traceback
from pathlib import Path
from typing import NoReturn

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from segmenter.errors import InputError
from segmenter.jit import announcing_compilation
from segmenter.mcmc.chain import Record
from segmenter.pipeline import console, modes, settings
from segmenter.pipeline.data.corpora import CORPORA
from segmenter.pipeline.modes.task import CHECKPOINT, DRAFT, Outcome, Task
from segmenter.pipeline.run import outputs
from segmenter.pipeline.run.run_file import FAILED, FINISHED, KILLED, NAME, RUNNING, RunFile
from segmenter.pipeline.run.selection import Judge
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.settings import Config
from segmenter.pipeline.sweep.watcher import summarise
from segmenter.pipeline.tracking import store
from segmenter.pipeline.tracking.tracker import Tracker, parameters
from segmenter.report.run_report import render_run

GROUPS = ("data", "model", "base", "init", "sampler", "anneal", "decode", "experiment")


def run_job(composed: DictConfig) -> float:
    """Hydra's task function. Returns the objective, or NaN if there is none.

    A job in a sweep records its failure and does not raise, since
    Hydra would show only the first.
    """
    hydra = HydraConfig.get()
    sweep = Path(hydra.sweep.dir).absolute() if hydra.mode == RunMode.MULTIRUN else None
    try:
        config, overrides = settings.resolve(composed), list(hydra.overrides.task)
        config["tracking"]["uri"] = store.absolute(str(config["tracking"]["uri"]))
        if config["resume"] is not None:
            if sweep:
                raise InputError("resume continues one run at a time: leave out -m")
            return _resume(config, [override.partition("=")[0] for override in overrides])
        folder = Path(hydra.runtime.output_dir)
        choices = {group: hydra.runtime.choices.get(group) for group in GROUPS}
        if config["revise"] is not None:
            config, choices = _revision(config, overrides)
        _check_replaceable(folder, config)
        run = RunFile(config, choices, overrides, sweep.name if sweep else None)
        return _Job(run, folder, sweep, f"#{hydra.job.num}" if sweep else None).execute()
    except (InputError, OmegaConfBaseException) as error:
        if sweep:
            raise  # there is no run.json to hold it, and the other jobs share the fault
        _fail(str(error).partition("\n")[0])


def _revision(config: Config, overrides: list[str]) -> tuple[Config, dict[str, str | None]]:
    """The config and choices of the run that is to be revised, with the new supervision."""
    folder = Path(config["revise"])
    run, given = RunFile.read(folder), dict(settings.flatten(config))
    if run.status != FINISHED or not (folder / DRAFT).exists():
        raise InputError(f"{folder} is not a finished run of experiment=universal")
    revised: Config = run.config | {"revise": config["revise"], "resume": None}
    revised["supervision"]["sentences"] = None  # the run has kept a copy
    for key in (override.partition("=")[0] for override in overrides):
        section, _, leaf = key.partition(".")
        if section not in ("revise", "supervision", "tracking", "report"):
            raise InputError(f"a run is revised with its own config: leave out {key}")
        (revised[section] if leaf else revised)[leaf or section] = given[key]
    return revised, run.choices


def _check_replaceable(folder: Path, config: Config) -> None:
    """A run may replace an ended one of its own kind. Any other would leave a mixture of files."""
    for key, path in settings.paths(config).items():
        own = path.name in outputs.NAMES and path.resolve().parent == folder.resolve()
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


def _fail(message: str) -> NoReturn:
    # Any other exception would make Hydra print a line of its own.
    console.warn(message, "error")
    raise SystemExit(1)


def _resume(config: Config, keys: list[str]) -> float:
    folder = Path(config["resume"])
    run = RunFile.read(folder)
    for key in keys:
        if key in ("tracking.uri", "tracking.experiment"):
            name = key.removeprefix("tracking.")
            run.config["tracking"][name] = config["tracking"][name]
        elif key != "resume":
            raise InputError(f"a run is resumed with its own config: leave out {key}")
    if run.status == FINISHED:
        console.say(f"{console.relative(folder)} has finished already")
        return math.nan
    run.status, run.error = RUNNING, None
    objective = _Job(run, folder, None, None).execute()
    if run.sweep == folder.parent.name:
        summarise(folder.parent)
    return objective


class _Job:
    def __init__(self, run: RunFile, folder: Path, sweep: Path | None, number: str | None) -> None:
        self.run, self.folder, self.sweep, self.number = run, folder, sweep, number
        self.tracker, self.progress = Tracker(run, folder), console.Progress(number)
        self.unfinished: tuple[str, int] | None = None  # the stage that records belong to
        # Bad input must not cost a folder the record of its earlier run.
        self.guarded = sweep is None and (folder / NAME).exists()

    def execute(self) -> float:
        run, objective = self.run, math.nan
        stop.listen()
        try:
            try:
                stop.patient = False
                stop.check(self.sweep)
                with console.plain_warnings():
                    objective = self._work()
                run.status = FINISHED
            finally:
                stop.patient = True
                self.progress.close()
        except KeyboardInterrupt:
            run.status, run.error = KILLED, "stopped"
        except (InputError, OSError, MemoryError) as error:
            run.status, run.error = FAILED, str(error) or "out of memory"
        except Exception as error:
            traceback.print_exc()
            run.status, run.error = FAILED, f"{type(error).__name__}: {error}"
        files = self._own_files()
        self.tracker.close(files if run.status == FINISHED else [])
        if run.experiment_id or not self.guarded:
            run.write(self.folder)
        self._sign_off()
        return objective

    def _own_files(self) -> list[Path]:
        return [path for name in outputs.NAMES if (path := self.folder / name).is_file()]

    def _on_record(self, record: Record) -> None:
        stop.patient = True
        self.tracker.log(record)
        stage, total = self.unfinished or ("sampling", self.run.config["iterations"])
        self.progress.show(stage, int(record["iteration"]), total, record)
        stop.check(self.sweep)

    def _on_progress(self, stage: str, done: int, total: int) -> None:
        self.tracker.open()
        self.progress.show(stage, done, total)
        self.unfinished = (stage, total) if done < total else None
        stop.check(self.sweep)

    def _on_compiling(self) -> None:
        if self.number in (None, "#0"):
            console.say("Compiling the kernels that this run needs. Later runs will reuse them.")

    def _work(self) -> float:
        run, folder = self.run, self.folder
        if not self.guarded:
            run.write(folder)
        settings.check(run.config)
        judge = Judge(run.config)

        def on_record(record: Record) -> None:
            judge.check_scored(record)
            self._on_record(record)

        if self.guarded:
            (folder / DRAFT).unlink(missing_ok=True)
        earlier = {path: path.stat() for path in self._own_files()}
        with announcing_compilation(self._on_compiling):
            outcome = modes.perform(Task(run.config, folder, judge, on_record, self._on_progress))
        self.progress.close()
        # An earlier run in this folder may have written what this one does not.
        for path, seen in earlier.items() if self.guarded else ():
            if path.stat().st_ino == seen.st_ino:
                path.unlink()
        outputs.write_metrics(folder, outcome.metrics)
        if outcome.candidates:
            outputs.write_records(folder / "candidates.csv", outcome.candidates)
        if outcome.history:
            outputs.write_records(folder / "history.csv", outcome.history)
        if run.config["report"]:
            page = render_run(
                run.name, parameters(run), outcome.metrics, outcome.history, outcome.text
            )
            outputs.write_text(folder / "report.html", [page])
        self._show(outcome)
        if doubt := outcome.text.doubt():
            console.warn(doubt)
        run.objective = judge.objective(outcome.metrics)
        self._track(outcome)
        (folder / CHECKPOINT).unlink(missing_ok=True)
        return outcome.metrics[run.objective] if run.objective else math.nan

    def _track(self, outcome: Outcome) -> None:
        self.tracker.open()
        for step, candidate in enumerate(outcome.candidates):
            self.tracker.queue(
                {f"candidate_{key}": value for key, value in candidate.items()}, step
            )
        # The curves keep their own names; the decoded output may differ from their last point.
        curves = outcome.history[-1] if outcome.history else {}
        final = {
            f"decoded_{key}" if key in curves else key: value
            for key, value in outcome.metrics.items()
        }
        self.tracker.queue(final, int(curves.get("iteration", 0)))

    def _show(self, outcome: Outcome) -> None:
        if self.sweep:
            console.say(f"{self.number} {self.run.name}: {console.brief(outcome.metrics)}")
            return
        sections = [
            console.summary(outcome.metrics),
            outcome.remark,
            "\n".join(f"  {line}" for line in outcome.text.preview()),
        ]
        if (corpus := CORPORA.get(self.run.config["data"]["name"])) and corpus.is_bundled:
            sections.append("The bundled sample is model-written: its scores are not results.")
        console.say("\n" + "\n\n".join(filter(None, sections)) + "\n")

    def _sign_off(self) -> None:
        run, folder = self.run, console.relative(self.folder)
        if self.sweep:
            return
        if run.status == FAILED:
            _fail(str(run.error))
        if run.status == KILLED:
            console.warn(
                f"continue with: {store.program()} {console.override('resume', folder)}", "stopped"
            )
            raise SystemExit(stop.exit_code)
        console.say(f"Files:  {folder}")
        console.say(store.directions(self.tracker.uri, str(run.experiment_id), None))
