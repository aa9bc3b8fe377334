"""Saving a run as it goes, so that it can be continued."""

import json
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from segmenter import storage
from segmenter.arrays import Arrays
from segmenter.errors import InputError, check_positive
from segmenter.storage import Header, PathLike

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_MAY_CHANGE = ("iterations", "anneal_iterations")


class Checkpoint:
    """A file that belongs to one corpus and one set of settings, but for the run's length."""

    def __init__(self, path: PathLike, seconds: float, fingerprint: str, settings: Header) -> None:
        check_positive("checkpoint.seconds", seconds)
        self.path, self.seconds = Path(path), seconds
        self.owner = json.loads(
            json.dumps({"corpus": fingerprint, "settings": settings}, default=lambda x: x.item())
        )
        self.notes: Header = {}  # what the owner wants back besides the run's state
        self.edition = edition_of(path)
        self.saved_at = -math.inf

    def due(self) -> bool:
        return time.monotonic() - self.saved_at >= self.seconds

    def save(self, header: Header, arrays: Arrays) -> None:
        storage.write(
            self.path,
            "checkpoint",
            self.owner | header | {"notes": self.notes, "edition": self.edition},
            arrays,
        )
        self.saved_at = time.monotonic()

    def load(self) -> tuple[Header, Arrays] | None:
        if not self.path.exists():
            return None
        with storage.reading(self.path, "checkpoint") as (header, arrays):
            if header["corpus"] != self.owner["corpus"]:
                raise InputError(f"the corpus has changed since {self.path} was written")
            for key, value in header["settings"].items():
                if key not in _MAY_CHANGE and not _agrees(value, self.owner["settings"].get(key)):
                    raise InputError(f"{self.path} was written with another {key}: {value}")
            self.notes.update(header["notes"])
            return header, arrays


def edition_of(path: PathLike) -> int:
    """The version of the format in which the run at `path` began, or would begin."""
    if not Path(path).exists():
        return storage.VERSIONS["checkpoint"]
    with storage.reading(path, "checkpoint") as (header, _):
        return int(header.get("edition", 1))


def iterations_in(path: PathLike) -> int:
    """How far the run at `path` has come."""
    with storage.reading(path, "checkpoint") as (header, _):
        return len(header["history"]) - 1


def first_voter_in(path: PathLike) -> int | None:
    """The first iteration that the marginals count. Before version 3 it was not saved."""
    with storage.reading(path, "checkpoint") as (header, _):
        return int(header["counted"][0]) if "counted" in header else None


def _agrees(saved: object, present: object) -> bool:
    """Equal, apart from settings that a later release added."""
    if isinstance(saved, dict) and isinstance(present, dict):
        return saved.items() <= present.items()
    return saved == present


@contextmanager
def held_signals(wanted: bool) -> Iterator[list[int]]:
    """Hold back Ctrl-C and SIGTERM until the block ends, and yield those held."""
    held: list[int] = []
    if not wanted or threading.current_thread() is not threading.main_thread():
        yield held
        return

    def hold(number: int, _: FrameType | None) -> None:
        held.append(number)

    handlers = {number: signal.signal(number, hold) for number in STOP_SIGNALS}
    try:
        yield held
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)
