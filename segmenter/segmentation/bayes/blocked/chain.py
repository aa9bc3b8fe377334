"""The chain that resamples a sentence at a time, for either model."""

import math

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.jit import kernel
from segmenter.mcmc.chain import Record
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.spelling import fill_log_g0
from segmenter.segmentation.bayes.blocked import type_moves
from segmenter.segmentation.bayes.blocked.forward import new_lattice
from segmenter.segmentation.bayes.blocked.kernel import sweep
from segmenter.segmentation.bayes.chain import WordChain, WordModel
from segmenter.segmentation.bayes.restaurants import seating
from segmenter.segmentation.bayes.restaurants.franchise import Franchise, Parameters, new_franchise
from segmenter.segmentation.bayes.restaurants.seating import CUSTOMER, Tokens
from segmenter.segmentation.lexicon.word_table import WordTypes, word_ends
from segmenter.storage import expect, require

# Seating the initial words, a sweep's proposals, and the overlap of its windows.
_ROOM_A_UNIT = 6


@kernel
def _cut_to_length(labels: Array, constraints: Array, max_length: int) -> bool:
    """Cut as late as is allowed, and at every BREAK. Returns whether any label changed."""
    changed, start, allowed = False, 0, 0
    for site in range(len(labels)):
        if site - start == max_length and allowed > start:
            changed, labels[allowed - 1], start = True, 1, allowed
        if constraints[site] == BREAK and not labels[site]:
            changed, labels[site] = True, 1
        allowed = allowed if constraints[site] == JOIN else site + 1
        start = site + 1 if labels[site] else start
    return changed


