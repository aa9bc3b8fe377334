"""The things that a user can tell a model."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import nfc
from segmenter.corpus.lines import Line, checked
from segmenter.documents import marks, word_lists
from segmenter.documents.interlinear import line_of
from segmenter.documents.sentence import Morpheme, Sentence, Word, as_checked
from segmenter.errors import InputError, is_number

# The lines of a word list, words as lists of units, or words with their counts.
WordEntries = Iterable[Line] | Mapping[str, float]


@dataclass(frozen=True)
class Correction:
    """A sentence as a person has it. It says nothing of a word that is `guessed`.

    Attributes
    ----------
    sentence
        With an id, it is one sentence of the text. Without, it is any that has its letters.
    doubted
        Whether it may be our own output, given back unread.
    base
        For a glosser, the sentence as its file had it then. It shows what has been edited since.
    """

    kind: ClassVar[str] = "sentence"
    sentence: Sentence
    doubted: bool = False
    base: Sentence | None = field(default=None, compare=False, repr=False)

    @cached_property
    def subject(self) -> str:
        return bare(self.sentence.text)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it says where every word ends."""
        return not any(word.guessed for word in self.sentence.all_tokens)

    @classmethod
    def of_glossed(cls, sentence: Sentence) -> "Correction":
        """Giving a sentence accepts whatever was guessed in it."""
        words = tuple(map(as_checked, sentence.all_tokens))
        return cls(replace(sentence, tokens=words, speaker=None, unpaired=None, note=""))

    def __str__(self) -> str:
        if glosses := line_of(self.sentence, "gloss"):
            return f"{line_of(self.sentence, 'form')}  {glosses}"
        return marks.written(self.sentence)


@dataclass(frozen=True)
class Phrase:
    """How some letters are cut wherever whole words spell them.

    Attributes
    ----------
    places
        Where it applied when it was given, and holds whatever is learnt later: the digest of a
        line, and the number of units before the phrase.
    """

    kind: ClassVar[str] = "phrase"
    words: tuple[str, ...]
    places: tuple[tuple[str, int], ...] | None = field(default=None, compare=False, repr=False)

    @property
    def subject(self) -> str:
        return bare("".join(self.words))

    def __str__(self) -> str:
        return " ".join(self.words)


def _from(source: str | None) -> str:
    return f" from {source}" if source else ""


@dataclass(frozen=True)
class WordList:
    """A list that is read again from the same `source` takes the place of its earlier version."""

    kind: ClassVar[str] = "words"
    words: tuple[Line, ...] = field(repr=False)
    counts: tuple[float, ...] = field(repr=False)
    whole: bool = False
    source: str | None = None

    @classmethod
    def of(cls, words: WordEntries, whole: bool, source: str | None = None) -> "WordList":
        given = list(checked("words", words))
        word_lists.check_entries(len(given), "words")
        as_units = [tuple(word) for word in given if not isinstance(word, str)]
        if not isinstance(words, Mapping):
            words = word_lists.entries([w for w in given if isinstance(w, str)], "words", False)
        for word, count in words.items():
            if not (is_number(count) and count >= 0):
                raise InputError(f"the count of {word!r} must be a positive number, not {count!r}")
        counts = [float(count) for count in words.values()] + [1.0] * len(as_units)
        return cls((*words, *as_units), tuple(counts), whole, source)

    @property
    def subject(self) -> Hashable:
        return self.source or self.words

    def __str__(self) -> str:
        first_words = ", ".join(map("".join, self.words[:3]))
        remark = ", kept whole" if self.whole else ""
        return f"{len(self.words):,} words{_from(self.source)}{remark}: {first_words}"


@dataclass(frozen=True)
class Dictionary:
    """Morphemes with their glosses, each with its variants. Its `source` is as a word list's."""

    kind: ClassVar[str] = "lexicon"
    entries: tuple[tuple[Morpheme, tuple[str, ...]], ...] = field(repr=False)
    source: str | None = None

    @property
    def subject(self) -> Hashable:
        return self.source or self.entries

    def __str__(self) -> str:
        return f"{len(self.entries):,} morphemes{_from(self.source)}"


@dataclass(frozen=True)
class Renaming:
    """Of a gloss, in the dictionaries before it and in its `places`. With a `form`, only of that.

    Attributes
    ----------
    places
        The sentences that had the gloss when it was given, each with only the words that had it.
    """

    kind: ClassVar[str] = "renaming"
    old: str
    new: str
    form: str | None = None
    places: tuple[Sentence, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def subject(self) -> Hashable:
        return self

    def fits(self, morpheme: Morpheme) -> bool:
        has_gloss = nfc(morpheme.gloss or "") == nfc(self.old)
        return has_gloss and self.form in (None, nfc(morpheme.form))

    def of_morpheme(self, morpheme: Morpheme) -> Morpheme:
        return replace(morpheme, gloss=self.new) if self.fits(morpheme) else morpheme

    def of_word(self, word: Word) -> Word:
        return replace(word, morphemes=tuple(map(self.of_morpheme, word.morphemes)))

    def __str__(self) -> str:
        return f"{self.form or ''} {self.old} → {self.new}".strip()


Item = Correction | Phrase | WordList | Dictionary | Renaming
