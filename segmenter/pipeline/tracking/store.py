"""Reaching an MLflow store, creating a local one safely, and showing it."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import masked

_SQLITE = "sqlite:///"
_CLIENT_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    # MLflow's own retries would stall a run for minutes when its server goes away.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
}
# Two processes instead of sixteen, and nothing fetched from outside.
SERVER_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
# The revisions of MLflow's schema, those of 3.18 and 3.19, on which `_follow` was tested.
TESTED_SCHEMAS = ("f4a9b2c7d1e6", "a8f7c2d654e9")
_RUNS = """SELECT run_uuid, artifact_uri, 2 = (
    SELECT count(*) FROM tags WHERE tags.run_uuid = runs.run_uuid AND key IN ('key', 'version')
) FROM runs WHERE experiment_id = ?"""
DEFAULT_URI = _SQLITE + "mlflow.db"
_given: set[str] = set()  # the URIs in this process's configs


def is_server(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def _sqlite_path(uri: str) -> Path | None:
    if not uri.startswith(_SQLITE):
        return None
    from sqlalchemy.engine import make_url

    return Path(make_url(uri).database or "").absolute()


def absolute(uri: object) -> str | None:
    """A URI that means the same from any folder. SQLAlchemy decodes the path, so it is encoded."""
    if uri is None:
        return None
    _given.add(uri := str(uri))
    if not uri.startswith(_SQLITE) or Path(uri.removeprefix(_SQLITE)).is_absolute():
        return uri
    return f"{_SQLITE}{_encoded(Path.cwd())}/{uri.removeprefix(_SQLITE)}"


def _encoded(path: Path) -> str:
    return path.as_posix().replace("%", "%25").replace("?", "%3F")


def unmasked(uri: str) -> str:
    """With its password, if this process was given the same URI."""
    typed = (argument.partition("tracking.uri=")[2].strip("'\"") for argument in sys.argv)
    known = (*_given, *typed, os.environ.get("MLFLOW_TRACKING_URI", ""))
    return next((each for each in known if masked(each) == uri != each), uri)


def warm_up() -> None:
    """MLflow is imported only in here, because that takes seconds."""
    for key, value in _CLIENT_SETTINGS.items():
        os.environ.setdefault(key, value)
    import mlflow.store.tracking.sqlalchemy_store  # noqa: F401
    from sqlalchemy.orm import configure_mappers

    configure_mappers()  # or the first run to be sent would wait for it


def _artifacts_of(path: Path) -> str:
    return path.with_name("mlartifacts").as_uri()


def _create(path: Path) -> None:
    """Workers that create a store together destroy it, and so does Ctrl-C half-way."""
    from filelock import FileLock
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            with tempfile.TemporaryDirectory(prefix=f"{path.name}.", dir=path.parent) as scratch:
                new = Path(scratch, path.name)
                # Windows cannot rename a file that is open.
                SqlAlchemyStore(_SQLITE + _encoded(new), _artifacts_of(path)).engine.dispose()
                new.replace(path)


def _schema_of(database: sqlite3.Connection) -> str | None:
    try:
        row = database.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.DatabaseError:
        return None
    return row[0] if row else None


def _follow(path: Path) -> None:
    """Point our runs in a moved or copied store at their artifacts, if those came along. MLflow
    has no call for that. An experiment with anyone else's runs stays as it is, and so does a
    store with another schema."""
    new = _artifacts_of(path)
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        if _schema_of(database) not in TESTED_SCHEMAS:
            return
        elsewhere = "artifact_location LIKE 'file:%/mlartifacts' AND artifact_location != ?"
        query = f"SELECT experiment_id, artifact_location FROM experiments WHERE {elsewhere}"
        for experiment, old in database.execute(query, [new]).fetchall():
            runs = database.execute(_RUNS, [experiment]).fetchall()
            moved = [
                (new + uri.removeprefix(old), run)
                for run, uri, is_ours in runs
                if is_ours
                and uri.startswith(old)
                and (path.with_name("mlartifacts") / run).is_dir()
            ]
            database.executemany("UPDATE runs SET artifact_uri = ? WHERE run_uuid = ?", moved)
            if moved and all(is_ours for *_, is_ours in runs):
                change = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?"
                database.execute(change, (new, experiment))


def connect(uri: str) -> Any:
    """An MlflowClient."""
    warm_up()
    from mlflow import MlflowClient

    if path := _sqlite_path(uri):
        if not path.exists():
            _create(path)
        _follow(path)
    return MlflowClient(uri)


def experiment_id(client: Any, uri: str, name: str) -> str:
    from mlflow.exceptions import MlflowException

    if client.get_experiment_by_name(name) is None:
        path = _sqlite_path(uri)
        try:
            client.create_experiment(name, _artifacts_of(path) if path else None)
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


def download(uri: str, run_id: str, name: str, folder: str) -> None:
    """One artifact of a run."""
    if (path := _sqlite_path(uri)) and not path.exists():
        raise InputError(f"{run_id} is no folder, and there is no MLflow store at {path}")
    try:
        connect(uri).download_artifacts(run_id, name, folder)
    except Exception as error:
        cause = masked(str(error).strip().partition("\n")[0])[:200]
        raise InputError(
            f"{run_id} is no folder, nor a run in {masked(uri)} that has a {name} ({cause})"
        ) from None


def directions(uri: str, experiment: str, view: str | None) -> str:
    """The command and the link that open the runs, in the saved view with that key."""
    page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
    if view:
        page += f"&compareRunsMode=CHART&viewStateShareKey={view}"
    if is_server(uri):
        return f"MLflow: {masked(uri.rstrip('/'))}{page}"
    argument = "" if uri == absolute(DEFAULT_URI) else " " + console.quoted(masked(uri))
    return f"MLflow: {program()} --ui{argument}\n        then open http://127.0.0.1:5000{page}"


def program() -> str:
    """How the user starts this program."""
    script = Path(sys.argv[0])
    if script.suffix != ".py":
        return "segmenter"
    python = Path(sys.executable)
    python = python.relative_to(Path.cwd()) if python.is_relative_to(Path.cwd()) else python
    return f"{console.quoted(str(python))} {console.quoted(str(script))}"


def serve(arguments: list[str]) -> None:
    """Become the MLflow UI on loopback. After the store's URI, arguments are MLflow's own."""
    uri = os.environ.get("MLFLOW_TRACKING_URI", DEFAULT_URI)
    if arguments and not arguments[0].startswith("-"):
        uri, *arguments = arguments
    if is_server(uri):
        raise InputError(f"{masked(uri)} is a server already: open it in a browser")
    if (path := _sqlite_path(uri)) and not path.exists():
        raise InputError(f"{path} does not exist: run something first, or name a store after --ui")
    if path:
        _follow(path)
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
    command, environment = [sys.executable, *command, *arguments], SERVER_SETTINGS | os.environ
    if sys.platform == "win32":  # where exec starts a detached process, and quotes nothing
        sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)
