"""Reaching an MLflow store, creating a local one safely, and showing it."""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock

from segmenter.errors import InputError

_SQLITE = "sqlite:///"
_CLIENT_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    # MLflow's own retries would stall a run for minutes when its server goes away.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
}
# Two processes instead of sixteen, and nothing fetched from outside.
SERVER_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
DEFAULT_URI = _SQLITE + "mlflow.db"


def _sqlite_path(uri: str) -> Path | None:
    return Path(uri.removeprefix(_SQLITE)).absolute() if uri.startswith(_SQLITE) else None


def absolute(uri: str) -> str:
    path = _sqlite_path(uri)
    return f"{_SQLITE}{path}" if path else uri


def masked(text: str) -> str:
    return re.sub(r"(://[^/:@\s]+):[^@\s]+@", r"\1:***@", text)


def connect(uri: str) -> Any:
    """An MlflowClient. MLflow is imported only here, because that takes seconds."""
    for key, value in _CLIENT_SETTINGS.items():
        os.environ.setdefault(key, value)
    from mlflow import MlflowClient

    path = _sqlite_path(uri)
    if path and not path.exists():
        # Workers that create a store together destroy it, and so does Ctrl-C half-way.
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                with tempfile.TemporaryDirectory(
                    prefix=f"{path.name}.", dir=path.parent
                ) as scratch:
                    MlflowClient(f"{_SQLITE}{Path(scratch, path.name)}")
                    Path(scratch, path.name).replace(path)
    return MlflowClient(uri)


def experiment_id(client: Any, uri: str, name: str) -> str:
    from mlflow.exceptions import MlflowException

    if client.get_experiment_by_name(name) is None:
        path = _sqlite_path(uri)
        try:
            client.create_experiment(name, path.with_name("mlartifacts").as_uri() if path else None)
        except MlflowException:
            # Another worker may have got there first.
            if client.get_experiment_by_name(name) is None:
                raise
    experiment = client.get_experiment_by_name(name)
    if experiment.lifecycle_stage != "active":
        raise InputError(
            f"the MLflow experiment {name!r} was deleted: restore it, or set tracking.experiment"
        )
    return str(experiment.experiment_id)


def directions(uri: str, experiment: str, sweep: str | None) -> str:
    """The command and the link that open the runs."""
    page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
    if sweep:
        page += "&compareRunsMode=CHART&searchFilter=" + quote(f"tags.sweep = '{sweep}'")
    if uri.startswith(("http://", "https://")):
        return f"MLflow: {masked(uri.rstrip('/'))}{page}"
    argument = "" if uri == absolute(DEFAULT_URI) else " " + shlex.quote(masked(uri))
    return f"MLflow: {program()} --ui{argument}\n        then open http://127.0.0.1:5000{page}"


def program() -> str:
    """How the user starts this program."""
    script = Path(sys.argv[0])
    if script.suffix != ".py":
        return "segmenter"
    python = Path(sys.executable)
    return shlex.join(
        [
            str(python.relative_to(Path.cwd()) if python.is_relative_to(Path.cwd()) else python),
            str(script),
        ]
    )


def serve(arguments: list[str]) -> None:
    """Become the MLflow UI on loopback. After the store's URI, arguments are MLflow's own."""
    uri = os.environ.get("MLFLOW_TRACKING_URI", DEFAULT_URI)
    if arguments and not arguments[0].startswith("-"):
        uri, *arguments = arguments
    if uri.startswith(("http://", "https://")):
        raise InputError(f"{masked(uri)} is a server already: open it in a browser")
    if (path := _sqlite_path(uri)) and not path.exists():
        raise InputError(f"{path} does not exist: run something first, or name a store after --ui")
    command = [
        "-m",
        "mlflow",
        "ui",
        "--backend-store-uri",
        uri,
        "--host",
        "127.0.0.1",
        "--workers",
        "1",
    ]
    os.execve(sys.executable, [sys.executable, *command, *arguments], SERVER_SETTINGS | os.environ)
