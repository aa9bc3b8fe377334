"""Tiny runs on the bundled samples. Numba compiles on one core, so each has its own process.

As a program, it makes the runs that its arguments describe, in a folder that it then removes.
"""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import gettempdir, mkdtemp

from segmenter.compiling.kernels import watching_compilation
from segmenter.pipeline import console
from segmenter.pipeline.config import Config
from segmenter.pipeline.processes import own_process
from segmenter.threads import cores

# What `model=cues` needs last, and takes longest to compile.
CUES_CHAIN = "model=bigram base=learned sampler=search decode=mbr iterations=1"
_QUIET = "hydra.run.dir=run", "tracking.uri=null", "report=false"


@contextmanager
def rehearsal(*runs: str) -> Iterator[subprocess.Popen[str]]:
    """The process ends when its standard input closes, and so at the latest when this one does."""
    with own_process(
        "rehearsals", *runs, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        yield process


@contextmanager
def announced(config: Config, job: str | None) -> Iterator[None]:
    """Say so if the block has to compile. A lone run gets help from another core."""
    missing: list[str] = []

    def tell(kernel: str) -> None:
        missing.append(kernel)
        if len(missing) > 1:
            return
        console.say(f"{job or ''} Compiling kernels that no earlier run has needed.".strip())
        uses_cues = config.argument("model", "_target_") == "segmenter.CueModel"
        if uses_cues and job is None and config.mode == "train" and cores() > 1:
            helpers.enter_context(rehearsal(CUES_CHAIN))

    with ExitStack() as helpers, watching_compilation(tell):
        yield


def _rehearse(runs: list[str]) -> None:
    from segmenter.pipeline import cli

    folder = mkdtemp(prefix="segmenter-")
    leaving = threading.Lock()

    def leave(code: int) -> None:
        leaving.acquire()
        os.chdir(gettempdir())
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(code)

    def follow_parent() -> None:
        sys.stdin.read()
        leave(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    os.chdir(folder)
    console.discard(sys.stdout)
    for overrides in runs:
        sys.argv[1:] = [*_QUIET, *overrides.split()]
        try:
            cli.main()
        except SystemExit as ending:
            if ending.code:
                leave(1)
    leave(0)


if __name__ == "__main__":
    _rehearse(sys.argv[1:])
