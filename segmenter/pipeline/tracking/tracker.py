"""Keeping the mirror at work while runs go on. Trouble with the store never holds up a sampler."""

import atexit
import json
import subprocess
import threading
import time
import uuid
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.processes import own_process
from segmenter.pipeline.run.journal import JOURNAL, records
from segmenter.pipeline.run.run_file import FINISHED, RUNNING, SCHEDULED, RunFile, workspace_of
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.tracking import store, views
from segmenter.report.sweep_summary import Summary

# How often it looks for runs that have ended, sends those still going, and tries after a failure.
_LOOK_SECONDS, _LIVE_SECONDS, _RETRY_SECONDS = 0.2, 3.0, 60.0
# After a signal, the store gets this long.
_GRACE_SECONDS = 7.0


class Answer(NamedTuple):
    """The experiment's and the run's ids, if the run was opened, and what went wrong."""

    ids: tuple[str, str] | None = None
    error: str | None = None
    status: str = RUNNING  # in the store


class _MirrorProcess:
    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        atexit.register(self.kill)

    def start(self) -> subprocess.Popen[str]:
        if self.process is None or self.process.poll() is not None:
            # Ctrl-C is for the run, which then has more to send.
            self.process = own_process(
                "tracking.mirror", stderr=subprocess.DEVNULL, start_new_session=True
            )
        return self.process

    def ask(self, *request: object) -> Answer:
        process = self.start()
        assert process.stdin and process.stdout
        try:
            print(json.dumps(request), file=process.stdin, flush=True)
            return Answer(*json.loads(process.stdout.readline()))
        except (OSError, ValueError):
            return Answer(None, "sending was broken off")

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()


mirror = _MirrorProcess()


