"""The files of a project on disk: where its store lies, and reading those that have changed."""

import glob
import hashlib
import os
import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from segmenter.documents import folders
from segmenter.documents.options import ReadOptions
from segmenter.documents.sources import Sources
from segmenter.errors import InputError, InputWarning
from segmenter.project import store
from segmenter.project.following import follow
from segmenter.project.history import id_from
from segmenter.project.ledger import KnownFile, Ledger

FOLDER = ".segmenter"
# In the store's folder, it says that the project is all of the folder, with its subfolders.
_WHOLE_FOLDER = "whole-folder"
# They choose among files or sentences, and do not change how one is read.
_CHOOSING = ("path", "test", "test_format", "predicted_encoding", "speakers", "skip_speakers")
_COARSEST_CLOCK = 2.0  # seconds, between the times that a FAT disk can give a file


def reading_keys(options: ReadOptions, morphemes: bool = False) -> dict[str, Any]:
    """Those that do not have their defaults."""
    usual, given = asdict(ReadOptions()), asdict(options)
    keys = {name: given[name] for name in usual if name not in _CHOOSING}
    keys = {name: value for name, value in keys.items() if value != usual[name]}
    if morphemes and options.spaces == "gold":
        keys["morphemes"] = True
    return keys


def _top_of(path: Path) -> Path:
    """The folder that a file, a folder or a pattern lies in."""
    if path.is_dir():
        return path
    return next(each for each in path.parents if each.is_dir() or not glob.has_magic(str(each)))


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _stamp(path: Path) -> tuple[int, ...] | None:
    """It changes with the file. None if that was written so lately that it might not."""
    status = path.stat()
    if time.time() - status.st_mtime < _COARSEST_CLOCK:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Texts:
    """Attributes
    ----------
    root
        The folder that files are named from.
    home
        The folder of the store. It is in `root`, unless the texts lie where nothing may be written.
    keys
        How to read the files. None is as they were read before.
    """

    def __init__(
        self, options: ReadOptions, keys: Mapping[str, Any] | None, home: Path | None = None
    ) -> None:
        self.path = Path(os.path.abspath(os.path.expanduser(str(options.path))))
        self.options, self.keys = replace(options, path=str(self.path)), keys
        top = _top_of(self.path)
        self.root = top if home else self._root_above(top)
        self.home = home or self.root / FOLDER
        self.store = store.Store(self.home / store.NAME)
        self._has_warned = False
        self._stamps: dict[str, tuple[tuple[int, ...], str]] = {}

    @staticmethod
    def _root_above(top: Path) -> Path:
        if (top / FOLDER / store.NAME).exists():
            return top
        return next((each for each in top.parents if (each / FOLDER / _WHOLE_FOLDER).exists()), top)

    def claim_subfolders(self) -> None:
        if self.path.is_dir() and not (self.home / _WHOLE_FOLDER).exists():
            with suppress(OSError):  # a folder that is read-only can still be read
                (self.home / _WHOLE_FOLDER).touch()

    def inner_stores(self) -> list[Path]:
        """Those of subfolders that were opened before this folder was."""
        if not self.path.is_dir():
            return []
        found = self.path.glob(f"**/{FOLDER}/{store.NAME}")
        return sorted(each for each in found if each != self.store.path)

    def name_of(self, path: str | Path) -> str:
        return Path(os.path.abspath(path)).relative_to(self.root).as_posix()

    def names(self, ledger: Ledger) -> list[str]:
        """Of the files that the path means now."""
        options = self.options
        if self.keys is None:
            known = ledger.settings.get("keys", {}).get(self.name_of(self.path), {})
            options = replace(options, format=known.get("format"), field=known.get("field"))
        with warnings.catch_warnings():
            if self._has_warned:
                warnings.simplefilter("ignore", InputWarning)
            self._has_warned = True
            return list(map(self.name_of, folders.files_of(str(self.path), options).values()))

    def _keys_for(self, name: str, ledger: Ledger) -> dict[str, Any]:
        """Those given, or else those of the file, or of one like it that may have been renamed."""
        if self.keys is not None:
            return dict(self.keys)
        if name in ledger.files:
            return ledger.files[name].keys
        alike = (f for f in ledger.files.values() if Path(f.name).suffix == Path(name).suffix)
        fitting = (f for f in alike if self.path.is_dir() or not (self.root / f.name).exists())
        return next((file.keys for file in fitting), {})

    def sources(self, name: str, keys: Mapping[str, Any]) -> Sources:
        options = ReadOptions.of({**keys, "path": str(self.root / name)})
        return Sources(options, bool(keys.get("morphemes")))

    def _link(self, path: Path) -> str:
        """Windows has no relative path to another drive."""
        is_near = path.absolute().anchor == self.root.anchor
        return os.path.relpath(path, self.root) if is_near else str(path)

    def _read(self, name: str, digest: str, keys: dict[str, Any]) -> KnownFile:
        sources = self.sources(name, keys)
        document = sources.document(str(self.root / name))
        sentences = [each.sentence for each in sources.examples_of(document)]
        for sentence in sentences:
            sentence.id, sentence.file = "", name
        recordings = {self._link(path): origin for path, origin in document.recordings.items()}
        return KnownFile(name, id_from(name), digest, keys, sentences, recordings=recordings)

    def outdated(self, ledger: Ledger, names: list[str]) -> dict[str, str]:
        """The digests of those files that the ledger does not have as they are."""
        found = {}
        for name in names:
            digest, known = _digest(self.root / name), ledger.files.get(name)
            if not known or (known.digest, known.keys) != (digest, self._keys_for(name, ledger)):
                found[name] = digest
        return found

    def is_unchanged(self, ledger: Ledger, name: str) -> bool:
        """Whether the ledger has that file as it is. It is read only if its stamp is new."""
        path, known = self.root / name, ledger.files.get(name)
        if not (known and path.is_file()):
            return False
        stamp = _stamp(path)
        if stamp and self._stamps.get(name) == (stamp, known.digest):
            return known.keys == self._keys_for(name, ledger)
        if self.outdated(ledger, [name]):
            return False
        if stamp:
            self._stamps[name] = stamp, known.digest
        return True

    def vanished(self, ledger: Ledger) -> list[str]:
        present = (name for name, file in ledger.files.items() if file.digest)
        return [name for name in present if not (self.root / name).exists()]

    def is_ahead_of(self, ledger: Ledger, names: list[str]) -> bool:
        return bool(self.outdated(ledger, names) or self.vanished(ledger))

    def names_in_a_run(self, names: list[str]) -> dict[str, str]:
        """A run names files from its own folder or pattern, and a single file not at all."""
        if self.path.is_file():
            return dict.fromkeys(names, "")
        top = _top_of(self.path)
        return {name: (self.root / name).relative_to(top).as_posix() for name in names}

    def catch_up(self, ledger: Ledger, names: list[str], author: str) -> None:
        """Edits are found by reading a file as it was read before, and only then with new keys."""
        edited, read_otherwise = [], []
        for name, digest in self.outdated(ledger, names).items():
            known, keys = ledger.files.get(name), self._keys_for(name, ledger)
            if not known or not known.digest or known.keys == keys:
                edited.append(self._read(name, digest, keys))
                continue
            read_otherwise.append(self._read(name, digest, keys))
            if known.digest != digest:
                with suppress(InputError):  # the keys may have changed because the file has
                    edited.append(self._read(name, digest, known.keys))
        vanished = self.vanished(ledger)
        if edited or vanished:
            follow(ledger, edited, vanished, author)
        if read_otherwise:
            follow(ledger, read_otherwise, [], author, were_edited=False)
        if self.keys is not None:
            by_path = ledger.settings.get("keys", {})
            ledger.set_setting("keys", by_path | {self.name_of(self.path): dict(self.keys)})
