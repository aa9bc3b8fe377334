"""The entries that the morphemes of some examples make."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from segmenter.corpus.characters import is_punctuation, unpunctuated
from segmenter.documents.flex import morph_types
from segmenter.documents.labels import is_placeholder
from segmenter.documents.morph_types import with_marks_on_affixes
from segmenter.documents.sentence import Morpheme, MorphType
from segmenter.publishing.abbreviations import labels_in
from segmenter.publishing.alphabet import Alphabet
from segmenter.publishing.examples import Column, Example, Run, one_line, runs_of

_MOST_EXAMPLES = 3  # of a sense
_BEST_LENGTH = 5  # of an example, in words


class Headword(NamedTuple):
    """What makes two morphemes one entry. `kind` is FLEx's name for their type."""

    form: str
    homograph: int
    kind: str
    is_reduplicant: bool

    @property
    def type(self) -> str:
        return str(MorphType.REDUPLICANT) if self.is_reduplicant else self.kind

    def marked(self, form: str) -> str:
        """This or another of its forms, as `-lar` for a suffix."""
        return morph_types.headword(form, self.kind)


@dataclass
class Sense:
    """`rows` are the indices of the examples that have it, each with whether it is checked there.
    `count` is that of its checked uses, and `guesses` that of the others."""

    gloss: str
    category: str
    runs: tuple[Run, ...]
    other_glosses: dict[str, str] = field(default_factory=dict)
    count: int = 0
    guesses: int = 0
    rows: dict[int, bool] = field(default_factory=dict)
    best_rows: list[int] = field(default_factory=list)


class Inflected(NamedTuple):
    """A word that a stem occurs in."""

    text: str
    forms: str
    runs: tuple[Run, ...]


@dataclass
class Entry:
    headword: Headword
    senses: list[Sense] = field(default_factory=list)
    variants: Counter[str] = field(default_factory=Counter)
    inflected: Counter[Inflected] = field(default_factory=Counter)

    @property
    def written(self) -> str:
        return self.headword.marked(self.headword.form)

    @property
    def count(self) -> int:
        return sum(each.count for each in self.senses)

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(each.category for each in self.senses if each.category))

    @property
    def paradigm(self) -> list[tuple[Inflected, int]]:
        """The barest form first, and then by their labels."""

        def place(item: tuple[Inflected, int]) -> tuple[int, list[str], str]:
            labels = [run.text for run in item[0].runs if run.is_label]
            return len(labels), labels, item[0].text

        return sorted(self.inflected.items(), key=place)


def _sense_in(entry: Entry, morpheme: Morpheme) -> Sense:
    """A use that has no part of speech does not make a sense of its own."""
    gloss, category = one_line(morpheme.gloss), one_line(morpheme.category)
    for sense in entry.senses:
        if sense.gloss == gloss and (
            sense.category == category or "" in (sense.category, category)
        ):
            return sense
    entry.senses.append(Sense(gloss, category, runs_of(gloss, labels_in(morpheme))))
    return entry.senses[-1]


def _add(entries: dict[Headword, Entry], morpheme: Morpheme, column: Column, row: int) -> None:
    form, citation = one_line(morpheme.form), one_line(morpheme.citation or morpheme.form)
    is_reduplicant = morpheme.type == MorphType.REDUPLICANT
    key = Headword(citation, morpheme.homograph or 0, morph_types.name_of(morpheme), is_reduplicant)
    if key not in entries:
        entries[key] = Entry(key)
    entry = entries[key]
    sense = _sense_in(entry, morpheme)
    sense.rows[row] = sense.rows.get(row, False) or not column.mark
    if column.mark:
        sense.guesses += 1
    else:
        sense.count += 1
        sense.category = sense.category or one_line(morpheme.category)
        sense.other_glosses |= {code: one_line(text) for code, text in morpheme.other_glosses}
        if form != citation:
            entry.variants[form] += 1
    if key.kind == MorphType.STEM:
        text = unpunctuated(column.text)
        text = text if form[:1].isupper() else text.lower()
        entry.inflected[Inflected(text, column.forms, column.runs)] += 1


def _best_rows(sense: Sense, examples: Sequence[Example]) -> list[int]:
    """Checked, translated, wholly glossed, short, and no two alike."""

    def faults(row: int) -> tuple[bool, bool, bool, int]:
        example = examples[row]
        has_gaps = example.has_marks or not all(each.runs for each in example.columns)
        distance = abs(len(example.columns) - _BEST_LENGTH)
        return not sense.rows[row], not example.translation, has_gaps, distance

    firsts = {examples[row].text: row for row in reversed(sense.rows)}
    return heapq.nsmallest(_MOST_EXAMPLES, sorted(firsts.values()), key=faults)


def entries_of(examples: Sequence[Example], alphabet: Alphabet) -> list[Entry]:
    """In the alphabet's order, each with its commonest sense first."""
    entries: dict[Headword, Entry] = {}
    for row, example in enumerate(examples):
        for column in example.columns:
            for morpheme in with_marks_on_affixes(column.word).morphemes:
                if not (is_placeholder(morpheme.gloss) or is_punctuation(morpheme.gloss or "")):
                    _add(entries, morpheme, column, row)
    for entry in entries.values():
        entry.senses.sort(key=lambda sense: -sense.count)
        for sense in entry.senses:
            sense.best_rows = _best_rows(sense, examples)
    return [entries[key] for key in sorted(entries, key=lambda k: (alphabet.key(k.form), k))]
