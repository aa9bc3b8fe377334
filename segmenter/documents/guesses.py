"""The marks that say, in a user's file, which words nobody has checked.

A mark is `?` and a seal, as in `?48213`. The seal is a checksum of what we wrote, so an edit to any
field shows. If only a part of the word is a guess, the mark names it, as in `?pos:48213`. Where
marks stand on a line of their own, each has its word in front: `kanu?48213`, or for the second of
three equal words `kanu(2/3)?48213`.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from segmenter.documents.interlinear import outline, plain_letters
from segmenter.documents.sentence import Guess, Pending, Sentence, Word, as_guessed

NAME = "unchecked"
NOTE = f"{NAME}: "
_PARTS = {"form": Guess.FORM, "gloss": Guess.GLOSS, "pos": Guess.CATEGORY}
_CUT, _ALL = "cut", "all"
_MARK = re.compile(
    r"(?P<word>.*?)(?:\((?P<twin>\d{1,6})/(?P<twins>\d{1,6})\))?"
    r"\?(?:(?P<parts>[A-Za-z\d+]+):)?(?P<seal>\d*)"
)
_PART = re.compile(r"(form|gloss|pos)(\d{0,4})")
# A line of marks that stays behind when its record is split belongs to sentences this far off.
_NEIGHBOURS = (1, -1, 2, -2)


def _seal(word: Word) -> str:
    """The word's own letters count only if its boundaries are part of the guess."""
    sealed = [plain_letters(word.text) if word.guessed else "", *outline(word)]
    checksum = zlib.crc32("\n".join(sealed).encode("utf-8", "replace"))
    return f"{checksum % 100_000:05}"


def _guessed_parts(word: Word) -> str:
    """Nothing needs saying if all that the word has is a guess."""
    if not word.morphemes:
        return ""
    is_whole = any(each.guessed & Guess.FORM for each in word.morphemes)
    if is_whole and not word.guessed:
        return ""
    parts = [_CUT] if word.guessed else []
    if is_whole:
        return "+".join([*parts, _ALL])
    for name, flag in _PARTS.items():
        numbers = [k for k, each in enumerate(word.morphemes, 1) if each.guessed & flag]
        if len(numbers) == len(word.morphemes):
            parts.append(name)
        else:
            parts += [f"{name}{number}" for number in numbers]
    return "+".join(parts)


def mark_of(word: Word) -> str:
    """Empty for a word with no guess. One that is pending has no seal, and so stays pending."""
    if not word.has_guess:
        return ""
    parts = _guessed_parts(word)
    return "?" + (f"{parts}:" if parts else "") + ("" if word.pending else _seal(word))


def marks_with_words(words: Sequence[Word]) -> list[str]:
    """For each of a sentence's words, its item on a line of marks, which may be empty."""
    spellings = [plain_letters(word.text) for word in words]
    twins, seen = Counter(spellings), Counter[str]()
    items = []
    for word, spelling in zip(words, spellings, strict=True):
        seen[spelling] += 1
        which = f"({seen[spelling]}/{twins[spelling]})" if twins[spelling] > 1 else ""
        mark = mark_of(word)
        items.append("".join(word.text.split()) + which + mark if mark else "")
    return items


def line_of_marks(words: Sequence[Word]) -> str:
    return " ".join(filter(None, marks_with_words(words)))


