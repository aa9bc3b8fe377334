"""What a user states once for publishing: facts, and the speakers and texts to leave out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Any

from segmenter.corpus.characters import nfc
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError
from segmenter.project.ledger import Ledger

_SETTING = "publishing"


class Aspect(StrEnum):
    SPEAKER = "speaker"
    FILE = "file"
    REFERENCE = "reference"


def folded(name: str | None) -> str:
    return nfc(name or "").strip().replace("\\", "/").strip("/").casefold()


def _is_named(sentence: Sentence, aspect: Aspect, name: str) -> bool:
    """`name` is folded."""
    if aspect == Aspect.SPEAKER:
        return folded(sentence.speaker) == name
    if aspect == Aspect.FILE:
        path = f"/{folded(sentence.file)}"
        return f"/{name}/" in f"{path}/" or path.rpartition(".")[0].endswith(f"/{name}")
    references = folded(sentence.reference), folded(sentence.label)
    return any(each == name or fnmatchcase(each, name) for each in references)


@dataclass(frozen=True)
class Omission:
    """Something that is left out. `ids` are the sentences that it has ever covered, so that it
    still holds when a file or a speaker gets another name."""

    name: str
    aspect: Aspect
    ids: list[str] = field(default_factory=list)

    def updated(self, sentences: Sequence[Sentence]) -> "Omission":
        name, ids = folded(self.name), set(self.ids)
        ids |= {each.id for each in sentences if _is_named(each, self.aspect, name)}
        if self.aspect != Aspect.REFERENCE:
            names = {getattr(each, self.aspect) for each in sentences if each.id in ids}
            ids |= {each.id for each in sentences if getattr(each, self.aspect) in names - {None}}
        return replace(self, ids=sorted(ids))


@dataclass
class Statement:
    facts: dict[str, Any]
    omissions: list[Omission]

    @classmethod
    def of(cls, ledger: Ledger) -> "Statement":
        stored = ledger.settings.get(_SETTING, {})
        omissions = [
            Omission(each["name"], Aspect(each["aspect"]), each["ids"])
            for each in stored.get("omissions", ())
        ]
        return cls(dict(stored.get("facts", {})), omissions)

    def keep_in(self, ledger: Ledger) -> None:
        if self.facts or self.omissions or _SETTING in ledger.settings:
            ledger.set_setting(_SETTING, asdict(self))

    @property
    def names(self) -> list[str]:
        """Of what is left out."""
        return list(dict.fromkeys(each.name for each in self.omissions))

    @property
    def left_out(self) -> set[str]:
        """The ids of those sentences."""
        return {name for each in self.omissions for name in each.ids}

    def leave_out(self, name: str, sentences: Sequence[Sentence]) -> None:
        """A slip in the name must not let anything through, so it has to fit something."""
        if folded(name) in map(folded, self.names):
            return
        tried = (Omission(name.strip(), aspect).updated(sentences) for aspect in Aspect)
        found = [each for each in tried if each.ids] if folded(name) else []
        if not found:
            raise InputError(f"no speaker, file, folder or reference is called {name!r}")
        self.omissions += found

    def put_back(self, name: str) -> None:
        kept = [each for each in self.omissions if folded(each.name) != folded(name)]
        if len(kept) == len(self.omissions):
            raise InputError(f"{name!r} is not left out")
        self.omissions = kept

    def follow(self, sentences: Iterable[Sentence]) -> None:
        """Take in the sentences that have come since."""
        listed = list(sentences)
        self.omissions = [each.updated(listed) for each in self.omissions]

    def take_in(self, other: "Statement") -> None:
        """Our facts hold, and what either has left out stays out."""
        meanings = other.facts.get("meanings", {}) | self.facts.get("meanings", {})
        self.facts = other.facts | self.facts | ({"meanings": meanings} if meanings else {})
        known = {(each.name, each.aspect) for each in self.omissions}
        self.omissions += [
            each for each in other.omissions if (each.name, each.aspect) not in known
        ]
