"""Writing all the files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from segmenter.publishing import abbreviations, cldf, latex, lift, web, word
from segmenter.publishing.abbreviations import LEIPZIG, Abbreviation
from segmenter.publishing.about import About
from segmenter.publishing.alphabet import Alphabet
from segmenter.publishing.dictionary import Entry, entries_of
from segmenter.publishing.examples import Example
from segmenter.publishing.folder import Folder

ABBREVIATIONS = "abbreviations.csv"
_LIBRARIES = {"texts.docx": "docx", "cldf": "pycldf"}


@dataclass
class Published:
    """Attributes
    ----------
    files
        Those that were written.
    edited
        Those that the user has edited, and that stay as they are.
    lacking
        The names of those that need the extra `publish`.
    unexplained
        The labels that have no meaning yet.
    """

    sentences: int
    entries: int
    unexplained: list[str]
    files: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)


def _filled_in(folder: Folder) -> Iterator[dict[str, str]]:
    """The tables that the user has edited, the last edited last."""
    edited = filter(folder.is_users, folder.places(ABBREVIATIONS))
    return map(abbreviations.read, sorted(edited, key=lambda path: path.stat().st_mtime))


def meanings_in(folder: Folder) -> dict[str, str]:
    """Those that the user has written into that folder's abbreviations."""
    written = {label: text for table in _filled_in(folder) for label, text in table.items()}
    return {label: text for label, text in written.items() if text and text != LEIPZIG.get(label)}


def _writers(
    examples: Sequence[Example],
    entries: Sequence[Entry],
    labels: Sequence[Abbreviation],
    about: About,
) -> dict[str, Callable[[Path], object]]:
    return {
        "dictionary.lift": lambda path: path.write_bytes(lift.document(entries, examples, about)),
        "dictionary.html": lambda path: path.write_text(
            web.dictionary(entries, examples, labels, about), "utf-8"
        ),
        "texts.html": lambda path: path.write_text(web.texts(examples, labels, about), "utf-8"),
        "texts.tex": lambda path: path.write_text(latex.document(examples, labels, about), "utf-8"),
        "texts.docx": lambda path: word.write(path, examples, labels, about),
        ABBREVIATIONS: lambda path: abbreviations.write(path, labels),
        "cldf": lambda path: cldf.write(path, examples, entries, about),
    }


def write_all(folder: Folder, examples: Sequence[Example], about: About) -> Published:
    """Nothing is put in its place until all of them are made."""
    entries = entries_of(examples, Alphabet(about.alphabet))
    columns = (column for example in examples for column in example.columns)
    labels = abbreviations.listed((m for c in columns for m in c.word.morphemes), about.meanings)
    unexplained = [each.label for each in labels if not each.meaning]
    published = Published(len(examples), len(entries), unexplained)
    published.lacking = [name for name, library in _LIBRARIES.items() if not find_spec(library)]

    writers, unwritten = _writers(examples, entries, labels, about), set(published.lacking)
    used = {each.label for each in labels}
    if any(used == table.keys() for table in _filled_in(folder)):
        unwritten.add(ABBREVIATIONS)  # the user's own list is whole
    folder.create()
    with TemporaryDirectory(prefix=".", dir=folder.path) as scratch:
        for name in writers.keys() - unwritten:
            writers[name](Path(scratch, name))
        for name in writers:
            place = None if name in unwritten else folder.put(Path(scratch, name))
            folder.clear(name, but=place)
            if place:
                published.files.append(place)
            if place or name in published.lacking:
                published.edited += filter(folder.is_users, folder.places(name))
    return published
