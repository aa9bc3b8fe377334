"""One MLflow run. Once it is open, trouble with the store never stops the sampler."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from segmenter import __version__
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.pipeline import console
from segmenter.pipeline.run.run_file import RUNNING, RunFile
from segmenter.pipeline.settings import flatten
from segmenter.pipeline.tracking import store

_FLUSH_SECONDS = 5.0
_RETRY_SECONDS = 120.0
_BATCH = 900  # a server takes at most 1,000 metrics a request


def parameters(run: RunFile) -> dict[str, str]:
    # A tracking URI may hold a password.
    flat = {key: value for key, value in flatten(run.config) if not key.startswith("tracking.")}
    return {key: str(value) for key, value in (flat | run.choices).items() if value is not None}


def _cause(error: Exception) -> str:
    return store.masked(str(error).strip().partition("\n")[0][:200]) or type(error).__name__


class Tracker:
    """Opens the run when it is first needed, so that bad input never leaves one behind."""

    def __init__(self, run: RunFile, folder: Path) -> None:
        self.run, self.folder, self.uri = run, folder, run.config["tracking"]["uri"]
        self.client: Any = None
        self.pending: list[list[Any]] = []
        self.logged = -1  # the last iteration that an earlier attempt sent
        self.flush_at = 0.0
        self.warned = False

    def open(self) -> None:
        if self.client is not None:
            return
        run = self.run
        try:
            client = store.connect(self.uri)
            run.experiment_id = store.experiment_id(
                client, self.uri, str(run.config["tracking"]["experiment"])
            )
            run.write(self.folder)
            found = client.search_runs([run.experiment_id], f"tags.key = '{run.key}'")
            self.client = client
            if found:
                run.run_id = found[0].info.run_id
                client.update_run(run.run_id, status=RUNNING)
                self.logged = max(
                    (m.step for m in client.get_metric_history(run.run_id, "nbc")), default=-1
                )
            else:
                tags = {"key": run.key, "folder": str(self.folder), "version": __version__}
                tags |= {"sweep": run.sweep} if run.sweep else {}
                run.run_id = client.create_run(
                    run.experiment_id, tags=tags, run_name=run.name[:250]
                ).info.run_id
            run.write(self.folder)
            from mlflow.entities import Param

            client.log_batch(run.run_id, params=[Param(*item) for item in parameters(run).items()])
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"tracking.uri={store.masked(self.uri)} cannot be used: {_cause(error)}"
            ) from None
        self.flush_at = time.monotonic() + _FLUSH_SECONDS

    def log(self, record: Record) -> None:
        self.open()
        step = int(record["iteration"])
        if step > self.logged:
            self.queue({key: value for key, value in record.items() if key != "iteration"}, step)
        if time.monotonic() >= self.flush_at:
            self.flush_at = time.monotonic() + _FLUSH_SECONDS
            with self._surviving():
                self._flush()

    def queue(self, metrics: Record, step: int) -> None:
        from mlflow.entities import Metric

        # Whole records only, so that a resumed run can tell from NBC alone what was sent.
        if not self.pending or len(self.pending[-1]) + len(metrics) > _BATCH:
            self.pending.append([])
        now = int(time.time() * 1000)
        self.pending[-1] += [Metric(key, float(value), now, step) for key, value in metrics.items()]

    def _flush(self) -> None:
        while self.pending:
            self.client.log_batch(self.run.run_id, metrics=self.pending[0])
            del self.pending[0]

    def close(self, artifacts: list[Path]) -> None:
        if self.client is None:
            return
        with self._surviving():
            if self.run.run_id is None:
                close_abandoned(self.run)
                return
            try:
                self._flush()
                for path in artifacts:
                    self.client.log_artifact(self.run.run_id, str(path))
            finally:
                self.client.set_terminated(self.run.run_id, self.run.status)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.flush_at = time.monotonic() + _RETRY_SECONDS
            if not self.warned:
                console.warn(
                    f"MLflow cannot be reached; the run goes on, and keeps its files in "
                    f"{self.folder} ({_cause(error)})"
                )
            self.warned = True


def close_abandoned(run: RunFile) -> None:
    """Give its status to a run whose process could not."""
    if run.experiment_id is not None:
        client = store.connect(run.config["tracking"]["uri"])
        for found in client.search_runs([run.experiment_id], f"tags.key = '{run.key}'"):
            client.set_terminated(found.info.run_id, run.status)
