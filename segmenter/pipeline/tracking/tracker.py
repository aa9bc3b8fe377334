"""Keeping the mirror at work while runs go on. Trouble with the store never holds up a sampler."""

import atexit
import json
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from segmenter.pipeline import console
from segmenter.pipeline.processes import own_process
from segmenter.pipeline.run.run_file import FINISHED, RUNNING, RunFile
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.tracking import store

_EVERY_SECONDS, _RETRY_SECONDS = 3.0, 60.0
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

    def ask(self, *request: str) -> Answer:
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
    """Mirrors the runs that `runs` lists, every few seconds and once more as it closes."""

    def __init__(self, runs: Callable[[], Iterable[tuple[Path, RunFile]]]) -> None:
        self.runs, self.session = runs, uuid.uuid4().hex
        self._answers: dict[Path, Answer] = {}
        self.closing, self.ended = threading.Event(), set[Path]()
        self.thread = threading.Thread(target=self._keep_up, daemon=True)
        self.warned = self.abandoned = False

    def answer(self, folder: Path) -> Answer:
        return self._answers.get(folder, Answer())

    def open(self) -> None:
        if self.thread.ident is None:
            self.thread.start()

    def _update(self) -> bool:
        """Returns whether all went well."""
        failed: dict[str, str] = {}
        for folder, run in self.runs():
            uri = run.config["tracking"]["uri"]
            if uri is None or folder in self.ended or self.abandoned:
                continue
            if uri in failed:
                answer = Answer(None, failed[uri])
            else:
                answer = mirror.ask(str(folder), store.unmasked(uri), self.session)
            ids, error = answer.ids or self.answer(folder).ids, answer.error
            self._answers[folder] = answer._replace(ids=ids)
            if error:
                failed[uri] = error
            elif answer.status != RUNNING:
                self.ended.add(folder)
            if error and ids and not self.warned and not self.closing.is_set():
                console.warn(f"MLflow cannot be reached; the run goes on in {folder} ({error})")
                self.warned = True
        return not failed

    def _keep_up(self) -> None:
        while not self.closing.is_set():
            self.closing.wait(_EVERY_SECONDS if self._update() else _RETRY_SECONDS)
        self._update()

    def close(self) -> None:
        """Wait until all is sent, or has failed, or a signal has made that too long."""
        self.closing.set()
        self.open()
        signalled_at = None
        while self.thread.is_alive():
            self.thread.join(0.05)
            signalled_at = signalled_at or (time.monotonic() if stop.signal else None)
            if signalled_at and time.monotonic() - signalled_at > _GRACE_SECONDS:
                self.abandoned = True
                mirror.kill()

    def settle(self, folder: Path, run: RunFile, resumed_as: Path) -> bool:
        """Note a run's ids in its folder, or say how to send it. False if the store is unusable."""
        uri, (ids, error, _) = run.config["tracking"]["uri"], self.answer(folder)
        if ids:
            run.experiment_id, run.run_id = ids
            run.write(folder)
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
