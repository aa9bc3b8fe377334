"""Learning in the background. Readers get a finished snapshot, and never wait."""

import threading
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

from segmenter.api.segmenting import Segmenter
from segmenter.corpus.characters import nfc, visible
from segmenter.editor.project import Project, Work
from segmenter.segmentation.changes import Changes, changes

# It learns after this many sentences, or after a pause.
_BATCH, _PAUSE_SECONDS = 3, 8.0
_QUEUE = 300


@dataclass(frozen=True)
class Snapshot:
    """`lines` are in NFC, with single spaces. `queue` has the lines that teach most."""

    work: Work
    model: Segmenter
    lines: list[str]
    queue: list[int]
    changes: Changes | None


class Learner:
    """Attributes
    ----------
    estimates
        The estimated token F, by the number of corrections.
    """

    def __init__(self, project: Project, wanted: Callable[[], Work]) -> None:
        self.project, self.wanted = project, wanted
        self.snapshot: Snapshot | None = None
        self.estimates: dict[int, float] = {}
        self.busy, self.error, self.version = True, "", 0
        self._urgent = threading.Event()
        self._urgent.set()
        threading.Thread(target=self._keep_up, daemon=True).start()

    def notice(self) -> None:
        """The work has changed."""
        known, work = self.snapshot.work if self.snapshot else Work(), self.wanted()
        added = len(work.sentences) - len(known.sentences)
        if known.phrases != work.phrases or not 0 < added < _BATCH:
            self.busy = True
            self._urgent.set()

    def _keep_up(self) -> None:
        tried = None
        while True:
            self._urgent.wait(_PAUSE_SECONDS)
            self._urgent.clear()
            if (work := self.wanted()) != tried:
                self.busy, tried = True, work
                try:
                    self._learn(work)
                    self.error = ""
                except Exception as error:  # the page says so, and the corrections are safe
                    self.error = str(error) or type(error).__name__
            self.busy = self._urgent.is_set()

    def _taught(self, work: Work) -> Segmenter:
        last = None if self.error else self.snapshot
        if last:
            sentences, phrases = len(last.work.sentences), len(last.work.phrases)
            if Work(work.sentences[:sentences], work.phrases[:phrases]) == last.work:
                model = copy(last.model)  # the last snapshot keeps its own result
                model.correct(work.sentences[sentences:], phrases=work.phrases[phrases:])
                return model
        return self.project.fit(work)

    def _learn(self, work: Work) -> None:
        result = (model := self._taught(work)).result
        lines = [" ".join(nfc(visible(line)).split()) for line in result.separated(" ")]
        queue = [row for row, _ in result.to_correct(_QUEUE)]
        changed = changes(self.snapshot.lines, lines, " ") if self.snapshot else None
        count = int(result.metrics.get("corrections", 0))
        estimates = {number: score for number, score in self.estimates.items() if number < count}
        if "estimated_token_fscore" in result.metrics:
            estimates[count] = result.metrics["estimated_token_fscore"]
        self.snapshot, self.estimates = Snapshot(work, model, lines, queue, changed), estimates
        self.version += 1
