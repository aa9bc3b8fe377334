"""The files that the `data` keys name, or those of a named corpus."""

from collections.abc import Iterable

from segmenter.corpus.sources import Sources
from segmenter.errors import InputError
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.corpora import CORPORA, locate


class Inputs(Sources):
    def __init__(self, config: Config, streaming: bool = False) -> None:
        super().__init__(config["data"], config["morphemes"], streaming)
        name = self.data["name"]
        if name in CORPORA:
            for key in ("path", "gold", "test"):
                if self.data[key]:
                    raise InputError(f"data.{key} needs data=file, not data={name}")
            self.data |= locate(name)
        elif not self.data["path"]:
            raise InputError("data=file needs data.path=FILE")

    def lines(self, path: str) -> Iterable[str]:
        # Named corpora have one encoding, whatever the user's other files have.
        named = self.data["name"] in CORPORA and path in self.data.values()
        return self._read(path, "utf-8") if named else super().lines(path)
