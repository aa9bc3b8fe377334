"""All that a segmenter needs for new text, and how it is saved."""

from dataclasses import dataclass, replace

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import BREAK, Corpus
from segmenter.corpus.rules import TextRules
from segmenter.errors import InputError
from segmenter.segmentation.baselines import chance, diphones, entropy, puddle  # noqa: F401 (kinds)
from segmenter.segmentation.bayes.frozen import FrozenModel
from segmenter.segmentation.methods import Later, TrainedModel, at_hand
from segmenter.segmentation.morphemes import within_words
from segmenter.storage import Header, nest, require, unnest

_IMPLIED = ("punctuation", "rules", "letters", "unspaced", "whole")


def _contents(model: TrainedModel) -> tuple[Header, Arrays]:
    header, arrays = model.contents()
    return {"kind": model.kind} | header, arrays


def _model(header: Header, arrays: Arrays) -> TrainedModel:
    return TrainedModel.kinds[header.get("kind", FrozenModel.kind)].from_contents(header, arrays)


@dataclass(frozen=True)
class Trained:
    """Attributes
    ----------
    implied
        The rules that the text and the word list were found to need.
    spaced
        The text had its spaces, so that only morphemes were looked for.
    """

    implied: TextRules
    _words: TrainedModel | Later
    _morphemes: TrainedModel | Later | None = None
    spaced: bool = False

    @property
    def words(self) -> TrainedModel:
        return at_hand(self._words)

    def word_labels(self, corpus: Corpus) -> Array:
        if self.spaced:
            return (corpus.constraints == BREAK).view("uint8")
        return self.words.segment(corpus)

    def morpheme_labels(self, corpus: Corpus, words: Array) -> Array:
        if self._morphemes is None:
            raise InputError("this model has no morphemes: train it with morphemes=true")
        return at_hand(self._morphemes).segment(within_words(corpus, words))

    def knowing(self, words: TrainedModel, whole: list[str]) -> "Trained":
        implied = replace(self.implied, whole=(*self.implied.whole, *whole))
        return replace(self, implied=implied, _words=words)

    def contents(self) -> tuple[Header, Arrays]:
        header, arrays = _contents(self.words)
        header["implied"] = {name: getattr(self.implied, name) for name in _IMPLIED}
        if self._morphemes is not None:
            inner, inner_arrays = _contents(at_hand(self._morphemes))
            header |= {"morphemes": inner, "spaced": self.spaced}
            arrays |= nest("morphemes", inner_arrays)
        return header, arrays

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "Trained":
        inner = header.get("morphemes")
        implied = TextRules(**header.get("implied", {}))
        require(set(map(type, implied.whole)) <= {str})
        return cls(
            implied,
            _model(header, arrays),
            _model(inner, unnest("morphemes", arrays)) if inner else None,
            bool(header.get("spaced")),
        )
