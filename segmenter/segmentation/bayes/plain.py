"""The chain of a sampler that is written in plain Python, and the state that it works on."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain, pairwise

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import FREE
from segmenter.errors import InputError, is_number
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import Grams, Spelling
from segmenter.segmentation.bayes.chain import WordChain, WordModel

Word = tuple[str, ...]
# The names of the program's own curves.
_TAKEN_NAME = re.compile(
    r"iteration|tau|log_joint|nbc|sweep_seconds|types|tokens|type_token_ratio|gamma|s|beta"
    r"|bpa|(token|type|boundary_\w+)_(precision|recall|fscore)"
)


class SamplerState:
    """A segmentation under the Dirichlet-process model, as lists. A word is a tuple of units.

    Attributes
    ----------
    sentences
        Each a tuple of units.
    bits
        For each sentence, a list with a 1 after each unit that ends a word, and else a 0.
    free_sites
        For each sentence, the indices of the bits that may change. The last is never among them.
    gamma, s
        The model's present values.
    """

    def __init__(self, chain: WordChain) -> None:
        measure, corpus = chain.measure, chain.measure.corpus
        spans = list(pairwise(corpus.offsets.tolist()))
        units = [corpus.alphabet[unit] for unit in measure.units.tolist()]
        self.sentences = [tuple(units[start:end]) for start, end in spans]
        self.bits: list[list[int]] = [chain.labels[start:end].tolist() for start, end in spans]
        self.free_sites: list[list[int]] = [
            np.flatnonzero(corpus.constraints[start:end] == FREE).tolist() for start, end in spans
        ]
        self.gamma, self.s = chain.parameters.gamma, chain.parameters.unigram_strength
        listed = {tuple(units[start:end]) for start, end in pairwise(measure.listed.tolist())}
        self._base = _PlainBase(measure, measure.spelling(chain.types), listed)

    def words(self, sentence: int) -> list[Word]:
        """Of the sentence with that index, by its present bits."""
        ends = [site + 1 for site, bit in enumerate(self.bits[sentence]) if bit]
        return [self.sentences[sentence][start:end] for start, end in pairwise([0, *ends])]

    def counts(self) -> Counter[Word]:
        """The tokens of each word, counted afresh."""
        return Counter(word for k in range(len(self.sentences)) for word in self.words(k))

    def log_g0(self, word: Word) -> float:
        return self._base.log_g0(word)

    def g0(self, word: Word) -> float:
        """It is 0 for a word of some hundreds of units, for which `log_g0` still serves."""
        return math.exp(self._base.log_g0(word))

    def log_joint(self) -> float:
        """Of the text and the present bits, word by word: slow, and plainly right."""
        seen, tokens, total = Counter[Word](), 0, 0.0
        for sentence in range(len(self.sentences)):
            words = self.words(sentence)
            total += math.log(self.gamma) + (len(words) - 1) * math.log1p(-self.gamma)
            for word in words:
                if seen[word]:
                    total += math.log(seen[word] + self.s * self.g0(word))
                else:
                    total += math.log(self.s) + self.log_g0(word)
                total -= math.log(tokens + self.s)
                seen[word] += 1
                tokens += 1
        return total


class _PlainBase:
    """G0 of a tuple of units."""

    def __init__(self, measure: BaseMeasure, spelling: Spelling, listed: set[Word]) -> None:
        self.measure, self.spelling, self.listed = measure, spelling, listed
        self.ids = {unit: number for number, unit in enumerate(measure.corpus.alphabet)}
        self._words: dict[Word, float] = {}
        self._grams: dict[Word, tuple[float, float]] = {}

    def _weights(self, gram: Word) -> tuple[float, float]:
        """The log weights of its last unit after the others, and of stopping there."""
        if gram not in self._grams:
            units = np.array([self.ids[unit] for unit in gram], np.int32)
            weights = self.spelling.weights(
                Grams.of(units, self.spelling.radix, self.spelling.order)
            )
            cell = weights.gram[-1], len(gram) - 1
            self._grams[gram] = float(weights.step[cell]), float(weights.stop[cell])
        return self._grams[gram]

    def log_g0(self, word: Word) -> float:
        if word not in self._words:
            order = self.spelling.order
            grams = [word[max(end - order, 0) : end] for end in range(1, len(word) + 1)]
            total = sum(self._weights(gram)[0] for gram in grams) + self._weights(grams[-1])[1]
            total += math.log1p(-self.measure.share)
            if word in self.listed:
                total = math.log(math.exp(total) + self.measure.listed_mass)
            self._words[word] = total
        return self._words[word]


Sweep = Callable[[SamplerState, float, np.random.Generator], Record | None]


class PlainChain(WordChain):
    def __init__(self, model: WordModel, measure: BaseMeasure, labels: Array, sweep: Sweep) -> None:
        super().__init__(model, measure, labels)
        self._sweep = sweep
        self._state: SamplerState | None = None
        self.settle()

    def settle(self) -> None:
        self.recount()
        self.weights = self.measure.weights(self.types)

    def move_labels(self, tau: float, rng: np.random.Generator) -> Record:
        # A state that can stay remembers the G0 of the words that it has met.
        if self._state is None or self.model.resamples_given_words or self.measure.base.refitted:
            self._state = SamplerState(self)
        returned = self._sweep(self._state, tau, rng)
        bits = np.array(list(chain.from_iterable(self._state.bits)))
        corpus = self.measure.corpus
        if bits.shape != self.labels.shape or (bits != corpus.constrain(bits)).any():
            raise InputError("a sampler may set only the bits of state.free_sites, to 0 or 1")
        self.labels[:] = bits
        return _as_record(returned)

    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        self.labels[:] = labels
        self._state = None
        self.settle()

    def restore(self, state: Arrays) -> None:
        self._restore_labels(state["labels"])
        self._restore_hyperparameters(state)
        self._state = None
        self.settle()


def _as_record(returned: object) -> Record:
    if returned is None:
        return {}
    if not isinstance(returned, Mapping) or not all(map(is_number, returned.values())):
        raise InputError("a sampler's sweep returns nothing, or a dict of finite numbers")
    for name in returned:
        if not (isinstance(name, str) and name.isidentifier()) or _TAKEN_NAME.fullmatch(name):
            raise InputError(f"a sampler cannot call a curve {name!r}: choose another name")
    return {name: float(value) for name, value in returned.items()}
