"""The files in a run's folder, and who may write them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from segmenter.errors import InputError

CHECKPOINT, DRAFT = "checkpoint.npz", "draft.npz"
TALLIES = "tallies.csv"
_LOCK = ".lock"
_TEXTS = (
    "segmented",
    "morphemes",
    "boundaries",
    "probabilities",
    "corrections",
    "phrases",
    "tagged",
)
_TABLES = (
    "history",
    "candidates",
    "lexicon",
    "uncertain",
    "changed_lines",
    "changed_words",
    "errors",
)
# All that a run may write, besides run.json and its checkpoint.
OUTPUTS = (
    *(f"{name}.txt" for name in _TEXTS),
    *(f"{name}.csv" for name in _TABLES),
    *(f"segmented.{suffix}" for suffix in ("csv", "tsv", "eaf", "toolbox")),
    *("metrics.json", "model.npz", DRAFT, "report.html", "stats.json", "tagged.conllu", TALLIES),
)


def outputs_in(folder: Path) -> dict[str, tuple[int, int]]:
    """The files with an output's name. What stands beside each changes when it is written."""
    found = {name: path.stat() for name in OUTPUTS if (path := folder / name).is_file()}
    return {name: (status.st_ino, status.st_mtime_ns) for name, status in found.items()}


@contextmanager
def alone_with(path: Path, refusal: str) -> Iterator[None]:
    """The system drops the lock with its process, so a dead one leaves none behind."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(refusal) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file
            path.unlink()
        lock.release()


@contextmanager
def owning(folder: Path) -> Iterator[None]:
    with alone_with(
        folder / _LOCK, f"another process is running {folder}: wait for it, or stop it"
    ):
        for name in *OUTPUTS, CHECKPOINT, "run.json":
            for partial in folder.glob(f".{name}.*.partial"):
                partial.unlink()
        yield