class BlockedChain(WordChain):
    """The state is the labels, each token's table, each table's parent and the parameters.

    Every sweep builds its franchise from these alone, which is why a restored chain continues
    bit for bit.
    """

    def __init__(
        self,
        model: WordModel,
        measure: BaseMeasure,
        labels: Array,
        max_length: int,
        type_moves_every: int,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(model, measure, labels)
        self.max_length, self.type_moves_every, self.sweeps = max_length, type_moves_every, 0
        self.constraints = measure.corpus.isolating(max_length)
        self.closes = np.zeros(len(labels), bool)
        self.closes[measure.corpus.offsets[1:] - 1] = True
        self.places = np.zeros(2 * len(labels), np.int32)
        self.old, self.new = (np.zeros(2 * len(labels) + 2, CUSTOMER) for _ in range(2))
        self.jump_to(self.labels, rng)

    def settle(self) -> None:
        self.recount()
        weights = self.measure.weights(self.types)
        self.weights = weights._replace(stop=weights.stop + math.log(self.parameters.word_share))
        self.tokens = Tokens(
            self.measure.units,
            self.labels,
            self.constraints,
            self.closes,
            self.places,
            self.weights,
        )

    def empty_franchise(self) -> tuple[Franchise, Array]:
        """A franchise that knows the words, and the whole text's customers, not yet seated."""
        room = _ROOM_A_UNIT * len(self.measure.units) + 4 * self.max_length
        franchise = new_franchise(self.parameters, room, int(np.count_nonzero(self.labels)))
        mass = self.measure.listed_mass * self.parameters.word_share
        seating.favour_listed(franchise, self.tokens, self.measure.listed, mass)
        count = seating.collect(franchise, self.tokens, 0, len(self.labels), self.old, 0)
        return franchise, self.old[:count]

    def jump_to(self, labels: Array, rng: np.random.Generator) -> None:
        self.labels[:] = labels
        self._seat_afresh(rng)
        self._cut_long_words(rng)

    def _seat_afresh(self, rng: np.random.Generator) -> None:
        self.settle()
        franchise, customers = self.empty_franchise()
        seating.seat_all(franchise, customers, len(customers), rng)
        seating.record_places(self.places, customers, len(customers))
        self._keep_parents(franchise)

    def _keep_parents(self, franchise: Franchise) -> None:
        self.parents = franchise.tables["parent"][: franchise.totals["tables"][0]].copy()

    def seated_franchise(self) -> tuple[Franchise, Array]:
        franchise, customers = self.empty_franchise()
        copies = np.zeros_like(self.parents)
        seating.copy_seating(
            franchise, self.places, customers, len(customers), self.parents, copies
        )
        seating.record_places(self.places, customers, len(customers))
        self._keep_parents(franchise)
        return franchise, customers

    def _cut_long_words(self, rng: np.random.Generator) -> None:
        """The lattice could never leave a word that it cannot hold."""
        if _cut_to_length(self.labels, self.constraints, self.max_length):
            self._seat_afresh(rng)

    def _move_types(self, rng: np.random.Generator) -> int:
        franchise, customers = self.seated_franchise()
        moves = type_moves.propose(customers, word_ends(self.labels), self.max_length, rng)
        touched, chosen = np.zeros(len(self.labels), bool), np.zeros(len(self.labels), np.int64)
        tried = total = 0
        while True:
            tried, kept = type_moves.attempt(
                franchise, self.tokens, moves, tried, touched, chosen, self.old, self.new, rng
            )
            total += kept
            self._keep_parents(franchise)
            if tried == len(moves.cut):
                return total
            franchise, _ = self.seated_franchise()

    def move_labels(self, tau: float, rng: np.random.Generator) -> Record:
        self._cut_long_words(rng)  # a version 1 checkpoint may hold some
        record: Record = {}
        if self.type_moves_every:
            record["type_moves"] = (
                0 if self.sweeps % self.type_moves_every else self._move_types(rng)
            )
        self.sweeps += 1
        franchise, _ = self.seated_franchise()
        corpus = self.measure.corpus
        record["acceptance_rate"] = sweep(
            franchise,
            self.tokens,
            new_lattice(self.tokens, self.max_length, tau),
            corpus.offsets,
            rng.permutation(corpus.sentences),
            float(tau),
            self.old,
            self.new,
            rng,
        )
        self._keep_parents(franchise)
        self.parameters, resampled = self.model.next_parameters(franchise, rng)
        return record | resampled

    def seating_log_probability(self, seed: int) -> float:
        """Of the words, as they are seated one by one in an empty franchise."""
        franchise, customers = self.empty_franchise()
        total = seating.seat_all(franchise, customers, len(customers), np.random.default_rng(seed))
        # Seating puts a floor under the G0 of very long words.
        log_g0 = np.empty(len(self.types.starts))
        fill_log_g0(self.weights, self.types.starts, self.types.ends, log_g0)
        unlisted = self.measure.listed_masses(self.types) == 0
        return total + float(np.minimum(log_g0[unlisted] - seating.LEAST_LOG_G0, 0).sum())

    def seated_counts(self, words: WordTypes) -> tuple[Array, Array]:
        """The customers and tables of `words`, and of their pairs."""
        starts, ends, _ = words
        franchise, _ = self.seated_franchise()
        ids = np.zeros(len(starts) + 1, np.int64)
        seating.fill_words(franchise, self.tokens, starts, ends, ids[1:])
        numbers = np.zeros(ids.max() + 1, np.int32)
        numbers[ids] = np.arange(len(ids))
        dishes, pairs = franchise.words[ids], franchise.pairs[1 : franchise.totals["pairs"][0]]
        return (
            np.column_stack((dishes["customers"], dishes["tables"])),
            np.column_stack(
                (
                    numbers[pairs["context"]],
                    numbers[pairs["word"]],
                    pairs["customers"],
                    pairs["tables"],
                )
            ),
        )

    def state(self) -> Arrays:
        return super().state() | {
            "places": self.places,
            "parents": self.parents,
            "parameters": np.array(list(self.parameters.numbers().values())),
            "sweeps": np.array(self.sweeps),
        }

    def restore(self, state: Arrays) -> None:
        self._restore_labels(state["labels"])
        self.places[:] = expect(state["places"], np.int32, self.places.shape, 0)
        self.parents = expect(state["parents"], np.int32, (None,), 0, len(state["parents"]) - 1)
        self.sweeps = int(expect(state["sweeps"], np.int64, (), 0))
        self.parameters = Parameters.from_numbers(*state["parameters"].tolist())
        self._restore_hyperparameters(state)
        require(self.parameters.bigrams == self.model.parameters.bigrams)
        self.settle()
        if self.parameters.bigrams:
            require(seating.is_possible(self.empty_franchise()[1], self.places, self.parents))
