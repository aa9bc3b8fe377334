"""Work on several cores. Kernels release the GIL, so threads can share their arrays."""

import gc
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    """Those that this process may use."""
    from joblib import cpu_count  # a tenth of a second, which most runs can spare

    return cpu_count()


def in_threads(
    work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int | None
) -> list[_Result]:
    """The results in order, from `jobs` threads or one a core. Ctrl-C drops what has not begun."""
    if jobs == 1:
        return list(map(work, items))
    waiting = list(enumerate(items))[::-1]
    results: list[Any] = [None] * len(waiting)
    errors: list[BaseException] = []

    def serve() -> None:
        with suppress(IndexError):
            while True:
                index, item = waiting.pop()
                try:
                    results[index] = work(item)
                except BaseException as error:
                    errors.append(error)
                    waiting.clear()

    # Daemons, since an executor's threads would hold up a stopped program until they finish.
    count = min(jobs or cores(), len(waiting))
    threads = [threading.Thread(target=serve, daemon=True) for _ in range(count)]
    try:
        for step in threading.Thread.start, threading.Thread.join:
            list(map(step, threads))
    finally:
        waiting.clear()
    if errors:
        raise errors[0]
    return results


def all_at_once(tasks: Iterable[Callable[[], _Result]], jobs: int | None) -> list[_Result]:
    return in_threads(lambda task: task(), tasks, jobs)


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes millions of small objects and no cycles. Python's searches for garbage
    among those would take a third of its time, and hold up every other thread."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Lock:
    """A re-entrant lock that lets its owner be pickled."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def __reduce__(self) -> tuple[type["Lock"], tuple[()]]:
        return Lock, ()
