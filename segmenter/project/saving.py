"""Writing a project's work into the user's own files."""

import hashlib
import os
import shutil
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from segmenter import storage
from segmenter.documents import folders
from segmenter.documents.document import AnnotatedDocument, Layout, morphemes_in
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, InputWarning, warn
from segmenter.learning.items import Dictionary
from segmenter.project.ledger import KnownFile, Ledger
from segmenter.project.matching import letters
from segmenter.project.moves import laid_on
from segmenter.project.places import Placed, has_analysis, placed_words
from segmenter.project.texts import Texts

BACKUPS = "backups"
_DRAFT, _COMPANION = "saving.partial", "companion.partial"


@dataclass
class SavedFile:
    """Attributes
    ----------
    sentences
        Those that were written, as they are now.
    left
        Those whose work the file cannot hold in full. The project keeps it.
    backup
        The file as it was, if it has changed.
    companions
        The files that were written beside it: for FLEx, a lexicon of the new morphemes.
    """

    name: str
    sentences: list[Sentence] = field(default_factory=list)
    left: list[Sentence] = field(default_factory=list)
    backup: Path | None = None
    companions: list[Path] = field(default_factory=list)


def _says_the_same(first: Sequence[Placed], second: Sequence[Placed]) -> bool:
    return len(first) == len(second) and all(map(_is_same_word, first, second))


def _is_same_word(first: Placed, second: Placed) -> bool:
    return first.agrees_with(second) and first.word.guessed == second.word.guessed


def unsaved_in(ledger: Ledger, file: KnownFile) -> dict[int, Sentence]:
    """By row, the sentences that the file does not have as they stand."""
    found = {}
    for source in file.sentences:
        if ledger.entries_of(source.id):
            wanted = ledger.standing(source.id).sentence(shows_conflicts=False)
            if not _says_the_same(placed_words(wanted), placed_words(source)):
                found[source.row] = wanted
    return found


def _does_no_harm(written: Sentence, wanted: Sentence, source: Sentence) -> bool:
    """Whether each word reads back as it should be or as it was, and none is lost."""
    if letters(written.text) != letters(source.text):
        return False
    words, before, after = laid_on(written, source), placed_words(source), placed_words(wanted)
    is_known = all(any(_is_same_word(word, each) for each in before + after) for word in words)
    staying = (e for e in before if has_analysis(e.word) and any(map(e.agrees_with, after)))
    return is_known and all(any(map(each.agrees_with, words)) for each in staying)


