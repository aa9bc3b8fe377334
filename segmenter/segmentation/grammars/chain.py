"""Several forests as one chain, so that they share a loop, a checkpoint and a vote."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import Corpus
from segmenter.mcmc.chain import Chain, Record
from segmenter.segmentation.grammars.forest import Forest
from segmenter.segmentation.grammars.grammar import Grammar
from segmenter.segmentation.grammars.packing import Packed
from segmenter.storage import nest, require, unnest
from segmenter.threads import in_threads

_Result = TypeVar("_Result")


class GrammarChain(Chain):
    """`labels` are those of each forest in turn. The records are the first one's, and have the
    others' log joints."""

    def __init__(
        self, grammar: Grammar, corpus: Corpus, count: int, tables: bool, parameters: bool
    ) -> None:
        self.grammar, self.corpus, self.moves = grammar, corpus, (tables, parameters)
        self.forests = [Forest(grammar, corpus) for _ in range(count)]
        self.labels = np.zeros(count * len(corpus), np.uint8)

    def _each(
        self, work: Callable[[Forest, np.random.Generator], _Result], rng: np.random.Generator
    ) -> _Result:
        rngs = map(np.random.default_rng, rng.integers(2**63, size=len(self.forests)))
        pairs, jobs = zip(self.forests, rngs, strict=True), 1 if len(self.forests) == 1 else None
        first = in_threads(lambda pair: work(*pair), pairs, jobs)[0]
        self._gather()
        return first

    def _gather(self) -> None:
        np.concatenate([forest.labels for forest in self.forests], out=self.labels)
        self.log_joints = np.array([forest.log_joint() for forest in self.forests])

    def start(self, rng: np.random.Generator, batch: bool) -> None:
        self._each(lambda forest, own: forest.start(own, batch), rng)

    def sweep(self, tau: float, rng: np.random.Generator) -> Record:
        record = self._each(lambda forest, own: forest.sweep(tau, own, *self.moves), rng)
        for number, log_joint in enumerate(self.log_joints[1:].tolist(), 2):
            record[f"log_joint_{number}"] = log_joint
        return record

    def log_joint(self) -> float:
        return float(self.log_joints[0])

    def independent_parts(self, log_joint: float) -> tuple[Array, Array]:
        return np.arange(len(self.forests) + 1) * len(self.corpus), self.log_joints

    def state(self) -> Arrays:
        parts = (nest(str(k), forest.trees.arrays()) for k, forest in enumerate(self.forests))
        return {name: array for part in parts for name, array in part.items()}

    def restore(self, state: Arrays) -> None:
        corpus = self.corpus
        for number, forest in enumerate(self.forests):
            trees = Packed.checked(unnest(str(number), state), self.grammar, forest.longest)
            lengths = trees.lengths[trees.symbols == self.grammar.root]
            require(len(trees.codes) and np.array_equal(lengths, np.diff(corpus.offsets)))
            require(np.array_equal(trees.units[-len(corpus) :], corpus.units))
            forest.take(trees)
        self._gather()
