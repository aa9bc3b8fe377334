"""Ctrl-C and SIGTERM, for a run and for a sweep.

A job that is sampling stops at the end of an iteration, where it can be checkpointed. A signal
may reach only a sweep's parent, which therefore passes it on as a file that every job looks for.
"""

import signal
import warnings
from pathlib import Path
from types import FrameType

from segmenter.mcmc.checkpoint import STOP_SIGNALS

STOP_FILE = ".stop"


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
