"""All that a segmenter needs for new text, and how it is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.learning.items import Phrase
from segmenter.learning.old_models import from_grams
from segmenter.learning.phrases import pin_phrases
from segmenter.learning.span_model import SpanModel
from segmenter.learning.supervision import phrases_in
from segmenter.segmentation.baselines import chance, diphones, entropy, puddle  # noqa: F401 (kinds)
from segmenter.segmentation.bayes.frozen import FrozenModel
from segmenter.segmentation.grammars import frozen  # noqa: F401 (kinds)
from segmenter.segmentation.methods import LazyModel, TrainedModel, at_hand
from segmenter.segmentation.stage import Stage
from segmenter.stages.junctions import cut_at_junctions, with_junctions_fixed
from segmenter.stages.levels import AtSpaces
from segmenter.stages.memory import Memory
from segmenter.stages.users_words import UsersWords
from segmenter.storage import Header, nest, require, unnest

_IMPLIED = ("punctuation", "rules", "letters", "unspaced", "whole")


@dataclass(frozen=True)
class TrainedStages:
    """Attributes
    ----------
    implied
        The rules that the text and the word lists were found to need.
    models
        By level, from the words down. So are the `memories`.
    """

    implied: TextRules
    models: dict[str, TrainedModel | LazyModel]
    memories: dict[str, Memory]
    phrases: tuple[Phrase, ...]

    @property
    def words(self) -> TrainedModel:
        return at_hand(self.models["words"])

    @property
    def _cuts_at_junctions(self) -> bool:
        """The other models are experiments, and get no help."""
        return isinstance(self.words, SpanModel)

    @cached_property
    def _parsed_phrases(self) -> dict[tuple[str, ...], list[Corpus]]:
        """By the units of the last text that the model's alphabet lacks."""
        return {}

    def _rephrased(self, corpus: Corpus, labels: Array, rules: TextRules) -> Array:
        new = corpus.alphabet[len(self.words.alphabet) :]
        if (parsed := self._parsed_phrases.get(new)) is None:
            self._parsed_phrases.clear()
            parsed = self._parsed_phrases[new] = phrases_in(self.phrases, rules, corpus.alphabet)
        return pin_phrases(corpus, labels, parsed)[0].constrain(labels)

    def labels(
        self,
        text: Text,
        rules: TextRules,
        all_levels: bool,
        users_words: Callable[[], UsersWords],
    ) -> dict[str, Array]:
        corpus, labels = text.corpus, self.words.segment(text.corpus)
        if self._cuts_at_junctions:
            cut_at_junctions(text, labels, users_words)
        labels = self._rephrased(corpus, labels, rules) if self.phrases and len(corpus) else labels
        found = {"words": (outer := self.memories["words"].recall(corpus, labels, text.gaps))}
        for level in list(self.models)[1:] if all_levels else ():
            stage = Stage.levels[level]
            labels = at_hand(self.models[level]).segment(stage.within(corpus, outer, rules.letters))
            labels = self.memories[level].recall(corpus, labels, outer)
            found[level] = outer = stage.finished(corpus, outer, labels, rules.letters)
        return found

    def alternatives(
        self, text: Text, rules: TextRules, count: int, users_words: Callable[[], UsersWords]
    ) -> list[tuple[Array, float]]:
        """The likeliest labels of the words, with their chances. All have the cuts at junctions."""
        corpus = text.corpus
        if self._cuts_at_junctions:
            labels = self.labels(text, rules, False, users_words)["words"]
            corpus = with_junctions_fixed(text, labels)
        return self.words.alternatives(corpus, count)

    def contents(self) -> tuple[Header, Arrays]:
        header: Header = {"implied": {name: getattr(self.implied, name) for name in _IMPLIED}}
        header["levels"], arrays = list(self.models)[1:], Arrays()
        header["phrases"] = [each.words for each in self.phrases]
        for level, model in self.models.items():
            if len(self.memories[level].keys):
                arrays |= nest(f"memory.{level}", self.memories[level].arrays())
            own, own_arrays = at_hand(model).contents()
            own["kind"] = at_hand(model).kind
            header |= own if level == "words" else {level: own}
            arrays |= own_arrays if level == "words" else nest(level, own_arrays)
        return header, arrays

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "TrainedStages":
        # What versions 1 and 2 left unsaid, or said otherwise.
        header = {"kind": FrozenModel.kind, "levels": {"morphemes"} & header.keys()} | header
        header["kind"] = AtSpaces.kind if header.get("spaced") else header["kind"]
        implied = TextRules(**header.get("implied", {}))
        require(set(map(type, implied.whole)) <= {str} and set(header["levels"]) <= {*Stage.levels})
        parts = {"words": (header, arrays)}
        parts |= {level: (header[level], unnest(level, arrays)) for level in header["levels"]}
        memories = {level: Memory.from_arrays(unnest(f"memory.{level}", arrays)) for level in parts}
        phrases = tuple(Phrase(tuple(map(str, words))) for words in header.get("phrases", ()))
        return cls(
            implied, {level: _model(*part) for level, part in parts.items()}, memories, phrases
        )


def _model(header: Header, arrays: Arrays) -> TrainedModel:
    if header["kind"] == "grams":
        return from_grams(header, arrays)
    return TrainedModel.kinds[header["kind"]].from_contents(header, arrays)
