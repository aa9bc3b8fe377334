"""Correcting where words and morphemes end."""

from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from segmenter import Morpheme, Segmenter, Sentence, Word
from segmenter.corpus.alignment import bare, bits_after
from segmenter.documents.marks import surface
from segmenter.documents.sentence import as_given
from segmenter.editor.editing import Editor
from segmenter.editor.words import Words
from segmenter.errors import InputError
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.supervision import as_annotated
from segmenter.project.places import placed
from segmenter.stages.changes import Changes

# What follows a unit.
NOTHING, WORD, MORPHEME = 0, 1, 2
_QUEUE = 300


class Segmented(NamedTuple):
    """`queue` has the lines that teach most, and `estimates` the token F by their number."""

    model: Segmenter
    queue: list[int]
    changes: Changes | None
    estimates: dict[int, float]


class BoundaryEditor(Editor[Segmented]):
    task, batch = "segment", 3

    def _learnt(self, known: Knowledge, before: Segmented | None) -> Segmented:
        # A copy, so that the last snapshot keeps its own result.
        model = copy(before.model) if before else self.workspace.fit(known)
        changes = model.relearn(known) if before else None
        metrics, estimates = model.result.metrics, before.estimates if before else {}
        count = int(metrics.get("corrections", 0))
        estimates = {number: score for number, score in estimates.items() if number < count}
        if "estimated_token_fscore" in metrics:
            estimates[count] = metrics["estimated_token_fscore"]
        queue = [row for row, _ in model.result.to_correct(_QUEUE)]
        return Segmented(model, queue, changes, estimates)

    def _is_checked(self, sentence: Sentence) -> bool:
        correction = as_annotated(sentence)
        return correction is not None and correction.is_whole

    def _by_doubt(self, snapshot: Segmented) -> list[int]:
        return snapshot.queue

    def _lexicon(self, snapshot: Segmented) -> Words:
        return Words(snapshot.model, self.sentences)

    def _figures(self, snapshot: Segmented) -> dict[str, Any]:
        changes = snapshot.changes
        return {
            "estimates": list(snapshot.estimates.items()),
            "changed": changes
            and {"count": len(changes.lines), "words": list(changes.words.items())[:6]},
        }

    def _shown(self, snapshot: Segmented, row: int) -> dict[str, Any]:
        units, correction = snapshot.model.result.units(row), as_annotated(self.standing(row))
        saved = correction is not None and correction.is_whole
        texts = [unit.text for unit in units]
        words, parts = [unit.ends_word for unit in units], [unit.ends_morpheme for unit in units]
        if correction and saved and correction.subject == bare(self.sentences[row].text):
            sentence = correction.sentence
            pieces = (piece for w in sentence.all_tokens for piece in surface(w) or [w.text])
            levels = sentence.text, " ".join(pieces)
            words, parts = (bits_after(texts, level).tolist() for level in levels)
        # A hyphen parts two morphemes by itself.
        inner = [part and "-" not in texts[k : k + 2] for k, part in enumerate(parts)]
        return {
            "units": texts,
            "marks": [WORD if w else MORPHEME * bool(m) for w, m in zip(words, inner, strict=True)],
            "doubts": [0 if saved else min(u.probability, 1 - u.probability) for u in units],
            "fixed": [unit.ends_in_space for unit in units],
            "morphemes": self.workspace.morphemes,
        }

    def _word(self, units: list[tuple[str, int]], has_units: bool) -> Word:
        """Each unit comes with the mark after it."""
        forms = [""]
        for text, mark in units:
            if text != "-":
                forms[-1] += text
            if mark == MORPHEME or text == "-":
                forms.append("")
        morphemes = tuple(Morpheme(form) for form in forms if form and self.workspace.morphemes)
        texts = tuple(text for text, _ in units)
        return Word("".join(texts), morphemes, texts if has_units else None, cut_by_person=True)

    def _corrected(self, snapshot: Segmented, row: int, given: dict[str, Any]) -> Sentence:
        units, marks = snapshot.model.result.units(row), given.get("marks")
        is_valid = isinstance(marks, list) and all(m in (NOTHING, WORD, MORPHEME) for m in marks)
        if not (marks and is_valid and len(marks) == len(units)):
            raise InputError("the marks do not fit the sentence: reload the page")
        sentence, words, current = self.sentences[row], [], []
        for unit, mark in zip(units, [*marks[:-1], WORD], strict=True):
            current.append((unit.text, mark))
            if mark == WORD or unit.ends_in_space:
                words.append(self._word(current, sentence.units is not None))
                current = []
        return replace(sentence, unpaired=None, tokens=_with_glosses(words, self.standing(row)))


def _with_glosses(words: list[Word], standing: Sentence) -> tuple[Word, ...]:
    """This view shows no glosses, so a word that stays whole keeps what it has."""
    analysed = {each[:2]: as_given(each.word) for each in placed(standing.all_tokens)}
    kept = []
    for start, end, word in placed(words):
        old = analysed.get((start, end))
        if old and old.morphemes and (not word.morphemes or any(m.gloss for m in old.morphemes)):
            word = replace(old, guessed=False, cut_by_person=True)
        kept.append(word)
    return tuple(kept)
