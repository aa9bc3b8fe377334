"""What the jobs of a sweep share: a worker reads, parses and indexes a corpus once.

Outside `reusing` nothing is kept, so a program that uses the library holds no hidden memory.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Value = TypeVar("_Value")

_latest: dict[str, tuple[object, Any]] = {}
_is_reusing = False


@contextmanager
def reusing() -> Iterator[None]:
    """Within the block, `reused` keeps its values, also for later blocks of this process."""
    global _is_reusing
    _is_reusing = True
    try:
        yield
    finally:
        _is_reusing = False


def reused(name: str, key: object, make: Callable[[], _Value]) -> _Value:
    """The latest value of that name if its key was equal, or else a new one.

    The key must hold all that the value depends on, and nobody may change the value.
    """
    if not _is_reusing:
        return make()
    kept = _latest.get(name)
    if kept is not None and kept[0] == key:
        return kept[1]
    # The old value goes first, so that two corpora are never in memory together.
    del kept
    _latest.pop(name, None)
    value = make()
    _latest[name] = key, value
    return value
