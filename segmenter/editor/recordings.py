"""Finding a sentence's recording, among the files that may be served."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from segmenter import Project, Sentence

_SUFFIXES = ".wav .mp3 .m4a .aac .flac .ogg .oga .opus .mp4 .m4v .mov .webm"
READY, MISSING, OUTSIDE = "ready", "missing", "outside"


class Recording(NamedTuple):
    """`start` and `end` are the sentence's, in seconds of that file."""

    state: str
    path: Path
    start: float
    end: float


def recording_of(sentence: Sentence, project: Project, allowed: Sequence[str]) -> Recording | None:
    """It is ready if its own file names it, and it lies in the project's folder or under one of
    those `allowed`."""
    with project.reading(afresh=False) as ledger:
        named = ledger.files[sentence.file].recordings
    if not sentence.times:
        return None
    folders, (start, end) = [project.root.resolve(), *map(Path, allowed)], sentence.times
    found = []
    for name, origin in named.items():
        path = (project.root / name).resolve()
        if path.suffix.lower() not in _SUFFIXES.split():
            continue
        state = READY if any(map(path.is_relative_to, folders)) else OUTSIDE
        found.append(
            Recording(state if path.is_file() else MISSING, path, start + origin, end + origin)
        )
    return min(found, key=lambda each: (READY, OUTSIDE, MISSING).index(each.state), default=None)
