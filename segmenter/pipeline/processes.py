"""Starting this program's processes."""

import gc
import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def collect_seldom() -> None:
    """Imports and corpora make many objects and little garbage, so searching them is a waste."""
    gc.set_threshold(200_000, 20, 100)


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
