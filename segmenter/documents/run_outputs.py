"""Knowing a run's own outputs when they are given back to us.

`glossed.txt` and `segmented.txt` are for scoring, and so have no marks.
"""

import csv
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from segmenter.documents.interlinear import joined
from segmenter.documents.sentence import Sentence, as_guessed

_UNMARKED = ("glossed.txt", "segmented.txt", "morphemes.txt")
_COPY_STEMS = ("glossed", "segmented")


def _digests(folder: Path) -> dict[str, int]:
    """Of the outputs of the run in that folder, if there is one."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return dict(json.loads((folder / "run.json").read_text("utf-8"))["digests"])
    return {}


def is_unedited(path: Path, runs: Sequence[Path] = ()) -> bool:
    """Whether it is an unmarked output of the run beside it, or of one of `runs`."""
    written = {_digests(folder).get(name) for folder in (path.parent, *runs) for name in _UNMARKED}
    return any(written) and path.is_file() and zlib.crc32(path.read_bytes()) in written


def copies_among(folder: Path, paths: Sequence[Path]) -> list[Path]:
    """If it is a run's folder, the marked copies that the run made of the user's files."""
    if not (folder / "run.json").exists():
        return []
    tops = {path: path.relative_to(folder).parts[0] for path in paths}
    return [
        path for path, top in tops.items() if Path(top).stem in _COPY_STEMS and top not in _UNMARKED
    ]


def mark_guesses(path: Path, sentences: Sequence[Sentence]) -> None:
    """In a run's `glossed.txt`, the words that are the first of its `alternatives.csv`."""
    table = path.with_name("alternatives.csv")
    if path.name != "glossed.txt" or not table.is_file():
        return
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        firsts = [row for row in csv.DictReader(file) if row.get("rank") == "1"]
    columns = "position", "morphemes", "glosses"
    # A spreadsheet's guard may stand before a cell.
    guesses = {tuple(str(row.get(name)).lstrip("'") for name in columns) for row in firsts}
    for sentence in sentences:
        words = list(sentence.tokens or ())
        for index, word in enumerate(words):
            lines = (joined(word, part).lstrip("'") for part in ("form", "gloss"))
            if (str(index + 1), *lines) in guesses:
                words[index] = as_guessed(word)
        sentence.tokens = tuple(words) or None
