"""What every way of segmenting is given, and what it gives back.

Rules turn text into a corpus, a method finds its words, and a trained model segments new text.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import Corpus
from segmenter.corpus.rules import HOST_SHARE, TextRules
from segmenter.corpus.scripts import unspaced_share
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.mcmc.loop import Plan
from segmenter.mcmc.options import Option
from segmenter.segmentation.lexicon.word_table import WordTypes
from segmenter.storage import Header

# Called with the name of a stage, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], object]


def unobserved(stage: str, done: int, total: int) -> None:
    pass


class Score(Protocol):
    def __call__(self, labels: Array, types: WordTypes | None = None) -> Record:
        """The figures to report of some labels. `types` saves counting their words again."""


@dataclass(frozen=True)
class Problem:
    """Gold is not in here: `score` alone knows it.

    Attributes
    ----------
    corpus
        Its constraints hold the rules and the supervised sentences, and must be obeyed.
    words
        The user's word list, a word a sentence, in the corpus's alphabet.
    plan
        The seed, the callback and the checkpoint, and how to run a chain if there is one.
    rules
        Those that made the corpus.
    examples
        The supervised sentences by themselves, each as often as it was given.
    """

    corpus: Corpus
    words: Corpus
    plan: Plan
    score: Score
    progress: Progress = unobserved
    rules: TextRules = TextRules()
    examples: Corpus | None = None


@dataclass(frozen=True)
class ListedWords:
    """A word a sentence, with its count, and the share of a text's words that they are to be."""

    corpus: Corpus
    counts: Array
    weight: float

    def __len__(self) -> int:
        return len(self.counts)

    def none(self) -> "ListedWords":
        return ListedWords(self.corpus.select(np.zeros(0, int))[0], self.counts[:0], self.weight)


class TrainedModel(ABC):
    """Segments new text, and is saved under its `kind`.

    Attributes
    ----------
    alphabet
        The units that it knows.
    """

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type["TrainedModel"]]] = {}
    alphabet: tuple[str, ...]

    def __init_subclass__(cls) -> None:
        TrainedModel.kinds[cls.kind] = cls

    @abstractmethod
    def segment(self, corpus: Corpus) -> Array:
        """Labels that obey the constraints. The corpus's alphabet extends this model's."""

    def unknown(self, corpus: Corpus) -> Array:
        """Whether it has never seen the like of each unit."""
        return corpus.units >= len(self.alphabet)

    def alternatives(self, corpus: Corpus, count: int) -> list[tuple[Array, float]]:
        """The likeliest labels for one sentence, each with its probability."""
        raise InputError("only a model of experiment=universal gives alternatives")

    def likely_words(self, corpus: Corpus) -> Array:
        """Records of the `first` and `last` unit and the `chance` of words that may overlap."""
        raise InputError("only a model of experiment=universal has a search mode")

    def taught(self, corpus: Corpus, truth: Array) -> "TrainedModel":
        """A model that has also learnt from these labels, without its own text."""
        raise InputError(
            "of loaded models, only those of experiment=universal learn more: call fit() with "
            "your text, the corrections and knowledge=model.knowledge"
        )

    def with_words(self, words: ListedWords) -> "TrainedModel":
        """A model that also knows these. Their alphabet extends its own."""
        raise InputError(f"a {self.kind} model takes added words only if they are to stay whole")

    @abstractmethod
    def contents(self) -> tuple[Header, Arrays]: ...

    @classmethod
    @abstractmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "TrainedModel":
        """The inverse of `contents`. Raises ValueError if they do not fit together."""


@dataclass
class LazyModel:
    """A model that is fitted only if someone asks for it."""

    fit: Callable[[], TrainedModel]

    @cached_property
    def model(self) -> TrainedModel:
        return self.fit()


def at_hand(model: TrainedModel | LazyModel) -> TrainedModel:
    return model.model if isinstance(model, LazyModel) else model


class Yield(NamedTuple):
    """`text` has a space between its words."""

    category: str
    text: str
    tokens: int
    tables: int


class Parses(ABC):
    """A grammar's analysis of its text. `vowels` are those that it was made for, if any."""

    vowels: tuple[str, ...]

    @abstractmethod
    def trees(self) -> list[str]:
        """Of the sentences, in brackets."""

    @abstractmethod
    def yields(self, count: int) -> list[Yield]:
        """So many of the commonest of each adapted category."""


@dataclass(frozen=True)
class Solution:
    """A bit for each unit of the corpus, and the model unless a learner makes that.

    Attributes
    ----------
    probabilities : (n,)
        Of a boundary after each unit.
    metrics
        The method's own figures; the scores are added to them.
    history
        The records that went to the plan's callback.
    candidates
        The alternatives that the method tried.
    held_out
        For the corrected sentences, log odds from models that had not seen them, and else NaN.
    entries
        The boundaries by which the lexicon is counted, if it needs more than the labels.
    """

    labels: Array
    model: TrainedModel | LazyModel | None
    probabilities: Array | None = None
    metrics: Record = field(default_factory=dict)
    history: list[Record] = field(default_factory=list)
    candidates: list[Record] = field(default_factory=list)
    entries: Array | None = None
    held_out: Array | None = None
    parses: Parses | None = None

    @property
    def chances(self) -> Array:
        return self.labels.astype(float) if self.probabilities is None else self.probabilities


class Method(ABC):
    @property
    def skips_repeats(self) -> bool:
        """Whether, unless the user says otherwise, it is shown each long passage only once."""
        return False

    @property
    def remembers(self) -> bool:
        """Whether its trained model cuts a corrected sentence as it was corrected."""
        return True

    def implied_rules(self, lines: Sequence[str]) -> TextRules:
        """What the text itself says about its rules. They are saved with the model."""
        return TextRules(unspaced=unspaced_share(lines) >= HOST_SHARE)

    def check_size(self, characters: int) -> None:  # noqa: B027
        """Refuse a text that is too large for this method, before it is even parsed."""

    @abstractmethod
    def solve(self, problem: Problem) -> Solution: ...


class SegmentationModel(Option, ABC):
    """An option of the `model` group that finds words."""

    task: ClassVar[str] = "segment"

    def later_stages(self) -> list[Any]:
        """Any `Stage`s that cut its words further."""
        return []

    def with_morphemes(self) -> tuple["SegmentationModel", Method | None]:
        """The model of the words, and a method for their morphemes if it has its own."""
        return self, None

    @abstractmethod
    def method(self, **options: Any) -> Method:
        """`options` are the segmenter's `base`, `init`, `sampler` and `word_weight`."""
