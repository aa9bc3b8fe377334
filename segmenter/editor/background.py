"""Learning in the background. Readers get a finished snapshot."""

import threading
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from segmenter.errors import InputError
from segmenter.learning.knowledge import Knowledge

Snapshot = TypeVar("Snapshot")


class Work(NamedTuple):
    """The project's work after so many `changes`. `rules` tells the actions on many sentences."""

    knowledge: Knowledge
    changes: int
    rules: str


_PAUSE_SECONDS = 8.0


class BackgroundLearner(Generic[Snapshot]):
    """It catches up with what is `wanted` when it is hurried, or after a pause.

    Attributes
    ----------
    latest
        What it has learnt, and what `learn` made of that.
    """

    def __init__(
        self,
        learn: Callable[[Knowledge, Snapshot | None], Snapshot],
        wanted: Callable[[], Work],
    ) -> None:
        self._learn, self._wanted = learn, wanted
        self.latest: tuple[Work, Snapshot] | None = None
        self.busy, self.error = True, ""
        self._tried: Work | None = None
        self._urgent, self._finished = threading.Event(), threading.Condition()
        self._urgent.set()

    def start(self) -> None:
        threading.Thread(target=self._keep_up, daemon=True).start()

    def hurry(self) -> None:
        self.busy = True
        self._urgent.set()

    def wait(
        self, is_enough: Callable[[Work], bool], seconds: float | None = None
    ) -> tuple[Work, Snapshot]:
        """`latest`, once it is enough, or the time is up, or learning has failed."""

        def is_over() -> bool:
            if (self.latest and is_enough(self.latest[0])) or self._tried is self._wanted():
                return True
            self.hurry()
            return False

        with self._finished:
            self._finished.wait_for(is_over, seconds)
        if self.latest is None:
            raise InputError(self.error or "the run is still being opened")
        return self.latest

    def _keep_up(self) -> None:
        while True:
            self._urgent.wait(_PAUSE_SECONDS)
            self._urgent.clear()
            if (known := self._wanted()) is not self._tried:
                self.busy = True
                try:
                    self.latest = (
                        known,
                        self._learn(known.knowledge, self.latest and self.latest[1]),
                    )
                    self.error = ""
                except Exception as error:  # the page says so, and the user's work is safe
                    self.error = str(error) or type(error).__name__
            with self._finished:
                self._tried, self.busy = known, self._urgent.is_set()
                self._finished.notify_all()