@dataclass(frozen=True)
class Mark:
    """It is for the `twin`-th of `twins` words with these `letters`."""

    letters: str = ""
    twin: int = 1
    twins: int = 1
    parts: str = ""
    seal: str = ""

    @classmethod
    def read(cls, item: str) -> "Mark | None":
        if (found := _MARK.fullmatch(item)) is None:
            return None
        twin, twins = int(found["twin"] or 1), int(found["twins"] or 1)
        parts = (found["parts"] or "").lower()
        return cls(plain_letters(found["word"]), twin, twins, parts, found["seal"])

    def _flagged(self, word: Word) -> Word:
        """With the parts unchecked that it names. If they do not fit the word, all are."""
        names = self.parts.split("+")
        if _CUT in names:
            names.remove(_CUT)
            word = replace(word, guessed=True)
        flags = [Guess.NOTHING] * len(word.morphemes)
        for name in names:
            part = _PART.fullmatch(name)
            if part is None or not flags or int(part[2] or 1) not in range(1, len(flags) + 1):
                return as_guessed(word)
            for index in [int(part[2]) - 1] if part[2] else range(len(flags)):
                flags[index] |= _PARTS[part[1]]
        pairs = zip(word.morphemes, flags, strict=True)
        return replace(word, morphemes=tuple(replace(m, guessed=flag) for m, flag in pairs))

    def is_unbroken(self, word: Word) -> bool:
        """Whether the word is just as we wrote it."""
        return self.seal == _seal(self._flagged(word))

    def put_on(self, word: Word, is_certain: bool = True) -> Word:
        """Unless it `is_certain` that the mark is this word's, the word may be a person's own."""
        flagged = self._flagged(word)
        if is_certain and self.seal == _seal(flagged):
            return flagged
        if not word.morphemes and self.letters == plain_letters(word.text) and self.seal:
            # The guess has been deleted, as FLEx does when it imports one.
            return flagged if _CUT in self.parts or self.is_unbroken(word) else word
        return self.as_edited(word)

    def as_edited(self, word: Word) -> Word:
        return replace(self._flagged(word), pending=Pending.EDITED)


def marks_among(notes: Iterable[str]) -> str:
    """The line of marks, from a sentence's notes in a format that has no field for it."""
    return " ".join(note.partition(NOTE)[2] for note in notes)


def marks_in(line: str) -> list[Mark]:
    """A word whose `?` was deleted is no mark."""
    return [mark for item in line.split() if (mark := Mark.read(item))]


def marked(sentences: Sequence[Sentence], marks: Sequence[Sequence[Mark]]) -> None:
    """Give the words of a file's sentences what each sentence's line of marks says of them."""
    finders = {row: _Finder(sentences[row], own) for row, own in enumerate(marks) if own}
    for row, finder in list(finders.items()):
        for number in finder.homeless():
            rows = [row + step for step in _NEIGHBOURS if 0 <= row + step < len(sentences)]
            neighbours = (finders.setdefault(k, _Finder(sentences[k], ())) for k in rows)
            if not any(each.take_in(finder.marks[number]) for each in neighbours):
                finder.cover_gap(number)
    for row, finder in finders.items():
        if finder.taken:
            sentences[row].tokens = tuple(finder.words)


