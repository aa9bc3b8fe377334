"""What waits for a person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from segmenter.documents.interlinear import joined, own_gloss
from segmenter.documents.sentence import Sentence, Word
from segmenter.project.history import Entry
from segmenter.project.ledger import Ledger
from segmenter.project.places import is_work, spelling_at


def described(word: Word) -> str:
    """On one line, such as `kan-u dog-PL`."""
    parts = (joined(word, part) for part in ("form", "gloss", "category"))
    return " ".join(" ".join(filter(None, [*parts, own_gloss(word)])).split()) or word.text


@dataclass(frozen=True)
class Version:
    """What one change made of some words. `summary` says which change that was."""

    words: tuple[Word, ...]
    author: str
    time: str
    summary: str

    def __str__(self) -> str:
        said = " | ".join(described(word) for word in self.words if is_work(word)) or "nothing"
        return f"{said} ({self.author}, {self.time[:10]})"


@dataclass(frozen=True)
class Conflict:
    """Attributes
    ----------
    kind
        `conflict` for words that were changed in two ways, and `gone` for work whose words are no
        longer in the texts.
    text
        The words at issue.
    """

    kind: str
    sentence: Sentence
    text: str
    versions: tuple[Version, ...]
    entries: tuple[str, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        if self.kind == "gone":
            return f"{self.sentence.label}, gone: {self.text}: {', '.join(map(str, self.versions))}"
        return f"{self.sentence.label}, {self.text}: {' or '.join(map(str, self.versions))}"


def _versions(ledger: Ledger, entries: Iterable[Entry]) -> tuple[Version, ...]:
    groups = defaultdict[tuple[str, str], list[Word]](list)
    for entry in entries:
        groups[entry.change, entry.id if entry.is_origin else ""].append(entry.word)
    versions = []
    for (name, origin), words in groups.items():
        change = ledger.changes[name]
        author, summary = (
            ("a file", "found in a file") if origin else (change.author, change.summary)
        )
        versions.append(Version(tuple(words), author, change.time, summary))
    return tuple(sorted(versions, key=lambda each: each.time))


def _homeless(ledger: Ledger, name: str) -> list[Entry]:
    """The live work of people whose sentence or word has gone."""
    entries, is_present = ledger.entries_of(name), ledger.is_present(ledger.sources[name])
    replaced = {each for entry in entries for each in entry.replaces}
    return [
        entry
        for entry in entries
        if not (is_present and entry.has_place)
        and entry.id not in replaced
        and is_work(entry.word)
        and (ledger.is_persons(entry) or not ledger.changes[entry.change].is_local)
    ]


def conflicts(ledger: Ledger, names: Sequence[str]) -> Iterator[Conflict]:
    """In the sentences with these ids."""
    for name in names:
        if ledger.is_present(ledger.sources[name]):
            standing = ledger.standing(name)
            for dispute in standing.disputes:
                text = spelling_at(standing.tokens, dispute.start, dispute.end)
                versions = _versions(ledger, dispute.entries)
                yield Conflict("conflict", ledger.sentence(name), text, versions)
        if entries := _homeless(ledger, name):
            text = " ".join(entry.word.text for entry in entries)
            ids = tuple(entry.id for entry in entries)
            yield Conflict("gone", ledger.sources[name], text, _versions(ledger, entries), ids)
