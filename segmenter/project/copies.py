"""Reading a project without changing it: for a run, or to merge it into another."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from segmenter.documents.options import ReadOptions
from segmenter.errors import InputError, InputWarning
from segmenter.project import store
from segmenter.project.ledger import Ledger
from segmenter.project.merging import merge
from segmenter.project.store import Store
from segmenter.project.texts import FOLDER, Texts


def has_store(texts: Texts) -> bool:
    return texts.store.path.exists() or bool(texts.inner_stores())


def as_it_stands(texts: Texts, author: str, names: Sequence[str] | None = None) -> Ledger:
    """With its files read afresh, in memory alone."""
    ledger = texts.store.read() if texts.store.path.exists() else Ledger()
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        texts.catch_up(ledger, texts.names(ledger) if names is None else list(names), author)
    for path in texts.inner_stores():
        merge(ledger, Store(path).read(), author, texts.name_of(path.parents[1]))
    return ledger


def other_copy(path: Path, ours: Texts, ledger: Ledger) -> Ledger:
    """`path` is a copy's texts, or only its store. The files of a copy that has no store yet are
    read like our own."""
    if not path.exists():
        raise InputError(f"cannot merge {path}: there is no such file or folder")
    if path.name == FOLDER:
        path /= store.NAME
    if path.suffix == ".sqlite":
        return Store(path).read()
    texts = Texts(ReadOptions(str(path)), None)
    if not texts.store.path.exists():
        texts.keys = ledger.settings.get("keys", {}).get(ours.name_of(ours.path))
        texts.options = ReadOptions.of({**(texts.keys or {}), "path": str(texts.path)})
        return as_it_stands(texts, "a colleague")
    theirs = texts.store.read()
    if path.is_dir() and all(each.name.startswith(".") for each in path.iterdir()):
        return theirs  # the store has come without its texts
    local = (change.author for change in reversed(theirs.history) if change.is_local)
    return as_it_stands(texts, next(local, "a colleague"))
