"""A speaker, a text or some sentences that are left out of all that is published.

Files are renamed and edited for years, so a name alone would not do. An omission also remembers its
sentences, and says so when it can no longer tell where they are.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase

from segmenter.corpus.characters import nfc
from segmenter.documents.sentence import Sentence


class Aspect(StrEnum):
    SPEAKER = "speaker"
    FILE = "file"
    FOLDER = "folder"
    REFERENCE = "reference"


def folded(name: str | None) -> str:
    return nfc(name or "").strip().replace("\\", "/").strip("/").casefold()


def _digest(sentence: Sentence) -> int:
    return zlib.crc32(nfc(" ".join(sentence.text.split())).encode("utf-8", "surrogatepass"))


@dataclass(frozen=True)
class Omission:
    """`sentences` has the id of each that it has covered, with a digest of its text then."""

    name: str
    aspect: Aspect
    sentences: dict[str, int] = field(default_factory=dict)

    def _fits(self, sentence: Sentence, name: str) -> bool:
        """`name` is folded."""
        if self.aspect == Aspect.SPEAKER:
            return folded(sentence.speaker) == name
        if self.aspect == Aspect.REFERENCE:
            references = folded(sentence.reference), folded(sentence.label)
            return any(each == name or fnmatchcase(each, name) for each in references)
        path = f"/{folded(sentence.file)}"
        if self.aspect == Aspect.FOLDER:
            return f"/{name}/" in path
        return path.endswith(f"/{name}") or path.rpartition(".")[0].endswith(f"/{name}")

    def _new_names(self, remembered: Sequence[Sentence]) -> set[str]:
        """What the speaker, file or folder has been renamed to."""
        if self.aspect == Aspect.SPEAKER:
            return {folded(each.speaker) for each in remembered}
        if self.aspect == Aspect.FILE:
            return {folded(each.file) for each in remembered}
        if self.aspect == Aspect.FOLDER:
            return {folded(each.file).rpartition("/")[0] for each in remembered}
        return set()

    def _in_copies(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Those of any file that is mostly made of what is left out, as a backup is."""
        digests, sizes = set(self.sentences.values()), Counter(each.file for each in sentences)
        others = (each for each in sentences if each.id not in self.sentences)
        copied = Counter(each.file for each in others if _digest(each) in digests)
        return [each for each in sentences if 2 * copied[each.file] > sizes[each.file]]

    def take_in(self, sentences: Sequence[Sentence]) -> None:
        """Those that it covers now."""
        name = folded(self.name)
        covered = [each for each in sentences if self._fits(each, name)]
        if not covered:
            names = self._new_names([each for each in sentences if each.id in self.sentences])
            covered = [s for s in sentences if any(new and self._fits(s, new) for new in names)]
        if self.aspect in (Aspect.FILE, Aspect.FOLDER):
            covered += self._in_copies(sentences)
        self.remember(covered)

    def remember(self, sentences: Iterable[Sentence]) -> None:
        for each in sentences:
            self.sentences.setdefault(each.id, _digest(each))

    def count_lost(self, by_id: dict[str, Sentence]) -> int:
        """Its sentences that have gone, and so may be part of another now. One that was named by
        its reference is lost when its text changes too, since it may have been split."""
        lost = 0
        for name, digest in self.sentences.items():
            if name not in by_id:
                lost += 1
            elif self.aspect == Aspect.REFERENCE:
                lost += _digest(by_id[name]) != digest
        return lost