class Tracker:
    """Mirrors the latest run of each folder, every few seconds and once more as it closes."""

    def __init__(self, folders: list[Path], is_sweep: bool = False) -> None:
        self.folders, self.is_sweep = folders, is_sweep
        self.session = uuid.uuid4().hex
        self.ended: set[Path] = set()
        self._answers: dict[Path, Answer] = {}
        self._due: dict[Path, float] = {}
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self._has_warned = self._is_abandoned = False

    def watch(self, folders: Iterable[Path]) -> None:
        self.folders = list(folders)

    def refusal(self, folder: Path) -> str | None:
        """Why the store did not even open the run."""
        answer = self._answers.get(folder, Answer())
        return None if answer.ids else answer.error

    def open(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _ask(self, kind: str, uri: str, *arguments: object) -> Answer:
        return mirror.ask(kind, store.unmasked(uri), self.session, *arguments)

    def _run_to_send(self, folder: Path) -> RunFile | None:
        """One whose input was good, if it has ended or its next update is due."""
        has_begun = (workspace_of(folder) / JOURNAL).exists()
        if folder in self.ended or not (has_begun or (folder / "metrics.json").exists()):
            return None
        try:
            run = RunFile.latest(folder)
        except InputError:  # it was deleted meanwhile
            return None
        if run.config.tracking.uri is None or run.status == SCHEDULED:
            return None
        if run.status != RUNNING or self._closing.is_set():
            return run if has_begun or run.status == FINISHED else None
        # A sweep's short jobs are sent whole. A lone run must learn soon if its store is unusable.
        now = time.monotonic()
        if not has_begun or now < self._due.setdefault(folder, now + _LIVE_SECONDS * self.is_sweep):
            return None
        self._due[folder] = now + _LIVE_SECONDS
        return run

    def _update(self) -> bool:
        """Returns whether all went well."""
        failed: dict[str, str] = {}
        for folder in self.folders:
            run = None if self._is_abandoned else self._run_to_send(folder)
            if run is None:
                continue
            uri = str(run.config.tracking.uri)
            answer = (
                Answer(None, failed[uri]) if uri in failed else self._ask("run", uri, str(folder))
            )
            ids = answer.ids or self._answers.get(folder, Answer()).ids
            self._answers[folder] = answer._replace(ids=ids)
            if answer.error:
                failed[uri] = answer.error
            elif answer.status != RUNNING:
                self.ended.add(folder)
            if answer.error and ids and not self._has_warned and not self._closing.is_set():
                console.warn(
                    f"MLflow cannot be reached; the run goes on in {folder} ({answer.error})"
                )
                self._has_warned = True
        return not failed

    def _keep_up(self) -> None:
        while not self._closing.is_set():
            self._closing.wait(_LOOK_SECONDS if self._update() else _RETRY_SECONDS)
        self._update()

    def close(self) -> None:
        """Wait until all is sent, or has failed, or a signal has made that too long."""
        self._closing.set()
        self.open()
        self._wait_for(self._thread)

    def _wait_for(self, thread: threading.Thread) -> None:
        signalled_at = None
        while thread.is_alive():
            thread.join(0.05)
            signalled_at = signalled_at or (time.monotonic() if stop.signal else None)
            if signalled_at and time.monotonic() - signalled_at > _GRACE_SECONDS:
                self._is_abandoned = True
                mirror.kill()

    def _ask_after_closing(self, kind: str, uri: str, *arguments: object) -> Answer:
        """In a thread, so that a signal can end the wait for a server that hangs."""
        if self._is_abandoned:
            return Answer(None, "stopped")
        answers: list[Answer] = []
        thread = threading.Thread(
            target=lambda: answers.append(self._ask(kind, uri, *arguments)), daemon=True
        )
        thread.start()
        self._wait_for(thread)
        return answers[0]

    def settle(self, folder: Path, resumed_as: Path) -> bool:
        """Note a run's ids in its folder, or say how to send it. False if the store is unusable."""
        run = RunFile.latest(folder)
        uri, (ids, error, _) = run.config.tracking.uri, self._answers.get(folder, Answer())
        if ids and tuple(ids) != (run.experiment_id, run.run_id):
            run.experiment_id, run.run_id = ids
            with suppress(OSError):  # on a full disk, the run is still found by its key
                run.write(workspace_of(folder))
        if uri is None or folder in self.ended or run.status != FINISHED:
            return True
        command = f"{store.program()} {console.override('resume', console.relative(resumed_as))}"
        problem = "did not get everything" if ids or stop.signal else "cannot be used"
        console.warn(
            f"tracking.uri={store.masked(uri)} {problem} ({error or 'stopped'}). The run's files "
            f"are whole; send them with: {command} (add tracking.uri=URI for another store)",
            "warning" if ids else "error",
        )
        return bool(ids)

    def _show(self, uri: str, experiment: str, name: str, state: str) -> None:
        """Save a view, and print the link to it."""
        key = f"segmenter-{zlib.crc32(name.encode(errors='replace')):08x}"
        answer = self._ask_after_closing("view", uri, experiment, key, name, state)
        console.say(store.directions(uri, experiment, None if answer.error else key))

    def show_run(self, folder: Path) -> None:
        ids = self._answers.get(folder, Answer()).ids
        if folder not in self.ended or ids is None:
            return
        run = RunFile.read(folder)
        metrics = json.loads((folder / "metrics.json").read_text("utf-8"))
        curves = {key for record in records(folder, "history.csv") for key in record}
        subject = views.Subject(str(run.task), run.objective, metrics, curves)
        name = f"{run.task}, by {run.objective}" if run.objective else str(run.task)
        self._show(str(run.config.tracking.uri), ids[0], name, views.of_run(subject))

    def show_sweep(self, sweep: Path, summary: Summary, files: list[str]) -> None:
        """Send its summary to each experiment that has its jobs."""
        experiments: dict[tuple[str, str], RunFile] = {}
        for folder in self.ended:
            run, ids = RunFile.latest(folder), self._answers[folder].ids
            if ids:
                experiments[str(run.config.tracking.uri), ids[0]] = run
        metrics = {key for setting in summary.settings for key in setting.mean}
        for (uri, experiment), run in sorted(experiments.items()):
            tag = str(run.sweep)
            tags = {
                "key": f"summary-{zlib.crc32(tag.encode(errors='replace')):08x}",
                "summary_of": tag,
                "folder": str(sweep),
                "best": "; ".join(each.name for each in summary.settings if each.rank == 1),
            }
            paths = [str(sweep / name) for name in files]
            if error := self._ask_after_closing("summary", uri, experiment, tags, paths).error:
                console.warn(f"MLflow did not get the sweep's summary ({error})")
            subject = views.Subject(str(run.task), summary.objective, metrics, summary.curves)
            self._show(uri, experiment, tag, views.of_sweep(subject, tag))
