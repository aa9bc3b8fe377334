"""What a finished run was told, as any release has stored it.

Releases up to 1.3 also kept `corrections.txt` and `phrases.txt` as editable views of the record,
and the page's work in files beside the run. Those are read here, and nowhere written.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from segmenter import storage
from segmenter.corpus.lines import read_lines
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, warn
from segmenter.learning import knowledge_file
from segmenter.learning.items import Correction, Item, Phrase, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.reading import Reader
from segmenter.project.corrections import Corrector

RECORD = "knowledge.json"
_VIEWS = {Correction.kind: "corrections.txt", Phrase.kind: "phrases.txt"}


def is_run(folder: Path) -> bool:
    return (folder / "run.json").is_file()


class StoredRun:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        with storage.blaming(folder / "run.json", "run"):
            self._contents = json.loads((folder / "run.json").read_text("utf-8"))
            self._config: dict[str, Any] = self._contents["config"]
            self.options = ReadOptions.of(self._config["data"])
        self.morphemes = bool(self._config.get("morphemes"))
        self.options.path = self._followed(self.options.path)
        self.options.gold = self._followed(self.options.gold)

    def _followed(self, path: str | None) -> str | None:
        return path and str(
            storage.where_now(Path(path), self._contents.get("folder"), self.folder)
        )

    def _in_model(self, name: str) -> Knowledge | None:
        if not (self.folder / "model.npz").exists():
            return None
        with storage.reading(self.folder / "model.npz", "model") as (_, arrays):
            if name not in arrays:
                return None
            return knowledge_file.unpacked(
                storage.expect(arrays[name], np.uint8, (None,)).tobytes()
            )

    def sources(self) -> list[Sentence]:
        """A glosser's sentences as its files had them, or at least those that were glossed."""
        saved = self._in_model("sentences") or Knowledge()
        return [each.sentence for each in saved.in_force(Correction)]

    def corrected_sources(self) -> tuple[list[Sentence], list[Sentence]]:
        """`sources`, and the same with the run's corrections."""
        sources = self.sources()
        return sources, Corrector(sources).applied(
            self._in_model("knowledge") or Knowledge()
        ).sentences

    def saved_record(self) -> Knowledge:
        """The model holds a copy, which serves if the file is gone or is not as it was written."""
        path, digest = self.folder / RECORD, self._contents.get("digests", {}).get(RECORD)
        if digest is None or (path.exists() and zlib.crc32(path.read_bytes()) == digest):
            return knowledge_file.load(path) if path.exists() else Knowledge()
        problem = "has been changed since the run wrote it" if path.exists() else "is missing"
        copy = self._in_model("knowledge")
        if copy is None:
            raise InputError(f"{path} {problem}, and the run has no model.npz with a copy of it")
        warn(f"{path} {problem}: the copy in model.npz is used")
        return copy

    def _reader(self, sentences: Sequence[Sentence]) -> Reader:
        encoding = self._config.get("supervision", {}).get("encoding")
        separator = self._config.get("separator")
        return Reader(sentences, self.options, self.morphemes, separator, encoding)

    def own_record(self, sentences: Sequence[Sentence]) -> Knowledge:
        """Without the work of a page. `sentences` are those of its text."""
        reader, record = self._reader(sentences), self.saved_record()
        given, has_record = self._config.get("supervision", {}), bool(record.items)
        files = self._contents.get("files", ())
        for kind, name in _VIEWS.items():
            if name in files and (self.folder / name).exists():
                record = _as_viewed(record, Knowledge(), kind, self.folder / name, reader)
        words = self._followed(given.get("words"))
        if words and not has_record and Path(words).exists():  # a run only named its list at first
            whole = bool(given.get("whole_words"))
            record = record.adding([WordList.of(reader.words(words), whole, words)])
        return record

    def _beside(self, ending: str) -> Path:
        """The page's file keeps its name when the run's folder is renamed."""
        names = self.folder.name, Path(self._contents.get("folder") or self.folder).name
        paths = [self.folder.with_name(f"{name}-{ending}") for name in names]
        is_orphan = paths[1].exists() and not self.folder.with_name(names[1]).exists()
        return paths[1] if is_orphan and not paths[0].exists() else paths[0]

    def with_old_page(self, own: Knowledge, sentences: Sequence[Sentence]) -> Knowledge:
        """Its `own_record`, with what the page of an earlier release added."""
        record, reader = own, self._reader(sentences)
        if (path := self._beside(RECORD)).exists():
            record = knowledge_file.load(path)
            there = set(record.items)
            missing = [item for _, item in own if item not in there]
            record = replace(record, items=(*record.items, *missing))
        for kind, name in _VIEWS.items():
            if (path := self._beside(name)).exists():
                record = _as_viewed(record, own, kind, path, reader)
        if _lacks_bases(record) and (sources := self.sources()):
            # Version 1 did not note what the files said then, but the model of that time did.
            every_item = Corrector(sources).applied(Knowledge(record.items)).knowledge.items
            in_force = Corrector(sources).applied(record).knowledge
            record = in_force.with_items({k: every_item[k - 1] for k in record.taken_back})
        return record

    def record(self, sentences: Sequence[Sentence]) -> Knowledge:
        return self.with_old_page(self.own_record(sentences), sentences)


def _lacks_bases(record: Knowledge) -> bool:
    return any(
        item.base is None if isinstance(item, Correction) else getattr(item, "places", ()) is None
        for item in record.items
    )


def _filled_lines(path: Path) -> list[str]:
    if not path.read_bytes().removeprefix(b"\xef\xbb\xbf").strip():
        return []
    return [" ".join(line.split()) for line in read_lines(path) if line.strip()]


def _as_viewed(
    record: Knowledge, inherited: Knowledge, kind: str, path: Path, reader: Reader
) -> Knowledge:
    """A new line of a view is a new item, and a deleted one is taken back. A view left out what
    its record had `inherited`."""

    def line_of(item: Item) -> str:
        return reader.line(item.sentence) if isinstance(item, Correction) else str(item)

    lines, hidden = _filled_lines(path), set(inherited.items)
    shown = record.corrections() if kind == Correction.kind else record.in_force(Phrase)
    expected = {line_of(item): item for item in shown if item not in hidden}
    there = set(lines)
    deleted = {item.subject for line, item in expected.items() if line not in there}
    # With the versions that they had overruled, which must not come back.
    numbers = [
        number
        for number, item in record
        if item.kind == kind and item.subject in deleted
        if item not in hidden and line_of(item) not in there
    ]
    if numbers:
        record = record.taking_back(*numbers)
    new = [line for line in lines if line not in expected]
    is_sentence = kind == Correction.kind
    return record.adding(reader.parsed(new, str(path)) if is_sentence else reader.phrases(new))
