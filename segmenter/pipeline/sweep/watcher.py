"""The parent's side of a sweep: tracking its jobs, tidying up after them, and summing them up."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import ClassVar

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import BY_WORD, owning
from segmenter.pipeline.run.run_file import (
    FAILED,
    FINISHED,
    KILLED,
    RUNNING,
    SCHEDULED,
    RunFile,
    workspace_of,
)
from segmenter.pipeline.run.stopping import STOP_FILE, stop
from segmenter.pipeline.sweep import summary, table, words
from segmenter.pipeline.tracking import store
from segmenter.pipeline.tracking.tracker import Tracker, mirror
from segmenter.report.sweep_report import render_sweep
from segmenter.report.sweep_summary import Summary

_ROWS_SHOWN = 30


class Sweep:
    """Hydra skips its callbacks after a failure, so the command line finishes the `current` one.

    Attributes
    ----------
    asked
        The folders of the jobs that this command is about. The folder may have others.
    objective
        The one that this command names, if any.
    """

    current: ClassVar["Sweep | None"] = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.asked: list[Path] = []
        self.objective: str | None = None
        self.has_jobs = False
        self.tracker = Tracker([], is_sweep=True)
        self._ownership = ExitStack()

    def begin(self, is_tracked: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._ownership.enter_context(owning(self.folder))
        (self.folder / STOP_FILE).unlink(missing_ok=True)
        Sweep.current = self
        stop.sweep, stop.patient = self.folder, True
        console.say(f"Sweeping into {console.relative(self.folder)}")
        if is_tracked:
            mirror.start()
        self.tracker.open()

    def watch(self, asked: list[Path], runs: dict[Path, RunFile]) -> None:
        """The folder's other jobs may have new labels, so those in the same store are tracked."""
        self.asked = list(dict.fromkeys([*self.asked, *asked]))
        self.has_jobs = bool(runs)
        stores = {store.masked(str(runs[folder].config.tracking.uri)) for folder in self.asked}
        self.tracker.watch(
            folder
            for folder, run in runs.items()
            if store.masked(str(run.config.tracking.uri)) in stores
        )

    def finish(self) -> bool:
        """Sum up all of the folder's jobs, and say whether those asked for went well."""
        Sweep.current = None
        with self._ownership:
            statuses = [self._closed(folder).status for folder in self.asked]
            (self.folder / STOP_FILE).unlink(missing_ok=True)
            try:
                found = summarise(self.folder, self.objective) if self.has_jobs else None
            finally:
                self.tracker.close()
            # One line about a store is enough.
            usable = all(self.tracker.settle(job, self.folder) for job in self.tracker.folders)
            if found:
                self.tracker.show_sweep(self.folder, found, summary_files(self.folder))
                _name_failures(self.folder, found, self.asked)
        return usable and all(status == FINISHED for status in statuses)

    def _closed(self, folder: Path) -> RunFile:
        """The job's run, which no longer claims to be under way."""
        run = RunFile.latest(folder)
        if stop.signal and run.status in (SCHEDULED, RUNNING):
            run.status, run.error = KILLED, "stopped"
        elif run.status == RUNNING:
            run.status, run.error = FAILED, "its process died"
        else:
            return run
        run.write(workspace_of(folder))
        return run


def _name_failures(sweep: Path, found: Summary, asked: list[Path]) -> None:
    is_resumable = False
    for job, name, error in found.failures:
        if RunFile.latest(sweep / job).status == FAILED:
            console.warn(
                f"job {job} ({name}): {error}", "error" if sweep / job in asked else "warning"
            )
        else:
            is_resumable = True
    if is_resumable:
        resume = f"{store.program()} {console.override('resume', console.relative(sweep))}"
        console.warn(
            f"some jobs are unfinished; continue with: {resume} (add iterations=0 to finish them "
            "where they stand)",
            "stopped",
        )


def summary_files(sweep: Path) -> list[str]:
    names = *table.FILES, BY_WORD, "summary.csv", "report.html"
    return [name for name in names if (sweep / name).exists()]


def summarise(sweep: Path, objective: str | None = None) -> Summary:
    """Write the sweep's own files, and show the ranking."""
    found = summary.collect(sweep, objective)
    writing.write_records(sweep / "summary.csv", summary.rows(found))
    writing.write_text(sweep / "report.html", [render_sweep(found)])
    table.write(sweep, found.comparison)
    words.write(sweep, found)
    rows = found.comparison.rows() if found.comparison else found.table()
    console.say("\n" + console.table(rows[: _ROWS_SHOWN + 1]))
    if len(rows) > _ROWS_SHOWN + 1:
        console.say(f"  ... and {len(rows) - _ROWS_SHOWN - 1} more in summary.csv")
    if found.comparison:
        console.say(f"\n  {found.comparison.caption}")
    for caveat in found.caveats:
        console.say(f"\n  {caveat}")
    if len(found.settings) > 1 and found.choices:
        console.say("\n" + "\n".join(f"  {choice}" for choice in found.choices))
    files = ", ".join(summary_files(sweep))
    console.say(f"\nFiles:  {console.relative(sweep)} ({files}, and a folder a job)")
    return found


def summarise_again(sweep: Path, job: Path) -> None:
    """After one of its jobs was resumed alone. A sweep that is still going will do it itself."""
    with suppress(InputError), owning(sweep):
        found = summarise(sweep)
        tracker = Tracker([job])
        tracker.close()
        tracker.show_sweep(sweep, found, summary_files(sweep))
