"""What a run was made from, besides its config: the code, its libraries and the data."""

import hashlib
import json
import platform
import subprocess
import sys
import warnings
from functools import cache
from importlib.metadata import version
from pathlib import Path

import segmenter
from segmenter.documents import folders
from segmenter.errors import InputWarning
from segmenter.pipeline.config import OPTION_GROUPS, Config
from segmenter.pipeline.data.corpora import CORPORA, locate
from segmenter.pipeline.run.files import KNOWLEDGE
from segmenter.pipeline.run.run_file import Provenance

_LIBRARIES = ("numpy", "numba", "hydra-core", "mlflow")
# For the keys that name a run's folder, the file there that stands for it.
_READ_FROM_RUN = {"init.path": "boundaries.txt", "revise": KNOWLEDGE}
_CODE = "._target_"  # ends the keys that name a class


@cache
def versions() -> dict[str, str]:
    own = {"segmenter": segmenter.__version__, "python": platform.python_version()}
    return own | {name: version(name) for name in _LIBRARIES}


@cache
def _commit(folder: Path) -> tuple[str | None, bool]:
    """Of the repository around `folder`, and whether its tracked files have changed since."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno"]
    try:
        status = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None, False
    lines = status.stdout.decode(errors="replace").splitlines()
    commit = lines[0].removeprefix("# branch.oid ")
    has_changes = any(not line.startswith("#") for line in lines)
    return (commit if commit.isalnum() else None), has_changes


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash_of(key: str, path: Path, config: Config) -> str | None:
    """None for a pipe, which can be read only once, and for what is not there."""
    if key in _READ_FROM_RUN:
        path /= _READ_FROM_RUN[key]
    if path.is_file():
        return _sha256(path)
    if key not in ("data.path", "data.test"):
        return None
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        files = folders.files_of(str(path), config.data)
    if "" in files:
        return None
    hashes = {name: _sha256(Path(file)) for name, file in files.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


def _own_modules(config: Config) -> dict[str, Path]:
    """The source files of the options that the user has written."""
    modules = {}
    for group in OPTION_GROUPS:
        names = str(config.argument(group, "_target_")).split(".")[:-1]
        if not names or names[0] == "segmenter":
            continue
        files = [Path(folder, "/".join(names) + ".py") for folder in (*sys.path, ".")]
        if file := next(filter(Path.is_file, files), None):
            modules[group + _CODE] = file
    return modules


def is_code(key: str) -> bool:
    return key.endswith(_CODE)


def input_hashes(config: Config) -> dict[str, str]:
    """By key. That of a folder or a pattern covers the names and contents of its files."""
    paths = config.paths() | _own_modules(config)
    if config.data.name in CORPORA:
        paths |= {f"data.{key}": Path(path) for key, path in locate(config.data.name).items()}
    hashes = {key: _hash_of(key, path, config) for key, path in paths.items()}
    return {key: found for key, found in hashes.items() if found}


def changed_inputs(recorded: Provenance, present: dict[str, str]) -> list[str]:
    """The keys whose files are not what they were."""
    return [key for key, found in present.items() if recorded.inputs.get(key, found) != found]


def described(key: str) -> str:
    """What has changed, for a message."""
    return f"the code of your {key.removesuffix(_CODE)}" if is_code(key) else key


def still_read(hashes: dict[str, str]) -> dict[str, str]:
    """By a chain that goes on. It has left its start behind."""
    return {key: found for key, found in hashes.items() if key != "init.path"}


def of(config: Config) -> Provenance:
    """An installed package has no repository, so the commit is then the working folder's."""
    checkout = Path(segmenter.__file__).parents[1]
    repository = checkout if (checkout / ".git").exists() else Path.cwd()
    return Provenance(versions(), *_commit(repository), input_hashes(config))
