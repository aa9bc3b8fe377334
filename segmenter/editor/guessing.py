"""The glosser behind the page, and its queue of doubtful sentences."""

import threading
import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

from segmenter import Glosser, Sentence
from segmenter.editor.background import Learner, Work
from segmenter.editor.contents import Contents
from segmenter.editor.cutting import Cutter
from segmenter.editor.typed import Vocabulary
from segmenter.editor.workspace import Workspace
from segmenter.glossing.model import Glossed
from segmenter.glossing.review import Novelty, most_instructive
from segmenter.learning.knowledge import Knowledge

# So many of the sentences with most new words are glossed, to see which are really in doubt.
_CANDIDATES = 30
_GIVING_WAY_SECONDS = 0.2


@dataclass(frozen=True)
class Guesses:
    """`queue` has the ids of the sentences that would teach the model most."""

    model: Glosser
    contents: Contents
    queue: list[str] = field(default_factory=list)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.model.result.known)

    def of(self, sentence: Sentence) -> Glossed:
        return self.model.propose(sentence, self.contents.rows.get(sentence.id))


class Guesser(Learner[Guesses | None]):
    """It has no model while nothing is glossed."""

    task = "gloss"

    def __init__(
        self, workspace: Workspace, wanted: Callable[[], Work], cutter: Cutter | None
    ) -> None:
        super().__init__(workspace, wanted)
        self._cutter, self.changed_at = cutter, 0.0
        self._novelty: tuple[Contents, Novelty] | None = None
        self._retrained: Guesses | None = None
        self._is_retraining = False

    def _give_way(self, *_: object) -> None:
        """Python runs one thread at a time, and the next sentence is about to be asked for."""
        time.sleep(max(self.changed_at + _GIVING_WAY_SECONDS - time.monotonic(), 0))

    def _retrain(self, contents: Contents, knowledge: Knowledge) -> None:
        """It takes over with the next change, and until then the old weights serve."""
        try:
            model = self.workspace.glosser()
            model.fit(contents.sources, knowledge=knowledge, progress=self._give_way)
            self._retrained = Guesses(model, contents)
        finally:
            self._is_retraining = False

    def _caught_up(self, contents: Contents, knowledge: Knowledge) -> Glosser:
        before, self._retrained = self._retrained or self.model, None
        if before is None:
            model = self.workspace.glosser()
            return model.fit(contents.sources, knowledge=knowledge, progress=self._report)
        model = copy(before.model)
        if before.contents is contents:
            model.relearn(knowledge)
        else:
            model.reread(contents.sources, knowledge)
        if model.is_outgrown and not self._is_retraining:
            self._is_retraining = True
            threading.Thread(target=self._retrain, args=(contents, knowledge), daemon=True).start()
        return model

    def _candidates(self, work: Work) -> list[str]:
        """The ids of sentences that are not done, by what their words alone promise."""
        contents, cuts = work.contents, self._cutter and self._cutter.model
        if cuts and cuts.queue:
            rows = [contents.rows[name] for name in cuts.queue if name in contents.rows]
        else:
            if self._novelty is None or self._novelty[0] is not contents:
                self._novelty = contents, Novelty(contents.sources)
            rows = self._novelty[1].ranked(work.tally.is_glossed).tolist()
        is_open = contents.is_offered & ~work.tally.is_glossed
        return [contents.sources[row].id for row in rows if is_open[row]]

    def _by_doubt(self, guesses: Guesses, candidates: list[str]) -> list[str] | None:
        """None if there is more to learn meanwhile."""
        cuts, glossed = self._cutter and self._cutter.model, []
        for name in candidates[:_CANDIDATES]:
            self._give_way()
            if self.model and self.model.queue and self._urgent.is_set():
                return None
            sentence = self.workspace.project.sentence(name)
            glossed.append(guesses.of(cuts.of(sentence) if cuts else sentence))
        ranked = [candidates[row] for row in most_instructive(glossed, _CANDIDATES)]
        return list(dict.fromkeys([*ranked, *candidates]))

    def _learn(self, work: Work, knowledge: Knowledge) -> Iterator[Guesses | None]:
        if not (work.tally.has_gloss.any() or knowledge.entries()):
            yield None
            return
        earlier = self.model.queue if self.model else []
        guesses = Guesses(self._caught_up(work.contents, knowledge), work.contents, earlier)
        if self.latest:
            yield guesses
        if (queue := self._by_doubt(guesses, self._candidates(work))) is not None:
            yield replace(guesses, queue=queue)
