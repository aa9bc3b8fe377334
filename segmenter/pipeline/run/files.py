"""The files in a run's folder, and who may write them."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from segmenter import storage
from segmenter.errors import InputError

CHECKPOINT, DRAFT, KNOWLEDGE = "checkpoint.npz", "draft.npz", "knowledge.json"
SNAPSHOT = "snapshot.json"  # the project's work as a run read it when it began
CHAIN = "chain.npz"  # the last checkpoint of a finished run, from which it can be extended
TALLIES, BY_WORD = "tallies.csv", "by_word.csv"
TEST = "test_"  # begins the files and the metrics of held-out text
# Where a run stays until it is whole, if its folder holds a finished one.
MULTIRUN = "multirun.yaml"  # in a sweep's folder, Hydra's record of the last command
NEXT = ".next"
STAGING = ".unfinished"
_LOCK = ".lock"
_COPY_STEMS = ("segmented", f"{TEST}segmented", "glossed", "glossed_training", "tagged")


def is_copy(name: str) -> bool:
    """Whether an output is a copy of a user's file, which has all that the run was not to read."""
    top = Path(name).parts[0]
    return top.partition(".")[0] in _COPY_STEMS and not top.endswith(".txt")


def digest(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            total = zlib.crc32(chunk, total)
    return total


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Where a run writes, so that one which fails changes nothing."""
    shutil.rmtree(out := folder / STAGING, ignore_errors=True)
    out.mkdir()
    try:
        yield out
    finally:
        shutil.rmtree(out, ignore_errors=True)


def digests_in(out: Path) -> dict[str, int]:
    paths = filter(Path.is_file, sorted(out.rglob("*")))
    return {path.relative_to(out).as_posix(): digest(path) for path in paths}


def move_in(out: Path, folder: Path, new: dict[str, int], old: dict[str, int | None]) -> list[Path]:
    """Replace the files `old` by the files `new`, both with their digests. One that is in the way
    and is not as a run left it is the user's: it moves to a folder beside, and is returned."""
    storage.check_closed(folder / name for name in {**old, **new})
    shelter = next(path for k in count(1) if not (path := folder / f"kept-{k}").exists())
    kept = []
    for name in {**old, **new}:
        path = folder / name
        if path.is_file() and digest(path) not in (old.get(name), new.get(name)):
            (shelter / name).parent.mkdir(parents=True, exist_ok=True)
            kept.append(path.replace(shelter / name))
        if name in new:
            path.parent.mkdir(parents=True, exist_ok=True)
            (out / name).replace(path)
        else:
            path.unlink(missing_ok=True)
    return kept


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
        for place in folder, folder / NEXT:
            for partial in place.glob(f".*.{'[0-9a-f]' * 8}.partial"):
                partial.unlink()
        yield
