"""What a user states once for publishing: facts, and the speakers and texts to leave out."""

from dataclasses import asdict
from typing import Any

from segmenter.errors import InputError
from segmenter.project.ledger import Ledger
from segmenter.project.omissions import Aspect, Omission, folded

_SETTING = "publishing"


class Statement:
    """As the ledger has it. `folder` is the one that was last published into."""

    def __init__(self, ledger: Ledger) -> None:
        stored = ledger.settings.get(_SETTING, {})
        self.facts: dict[str, Any] = dict(stored.get("facts", {}))
        self.folder: str | None = stored.get("folder")
        self._omissions = [
            Omission(each["name"], Aspect(each["aspect"]), dict(each["sentences"]))
            for each in stored.get("omissions", ())
        ]
        self._ledger = ledger
        present = (file for file in ledger.files.values() if file.digest)
        self._sentences = [each for file in present for each in file.sentences]
        for each in self._omissions:
            each.take_in(self._sentences)

    def keep(self) -> None:
        if self.facts or self.folder or self._omissions or _SETTING in self._ledger.settings:
            omissions = list(map(asdict, self._omissions))
            stored = {"facts": self.facts, "folder": self.folder, "omissions": omissions}
            self._ledger.set_setting(_SETTING, stored)

    @property
    def counts(self) -> dict[str, int]:
        """Of the sentences that are left out, by the name that was given."""
        by_name: dict[str, set[str]] = {}
        for each in self._omissions:
            by_name.setdefault(each.name, set()).update(each.sentences)
        return {name: len(ids) for name, ids in by_name.items()}

    def left_out(self) -> set[str]:
        """The ids of those sentences. It is an error if they may not be all."""
        by_id = {each.id: each for each in self._sentences}
        for each in self._omissions:
            if lost := each.count_lost(by_id):
                raise InputError(
                    f"{lost:,} of the sentences left out as {each.name!r} have been changed, moved "
                    "or deleted: leave out any place that has their words now, and then leave out "
                    "that name again, or put it back if nothing has it any more"
                )
        return {name for each in self._omissions for name in each.sentences}

    def _named(self, name: str) -> list[Omission]:
        return [each for each in self._omissions if folded(each.name) == folded(name)]

    def leave_out(self, name: str) -> None:
        """A slip in the name must not let anything through, so it has to fit something. For one
        that is left out already, this confirms the sentences as they are now."""
        present = {each.id for each in self._sentences}
        earlier = {each.aspect: each.sentences for each in self._named(name)}
        found = []
        for aspect in Aspect if folded(name) else ():
            omission = Omission(name.strip(), aspect)
            omission.remember(s for s in self._sentences if s.id in earlier.get(aspect, ()))
            omission.take_in(self._sentences)
            if omission.sentences:
                found.append(omission)
        if not found:
            raise InputError(f"no speaker, file, folder or reference is called {name!r}")
        self._omissions = [
            each for each in self._omissions if each not in self._named(name)
        ] + found
        if present <= {each for omission in self._omissions for each in omission.sentences}:
            raise InputError(f"with {name!r} left out too, no sentence would be left to publish")

    def put_back(self, name: str) -> None:
        if not (named := self._named(name)):
            raise InputError(f"{name!r} is not left out")
        self._omissions = [each for each in self._omissions if each not in named]

    def merge(self, other: "Statement") -> None:
        """Our facts hold, and what either has left out stays out."""
        meanings = other.facts.get("meanings", {}) | self.facts.get("meanings", {})
        self.facts = other.facts | self.facts | ({"meanings": meanings} if meanings else {})
        ours = {(each.name, each.aspect): each for each in self._omissions}
        for theirs in other._omissions:
            key = theirs.name, theirs.aspect
            omission = ours.setdefault(key, Omission(*key))
            omission.remember(each for each in self._sentences if each.id in theirs.sentences)
        self._omissions = list(ours.values())
