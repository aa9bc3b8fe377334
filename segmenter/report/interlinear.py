"""Glossed sentences, as a report and the terminal need them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.documents.interlinear import joined, line_of
from segmenter.documents.sentence import Sentence
from segmenter.report.mistakes import Mistake, confusions

_SENTENCES, _WORDS, _MISTAKES, _SHOWN = 20, 60, 1000, 15


@dataclass
class GlossedText:
    """`chances` has each token's probability, where that is known."""

    sentences: list[Sentence]
    gold: list[Sentence] | None
    chances: list[list[float]] = field(default_factory=list)

    def doubt(self) -> None:
        return None

    def _glosses(self) -> Iterator[tuple[list[str], list[str], list[str]]]:
        """Each sentence's words, with the glosses found and the gold's, where it has any."""
        for found, truth in zip(self.sentences, self.gold or (), strict=False):
            pairs = zip(found.all_tokens, truth.all_tokens, strict=False)
            rows = [
                (a.text, joined(a, "gloss"), wanted)
                for a, b in pairs
                if (wanted := joined(b, "gloss"))
            ]
            yield [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]

    @cached_property
    def mistakes(self) -> dict[str, list[Mistake]]:
        if not self.gold:
            return {}
        words, found, gold = map(list, zip(*self._glosses(), strict=True))
        return {"confusion": confusions(words, found, gold, _MISTAKES)}

    def tallies(self) -> Array:
        rows = [
            (sum(map(str.__eq__, found, gold)), len(gold), len(gold))
            for _, found, gold in self._glosses()
        ]
        return np.array(rows)

    def _guessed(self) -> Iterator[int]:
        rows = [
            k
            for k, each in enumerate(self.sentences)
            if any(m.guessed for w in each.all_tokens for m in w.morphemes)
        ]
        return iter(rows or range(len(self.sentences)))

    def preview(self) -> list[str]:
        shown = (self.sentences[row] for row in islice(self._guessed(), 2))
        return [
            line[:96]
            for each in shown
            for line in (each.text, line_of(each, "form"), line_of(each, "gloss"), "")
        ][:-1]

    def details(self) -> dict[str, Any]:
        def words(row: int) -> Iterator[tuple[str, str, str, str, float]]:
            truth = self.gold[row].all_tokens if self.gold else ()
            for k, word in enumerate(self.sentences[row].all_tokens[:_WORDS]):
                wanted = joined(truth[k], "gloss") if k < len(truth) else ""
                yield (
                    word.text,
                    joined(word, "form"),
                    joined(word, "gloss"),
                    wanted,
                    self.chances[row][k] if self.chances else 1,
                )

        sentences = [
            (list(words(row)), self.sentences[row].translation)
            for row in islice(self._guessed(), _SENTENCES)
        ]
        return {
            "sentences": sentences,
            "confusions": self.mistakes.get("confusion", [])[:_SHOWN] if self.gold else None,
        }
