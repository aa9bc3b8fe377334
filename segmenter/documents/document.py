"""What all formats share, and what those share that keep a text beside other fields."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from segmenter.corpus.alignment import bare, unspaced
from segmenter.corpus.characters import is_punctuation, nfc
from segmenter.corpus.lines import MAX_CORPUS, Line, explaining
from segmenter.documents.interlinear import plain_letters
from segmenter.documents.morph_types import Types
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Guess, Morpheme, Sentence, Word, without_guessed_categories
from segmenter.errors import InputError, warn

PAUSE = "<p:>"
# The usual names of the text's tier, marker or column, and of those with more about it.
USUAL = {
    "text": ("tx", "t", "text", "transcription", "utterance", "primary_text"),
    "words": ("wd", "word", "words"),
    "morphemes": ("m", "mb", "morph", "morphs", "morpheme", "morphemes", "analyzed_word"),
    "glosses": ("g", "ge", "gl", "gls", "gloss", "glosses"),
    "categories": ("ps", "p", "pos", "msa"),
    "translation": ("l", "ft", "trans", "translation", "translated_text"),
}


class UnclearField(InputError):
    """Nothing says which of a file's tiers, markers or columns (its `kind`) has the text."""

    def __init__(
        self, message: str, path: str = "", kind: str = "", names: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.path, self.kind, self.names = path, kind, names


class Example(NamedTuple):
    """What a model may see of a sentence, and the sentence with its true words, if known."""

    sentence: Sentence
    gold: Sentence | None = None

    @classmethod
    def hiding(cls, gold: Sentence) -> "Example":
        """The spaces of `gold` are the truth, so nothing else may tell the model of its words."""
        return cls(replace(gold, text=unspaced(gold.text), tokens=None), gold)

    @property
    def line(self) -> Line:
        return self.sentence.line


@dataclass(frozen=True)
class Layout:
    """The `levels` that a run has filled, for which a copy may get fields of its own. With none,
    the file is the user's own, and gains only the fields that it needs. `known` has morphemes from
    the user's other files and lexicons."""

    levels: tuple[str, ...] = ()
    separator: str = " "
    known: Sequence[Morpheme] = ()

    @property
    def is_segmenters(self) -> bool:
        return bool(self.levels) and "glosses" not in self.levels


SAVING, GLOSSING = Layout(), Layout(("morphemes", "glosses"))


class Document(ABC):
    """One file.

    Attributes
    ----------
    suffix
        That of a copy.
    recordings
        Where the file says that they are, which may be nowhere; and for each, the second of it at
        which the file's times begin.
    keeps_its_name
        Whether a copy would not open under another.
    """

    suffix: str
    recordings: Mapping[Path, float] = MappingProxyType({})
    keeps_its_name = False

    def __init__(self, path: str, options: ReadOptions) -> None:
        self.path, self.options = path, options

    @abstractmethod
    def examples(self) -> Iterator[Example]: ...

    @abstractmethod
    def written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout = SAVING
    ) -> bytes:
        """The file with these sentences for its own, to lie at `destination`. None leaves one as
        it is."""

    def companions(self) -> dict[str, bytes]:
        """The files that go with the one last `written`, by what their names add to its stem."""
        return {}


