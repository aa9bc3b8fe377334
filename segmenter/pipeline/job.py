"""One run, alone or in a sweep, from its config to its status."""

import errno
import shutil
import traceback
from dataclasses import replace
from pathlib import Path

from segmenter import storage
from segmenter.errors import InputError
from segmenter.learning import knowledge_file
from segmenter.mcmc.chain import Record
from segmenter.mcmc.checkpoint import first_voter_in
from segmenter.mcmc.convergence import diagnose
from segmenter.pipeline import console, rehearsals, settings, tasks
from segmenter.pipeline.data.corpora import CORPORA
from segmenter.pipeline.planning import continuing, provenance
from segmenter.pipeline.run import files, hydra_files, journal
from segmenter.pipeline.run.files import CHAIN, CHECKPOINT, KNOWLEDGE, NEXT, SNAPSHOT
from segmenter.pipeline.run.run_file import FAILED, FINISHED, KILLED, NAME, RUNNING, RunFile
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.tasks.results import write_results
from segmenter.pipeline.tasks.selection import Judge
from segmenter.pipeline.tasks.task import Outcome, Workplace
from segmenter.pipeline.tracking import store
from segmenter.pipeline.tracking.tracker import Tracker
from segmenter.report.labels import brief
from segmenter.report.verdicts import on_mixing

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_RECORD_FILES = (KNOWLEDGE, "corrections.txt", "phrases.txt")  # the last two until release 1.3
_MAY_BE_EDITED = -1  # a digest that no file has


