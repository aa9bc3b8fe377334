"""Lines in which `-` marks the boundaries between morphemes, and may also be a hyphen."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from segmenter.corpus.alignment import bare

_RUN = re.compile(r"(?:\\?-)+")


class Levels(NamedTuple):
    """A line with spaces between its words, and with spaces between its morphemes too. There, a
    real hyphen stands alone."""

    words: str
    morphemes: str


def levels(marked: str, text: str | None = None) -> Levels:
    r"""The unmarked `text` says which hyphens are real. Without it, they are `\-`, those at a
    word's edge, and those in a run."""
    real: dict[int, int] = {}
    for run in re.finditer("-+", plain := bare(text or "")):
        real[len(plain[: run.start()].replace("-", ""))] = len(run[0])
    words, morphemes, letters, end = "", "", 0, 0
    for run in _RUN.finditer(marked):
        before, end = marked[end : run.start()], run.end()
        letters += len(bare(before))
        count = run[0].count("-")
        if text is not None:
            count = min(count, real.get(letters, 0))
            real[letters] = real.get(letters, 0) - count
        elif run[0] == "-" and before[-1:].strip() and marked[end : end + 1].strip():
            count = 0
        words, morphemes = words + before + "-" * count, f"{morphemes}{before} {'- ' * count}"
    return Levels(words + marked[end:], morphemes + marked[end:])


def _key(line: str) -> str:
    return _RUN.sub("", bare(line))


def levels_in(marked: Iterable[str], texts: Sequence[str]) -> list[Levels]:
    """Each line's levels, by whichever of `texts` it marks."""
    known = {_key(text): text for text in texts}
    return [levels(line, known.get(_key(line))) for line in marked]