class _Finder:
    """Finds the word of each mark in one sentence, which may have been edited in any way.

    Attributes
    ----------
    taken
        The indices of the words that have a mark.
    places
        The index of each mark's word, by the mark's number.
    """

    def __init__(self, sentence: Sentence, marks: Sequence[Mark]) -> None:
        self.words, self.marks = list(sentence.all_tokens), marks
        self.letters = [plain_letters(word.text) for word in self.words]
        self.is_unpaired = bool(sentence.unpaired)
        self.taken: set[int] = set()
        self.places: dict[int, int] = {}
        by_letters: dict[str, list[int]] = {}
        for number, mark in enumerate(marks):
            by_letters.setdefault(mark.letters, []).append(number)
        unclear: list[tuple[list[int], list[int]]] = []
        # The marks that are plain go first, since their order then tells where the others belong.
        for letters in sorted(by_letters, key=self.letters.count):
            twins = [k for k, each in enumerate(self.letters) if each == letters]
            numbers = [k for k in by_letters[letters] if not self._is_respelled(marks[k], twins)]
            if twins and not self._by_word(numbers, twins):
                unclear.append((numbers, twins))
        waiting = {number for numbers, _ in unclear for number in numbers}
        for number in self.homeless():
            if number not in waiting:
                self._by_seal(number)
        for numbers, twins in unclear:
            self._among_twins(numbers, twins)
        for number in self.homeless():
            self._by_seal(number)

    def _is_respelled(self, mark: Mark, twins: list[int]) -> bool:
        """Whether the words of its name are fewer than they were, and its seal fits another."""
        if len(twins) >= mark.twins or any(mark.is_unbroken(self.words[k]) for k in twins):
            return False
        return any(map(mark.is_unbroken, self.words))

    def homeless(self) -> list[int]:
        return [number for number in range(len(self.marks)) if number not in self.places]

    def _put(self, mark: Mark, index: int, is_certain: bool) -> None:
        if self.is_unpaired:  # the guess is still on its line, though the word has none
            self.words[index] = mark.as_edited(self.words[index])
        else:
            self.words[index] = mark.put_on(self.words[index], is_certain)
        self.taken.add(index)

    def _settle(self, number: int, index: int, is_certain: bool = True) -> None:
        self._put(self.marks[number], index, is_certain)
        self.places[number] = index

    def _settle_all(self, places: dict[int, int]) -> None:
        for number, index in places.items():
            self._settle(number, index)

    def _by_word(self, numbers: list[int], twins: list[int]) -> bool:
        """`numbers` are the marks that name some letters, and `twins` the words that have them.
        Returns whether it is clear which belongs to which."""
        marks = [self.marks[number] for number in numbers]
        named = {mark.twin for mark in marks if mark.twins == len(twins) >= mark.twin > 0}
        if len(named) == len(marks):
            indices = [twins[mark.twin - 1] for mark in marks]
            places = dict(zip(numbers, indices, strict=True))
        else:
            places = self._places_by_order(numbers, twins)
        self._settle_all(places)
        return len(places) == len(numbers)

    def _among_twins(self, numbers: list[int], twins: list[int]) -> None:
        """If their order still does not tell, no word that may be a guess stays checked."""
        marks = [self.marks[number] for number in numbers]
        if places := self._places_by_order(numbers, twins):
            self._settle_all(places)
        elif len(marks) >= len(twins):
            is_certain = len(marks) == len(twins)
            for number, index in zip(numbers, twins, strict=False):
                self._settle(number, index, is_certain)
        else:
            unbroken = [k for k in twins if any(mark.is_unbroken(self.words[k]) for mark in marks)]
            doubtful = unbroken if len(unbroken) >= len(marks) else twins
            for index in doubtful:
                self._put(marks[0], index, is_certain=False)
            self.places |= dict(zip(numbers, doubtful, strict=False))

    def _places_by_order(self, numbers: list[int], twins: list[int]) -> dict[int, int]:
        """Empty unless each gap between other marks has as many of these marks as of the twins."""
        by_gap: dict[tuple[int, ...], list[int]] = {}
        for number in numbers:
            twins_there = tuple(index for index in self._gap(number) if index in twins)
            by_gap.setdefault(twins_there, []).append(number)
        places: dict[int, int] = {}
        for twins_there, numbers_there in by_gap.items():
            if len(twins_there) != len(numbers_there):
                return {}
            places |= zip(numbers_there, twins_there, strict=True)
        return places

    def _gap(self, number: int) -> list[int]:
        """The words with no mark between those of the marks before and after this one."""
        start = max((index for k, index in self.places.items() if k < number), default=-1)
        end = min((index for k, index in self.places.items() if k > number), default=None)
        between = range(len(self.words))[start + 1 : end]
        return [index for index in between if index not in self.taken]

    def _by_seal(self, number: int) -> None:
        """The word was respelled. Its guess is as we wrote it or, if it had been edited before and
        so has no seal, its letters are still much the same."""
        mark, gap = self.marks[number], self._gap(number)
        fitting = [index for index in gap if mark.is_unbroken(self.words[index])]
        if not mark.seal:
            alike = get_close_matches(mark.letters, [self.letters[index] for index in gap], 1)
            fitting = [index for index in gap if self.letters[index] in alike]
        if len(fitting) == 1:
            self._settle(number, fitting[0])

    def take_in(self, mark: Mark) -> bool:
        """Put a neighbour's mark on the words here that it fits. Returns whether there are any."""
        fitting = [
            index
            for index, word in enumerate(self.words)
            if index not in self.taken
            and self.letters[index] == mark.letters
            and (not mark.seal or mark.is_unbroken(word))
        ]
        for index in fitting:
            self._put(mark, index, is_certain=False)
        return bool(fitting)

    def cover_gap(self, number: int) -> None:
        """Nothing tells which word the mark is for, so none of those that it may be is checked."""
        has_morphemes = any(word.morphemes for word in self.words)
        for index in self._gap(number):
            if self.words[index].morphemes or not has_morphemes:
                self._put(self.marks[number], index, is_certain=False)