class Saver:
    """Each file is written aside and read back, before it takes the place of the user's. In a
    trial, it takes no file's place."""

    def __init__(self, texts: Texts, ledger: Ledger, is_trial: bool = False) -> None:
        self.texts, self.ledger, self.is_trial = texts, ledger, is_trial
        self._warnings: list[str] = []  # from the last writing
        self.backups = texts.home / BACKUPS / datetime.now().strftime("%Y-%m-%d_%H.%M.%S.%f")

    def save(self, file: KnownFile) -> SavedFile | None:
        if not (wanted := unsaved_in(self.ledger, file)):
            return None
        path = self.texts.root / file.name
        document = self.texts.sources(file.name, file.keys).document(str(path))
        is_read_whole = not {"spaces", "phonemes"} & file.keys.keys()
        if not (isinstance(document, AnnotatedDocument) and is_read_whole):
            return SavedFile(file.name, left=list(wanted.values()))
        if not os.access(path, os.W_OK):
            raise InputError(
                f"cannot save {path}: it is read-only, and the project keeps your work"
            )
        try:
            return self._save(file, document, wanted)
        except OSError as error:
            raise InputError(
                f"cannot save {path}: {error.strerror}; it is as it was, and the project keeps "
                "your work"
            ) from None
        finally:
            (self.texts.home / _DRAFT).unlink(missing_ok=True)

    def _save(
        self, file: KnownFile, document: AnnotatedDocument, wanted: dict[int, Sentence]
    ) -> SavedFile:
        read_back = self._write_draft(document, wanted)
        safe = {
            row: sentence
            for row, sentence in wanted.items()
            if read_back and _does_no_harm(read_back[row], sentence, file.sentences[row])
        }
        if len(safe) < len(wanted):
            read_back = self._write_draft(document, safe)
        saved = SavedFile(file.name)
        if not read_back or self._disturbs_others(file, read_back, safe):
            saved.left = list(wanted.values())
            return saved
        for row, sentence in wanted.items():
            words = laid_on(read_back[row], file.sentences[row])
            if not _says_the_same(words, placed_words(file.sentences[row])):
                saved.sentences.append(sentence)
            if not _says_the_same(words, placed_words(sentence)):
                saved.left.append(sentence)
        if saved.sentences and not self.is_trial:
            saved.companions = self._write_companions(file, document)
            saved.backup = self._replace(file, document)
            for message in self._warnings:
                warn(message)
        return saved

    @staticmethod
    def _disturbs_others(
        file: KnownFile, read_back: Sequence[Sentence], written: dict[int, Sentence]
    ) -> bool:
        pairs = zip(file.sentences, read_back, strict=True)
        return any(
            (old.text, old.translation) != (new.text, new.translation)
            or not _says_the_same(placed_words(old), placed_words(new))
            for old, new in pairs
            if old.row not in written
        )

    def _write_draft(
        self, document: AnnotatedDocument, sentences: dict[int, Sentence]
    ) -> list[Sentence]:
        """Returns its sentences as they read back, or none if it has gained or lost any."""
        draft, count = self.texts.home / _DRAFT, len(document.sentences)
        form = folders.format_of(document.path, document.options)
        with warnings.catch_warnings(record=True, action="always", category=InputWarning) as said:
            given = list(map(sentences.get, range(count)))
            data = document.written(given, Path(document.path), self._layout)
            self._warnings = [str(each.message) for each in said or ()]
            with draft.open("wb") as output:
                output.write(data)
                os.fsync(output.fileno())
            read_back = folders.opened(str(draft), form, document.options).sentences
        return read_back if len(read_back) == count else []

    @cached_property
    def _layout(self) -> Layout:
        teachings = (c.teaching for c in self.ledger.history if not self.ledger.is_undone(c))
        entries = (e for each in teachings if isinstance(each, Dictionary) for e, _ in each.entries)
        return Layout(known=list({*entries, *morphemes_in(self.ledger.sources.values())}))

    def _back_up(self, name: Path, data: bytes) -> Path:
        backup = self.backups / name
        backup.parent.mkdir(parents=True, exist_ok=True)
        with storage.replacing(backup) as partial:
            partial.write_bytes(data)
        return backup

    def _write_companions(self, file: KnownFile, document: AnnotatedDocument) -> list[Path]:
        paths = []
        for ending, data in document.companions().items():
            name = Path(file.name).with_name(Path(file.name).stem + ending)
            path = self.texts.root / name
            if path.exists() and path.read_bytes() != data:
                self._back_up(name, path.read_bytes())
            with storage.replacing(self.texts.home / _COMPANION) as partial:
                partial.write_bytes(data)
            paths.append(Path(shutil.move(self.texts.home / _COMPANION, path)))
        return paths

    def _replace(self, file: KnownFile, document: AnnotatedDocument) -> Path:
        """Returns the backup."""
        path, draft = Path(document.path).resolve(), self.texts.home / _DRAFT
        storage.check_closed([path])
        backup = self._back_up(Path(file.name), document.data)
        shutil.copymode(path, draft)
        is_as_read = hashlib.sha256(document.data).hexdigest().startswith(file.digest)
        if not is_as_read or path.read_bytes() != document.data:
            raise InputError(f"{path} was edited while it was being saved: save again")
        if draft.stat().st_dev == path.stat().st_dev:
            storage.patiently(draft.replace, path)
        else:
            with storage.replacing(path) as partial:
                shutil.copy(draft, partial)
        return backup
