"""Ctrl-C and SIGTERM, for a run and for a sweep.

A job that is sampling stops at the end of an iteration, where it can be checkpointed. A signal
may reach only a sweep's parent, which therefore passes it on as a file that every job looks for.
"""

import multiprocessing.resource_tracker
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from segmenter.mcmc.checkpoint import STOP_SIGNALS

STOP_FILE = ".stop"


def _mask_ctrl_c(is_masked: bool) -> None:
    """For this thread, and for the processes that it starts."""
    if sys.platform != "win32":
        signal.pthread_sigmask(
            signal.SIG_BLOCK if is_masked else signal.SIG_UNBLOCK, [signal.SIGINT]
        )


@contextmanager
def deaf_children() -> Iterator[None]:
    """Workers that start in the block get Ctrl-C only once they `listen`, and so not amid their
    imports. Here, the tracker's thread receives it, and this one still runs the handler."""
    if sys.platform != "win32":
        from joblib.externals.loky.backend import resource_tracker

        # Starting either of these would lift the mask.
        resource_tracker.ensure_running()
        multiprocessing.resource_tracker.ensure_running()
    _mask_ctrl_c(True)
    try:
        yield
    finally:
        _mask_ctrl_c(False)


class _Stop:
    def __init__(self) -> None:
        self.signal: int | None = None
        self.patient = False  # whether someone will call `check` soon
        self.sweep: Path | None = None  # set in a sweep's parent alone

    def listen(self) -> None:
        # joblib takes the candidates that a stop abandons for a waste.
        warnings.filterwarnings("ignore", ".*You could benefit from adjusting", module="joblib")
        for number in STOP_SIGNALS:
            signal.signal(number, self._handle)
        _mask_ctrl_c(False)

    def _handle(self, number: int, _: FrameType | None) -> None:
        insisting, self.signal = self.signal is not None, number
        if self.sweep:
            (self.sweep / STOP_FILE).touch()
        if not self.patient or (insisting and self.sweep):
            raise KeyboardInterrupt

    def check(self, sweep: Path | None) -> None:
        if self.signal or (sweep and (sweep / STOP_FILE).exists()):
            raise KeyboardInterrupt

    @property
    def exit_code(self) -> int:
        return 128 + (self.signal or signal.SIGINT)


# Signal handlers belong to the process.
stop = _Stop()
