"""Reading files in the way that the `data` keys say."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from segmenter.corpus.alignment import unspaced
from segmenter.corpus.characters import ZERO_WIDTH_SPACE
from segmenter.corpus.lines import check_corpus, read_lines, stream_lines
from segmenter.documents import folders, marks, plain, tagged
from segmenter.documents.document import AnnotatedDocument, Document, Example, Layout
from segmenter.documents.options import ReadOptions
from segmenter.documents.phonemes import Transcriber
from segmenter.documents.plain import UNIT_FORMATS, PlainDocument
from segmenter.documents.sentence import Sentence
from segmenter.documents.tagged import TaggedSentence
from segmenter.errors import InputError, InputWarning, check_choice


def _names(given: object) -> set[str]:
    return {
        str(each).lower()
        for each in (given if isinstance(given, list | tuple) else [given])
        if each is not None
    }


def speaker_test(options: ReadOptions) -> Callable[[Sentence], bool]:
    wanted, unwanted = _names(options.speakers), _names(options.skip_speakers)
    if not (wanted or unwanted):
        return bool

    def is_wanted(sentence: Sentence) -> bool:
        name = (sentence.speaker or "").lower()
        return name not in unwanted and (name in wanted or not wanted)

    return is_wanted


def _annotated(documents: dict[str, Document]) -> list[AnnotatedDocument]:
    return [each for each in documents.values() if isinstance(each, AnnotatedDocument)]


def _named(example: Example, file: str) -> Example:
    sentence = example.sentence
    name = sentence.id and f"{file}:{sentence.id}"
    return Example(replace(sentence, file=file, id=name), example.gold)


class Sources:
    """With `streaming`, files of lines are read as they are needed, and may be of any size."""

    def __init__(self, data: ReadOptions, morphemes: bool = False, streaming: bool = False) -> None:
        self.data, self.morphemes = data, morphemes
        self._read: Callable[..., Iterable[str]] = stream_lines if streaming else read_lines
        # For each file that has been read, which of its sentences were taken.
        self._taken: dict[str, bytearray] = {}
        check_choice("data.spaces", data.spaces, ("fixed", "gold", "symbol"))
        check_choice("data.unit", data.unit, ("phone", "syllable"))
        check_choice("data.tagset", self.tagset, ("upos", "xpos", "none"))
        self.transcriber = Transcriber(data.phonemes) if data.phonemes else None
        if data.phonemes and (morphemes or data.digraphs or data.spaces == "symbol"):
            raise InputError(
                "data.phonemes makes its own units: no morphemes=true, data.digraphs or "
                "data.spaces=symbol"
            )

    @property
    def tagset(self) -> str:
        return self.data.tagset or "upos"

    def lines(self, path: str) -> Iterable[str]:
        return self._read(path, str(self.data.encoding))

    def _format(self, path: str, default: str, key: str = "format") -> str:
        return getattr(self.data, key) or ("conllu" if plain.is_conllu(path) else default)

    def _prose(self, path: str, key: str) -> Iterable[str]:
        if getattr(self.data, key) == "text":
            return self.lines(path)
        return plain.prose(self.lines(path), path, f"set data.{key} to {{}}, or else to text")

    def predicted(self, path: str) -> Iterable[str]:
        encoding = self.data.predicted_encoding or self.data.encoding
        return self._read(path, str(encoding), "data.predicted_encoding")

    @cached_property
    def files(self) -> dict[str, str]:
        """Of `data.path`. A folder or a pattern does not give those that are for testing."""
        files = folders.files_of(str(self.data.path), self.data)
        if not self.data.test or "" in files:
            return files
        test_options = replace(self.data, format=self.data.test_format or self.data.format)
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            tested = folders.files_of(self.data.test, test_options).values()
        held_out = {Path(path).resolve() for path in tested}
        files = {name: path for name, path in files.items() if Path(path).resolve() not in held_out}
        if not files:
            raise InputError(
                "data.test has every file of data.path, which leaves none to learn from"
            )
        return files

    @cached_property
    def documents(self) -> dict[str, Document]:
        """One for each of the `files`."""
        documents = {name: self.document(path) for name, path in self.files.items()}
        size = sum(len(each) for own in _annotated(documents) for each in own.sentences)
        check_corpus(size, str(self.data.path))
        return documents

    def document(self, path: str) -> Document:
        form = folders.format_of(path, self.data)
        check_choice("data.format", form, (*plain.FORMATS, *folders.ANNOTATED))
        self._check_keys(form)
        if form in folders.ANNOTATED:
            return folders.opened(path, form, self.data)
        if self.data.field is not None:
            raise InputError(f"data.field needs data.format={', '.join(folders.ANNOTATED)}")
        return PlainDocument(path, self.data, form, self.lines)

    def _check_keys(self, form: str) -> None:
        if (form == "boundaries") != bool(self.data.gold):
            raise InputError(
                "data.format=boundaries and data.gold=FILE go together "
                "(spaced gold is data.spaces=gold)"
            )
        if form in UNIT_FORMATS and (self.data.spaces == "symbol" or self.data.digraphs):
            raise InputError(
                f"data.format={form} has its own units: no data.spaces=symbol or data.digraphs"
            )
        if form in UNIT_FORMATS and self.transcriber:
            raise InputError(f"data.phonemes is for spelling, and data.format={form} has phones")
        if self.data.unit == "syllable" and form not in UNIT_FORMATS and not self.transcriber:
            raise InputError("data.unit=syllable needs data.format=wordseg, or data.phonemes")

    def _speakers(self) -> Callable[[Sentence], bool]:
        """A test of whether a sentence is by a speaker who is wanted."""
        chosen = _names(self.data.speakers) | _names(self.data.skip_speakers)
        sentences = (each for own in _annotated(self.documents) for each in own.sentences)
        there = {each.speaker for each in sentences if each.speaker}
        if unknown := sorted(chosen - _names(list(there))):
            listed = ", ".join(sorted(there))[:300] or "not named"
            raise InputError(
                f"{self.data.path} has no speaker {unknown[0]!r}: its speakers are {listed}"
            )
        return speaker_test(self.data)

    def examples(self) -> Iterator[Example]:
        """The sentences of all files, as one corpus."""
        return self._transcribed(self._as_written())

    def examples_of(self, document: Document) -> Iterator[Example]:
        """All those of one file, whoever speaks them."""
        return self._transcribed(map(self._without_morpheme_marks, document.examples()))

    def _transcribed(self, examples: Iterator[Example]) -> Iterator[Example]:
        if self.transcriber:
            return self.transcriber.transcribed(examples, self.data.unit)
        return examples

    def _without_morpheme_marks(self, example: Example) -> Example:
        sentence, gold = example
        if self.morphemes and gold and sentence.units is None and "-" in sentence.text:
            return Example(replace(sentence, text=unspaced(marks.levels(gold.text).words)), gold)
        return example

    def _as_written(self) -> Iterator[Example]:
        is_wanted = self._speakers()
        for name, document in self.documents.items():
            taken = self._taken[name] = bytearray()
            for example in document.examples():
                taken.append(is_wanted(example.sentence))
                if not taken[-1]:
                    continue
                example = self._without_morpheme_marks(example)
                yield _named(example, name) if name else example

    @property
    def has_copies(self) -> bool:
        """Phonemes do not spell a file's own text, so they cannot be its words."""
        return not self.transcriber and (bool(_annotated(self.documents)) or "" not in self.files)

    def copies(
        self, sentences: Sequence[Sentence | None], stem: Path, layout: Layout
    ) -> Iterator[tuple[Path, bytes]]:
        """Each file with these sentences for its `examples`: at `stem` with the file's suffix, or
        in a folder of that name."""
        remaining = iter(sentences)
        for name, taken in self._taken.items():
            document = self.documents[name]
            if not name and document.keeps_its_name:
                path = stem / Path(document.path).name
            elif not name:
                path = stem.with_suffix(document.suffix)
            elif isinstance(document, PlainDocument) and not name.endswith(document.suffix):
                path = stem / (name + document.suffix)
            else:
                path = stem / name
            in_file = [next(remaining) if flag else None for flag in taken]
            yield path, document.written(in_file, path, layout)
            for ending, data in document.companions().items():
                yield path.with_name(path.stem + ending), data

    def training_tags(self) -> list[TaggedSentence]:
        path = str(self.data.path)
        form = self._format(path, "tagged")
        check_choice("data.format", form, ("tagged", "conllu"))
        tagset = self.tagset
        check_choice("data.tagset", tagset, ("upos", "xpos"))
        paths = self.files.values()
        return [each for own in paths for each in self._tagged(own, self._format(own, form))]

    def _tagged(self, path: str, form: str) -> Iterator[TaggedSentence]:
        if form == "tagged":
            return tagged.word_tag_lines(self.lines(path), path)
        return tagged.conllu_words(self.lines(path), path, self.tagset)

    @property
    def file_to_tag(self) -> tuple[str, str, str]:
        """`data.test` or else `data.path`, its format, and the key that sets that."""
        path, key, usual = str(self.data.path), "format", "text"
        if self.data.test:
            path, key, usual = self.data.test, "test_format", self.data.format or "tagged"
        form = self._format(path, usual, key)
        check_choice(f"data.{key}", form, ("tagged", "conllu", "text"))
        return path, form, key

    def to_tag(self) -> Iterator[tuple[list[str], list[str | None] | None]]:
        """The words of `file_to_tag`, and their tags if it has any."""
        path, form, key = self.file_to_tag
        if form != "text":
            has_tags = form == "tagged" or self.tagset != "none"
            for sentence in self._tagged(path, form):
                yield (
                    [word for word, _ in sentence],
                    [tag for _, tag in sentence] if has_tags else None,
                )
            return
        for line in filter(str.strip, self._prose(path, key)):
            yield line.replace(ZERO_WIDTH_SPACE, " ").split(), None
