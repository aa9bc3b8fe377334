"""What was found without corrections, kept so that they can be taken without starting again."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from segmenter import storage
from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import Corpus
from segmenter.storage import Header, PathLike, expect, require


def _digest(corpus: Corpus, size: int, settings: Header) -> str:
    """Of the first `size` units, so that sentences may be appended."""
    alphabet = corpus.alphabet[: corpus.units[:size].max(initial=0) + 1]
    digest = hashlib.sha256(json.dumps([alphabet, settings], default=str, sort_keys=True).encode())
    for array in corpus.units[:size], corpus.offsets[corpus.offsets <= size]:
        digest.update(array.data)
    return digest.hexdigest()


@dataclass
class Drafts:
    """Log odds for each level, `words` and `morphemes`, and what each belongs to."""

    log_odds: Arrays = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)

    def get(self, level: str, corpus: Corpus, settings: Header) -> Array | None:
        """For the start of `corpus`, or None if it was made for another text or other settings."""
        found = self.log_odds.get(level)
        if found is None or len(found) > len(corpus):
            return None
        return found if self.digests[level] == _digest(corpus, len(found), settings) else None

    def put(self, level: str, corpus: Corpus, settings: Header, log_odds: Array) -> Array:
        self.log_odds[level], self.digests[level] = log_odds, _digest(corpus, len(corpus), settings)
        return log_odds

    def save(self, path: PathLike) -> None:
        storage.write(path, "draft", {"digests": self.digests}, self.log_odds)

    @classmethod
    def load(cls, path: PathLike | None) -> "Drafts":
        if path is None or not Path(path).exists():
            return cls()
        with storage.reading(path, "draft") as (header, arrays):
            require(all(map(len, arrays.values())))
            return cls(
                {level: expect(array, "float32", (None,)) for level, array in arrays.items()},
                {level: header["digests"][level] for level in arrays},
            )
