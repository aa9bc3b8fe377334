"""A sentence as it is published: only what is checked, or else marked, and in columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from segmenter.corpus.characters import direction_of, is_punctuation, nfc, unpunctuated
from segmenter.documents.interlinear import as_one_morpheme, joined, with_unpaired_on_one
from segmenter.documents.morph_types import Types
from segmenter.documents.sentence import Pending, Sentence, Word, as_given
from segmenter.publishing.abbreviations import PIECE, labels_in

GUESS, CONFLICT = "(?)", "(!)"
LEGEND = f"{GUESS} marks a gloss that nobody has checked, and {CONFLICT} one of two that conflict."
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str | None) -> str:
    """With nothing in it that XML or TeX would refuse."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(nfc(text or "").split()))


class Run(NamedTuple):
    """A stretch of a gloss. Labels are set in small capitals."""

    text: str
    is_label: bool = False


class Column(NamedTuple):
    """One word. `word` has its morphemes, and `mark` is empty if those are checked."""

    word: Word
    text: str
    forms: str
    runs: tuple[Run, ...]
    mark: str

    @property
    def glosses(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True)
class Example:
    """`columns` is empty if no word has an analysis."""

    file: str
    reference: str
    speaker: str
    text: str
    translation: str
    columns: Sequence[Column]

    @property
    def source(self) -> str:
        return f"{self.reference}, {self.speaker}" if self.speaker else self.reference

    @property
    def is_right_to_left(self) -> bool:
        return direction_of(self.text) == "rtl"

    @property
    def is_paired(self) -> bool:
        return all(each.word.text for each in self.columns)

    @property
    def has_marks(self) -> bool:
        return any(each.mark for each in self.columns)

    @property
    def needs_forms(self) -> bool:
        """Whether its line of morphemes says more than its words do."""
        return any(
            each.forms and each.forms.lower() != unpunctuated(each.text).lower()
            for each in self.columns
        )


def runs_of(gloss: str, labels: frozenset[str]) -> tuple[Run, ...]:
    runs: list[Run] = []
    for piece in filter(None, PIECE.split(gloss)):
        if piece in labels or not runs or runs[-1].is_label:
            runs.append(Run(piece, piece in labels))
        else:
            runs[-1] = Run(runs[-1].text + piece)
    return tuple(runs)


def _checked_part(word: Word) -> Word:
    if word.pending or word.guessed:
        return Word(word.text, guessed=word.guessed)
    return as_given(word)


def _without_guesses(words: Sequence[Word]) -> list[Word]:
    """Words whose boundaries are guessed are one stretch again."""
    kept: list[Word] = []
    for word in map(_checked_part, words):
        if word.guessed and kept and kept[-1].guessed:
            kept[-1] = replace(word, text=kept[-1].text + word.text)
        else:
            kept.append(word)
    return [replace(word, guessed=False) if word.guessed else word for word in kept]


def _mark(word: Word) -> str:
    if word.pending == Pending.CONFLICT:
        return CONFLICT
    return GUESS if word.pending or word.has_guess else ""


def _column(word: Word) -> Column:
    labels = frozenset[str]().union(*map(labels_in, word.morphemes))
    runs, mark = runs_of(one_line(joined(word, "gloss")), labels), _mark(word)
    if mark:
        runs += (Run(mark),)
    return Column(word, one_line(word.text), one_line(joined(word, "form")), runs, mark)


def _with_punctuation_attached(columns: Iterable[Column]) -> list[Column]:
    """So that no line begins with a stop."""
    kept: list[Column] = []
    for column in columns:
        is_bare_mark = is_punctuation(column.text) and not (column.forms or column.runs)
        if kept and is_bare_mark and column.text in ".,;:!?…)»”。、،؟":
            kept[-1] = kept[-1]._replace(text=kept[-1].text + column.text)
        else:
            kept.append(column)
    return kept


def _unpaired_columns(sentence: Sentence, guesses: bool) -> list[Column]:
    """Lines that do not pair up with the words are one column, checked only if all of them are."""
    forms, glosses = map(one_line, sentence.unpaired or ("", ""))
    mark = GUESS if any(map(_mark, sentence.all_tokens)) else ""
    if mark and not guesses:
        return []
    return [Column(Word(""), one_line(sentence.text), forms, (Run(glosses + mark),), mark)]


def examples_of(sentences: Sequence[Sentence], guesses: bool = False) -> list[Example]:
    """Unless `guesses` are wanted, a word that is not checked has no analysis."""
    words = (word for sentence in sentences for word in sentence.tokens or ())
    types = Types(each for word in words if word.checked for each in word.morphemes)

    @cache
    def column_of(word: Word, _: object) -> Column:
        return _column(types.typed(with_unpaired_on_one(as_one_morpheme(word))))

    examples = []
    for sentence in sentences:
        tokens = sentence.all_tokens if guesses else _without_guesses(sentence.all_tokens)
        # Two morphemes are equal whatever their types.
        columns = [column_of(word, tuple(each.type for each in word.morphemes)) for word in tokens]
        if sentence.unpaired:
            columns = _unpaired_columns(sentence, guesses)
        elif not any(each.forms or each.glosses != each.mark for each in columns):
            columns = []
        texts = sentence.file, sentence.label, sentence.speaker, sentence.text, sentence.translation
        file, reference, speaker, text, translation = map(one_line, texts)
        columns = _with_punctuation_attached(columns)
        examples.append(Example(file, reference, speaker, text, translation, columns))
    return examples


def by_file(examples: Iterable[Example]) -> dict[str, list[Example]]:
    found: dict[str, list[Example]] = {}
    for example in examples:
        found.setdefault(example.file, []).append(example)
    return found
