"""The command's file formats, from Python."""

import os

from segmenter.corpus.lines import ENCODING, Line
from segmenter.corpus.sources import Sources
from segmenter.corpus.tagged import TaggedSentence
from segmenter.storage import PathLike


def read_corpus(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str = ENCODING,
    spaces: str = "fixed",
    unit: str = "phone",
    field: str | None = None,
    gold: PathLike | None = None,
) -> tuple[list[Line], list[str] | None]:
    """The lines for `fit`, and their gold if the file has any. The keywords are those of `data`."""
    data = {"format": format, "encoding": encoding, "spaces": spaces, "unit": unit, "field": field}
    paths = {"path": os.fspath(path), "gold": gold and os.fspath(gold)}
    sentences = list(Sources(data | paths).sentences())
    truth = [sentence.gold for sentence in sentences if sentence.gold is not None]
    return [sentence.line for sentence in sentences], truth or None


def read_tagged(
    path: PathLike, format: str | None = None, *, encoding: str = ENCODING, tagset: str = "upos"
) -> list[TaggedSentence]:
    """Sentences of (word, tag) pairs, for `Tagger.fit`."""
    data = {"path": os.fspath(path), "format": format, "encoding": encoding, "tagset": tagset}
    return Sources(data).training_tags()
