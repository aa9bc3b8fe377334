"""Laying a record's glossed corrections over sentences, by the same merge as a project's.

A record has no store to follow its sentences through edits, so each is looked for anew.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from segmenter.documents.interlinear import plain_letters
from segmenter.documents.sentence import Sentence, Word, as_given
from segmenter.learning.items import Correction, Item, Renaming
from segmenter.learning.knowledge import Knowledge
from segmenter.project.edits import Edits, with_cuts_credited
from segmenter.project.history import Entry
from segmenter.project.matching import ALIKE, ALIKE_WITH_EVIDENCE, letters, likeness
from segmenter.project.moves import laid_on
from segmenter.project.places import Meaning, Placed, meaning, placed, placed_words
from segmenter.project.standing import Standing


def said_words(correction: Correction, target: Sentence) -> list[Placed]:
    """Those of which the correction says anything, at their places in `target`."""
    words = with_cuts_credited(laid_on(correction.sentence, target), placed(target.all_tokens))
    return [each for each in words if each.word.pending or not each.word.guessed]


def _local_id(sentence: Sentence) -> str:
    """Without the name of its file."""
    return sentence.id.rpartition(":")[2]


def _has_same_setting(first: Sentence, second: Sentence) -> bool:
    has_times = first.times is not None and first.times == second.times
    return has_times or (first.translation is not None and first.translation == second.translation)


class Finder:
    """Finds the sentence that a correction was made for, after renamings and edits."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self._files = {each.file for each in sentences}
        self._by_letters = defaultdict[str, list[int]](list)
        self._by_clue = defaultdict[object, list[int]](list)
        for row, each in enumerate(sentences):
            self._by_letters[letters(each.text)].append(row)
            for clue in _clues(each):
                self._by_clue[clue].append(row)

    def rows_for(self, given: Sentence) -> list[int]:
        twins = self._by_letters.get(letters(given.text), [])
        if not given.id:
            return twins
        twins = self._in_its_file(given, twins)
        best = max(twins, key=lambda row: self._agreement(given, row), default=None)
        if best is not None and _local_id(self.sentences[best]) == _local_id(given):
            return [best]
        if (edited := self._edited(given)) is not None:
            return [edited]
        if best is not None and self.sentences[best].translation == given.translation:
            return [best]
        return []

    def _in_its_file(self, given: Sentence, rows: list[int]) -> list[int]:
        """Any will do once its file has another name."""
        if given.file and given.file in self._files:
            return [row for row in rows if self.sentences[row].file == given.file]
        return rows

    def _agreement(self, given: Sentence, row: int) -> tuple[bool, ...]:
        other = self.sentences[row]
        has_same_name = _local_id(other) == _local_id(given)
        return _has_same_setting(given, other), other.id == given.id, has_same_name

    def _edited(self, given: Sentence) -> int | None:
        """The likest of the sentences with other letters that share anything else with it."""
        rows = {row for clue in _clues(given) for row in self._by_clue.get(clue, ())}
        scores = {}
        for row in self._in_its_file(given, sorted(rows)):
            other = self.sentences[row]
            score = likeness(letters(given.text), letters(other.text))
            has_evidence = _has_same_setting(given, other) and _local_id(other) == _local_id(given)
            is_translated_otherwise = given.translation and given.translation != other.translation
            if has_evidence and ALIKE_WITH_EVIDENCE <= score < 1:
                scores[row] = 1 + score
            elif ALIKE <= score < 1 and not is_translated_otherwise:
                scores[row] = score
        return max(scores, key=scores.__getitem__, default=None)


def _clues(sentence: Sentence) -> list[object]:
    clues: list[object] = [_local_id(sentence), sentence.times, sentence.translation]
    if not sentence.id_in_file:
        clues.append(("row", sentence.row))
    return [clue for clue in clues if clue]


def _identity(word: Word) -> tuple[str, Meaning]:
    return plain_letters(word.text), meaning(word)


class _Step(NamedTuple):
    """An item, and for a renaming its place in the sentence at hand."""

    item: Correction | Renaming
    place: Sentence | None = None


def renamed_words(standing: Standing, renaming: Renaming, place: Sentence) -> list[Placed]:
    """Only the words that are still as they were when the renaming was given."""
    wanted = set(map(_identity, place.all_tokens))
    words = (each for each in standing.words() if _identity(each.word) in wanted)
    return [each._replace(word=renaming.of_word(as_given(each.word))) for each in words]


