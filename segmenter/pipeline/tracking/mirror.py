"""Bringing an MLflow store up to date from a run's folder. It is always safe to do so again.

As a program, it takes a request a line and answers each. It has a process of its own, so that
importing MLflow takes no time from the run, and a server that hangs cannot hold it.
"""

import json
import os
import posixpath
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from segmenter import __version__
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.pipeline.processes import lasting_objects
from segmenter.pipeline.run.files import is_copy
from segmenter.pipeline.run.journal import JOURNAL, records
from segmenter.pipeline.run.run_file import FINISHED, KILLED, NAME, RUNNING, RunFile, workspace_of
from segmenter.pipeline.tracking import pyfunc, store, views

_BATCH = 1000  # a server takes no more metrics in a request
_TRIES, _REFUSALS, _PATIENCE = 40, 3, 30.0
_LONGEST_NAME = 250


class Store:
    """An MLflow client that tries a server again. A call must do no harm if it is repeated."""

    def __init__(self, uri: str) -> None:
        self.uri, self.client = uri, store.connect(uri)
        self._experiments: dict[str, str] = {}

    def call(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        deadline, remote = time.monotonic() + _PATIENCE, store.is_server(self.uri)
        for attempt in range(1, _TRIES + 1):
            try:
                return function(*arguments, **named)
            except InputError:
                raise
            except Exception as error:
                gone = "NewConnectionError" in str(error) and attempt >= _REFUSALS
                if not remote or gone or attempt == _TRIES or time.monotonic() > deadline:
                    raise
                time.sleep(min(0.02 * 1.5**attempt, 1))

    def experiment(self, name: str) -> str:
        if name not in self._experiments:
            self._experiments[name] = self.call(store.experiment_id, self.client, self.uri, name)
        return self._experiments[name]

    def find(self, experiment: str, key: str) -> Any:
        found = self.client.search_runs([experiment], f"tags.key = '{key}'")
        return found[0] if found else None

    def find_or_create(self, experiment: str, tags: dict[str, str], name: str) -> tuple[Any, bool]:
        """The run whose tag `key` is that of `tags`, and whether it is new."""
        if found := self.find(experiment, tags["key"]):
            return found, False
        return self.client.create_run(experiment, tags=tags, run_name=name), True


def _tags(run: RunFile, folder: Path) -> dict[str, str]:
    origin = run.provenance
    tags = {
        "key": run.key,
        "folder": str(folder),
        "version": origin.versions.get("segmenter", __version__),
        "given_name": run.name[:_LONGEST_NAME],
        "sweep": run.sweep,
        "task": run.task,
        "mlflow.source.git.commit": origin.commit,
        "uncommitted_changes": "true" if origin.has_uncommitted_changes else None,
    }
    tags |= {f"version.{name}": number for name, number in origin.versions.items()}
    tags |= {f"sha256.{key}": digest for key, digest in origin.inputs.items()}
    return {key: value for key, value in tags.items() if value}


class Mirror:
    """Of one run in one store."""

    def __init__(self, folder: Path, target: Store) -> None:
        self.folder, self.store, self.client = folder, target, target.client
        self.ids: tuple[str, str] | None = None
        # The steps that the store has, unless a request has failed and left that unknown.
        self.sent: set[int] | None = None

    def _open(self, run: RunFile) -> tuple[str, str]:
        from mlflow.entities import Param

        call, name = self.store.call, run.name[:_LONGEST_NAME]
        experiment = self.store.experiment(str(run.config.tracking.experiment))
        found, is_new = call(self.store.find_or_create, experiment, _tags(run, self.folder), name)
        run_id = found.info.run_id
        new = [Param(*item) for item in run.parameters.items() if item[0] not in found.data.params]
        if new:
            call(self.client.log_batch, run_id, params=new)
        if found.info.status != RUNNING == run.status:
            call(self.client.update_run, run_id, RUNNING)
        # A name that the user has typed in MLflow stays.
        given_name = found.data.tags.get("given_name", run.command[:_LONGEST_NAME])
        if name != found.info.run_name == given_name:
            call(self.client.update_run, run_id, name=name)
            call(self.client.set_tag, run_id, "given_name", name)
        for key in run.replaced:
            call(self._release, experiment, key, run_id)
        self.sent = set() if is_new else None
        return experiment, run_id

    def _release(self, experiment: str, key: str, successor: str) -> None:
        """A replaced run keeps its curves and files, but no longer points at the folder."""
        earlier = self.store.find(experiment, key)
        if earlier is None or "folder" not in earlier.data.tags:
            return
        run_id = earlier.info.run_id
        if earlier.info.status == RUNNING:
            self.client.set_terminated(run_id, KILLED)
        self.client.set_tag(run_id, "replaced_by", successor)
        for tag in "sweep", "folder":
            if tag in earlier.data.tags:
                self.client.delete_tag(run_id, tag)

    def _send(self, run_id: str, points: list[tuple[int, Record]]) -> None:
        """Whole records only, so that one curve tells which steps have arrived."""
        from mlflow.entities import Metric

        now = int(time.time() * 1e3)
        batches: list[list[Any]] = []
        for step, values in points:
            if not batches or len(batches[-1]) + len(values) > _BATCH:
                batches.append([])
            batches[-1] += [Metric(key, float(value), now, step) for key, value in values.items()]
        for metrics in batches:
            # The store ignores a point that it has already, with the same time. With the newest
            # first, it sets each metric's latest value once, and not for every point.
            self.store.call(self.client.log_batch, run_id, metrics=metrics[::-1])

    def _results(self, curves: dict[int, Record], known: Record) -> list[tuple[int, Record]]:
        """The points of a finished run that are not in its history, but for those `known`.

        MLflow sorts by a curve's last point. Where the decoded output differs from the last
        sample, its score is therefore one more point.
        """
        points = [
            (number, {f"candidate_{key}": value for key, value in candidate.items()})
            for number, candidate in enumerate(records(self.folder, "candidates.csv"))
        ]
        points = [(step, values) for step, values in points if values.keys() - known.keys()]
        final = json.loads((self.folder / "metrics.json").read_text("utf-8"))
        last = {key: value for record in curves.values() for key, value in record.items()}
        last_step = max(curves, default=0)
        differing = {key: value for key, value in final.items() if last.get(key, value) != value}
        if any(known.get(key) != value for key, value in differing.items()):
            points.append((last_step + 1, differing))
        named = {f"decoded_{key}" if key in last else key: value for key, value in final.items()}
        if named.keys() - known.keys():
            points.append((last_step, named))
        return points

    def _send_files(self, run: RunFile, run_id: str, is_new: bool) -> None:
        """Copies of users' files stay at home, since they hold what the run was not to read."""
        call = self.store.call
        paths = {name: self.folder / name for name in run.files if not is_copy(name)}
        if pyfunc.MODEL in paths:
            paths[f"{pyfunc.FOLDER}/{pyfunc.MODEL}"] = paths[pyfunc.MODEL]
            python = run.provenance.versions.get("python", sys.version.split()[0])
            description = json.dumps(pyfunc.description(run_id, python), indent=2)  # also YAML
            call(self.client.log_text, run_id, description, f"{pyfunc.FOLDER}/MLmodel")
        sizes = {}
        for parent in () if is_new else {posixpath.dirname(name) or None for name in paths}:
            for artifact in call(self.client.list_artifacts, run_id, parent):
                sizes[artifact.path] = artifact.file_size
        for name, path in paths.items():
            if path.is_file() and sizes.get(name) != path.stat().st_size:
                call(self.client.log_artifact, run_id, str(path), posixpath.dirname(name) or None)

    def update(self) -> str:
        """Returns the status that the store now has."""
        call, run = self.store.call, RunFile.latest(self.folder)
        workspace = self.folder if run.status == FINISHED else workspace_of(self.folder)
        self.ids = self.ids or self._open(run)
        _, run_id = self.ids
        sent, self.sent = self.sent, None
        is_new = sent is not None
        known = {}
        if sent is None:
            sent = {point.step for point in call(self.client.get_metric_history, run_id, "nbc")}
            known = call(self.client.get_run, run_id).data.metrics
        history = records(workspace, "history.csv" if run.status == FINISHED else JOURNAL)
        curves = {int(record.pop("iteration")): record for record in history}
        points = [(step, record) for step, record in curves.items() if step not in sent]
        if run.status == FINISHED:
            points += self._results(curves, known)
        self._send(run_id, points)
        if run.status == FINISHED:
            self._send_files(run, run_id, is_new)
        if run.status != RUNNING:
            call(self.client.log_artifact, run_id, str(workspace / NAME))
            call(self.client.set_terminated, run_id, run.status)
        self.sent = sent | curves.keys()
        return run.status


def save_view(target: Store, experiment: str, key: str, name: str, state: str) -> None:
    """One that the user has saved again stays as it is."""
    tag = views.TAG_PREFIX + key
    stored = target.call(target.client.get_experiment, experiment).tags.get(tag)
    if stored:
        view = json.loads(stored)
        if view.get("updatedAt") != view.get("createdAt") or view["state"] == state:
            return
    now = int(time.time() * 1e3)
    view = {"name": name, "createdAt": now, "updatedAt": now, "state": state}
    target.call(target.client.set_experiment_tag, experiment, tag, json.dumps(view))


def save_summary(target: Store, experiment: str, tags: dict[str, str], paths: list[str]) -> str:
    """A sweep's own files, as a run without metrics. Returns its id."""
    call, client = target.call, target.client
    name = f"summary of {Path(tags['folder']).name}"[:_LONGEST_NAME]
    found, is_new = call(target.find_or_create, experiment, tags | {"version": __version__}, name)
    run_id = found.info.run_id
    for key, value in tags.items():
        if not is_new and found.data.tags.get(key) != value:
            call(client.set_tag, run_id, key, value)
    for path in paths:
        call(client.log_artifact, run_id, path)
    call(client.set_terminated, run_id, FINISHED)
    return str(run_id)


# `session` stands for one command, in which neither the store nor a folder's run is replaced.
@cache
def _store_of(uri: str, session: str) -> Store:
    return Store(uri)


@cache
def _mirror_of(folder: str, uri: str, session: str) -> Mirror:
    return Mirror(Path(folder), _store_of(uri, session))


def _answer(kind: str, uri: str, session: str, *arguments: Any) -> list[Any]:
    """The fields of a `tracker.Answer`."""
    ids, error, status = None, None, RUNNING
    try:
        if kind == "view":
            save_view(_store_of(uri, session), *arguments)
        elif kind == "summary":
            ids = arguments[0], save_summary(_store_of(uri, session), *arguments)
        else:
            mirror = _mirror_of(arguments[0], uri, session)
            try:
                status = mirror.update()
            finally:
                ids = mirror.ids
    except Exception as failure:
        cause = store.masked(str(failure).strip().partition("\n")[0])
        error = cause[:200] or type(failure).__name__
    return [ids, error, status]


def _serve() -> None:
    requests, answers = SimpleQueue[str](), os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever MLflow prints is no answer

    def listen() -> None:
        for line in sys.stdin:
            requests.put(line)
        # The run has ended or died. Going on could race with a process that resumes it.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    # MLflow does without these, as its skinny package shows, and loads a fifth sooner.
    for unneeded in "pandas", "scipy":
        sys.modules[unneeded] = None  # type: ignore[assignment]
    with lasting_objects():
        store.warm_up()
    while True:
        print(json.dumps(_answer(*json.loads(requests.get()))), file=answers, flush=True)


if __name__ == "__main__":
    _serve()
