"""Work on several cores. Kernels release the GIL, so threads can share their arrays."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import joblib

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_threads(
    work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int | None
) -> list[_Result]:
    """The results in order, from `jobs` threads or one a core. Ctrl-C drops what has not begun."""
    if jobs == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(jobs or joblib.cpu_count()) as pool:
        return list(pool.map(work, items))


def all_at_once(tasks: Iterable[Callable[[], _Result]], jobs: int | None) -> list[_Result]:
    return in_threads(lambda task: task(), tasks, jobs)
