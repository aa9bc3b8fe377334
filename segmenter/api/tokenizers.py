"""A segmenter in the place of another library's tokenizer."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from segmenter.api.loading import load
from segmenter.documents.document import optional

_REGISTERED = "segmenter.Tokenizer.v1"


@dataclass
class SpacyTokenizer:
    model: Any
    vocab: Any

    def __call__(self, text: str) -> Any:
        """One space after a word is a flag on it, and other whitespace a token, as spaCy has it."""
        words, spaces, end = list[str](), list[bool](), 0
        for token in [*self.model.tokenize([text])[0], None]:
            between = text[end : token.start if token else None]
            if words and between[:1] == " ":
                spaces[-1], between = True, between[1:]
            own = [each for each in (between, token and token.text) if each]
            words += own
            spaces += [False] * len(own)
            end = token.end if token else end
        return optional("spacy.tokens", "spacy", "spacy_tokenizer").Doc(self.vocab, words, spaces)

    def _name_in_config(self) -> None:
        """A saved pipeline makes its tokenizer from its config, which spaCy does not update when
        one is assigned. Nor does it tell a tokenizer whose it is, so that has to be looked for."""
        spacy = optional("spacy", "spacy", "spacy_tokenizer")
        spacy.registry.tokenizers.register(_REGISTERED, func=spacy_factory)
        for each in gc.get_objects():
            if issubclass(type(each), spacy.Language) and vars(each).get("tokenizer") is self:
                each.config["nlp"]["tokenizer"] = {"@tokenizers": _REGISTERED}

    def to_disk(self, path: Path, **_: object) -> None:
        self._name_in_config()
        self.model.save(path)

    def from_disk(self, path: Path, **_: object) -> "SpacyTokenizer":
        self.model = load(path)
        return self

    def to_bytes(self, **_: object) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(path := Path(folder, "model.npz"))
            return path.read_bytes()

    def from_bytes(self, data: bytes, **_: object) -> "SpacyTokenizer":
        with TemporaryDirectory() as folder:
            (path := Path(folder, "model.npz")).write_bytes(data)
            return self.from_disk(path)


def spacy_factory() -> Callable[[Any], SpacyTokenizer]:
    """An entry point, by which `spacy.load` makes the tokenizer that it then reads a model into."""
    return lambda nlp: SpacyTokenizer(None, nlp.vocab)
