"""What lies on the page, and is no part of the project's work: typing that is not yet accepted,
the sentences that were skipped, and the folders from which recordings may be played."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from segmenter import storage
from segmenter.errors import InputError

NAME, VERSION = "page.json", 1


@dataclass(frozen=True)
class Typing:
    """Attributes
    ----------
    words
        Each has its `text`, and those of its lines that were typed.
    version, revision
        Of the sentence and of the project, when the typing began.
    """

    words: list[dict[str, str]]
    version: str
    revision: int

    def __str__(self) -> str:
        return " | ".join(" ".join(word.values()) for word in self.words)


class Desk:
    """`edition` counts its changes."""

    def __init__(self, folder: Path) -> None:
        self.path, self.edition = folder / NAME, 0
        self.typing: dict[str, Typing] = {}
        self.skipped: list[str] = []
        self.allowed: list[str] = []
        if self.path.exists():
            self._read()

    def _read(self) -> None:
        with storage.blaming(self.path, "page"):
            stored = json.loads(self.path.read_text("utf-8"))
            if stored["version"] > VERSION:
                raise InputError(f"{self.path} is from a newer release: upgrade segmenter")
            self.typing = {name: Typing(**each) for name, each in stored["typing"].items()}
            self.skipped, self.allowed = list(stored["skipped"]), list(stored["allowed"])

    def _keep(self, typing: dict[str, Typing], skipped: list[str], allowed: list[str]) -> None:
        """Nothing changes unless it can be written."""
        if (typing, skipped, allowed) == (self.typing, self.skipped, self.allowed):
            return
        typed = {name: asdict(each) for name, each in typing.items()}
        stored = {"version": VERSION, "typing": typed, "skipped": skipped, "allowed": allowed}
        try:
            with storage.replacing(self.path) as partial:
                partial.write_text(json.dumps(stored), "utf-8")
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from None
        self.typing, self.skipped, self.allowed = typing, skipped, allowed
        self.edition += 1

    def set_typing(self, sentence: str, typing: Typing | None) -> None:
        others = {name: each for name, each in self.typing.items() if name != sentence}
        self._keep(others | {sentence: typing} if typing else others, self.skipped, self.allowed)

    def set_skipped(self, sentence: str, is_skipped: bool) -> None:
        others = [name for name in self.skipped if name != sentence]
        self._keep(self.typing, [*others, sentence] if is_skipped else others, self.allowed)

    def allow(self, folder: Path) -> None:
        self._keep(self.typing, self.skipped, sorted({*self.allowed, str(folder)}))
