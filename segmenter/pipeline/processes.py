"""Starting this program's processes."""

import atexit
import gc
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

# A job frees and takes the same big arrays again and again. With these, glibc keeps the pages.
_KEEPING_PAGES = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}


def let_children_keep_pages() -> None:
    for name, value in _KEEPING_PAGES.items():
        os.environ.setdefault(name, value)


def collect_seldom() -> None:
    """Imports and corpora make many objects and little garbage, so searching them is a waste."""
    gc.set_threshold(200_000, 20, 100)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For a process's big import: what it makes is never searched for garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        collect_seldom()
        gc.enable()


@cache
def settle_worker() -> None:
    """Once in each process that runs a sweep's jobs. A worker ends when its sweep is killed."""
    collect_seldom()
    parent = multiprocessing.parent_process()
    if parent is None:
        return
    atexit.register(gc.freeze)

    def watch() -> None:
        while os.getppid() == parent.pid:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def own_process(module: str, *arguments: str, **options: Any) -> subprocess.Popen[str]:
    """Run one of this package's modules, whether or not it is installed, with pipes to it."""
    paths = filter(None, (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        **options,
    )
