"""Checking and correcting glossed sentences."""

import gc
import threading
import time
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from segmenter import Glosser, Sentence, Word
from segmenter.arrays import Array
from segmenter.corpus.characters import is_punctuation
from segmenter.documents.interlinear import joined
from segmenter.documents.sentence import Guess, as_checked, as_given, without_guessed_categories
from segmenter.editor.editing import Editor
from segmenter.editor.morphemes import Morphemes
from segmenter.editor.typed import Vocabulary
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError
from segmenter.glossing.learning import checked_analysis
from segmenter.glossing.model import Alternative
from segmenter.glossing.review import Novelty
from segmenter.learning.knowledge import Knowledge
from segmenter.project.ledger import Question

_GIVING_WAY_SECONDS = 0.2


@dataclass(frozen=True)
class Glossed:
    model: Glosser

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.model.result.known)


def _lines(word: Word) -> list[str]:
    return [joined(word, "form"), joined(word, "gloss")]


class GlossEditor(Editor[Glossed]):
    task, patience = "gloss", 0.1

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._novelty, self._is_retraining = Novelty(self.sentences), False
        self._retrained: list[Glosser] = []

    def _learnt(self, known: Knowledge, before: Glossed | None) -> Glossed:
        if before is None:
            model = self._trained(known)
        else:
            model = self._retrained.pop() if self._retrained else copy(before.model)
            model.relearn(known)
        if model.is_outgrown and not (self._is_retraining or self._retrained):
            self._is_retraining = True
            threading.Thread(target=self._retrain, args=(known,), daemon=True).start()
        return Glossed(model)

    def _trained(self, known: Knowledge) -> Glosser:
        # A search of its millions of objects for garbage would stop the page for half a second.
        gc.disable()
        try:
            return self.workspace.fit(known, self._give_way)
        finally:
            gc.freeze()
            gc.enable()

    def _retrain(self, known: Knowledge) -> None:
        """It takes over with the next change, and until then the old weights serve."""
        model = self._trained(known)
        for row in self._novelty.ranked(self.checked, 5).tolist():
            self._give_way()
            model.result[row]  # the first sentences build its tables
        self._retrained[:], self._is_retraining = [model], False

    def _give_way(self, *_: object) -> None:
        """Python runs one thread at a time, and the next sentence is about to be asked for."""
        time.sleep(max(self.saved_at + _GIVING_WAY_SECONDS - time.monotonic(), 0))

    def _is_checked(self, sentence: Sentence) -> bool:
        words = [w for w in sentence.tokens or () if w.morphemes or not is_punctuation(w.text)]
        return bool(words) and all(map(checked_analysis, words))

    def _by_doubt(self, snapshot: Glossed) -> Array:
        return self._novelty.ranked(self.checked)

    def _lexicon(self, snapshot: Glossed) -> Morphemes:
        return Morphemes(snapshot.model)

    def _given(self, row: int) -> Sentence:
        sentence, as_read = self.standing(row), self.sentences[row]
        if len(sentence.all_tokens) < len(as_read.all_tokens) and not sentence.is_glossed:
            sentence = replace(sentence, tokens=as_read.tokens)  # as a segmenter has cut it
        return replace(sentence, tokens=tuple(map(as_given, sentence.all_tokens)))

    def _choices(self, snapshot: Glossed, row: int) -> list[tuple[Word, list[Alternative]]]:
        """Each word as the user gave it and, if that lacks anything, what it may be."""
        words, found = self._given(row).all_tokens, snapshot.model.result[row].alternatives
        guesses = [[a for a in own if any(m.guessed for m in a.word.morphemes)] for own in found]
        guesses = guesses if len(guesses) == len(words) else [[] for _ in words]
        return [
            (word, [] if checked_analysis(word) else own)
            for word, own in zip(words, guesses, strict=True)
        ]

    def _shown(self, snapshot: Glossed, row: int) -> dict[str, Any]:
        words = [
            {
                "text": word.text,
                "lines": _lines(own[0].word if own else word),
                "checked": bool(checked_analysis(word)) or (is_punctuation(word.text) and not own),
                "alternatives": [
                    {
                        "lines": _lines(each),
                        "probability": probability,
                        "isNew": any(m.guessed & Guess.STEM for m in each.morphemes),
                    }
                    for each, probability in own
                ],
            }
            for word, own in self._choices(snapshot, row)
        ]
        return {"words": words, "unpaired": self._given(row).unpaired}

    def _corrected(self, snapshot: Glossed, row: int, given: dict[str, Any]) -> Sentence:
        choices, typed, sentence = (
            self._choices(snapshot, row),
            given.get("lines"),
            self._given(row),
        )
        shapes = [isinstance(each, list) and [*map(type, each)] for each in typed or ()]
        if not isinstance(typed, list) or shapes != [[str, str]] * len(choices):
            raise InputError("the words do not fit the sentence: reload the page")
        words, own_words = list[Word](), list[Word]()
        for at, ((word, own), lines) in enumerate(zip(choices, typed, strict=True)):
            offered = (each for each in (word, *(a.word for a in own)) if _lines(each) == lines)
            if (chosen := next(offered, None)) is None:
                try:
                    own_words.append(chosen := snapshot.vocabulary.analysed(word, *lines))
                except InputError as error:
                    raise Question(str(error), cursor=at) from None
            words.append(chosen)
        # The page shows no categories, so a guessed one has not been checked.
        found = replace(sentence, tokens=tuple(map(without_guessed_categories, words)))
        checked = tuple(map(as_checked, found.all_tokens))
        if not any(word.morphemes for word in words):
            raise Question("Nothing in this sentence is glossed yet.")
        if sentence.unpaired and not self._is_checked(replace(found, tokens=checked)):
            raise Question("This would replace the lines that do not pair up: gloss every word.")
        new = snapshot.vocabulary.new_labels(own_words)
        if list(new) not in ([], given.get("labels")):
            raise Question(f"{'. '.join(new.values())}. Accept again to keep it.", labels=[*new])
        return replace(found, tokens=checked)

    def hints(self, forms: str, glosses: str, is_gloss: bool, halves: list[str]) -> dict[str, Any]:
        """While a word is typed. `halves` are the form and the gloss of the morpheme at hand."""
        vocabulary = self.snapshot.vocabulary
        try:
            word = vocabulary.analysed(Word(forms), forms, glosses)
            remark = ". ".join(vocabulary.new_labels([word]).values())
        except InputError as error:
            remark = str(error)
        found = vocabulary.completions(halves[is_gloss], is_gloss, halves[not is_gloss])
        return {"completions": found, "remark": remark}
