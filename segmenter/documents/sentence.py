"""A sentence, and whatever is known of it."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntFlag, StrEnum

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import ZERO_WIDTH_SPACE, is_punctuation, unpunctuated
from segmenter.corpus.lines import Line


class Guess(IntFlag):
    """The parts of a morpheme that nobody has checked."""

    NOTHING = 0
    FORM = 1
    GLOSS = 2
    CATEGORY = 4
    STEM = 8  # in no lexicon; in a file, a star before its gloss says so


class MorphType(StrEnum):
    PREFIX = "prefix"
    STEM = "stem"
    SUFFIX = "suffix"
    INFIX = "infix"
    CLITIC = "clitic"
    REDUPLICANT = "reduplicant"


class Pending(StrEnum):
    """Why a word that a person may have written waits for a person. No guess replaces it."""

    EDITED = "edited"  # a guess that is not, or may not be, as we wrote it
    RESPELLED = "respelled"  # its letters have changed since it was checked
    CONFLICT = "conflict"  # it was changed in two ways


@dataclass(frozen=True, slots=True)
class Morpheme:
    """Attributes
    ----------
    lead, trail
        The marks that are written before and after it, such as `-` or `=`.
    type
        As its file says or, failing that, as its marks and the user's other words suggest.
    citation, homograph
        The form and the number of its entry in the user's lexicon, if its file names that.
    other_glosses
        Pairs of a language and a gloss, for the languages beside that of `gloss`.
    place
        Of an infix: how many letters of the next morpheme stand before it, as 1 in `t<um>akol`. If
        it is negative, that many letters of the morpheme before it stand after it.
    """

    form: str
    gloss: str | None = None
    category: str | None = None
    lead: str = ""
    trail: str = ""
    guessed: Guess = Guess.NOTHING
    type: MorphType | None = field(default=None, compare=False)
    citation: str | None = None
    homograph: int | None = None
    other_glosses: tuple[tuple[str, str], ...] = ()
    place: int | None = None


@dataclass(frozen=True, slots=True)
class Word:
    """Attributes
    ----------
    morphemes
        Empty if they are not known.
    guessed
        Whether its boundaries are unchecked.
    unpaired
        A gloss that does not pair up with its morphemes.
    cut_by_person
        Whether a person has said where it begins and ends. A space in the text says nothing.
    tag, tag_guessed
        A tagger's part of speech for the whole word, and whether that is unchecked.
    gloss
        Of the whole word. It is never a guess.
    """

    text: str
    morphemes: tuple[Morpheme, ...] = ()
    units: tuple[str, ...] | None = None
    guessed: bool = False
    unpaired: str | None = None
    pending: Pending | None = None
    cut_by_person: bool = field(default=False, compare=False)
    tag: str | None = None
    tag_guessed: bool = False
    gloss: str | None = None

    @property
    def line(self) -> Line:
        return self.units or self.text

    @property
    def has_guess(self) -> bool:
        """Whether its boundaries or any part of its morphemes are unchecked."""
        return self.guessed or any(each.guessed for each in self.morphemes)

    @property
    def checked(self) -> bool:
        """Whether it has an analysis, and a person has checked all of that."""
        if self.has_guess or self.tag_guessed or self.pending:
            return False
        return bool(self.morphemes or self.unpaired or self.gloss or self.tag or self.cut_by_person)


@dataclass(slots=True, unsafe_hash=True)
class Sentence:
    """Attributes
    ----------
    tokens
        Its words and punctuation, if more is known of them than the spaces in `text`.
    id
        In a project, the project's own. Elsewhere the file's own, or one that comes from the text.
    times
        Its start and end in the recording, in seconds.
    units
        Where the format has its own, such as phones.
    unpaired
        Its lines of morphemes and of glosses, if they do not pair up with its words.
    note
        What else its row of a table says.
    file
        Its file's name, where a corpus has several.
    reference
        What people call it in its file, if anything.
    id_in_file
        What the file's own program calls it, if anything.
    row
        Its index among its file's sentences.
    revision
        How many changes its project had when it was handed out.
    """

    text: str
    tokens: tuple[Word, ...] | None = None
    id: str = ""
    speaker: str | None = None
    translation: str | None = None
    times: tuple[float, float] | None = None
    units: tuple[str, ...] | None = None
    unpaired: tuple[str, str] | None = None
    note: str = ""
    file: str = ""
    reference: str = field(default="", compare=False)
    id_in_file: str = field(default="", compare=False, repr=False)
    row: int = field(default=0, compare=False, repr=False)
    revision: int | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, line: "Line | Sentence") -> "Sentence":
        if isinstance(line, Sentence):
            return line
        if isinstance(line, str):
            return cls(line)
        return cls("".join(map(str, line)), units=tuple(line))

    @classmethod
    def of_words(cls, words: Iterable[Word], id: str = "") -> "Sentence":
        words = tuple(words)
        return cls(" ".join([word.text for word in words]), words, id)

    def __len__(self) -> int:
        return len(self.line)

    def __bool__(self) -> bool:
        return True

    @property
    def line(self) -> Line:
        """As a model reads it."""
        return self.text if self.units is None else self.units

    @property
    def all_tokens(self) -> tuple[Word, ...]:
        """`tokens`, or else what stands between the spaces."""
        if self.tokens is not None:
            return self.tokens
        return tuple(map(Word, self.text.replace(ZERO_WIDTH_SPACE, " ").split()))

    @property
    def words(self) -> list[Word]:
        """Without punctuation, whether that stands alone or touches a word."""
        return [
            word if word.units else replace(word, text=unpunctuated(word.text))
            for word in self.all_tokens
            if word.units or not is_punctuation(word.text)
        ]

    @property
    def label(self) -> str:
        """Where a person finds it, such as `story.toolbox t08.001`."""
        return f"{self.file} {self.reference or self.row + 1}".strip()

    @property
    def is_glossed(self) -> bool:
        """Whether a person has glossed any of it."""
        words = self.tokens or ()
        morphemes = (each for word in words for each in word.morphemes)
        has_gloss = any(each.gloss and not each.guessed & Guess.GLOSS for each in morphemes)
        return has_gloss or any(word.gloss for word in words)


def is_analysed_otherwise(first: Sentence, second: Sentence) -> bool:
    return (first.all_tokens, first.unpaired) != (second.all_tokens, second.unpaired)


def as_given(word: Word) -> Word:
    """Without the guesses that are ours to replace."""
    if word.pending or not any(each.guessed for each in word.morphemes):
        return word
    if any(each.guessed & Guess.FORM for each in word.morphemes):
        return replace(word, morphemes=(), unpaired=None)
    morphemes = (
        replace(
            each,
            gloss=None if each.guessed & Guess.GLOSS else each.gloss,
            category=None if each.guessed & Guess.CATEGORY else each.category,
            guessed=Guess.NOTHING,
        )
        for each in word.morphemes
    )
    return replace(word, morphemes=tuple(morphemes))


def as_checked(word: Word) -> Word:
    """With all its guesses accepted."""
    if not (word.has_guess or word.pending or word.tag_guessed):
        return word
    return replace(
        word,
        morphemes=tuple(map(_accepted, word.morphemes)),
        guessed=False,
        pending=None,
        cut_by_person=word.cut_by_person or word.guessed,
        tag_guessed=False,
    )


def _accepted(morpheme: Morpheme) -> Morpheme:
    gloss = morpheme.gloss
    if gloss and morpheme.guessed & Guess.GLOSS and gloss.strip("*"):
        gloss = gloss.removeprefix("*")
    return replace(morpheme, gloss=gloss, guessed=Guess.NOTHING)


def as_guessed(word: Word) -> Word:
    """With all of its morphemes unchecked or, if it has none, its boundaries."""
    if not word.morphemes:
        return replace(word, guessed=True, cut_by_person=False)
    morphemes = []
    for each in word.morphemes:
        parts = Guess.FORM
        if each.gloss:
            parts |= Guess.GLOSS
        if each.category:
            parts |= Guess.CATEGORY
        morphemes.append(replace(each, guessed=parts))
    return replace(word, morphemes=tuple(morphemes))


def without_guessed_categories(word: Word) -> Word:
    if word.pending or not any(each.guessed & Guess.CATEGORY for each in word.morphemes):
        return word
    morphemes = (
        replace(each, category=None, guessed=each.guessed & ~Guess.CATEGORY)
        if each.guessed & Guess.CATEGORY
        else each
        for each in word.morphemes
    )
    return replace(word, morphemes=tuple(morphemes))


def identify(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Each with an id that no other has. Twins are numbered from the second on."""
    seen = Counter[str]()
    identified = []
    for sentence in sentences:
        name = sentence.id or _digest(sentence.text)
        seen[name] += 1
        if seen[name] > 1:
            name += f"#{seen[name]}"
        identified.append(sentence if name == sentence.id else replace(sentence, id=name))
    return identified


def _digest(text: str) -> str:
    return hashlib.blake2s(bare(text).encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()
