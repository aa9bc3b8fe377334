"""The `data` keys that say how a file is read."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from segmenter.corpus.lines import ENCODING
from segmenter.errors import InputError
from segmenter.storage import PathLike


def key(default: Any = None, *, path: bool = False, **limits: str) -> Any:
    """A config key, which may name a file. Each limit is some names with spaces between.

    It is refused outside its `tasks` and its `modes`. It is questioned outside the modes in which
    it has an `effect`, and if none of the keys that it `needs` is set.
    """
    about = {"path": path} | {name: names.split() for name, names in limits.items()}
    if isinstance(default, list):
        return field(default_factory=list, metadata=about)
    return field(default=default, metadata=about)


@dataclass
class TierNames:
    """For those that do not have one of the usual names."""

    words: str | None = None
    morphemes: str | None = None
    glosses: str | None = None
    categories: str | None = None
    translation: str | None = None


@dataclass
class ReadOptions:
    """docs/config.md describes each. Where users may give several types, readers check it."""

    path: str | None = key(path=True)
    gold: str | None = key(path=True, tasks="segment")
    test: str | None = key(path=True)
    format: str | None = None
    field: Any = key(tasks="segment gloss")
    test_format: str | None = None
    encoding: str = ENCODING
    predicted_encoding: str | None = key(effect="evaluate")
    spaces: str = "fixed"
    unit: str = "phone"
    digraphs: Any = key([], tasks="segment")
    letters: Any = key([], tasks="segment gloss", effect="train apply")
    tagset: str | None = None
    tiers: TierNames = dataclasses.field(default_factory=TierNames)
    speakers: Any = key([], tasks="segment gloss")
    skip_speakers: Any = key([], tasks="segment gloss")
    phonemes: str | None = key(tasks="segment")

    @classmethod
    def given(cls, path: PathLike, keys: Mapping[str, Any], caller: str) -> "ReadOptions":
        """From the keywords of a call in Python, which must all be known."""
        known = vars(cls())
        unknown = [*keys.keys() - known]
        unknown += [f"tiers.{key}" for key in keys.get("tiers", {}) if key not in vars(TierNames())]
        if unknown:
            raise InputError(
                f"{unknown[0]} is not a key of {caller}, which has: {', '.join(known)}"
            )
        paths = {"path": os.fspath(path), "gold": keys.get("gold") and os.fspath(keys["gold"])}
        return cls.of({**keys, **paths})

    @classmethod
    def of(cls, keys: Mapping[str, Any]) -> "ReadOptions":
        """Of those `keys` that are its own."""
        own: Any = {
            each.name: keys[each.name] for each in dataclasses.fields(cls) if each.name in keys
        }
        return cls(**own | {"tiers": TierNames(**keys.get("tiers") or {})})
