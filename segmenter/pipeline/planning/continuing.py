"""What `resume` does to one run: it goes on as planned, or to another number of iterations."""

import math
import shutil
from dataclasses import replace
from pathlib import Path

from segmenter.errors import InputError, check_integer
from segmenter.mcmc.chain import Record
from segmenter.mcmc.checkpoint import iterations_in
from segmenter.pipeline import console
from segmenter.pipeline.config import Config, key_of
from segmenter.pipeline.planning import provenance
from segmenter.pipeline.run import journal
from segmenter.pipeline.run.files import CHAIN, CHECKPOINT, NEXT
from segmenter.pipeline.run.run_file import FINISHED, SCHEDULED, Provenance, RunFile, workspace_of

_MAY_BE_GIVEN = ("resume", "iterations", "tracking.uri", "tracking.experiment")
_CONSTANT = "segmenter.ConstantSchedule"


class Resumption:
    """What the command line asks of each run that it resumes."""

    def __init__(self, config: Config, overrides: list[str]) -> None:
        named = [key_of(override) for override in overrides]
        for key in named:
            if key not in _MAY_BE_GIVEN:
                raise InputError(f"a run is resumed with its own config: leave out {key}")
        self.iterations = config.iterations if "iterations" in named else None
        if self.iterations is not None:
            check_integer("iterations", self.iterations, 0)
        given = config.flat()
        self.tracking = {key: given[key] for key in named if key.startswith("tracking.")}

    def applied_to(self, folder: Path) -> RunFile:
        """The folder's latest run as it is to be. Nothing is written."""
        run = RunFile.latest(folder)
        run.config = run.config.changed(self.tracking)
        if self.iterations is not None and has_chain(run):
            iterations = max(self.iterations, iterations_done(folder, run))
            if iterations and iterations != run.config.iterations:
                run = _with_length(run, iterations)
        if run.status != FINISHED:
            run.status, run.error = SCHEDULED, None
            run.follow(folder)
        return run

    def is_spared(self, folder: Path, run: RunFile) -> bool:
        """With `iterations=0` nothing is sampled, so a run that never began is left for later."""
        is_idle = run.status != FINISHED and not iterations_done(folder, run)
        return self.iterations == 0 and is_idle

    def check(self, folder: Path) -> None:
        """Refuse what makes no sense for this run, though a sweep would just pass it over."""
        run, name = RunFile.latest(folder), console.relative(folder)
        if self.iterations is None:
            return
        if not has_chain(run):
            raise InputError(f"{name} has no chain that could go on: leave out iterations")
        if self.is_spared(folder, run):
            raise InputError(f"{name} stopped before its first iteration: leave out iterations")
        done = iterations_done(folder, run)
        if 0 < self.iterations < done and run.status == FINISHED:
            raise InputError(f"{name} has {done} iterations already, and a run cannot go back")
        if 0 < self.iterations < done:
            console.warn(f"{name} has {done} iterations already, and is finished there")


def has_chain(run: RunFile) -> bool:
    if run.status == FINISHED:
        return "history.csv" in run.files
    return run.config.mode == "train"


def iterations_done(folder: Path, run: RunFile) -> int:
    if run.status == FINISHED:
        return run.config.iterations
    checkpoint = workspace_of(folder) / CHECKPOINT
    return iterations_in(checkpoint) if checkpoint.exists() else 0


def _with_length(run: RunFile, iterations: int) -> RunFile:
    """The schedule keeps the length that it began with."""
    config = replace(run.config, iterations=iterations)
    if config.anneal_iterations is None and config.argument("anneal", "_target_") != _CONSTANT:
        config.anneal_iterations = run.config.iterations
    if config.anneal_iterations == iterations:
        config.anneal_iterations = None
    lengths = {"iterations": iterations, "anneal_iterations": config.anneal_iterations}
    overrides = [text for text in run.overrides if key_of(text) not in lengths]
    overrides += [f"{key}={value}" for key, value in lengths.items() if value is not None]
    return run.successor(config, overrides)


def schedule(folder: Path, run: RunFile) -> None:
    """Write the record of a run that `Resumption` gave. A finished one stays as it is until its
    extension is whole. Without its last state, the extension samples the same chain again."""
    if run.status == FINISHED or RunFile.latest(folder).status != FINISHED:
        run.write(workspace_of(folder))
        return
    (folder / NEXT).mkdir(exist_ok=True)
    if (folder / CHAIN).exists():
        shutil.copyfile(folder / CHAIN, folder / NEXT / CHECKPOINT)
    else:
        console.say(f"{console.relative(folder)} has no {CHAIN}, so its chain is sampled again")
    run.write(folder / NEXT)


def carried_on(folder: Path, recorded: Provenance, present: Provenance) -> Provenance:
    """That of a run which goes on from a checkpoint, and so needs the inputs that it began with."""
    if changed := provenance.changed_inputs(recorded, provenance.still_read(present.inputs)):
        what = "the corpus" if changed[0].startswith("data.") else provenance.described(changed[0])
        raise InputError(f"{what} has changed since {console.relative(folder)} began")
    return replace(present, inputs=present.inputs | recorded.inputs)


def check_same_start(folder: Path, first: Record) -> None:
    """Of an extension and its finished run, which may have no checkpoint to know its corpus by."""
    for earlier in journal.records(folder, "history.csv")[:1]:
        shared = (earlier.keys() & first.keys()) - {"sweep_seconds"}
        if not all(math.isclose(earlier[key], first[key]) for key in shared):
            raise InputError(f"the corpus has changed since {console.relative(folder)} was made")