class Job:
    """A finished run in the folder stays as it is until this one is whole.

    Attributes
    ----------
    sweep
        The folder of the sweep that launched it. That sweep's parent tracks it.
    workspace
        Where its run.json, checkpoint and journal are while it goes.
    draft
        One to go on from, in place of that of the run which it revises.
    """

    def __init__(self, run: RunFile, folder: Path, sweep: Path | None = None) -> None:
        self.run, self.folder, self.sweep = run, folder, sweep
        self.number = f"#{folder.name}" if sweep else None
        self.tracker = None if sweep else Tracker([folder])
        self.progress = console.Progress(self.number)
        self.unfinished: tuple[str, int] | None = None  # the stage that records belong to
        self.has_begun = False
        self.draft: Path | None = None
        earlier = RunFile.read(folder) if (folder / NAME).exists() else None
        self.workspace = folder / NEXT if earlier and earlier.status == FINISHED else folder
        # Bad input must not cost a folder the record of its earlier run.
        self.is_on_record = earlier is None or sweep is not None
        self.earlier_outputs = earlier.outputs(folder) if earlier else {}
        run.files = list(self.earlier_outputs)
        run.digests = {
            name: value or _MAY_BE_EDITED for name, value in self.earlier_outputs.items()
        }
        if earlier and earlier.key not in (run.key, *run.replaced):
            run.replaced = [*earlier.replaced, earlier.key]

    def execute(self) -> None:
        """A failure goes on record. Outside a sweep, it also ends the program."""
        run = self.run
        run.status, run.error = RUNNING, None
        stop.listen()
        try:
            try:
                stop.patient = False
                stop.check(self.sweep)
                with console.plain_warnings():
                    self._work()
            finally:
                stop.patient = True
                self.progress.close()
        except KeyboardInterrupt:
            self._give_up(KILLED, "stopped")
        except (InputError, OSError, MemoryError) as error:
            self._give_up(FAILED, self._explained(error))
        except Exception as error:
            if stop.signal:  # an import turns Ctrl-C into other errors
                self._give_up(KILLED, "stopped")
            else:
                traceback.print_exc()
                self._give_up(FAILED, f"{type(error).__name__}: {error}")
        if self.tracker:
            self._sign_off(self.tracker)

    def complete(self) -> None:
        """From any thread of a program that goes on afterwards. A failure is raised."""
        try:
            self._work()
        finally:
            self.progress.close()
            if self.tracker and self.has_begun:
                self.tracker.close()

    def _give_up(self, status: str, error: str) -> None:
        self.run.status, self.run.error = status, error
        if self.is_on_record:
            self.run.write_status(self.workspace)

    @property
    def _resume(self) -> str:
        return f"{store.program()} {console.override('resume', console.relative(self.folder))}"

    def _explained(self, error: Exception) -> str:
        cause = error if isinstance(error, OSError) else error.__context__
        if not (self.has_begun and isinstance(cause, OSError) and cause.errno in _DISK_FULL):
            return str(error) or "out of memory"
        return f"cannot write in {self.folder}: {cause.strerror}. Make room, then: {self._resume}"

    def _begin(self) -> None:
        """All input has been read and checked."""
        if not self.has_begun:
            self.workspace.mkdir(exist_ok=True)
            self.run.write(self.workspace)
            self.has_begun = self.is_on_record = True
            hydra_files.hand_over(self.folder, self.workspace)
            (self.workspace / journal.JOURNAL).write_bytes(b"")
            if self.tracker:
                self.tracker.open()
        if self.tracker and (error := self.tracker.refusal(self.folder)):
            uri = store.masked(str(self.run.config.tracking.uri))
            raise InputError(
                f"tracking.uri={uri} cannot be used ({error}); continue with: {self._resume} "
                "tracking.uri=URI"
            )

    def _on_record(self, record: Record) -> None:
        stop.patient = True
        self._begin()
        journal.append(self.workspace, record)
        stage, total = self.unfinished or ("sampling", self.run.config.iterations)
        self.progress.show(stage, int(record["iteration"]), total, record)
        stop.check(self.sweep)
        stop.patient = record["iteration"] < total  # only a chain has a checkpoint to wait for

    def _on_progress(self, stage: str, done: int, total: int) -> None:
        self._begin()
        self.progress.show(stage, done, total)
        self.unfinished = (stage, total) if done < total else None
        stop.check(self.sweep)

    def _work(self) -> None:
        run = self.run
        if self.is_on_record:
            run.write(self.workspace)
        settings.check(run.config)
        # A corpus is fetched for its hash, so one that does not fit the task is refused first.
        task, model = tasks.chosen(run.config)
        run.task = task
        judge = Judge(run.config)
        checkpoint, present = self.workspace / CHECKPOINT, provenance.of(run.config)
        if checkpoint.exists():
            present = continuing.carried_on(self.folder, run.provenance, present)
        run.provenance = present

        def on_record(record: Record) -> None:
            judge.check_scored(record)
            if record["iteration"] == 0 and run.is_extension:
                continuing.check_same_start(self.folder, record)
            self._on_record(record)

        with files.staging(self.folder) as out:
            place = Workplace(
                run.config,
                self.folder,
                out,
                checkpoint,
                run.provenance.inputs,
                judge,
                on_record,
                self._on_progress,
                self._snapshot(checkpoint),
                self.draft,
            )
            with rehearsals.announced(run.config, self.number):
                outcome = tasks.perform(place, task, model)
            self.progress.close()
            run.objective = judge.objective(outcome.metrics)
            write_results(out, run, outcome)
            if checkpoint.exists():
                shutil.copyfile(checkpoint, out / CHAIN)
                if run.replaced:
                    run.first_voter = first_voter_in(checkpoint)
            stop.patient = True
            self._move_in(out)
        self._show(outcome)
        if doubt := outcome.text.doubt() or (outcome.test and outcome.test.doubt()):
            console.warn(doubt)

    def _snapshot(self, checkpoint: Path) -> Path:
        """Where the project's work is, as this run or the one that it repeats first read it."""
        if self.run.config.repeat:
            return Path(self.run.config.repeat) / SNAPSHOT
        if self.run.is_extension:
            return self.folder / SNAPSHOT
        path = self.workspace / f".{SNAPSHOT}"
        if not checkpoint.exists():
            path.unlink(missing_ok=True)
        return path

    def _move_in(self, out: Path) -> None:
        """All is written before anything is replaced, so a full disk leaves no mixture."""
        new, old = files.digests_in(out), self.earlier_outputs
        if KNOWLEDGE in old and not knowledge_file.covers(out / KNOWLEDGE, self.folder / KNOWLEDGE):
            old |= {name: None for name in _RECORD_FILES if name in old}
        finished = replace(self.run, status=FINISHED, files=list(new), digests=new)
        finished.write(out)
        kept = files.move_in(out, self.folder, new, old)
        storage.patiently((out / NAME).replace, self.folder / NAME)
        self.run, self.has_begun = finished, True
        if self.workspace != self.folder:
            hydra_files.move_in(self.workspace, self.folder)
            shutil.rmtree(self.workspace, ignore_errors=True)
        self.workspace = self.folder
        hydra_files.hand_over(self.folder, self.folder)
        for name in CHECKPOINT, journal.JOURNAL, f".{SNAPSHOT}":
            (self.folder / name).unlink(missing_ok=True)
        if kept:
            names = ", ".join(path.name for path in kept)
            console.warn(f"your work on {names} is kept in {console.relative(kept[0].parent)}")

    def _show(self, outcome: Outcome) -> None:
        if self.sweep:
            console.say(f"{self.number} {self.run.name}: {brief(outcome.metrics)}")
            return
        sections = [
            console.summary(outcome.metrics),
            on_mixing(diagnose([outcome.history])),
            outcome.remark,
            "\n".join(f"  {line}" for line in outcome.text.preview()),
        ]
        if (corpus := CORPORA.get(self.run.config.data.name)) and corpus.is_bundled:
            sections.append("The bundled sample is model-written: its scores are not results.")
        console.say("\n" + "\n\n".join(filter(None, sections)) + "\n")

    def _sign_off(self, tracker: Tracker) -> None:
        run, usable = self.run, True
        if self.has_begun:
            tracker.close()
            usable = tracker.settle(self.folder, self.folder)
        if run.status == FAILED:
            console.fail(str(run.error))
        if run.status == KILLED:
            advice = f"continue with: {self._resume}"
            if (self.workspace / CHECKPOINT).exists():
                advice += " (add iterations=0 to finish it where it stands)"
            console.warn(advice if self.is_on_record else "nothing has changed", "stopped")
            raise SystemExit(stop.exit_code)
        console.say(f"Files:  {console.relative(self.folder)}")
        if stop.signal or not usable:
            raise SystemExit(stop.exit_code if stop.signal else 1)
        tracker.show_run(self.folder)
