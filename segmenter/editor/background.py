"""Learning in the background. Readers get a finished model, and never wait for long."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from segmenter.editor.contents import Contents, Tally
from segmenter.editor.workspace import Workspace
from segmenter.learning.knowledge import Knowledge
from segmenter.project.records import Snapshots

Model = TypeVar("Model")
_PAUSE_SECONDS = 8.0


class Work(NamedTuple):
    """The project after so many `changes`, of which the last that was no accept is `upheaval`."""

    contents: Contents
    tally: Tally
    changes: int
    upheaval: int


class Learner(ABC, Generic[Model]):
    """It catches up with the work that is `wanted` when it is hurried, or after a pause.

    Attributes
    ----------
    latest
        The work that it has learnt, and what it made of that.
    progress
        A stage of the learning, and the share of that which is done.
    """

    task: str

    def __init__(self, workspace: Workspace, wanted: Callable[[], Work]) -> None:
        self.workspace, self._wanted = workspace, wanted
        self.latest: tuple[Work, Model] | None = None
        self.error = ""
        self.progress: tuple[str, float] | None = None
        self._tried: Work | None = None
        self._snapshots: tuple[Contents, Snapshots] | None = None
        self._urgent, self._published = threading.Event(), threading.Condition()

    @abstractmethod
    def _learn(self, work: Work, knowledge: Knowledge) -> Iterator[Model]:
        """Each is put to use at once."""

    @property
    def model(self) -> Model | None:
        return self.latest[1] if self.latest else None

    @property
    def is_behind(self) -> bool:
        return self._tried is not self._wanted()

    def start(self) -> None:
        self.hurry()
        threading.Thread(target=self._keep_up, daemon=True).start()

    def hurry(self) -> None:
        self._urgent.set()

    def wait(self, seconds: float) -> None:
        """Until it has caught up, or the time is over."""
        if self.is_behind:
            self.hurry()
        with self._published:
            self._published.wait_for(lambda: not self.is_behind, seconds)

    def _report(self, stage: str, done: float, total: float) -> None:
        self.progress = stage, done / max(total, 1)

    def _knowledge(self, contents: Contents) -> Knowledge:
        if self._snapshots is None or self._snapshots[0] is not contents:
            self._snapshots = contents, Snapshots(contents.by_id, self.task)
        with self.workspace.project.reading(afresh=False) as ledger:
            return Knowledge(tuple(item for _, item in self._snapshots[1].of(ledger).items))

    def _publish(self, work: Work) -> None:
        with self._published:
            self._tried, self.progress = work, None
            self._published.notify_all()

    def _keep_up(self) -> None:
        while True:
            self._urgent.wait(_PAUSE_SECONDS)
            self._urgent.clear()
            if (work := self._wanted()) is self._tried:
                continue
            try:
                for model in self._learn(work, self._knowledge(work.contents)):
                    self.latest, self.error = (work, model), ""
                    self._publish(work)
            except Exception as error:  # the page says so, and the user's work is safe
                self.error = str(error) or type(error).__name__
            self._publish(work)