class AnnotatedDocument(Document):
    """A file in which the text is one field among others, and which can hold analyses."""

    sentences: list[Sentence]
    kind: ClassVar[str] = "tier"

    def __init__(
        self, path: str, options: ReadOptions, encoding_key: str = "data.encoding"
    ) -> None:
        super().__init__(path, options)
        self.encoding_key = encoding_key
        with explaining(path, options.encoding, self.encoding_key), open(path, "rb") as file:
            if Path(path).stat().st_size > 4 * MAX_CORPUS:
                raise InputError(f"{path} is past the limit of {4 * MAX_CORPUS:,} bytes")
            # Kept, so that the copy is of what was read even if the file changes meanwhile.
            self.data = file.read()
        if not self.data:
            raise InputError(f"{path} is empty")
        self._read()
        for row, sentence in enumerate(self.sentences):
            sentence.row, sentence.id_in_file = row, sentence.id
            sentence.reference = sentence.reference or sentence.id
            _credit_cuts(sentence)
        self._add_types()
        self._warn_of_stale_words()

    @abstractmethod
    def _read(self) -> None: ...

    @abstractmethod
    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes: ...

    def examples(self) -> Iterator[Example]:
        make = Example.hiding if self.options.spaces == "gold" else Example
        return map(make, self.sentences)

    def written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout = SAVING
    ) -> bytes:
        if not any(map(_has_own_categories, self.sentences)):
            sentences = [each and _without_guessed_categories(each) for each in sentences]
        types = Types([*morphemes_in(self.sentences), *layout.known])
        pairs = zip(sentences, self.sentences, strict=True)
        typed = [new if new is None or new is old else _typed(new, types) for new, old in pairs]
        return self._written(typed, destination, layout)

    def _add_types(self) -> None:
        types = Types(morphemes_in(self.sentences))
        done: dict[tuple[object, ...], tuple[Morpheme, ...]] = {}

        def typed(word: Word) -> Word:
            key = word.text, word.morphemes, *(each.type for each in word.morphemes)
            if key not in done:
                done[key] = types.typed(word).morphemes
            return replace(word, morphemes=done[key]) if word.morphemes else word

        for sentence in self.sentences:
            sentence.tokens = sentence.tokens and tuple(map(typed, sentence.tokens))

    def _warn_of_stale_words(self) -> None:
        stale = [each for each in self.sentences if _lacks_guessed_words(each)]
        if stale:
            warn(
                f"{self.path}: in {len(stale):,} sentences, such as {stale[0].label} "
                f"({stale[0].text[:40]!r}), the words differ from the text: correct the words too"
            )

    @property
    def _codec(self) -> str:
        """One that leaves a byte-order mark in the text, and so in the copy."""
        return re.sub(r"(?i)[-_]sig$", "", self.options.encoding)

    def _lines(self) -> list[str]:
        """With their ends. Bytes that do not decode are kept, for the copy."""
        with explaining(self.path, self.options.encoding, self.encoding_key):
            text = self.data.decode(self._codec, "surrogateescape")
        return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)

    def _encoded(self, lines: Iterable[str]) -> bytes:
        try:
            return "".join(lines).encode(self._codec, "surrogateescape")
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f"a copy of {self.path} cannot hold {letter!r} in {self._codec}"
            ) from None

    @property
    def _letters(self) -> Sequence[str]:
        """The punctuation marks that are letters."""
        given = self.options.letters
        return list("".join(map(str, given if isinstance(given, list | tuple) else [given])))

    def _text_fields(self, names: Iterable[str], unambiguous: Sequence[str]) -> list[str]:
        """Those that `data.field` means or, without it, the `unambiguous` ones."""
        names, wanted = [name for name in dict.fromkeys(names) if name.strip()], self.options.field
        if wanted is None and unambiguous:
            return list(unambiguous)
        patterns = [] if wanted is None else wanted if isinstance(wanted, list) else [wanted]
        if found := [name for each in patterns for name in matching(str(each), names)]:
            return list(dict.fromkeys(found))
        listed = f"its {self.kind}s are " + (", ".join(map(one_line, names))[:300] or "missing")
        if wanted is None and names:
            raise UnclearField(
                f"{self.path} needs data.field: {listed}", self.path, self.kind, names
            )
        problem = "needs data.field" if wanted is None else f"has no {self.kind} {str(wanted)!r}"
        raise InputError(f"{self.path} {problem}: {listed}")

    def _field_for(self, role: str, names: Sequence[str]) -> str | None:
        """The one of `names` that `data.tiers` means, or else that has a usual name."""
        if wanted := getattr(self.options.tiers, role):
            return next(iter(matching(wanted, names)), None)
        ranked = (
            (USUAL[role].index(part), name)
            for name in names
            if (part := _role_part(name)) in USUAL[role]
        )
        return min(ranked, key=lambda each: each[0], default=(0, None))[1]

    def _check_tiers(self, names: Sequence[str]) -> None:
        for role, wanted in vars(self.options.tiers).items():
            if wanted and not matching(wanted, names):
                listed = ", ".join(dict.fromkeys(names))[:300]
                raise InputError(f"data.tiers.{role}: {self.path} has no {wanted!r}, but {listed}")


