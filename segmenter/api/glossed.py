"""What a glosser makes of the sentences that it was given."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from segmenter.documents.labels import Morph
from segmenter.documents.sentence import Sentence
from segmenter.glossing import review
from segmenter.glossing.lessons import Lesson
from segmenter.glossing.model import Glossed, GlossModel
from segmenter.mcmc.chain import Record


@dataclass(frozen=True)
class Glossing:
    """It glosses when it is first asked to. A sentence that is asked for by its index is glossed
    alone, unless all have been: only together do they settle the meanings of new stems.

    Attributes
    ----------
    given
        The sentences as corrected, without new guesses.
    lessons
        What was learnt from. A correction of no sentence has a place after the last.
    """

    model: GlossModel = field(repr=False)
    given: list[Sentence] = field(repr=False)
    lessons: list[Lesson] = field(repr=False)
    _done: dict[int, Glossed] = field(default_factory=dict, repr=False)

    def __getitem__(self, index: int) -> Glossed:
        """One `sentence`, with the `alternatives` for each of its tokens."""
        if "_all" in vars(self):
            return self._all[index]
        if index not in self._done:
            self._done[index] = self.model.gloss([self.given[index]], [index])[0]
        return self._done[index]

    def __len__(self) -> int:
        return len(self.given)

    def __iter__(self) -> Iterator[Glossed]:
        return iter(self._all)

    @cached_property
    def _all(self) -> list[Glossed]:
        return self.model.gloss(self.given, range(len(self)))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [each.sentence for each in self]

    @cached_property
    def morphemes(self) -> list[review.MorphemeEntry]:
        """Those that the user has glossed."""
        return review.morphemes(self.lessons)

    @cached_property
    def known(self) -> list[Morph]:
        """The `form` and `gloss` of those and of the dictionaries' entries, the commonest first."""
        return self.model.known()

    @cached_property
    def disagreements(self) -> list[review.Disagreement]:
        return review.disagreements(self.lessons)

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        """The sentences that would teach most: each one's index, and its expected wrong words."""
        rows = review.most_instructive(list(self), count)
        return [(row, self[row].expected_errors) for row in rows]

    @property
    def sizes(self) -> Record:
        return {"glossed_sentences": len(self.lessons), "morpheme_types": len(self.morphemes)}

    @cached_property
    def metrics(self) -> Record:
        firsts = (ranked[0] for each in self for ranked in each.alternatives if ranked)
        chances = [each.probability for each in firsts if each.probability < 1]
        metrics = self.sizes | {"guessed_words": len(chances)}
        if chances:
            metrics["expected_word_accuracy"] = float(np.mean(chances))
        return metrics