def _merged(source: Sentence, steps: Sequence[_Step]) -> Sentence:
    entries: list[Entry] = []
    for number, (item, place) in enumerate(steps):
        edits = Edits(Standing(source, entries), str(number))
        if isinstance(item, Correction):
            base = laid_on(item.base, source) if item.base else None
            edits.correct(said_words(item, source), base)
        elif place:
            edits.accept(renamed_words(edits.standing, item, place))
        entries += edits.new
    return Standing(source, entries).sentence()


def _with_agreed_words(correction: Correction, source: Sentence) -> Correction:
    """Where the file has caught up with a correction, a later edit there is no conflict."""
    base = correction.base
    if base is None:
        return replace(correction, base=source)
    if base.tokens == source.tokens or letters(base.text) != letters(source.text):
        return correction
    before, now = placed_words(base), placed_words(source)
    said = said_words(correction, source)
    agreed = [each for each in now if any(each.agrees_with(word) for word in said)]
    if len(agreed) == len(now):
        return replace(correction, base=source)
    if [each[:2] for each in before] != [each[:2] for each in now] or base.unpaired:
        return correction
    words = (new.word if new in agreed else old.word for old, new in zip(before, now, strict=True))
    return replace(correction, base=replace(base, tokens=tuple(words)))


class Corrected(NamedTuple):
    """The sentences as corrected, the corrections that are for none of them, and the record with
    the `base` of each correction and the `places` of each renaming noted."""

    sentences: list[Sentence]
    extra: list[Sentence]
    knowledge: Knowledge


class Corrector:
    """For one list of sentences. It remembers its merges, so one more correction costs little."""

    def __init__(self, sources: Sequence[Sentence]) -> None:
        self.sources, self._finder = sources, Finder(sources)
        self._rows: dict[int, tuple[Sentence, list[int]]] = {}
        self._merges: dict[int, tuple[list[_Step], Sentence]] = {}

    def __reduce__(self) -> tuple[type["Corrector"], tuple[Sequence[Sentence]]]:
        return Corrector, (self.sources,)  # what it remembers goes by the objects' identities

    def rows_for(self, given: Sentence) -> list[int]:
        if id(given) not in self._rows:
            self._rows[id(given)] = given, self._finder.rows_for(given)
        return self._rows[id(given)][1]

    def _merge(self, row: int, steps: list[_Step]) -> Sentence:
        earlier, sentence = self._merges.get(row, ([], self.sources[row]))
        if list(map(_fingerprint, earlier)) != list(map(_fingerprint, steps)):
            sentence = _merged(self.sources[row], steps)
            self._merges[row] = list(steps), sentence
        return sentence

    def _sentences(self, steps: dict[int, list[_Step]]) -> list[Sentence]:
        sentences = list(self.sources)
        for row, own in steps.items():
            sentences[row] = self._merge(row, own)
        return sentences

    def applied(self, knowledge: Knowledge) -> Corrected:
        steps = defaultdict[int, list[_Step]](list)
        extra: dict[tuple[str, str], Sentence] = {}
        noted: dict[int, Item] = {}
        for number, item in knowledge:
            if isinstance(item, Correction):
                rows = self.rows_for(item.sentence)
                if len(rows) == 1:
                    item = noted[number] = _with_agreed_words(item, self.sources[rows[0]])
                for row in rows:
                    steps[row].append(_Step(item))
                if not rows:
                    extra[item.subject, item.sentence.id] = item.sentence
            elif isinstance(item, Renaming):
                if item.places is None:
                    places = _places_of(item, self._sentences(steps))
                    item = noted[number] = replace(item, places=places)
                for place in item.places or ():
                    for row in self.rows_for(place):
                        steps[row].append(_Step(item, place))
                extra = {key: _with_renaming(each, item) for key, each in extra.items()}
        return Corrected(self._sentences(steps), list(extra.values()), knowledge.with_items(noted))


def _fingerprint(step: _Step) -> tuple[int, int]:
    return id(step.item), id(step.place)


def _with_renaming(sentence: Sentence, renaming: Renaming) -> Sentence:
    return replace(sentence, tokens=tuple(map(renaming.of_word, sentence.all_tokens)))


def _places_of(renaming: Renaming, sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    places = []
    for sentence in sentences:
        given = map(as_given, sentence.tokens or ())
        words = tuple(word for word in given if any(map(renaming.fits, word.morphemes)))
        if words:
            places.append(replace(sentence, tokens=words, speaker=None, note=""))
    return tuple(places)