def morphemes_in(sentences: Iterable[Sentence]) -> Iterator[Morpheme]:
    """Those that are no guesses."""
    words = (word for sentence in sentences for word in sentence.tokens or ())
    return (each for word in words for each in word.morphemes if not each.guessed & Guess.FORM)


def _typed(sentence: Sentence, types: Types) -> Sentence:
    return replace(sentence, tokens=sentence.tokens and tuple(map(types.typed, sentence.tokens)))


def _credit_cuts(sentence: Sentence) -> None:
    """Words that are more than the spaces of the text are a person's, unless they are marked."""
    words = sentence.tokens or ()
    lettered = [word for word in words if not is_punctuation(word.text)]
    has_marked_cuts = any(word.guessed for word in words)
    if has_marked_cuts or len(lettered) > len(sentence.text.split()):
        sentence.tokens = tuple(replace(word, cut_by_person=not word.guessed) for word in words)


def _has_own_categories(sentence: Sentence) -> bool:
    morphemes = (each for word in sentence.tokens or () for each in word.morphemes)
    return any(each.category and not each.guessed & Guess.CATEGORY for each in morphemes)


def _without_guessed_categories(sentence: Sentence) -> Sentence:
    if sentence.tokens is None:
        return sentence
    return replace(sentence, tokens=tuple(map(without_guessed_categories, sentence.tokens)))


def _lacks_guessed_words(sentence: Sentence) -> bool:
    """Whether the text has been corrected, and the words that bear our guesses have not."""

    def is_lacking(word: Word) -> bool:
        return plain_letters(word.text) not in bare(sentence.text).casefold()

    guessed = (word for word in sentence.tokens or () if word.has_guess)
    return any(is_lacking(word) for word in guessed if not is_punctuation(word.text))


def _base(name: str) -> str:
    return "_".join(name.partition("@")[0].lower().split())


def _role_part(name: str) -> str:
    """`mb` of `mb@Ana`, `word` of `P-Word`, and `gls` of `A_morph-gls-en`."""
    base = _base(name)
    if "-" not in base:
        return base
    known = [
        part
        for part in re.split("[-_]", base)
        if len(part) > 2 and any(part in each for each in USUAL.values())
    ]
    return known[-1] if known else base


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """That very name, or else any case of it, any speaker's, or all that fit it as a pattern."""
    if pattern in names:
        return [pattern]
    pattern = pattern.lstrip("\\%")
    wanted, own = nfc(pattern).strip().lower(), {name: nfc(name).strip().lower() for name in names}
    return [name for name in own if own[name] == wanted] or [
        name
        for name in own
        if fnmatchcase(own[name], wanted) or own[name].partition("@")[0] == wanted
    ]


def with_usual_name(names: Iterable[str]) -> list[str]:
    """The text's fields, if just one of its usual names is there."""
    bases = {name: _base(name) for name in names}
    found = [name for name, base in bases.items() if base in USUAL["text"]]
    return found if len({bases[name] for name in found}) == 1 else []


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def line_end(lines: Sequence[str]) -> str:
    return lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(
        new for k in range(1, len(taken) + 2) if (new := f"{name}{k if k > 1 else ''}") not in taken
    )


def optional(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs {module.partition('.')[0]}: pip install '.[{extra}]'"
        ) from None
