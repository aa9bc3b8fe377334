"""All that a segmenter is trained on, read at once."""

from dataclasses import dataclass
from typing import Any

from segmenter import Segmenter
from segmenter.api.knowledge import Words
from segmenter.corpus.documents.document import Document
from segmenter.corpus.lines import Line
from segmenter.pipeline.config import Config
from segmenter.pipeline.data import supervision
from segmenter.pipeline.data.inputs import Inputs
from segmenter.segmentation.supervision import Segmented


@dataclass(frozen=True)
class Study:
    lines: list[Line]
    gold: list[str] | None
    document: Document | None
    corrections: list[Segmented]
    words: Words
    phrases: list[str]

    @classmethod
    def of(cls, config: Config) -> "Study":
        known = (
            supervision.corrections(config),
            supervision.words(config),
            supervision.phrases(config),
        )
        if config["data"]["name"] == "file" and not config["data"]["path"] and known[0]:
            return cls([], None, None, *known)
        sentences = list((inputs := Inputs(config)).sentences())
        gold = [sentence.gold for sentence in sentences if sentence.gold is not None]
        return cls([sentence.line for sentence in sentences], gold or None, inputs.document, *known)

    def fit(self, model: Segmenter, **keywords: Any) -> Segmenter:
        return model.fit(
            self.lines,
            gold=self.gold,
            supervised=self.corrections,
            words=self.words,
            phrases=self.phrases,
            **keywords,
        )
