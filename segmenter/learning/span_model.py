"""The learner's model for new text. One automaton finds its n-grams and its words together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.corpus.corpus import Corpus
from segmenter.jit import kernel, prefetch_item
from segmenter.learning import lattice
from segmenter.learning.lattice import LIMIT, LONGEST_WORD, Lattice
from segmenter.learning.likely_words import likely_words
from segmenter.learning.listing import bonuses_of
from segmenter.learning.training import COLUMNS, KINDS, LONGEST_GRAM, shape_at
from segmenter.learning.vocabulary import tokens_of
from segmenter.segmentation.cues.reading import Folding
from segmenter.segmentation.lexicon.automaton import (
    ROOT,
    Automaton,
    Trie,
    Walker,
    extended,
)
from segmenter.segmentation.lexicon.best_path import LENGTHS, ScoredWords, best_path
from segmenter.segmentation.methods import ListedWords, TrainedModel
from segmenter.storage import Header, expect, expect_names, require

_LESSONS, _STEP = 30, 0.5
_AHEAD = 24


@kernel
def _add_suffixes(automaton: Automaton, rows: Array) -> None:
    for node in automaton.order[1:]:
        for column in range(COLUMNS):
            rows[node, column] += rows[automaton.suffixes[node], column]


@kernel
def score_sites(
    rows: Array, shapes: Array, nodes: Array, kinds: Array, offsets: Array, sites: Array
) -> None:
    """Each sum passes through eight registers, as the units that bear on it go by."""
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1]
        a = b = c = d = e = f = g = np.float32(0)
        for position in range(first, last + LONGEST_GRAM - 1):
            prefetch_item(rows, nodes[np.uint64(min(position + _AHEAD, len(nodes) - 1))])
            row = rows[np.uint64(nodes[np.uint64(position)] if position < last else ROOT)]
            total, a, b, c = a + row[0], b + row[1], c + row[2], d + row[3]
            d, e, f, g = e + row[4], f + row[5], g + row[6], row[7]
            site = position - LONGEST_GRAM
            if site >= first:
                sites[np.uint64(site)] = total + shapes[shape_at(kinds, site, first, last)]
        sites[last - 1] = 0


class Decoder(NamedTuple):
    """What a kernel needs to find the best path. `symbols` and `kinds` are those of each unit."""

    symbols: Array
    kinds: Array
    automaton: Automaton
    rows: Array
    shapes: Array
    words: ScoredWords


@dataclass(frozen=True)
class SpanModel(TrainedModel):
    """Attributes
    ----------
    rows : (nodes, 8)
        An n-gram's weights for the 8 sites up to its end. Nodes that come later have none.
    words, scores
        The nodes that are words, and their scores.
    counts
        Of each symbol in the text, by which words that are added later get their scores.
    by_marginals
        Each site is decided by its own probability, and not by the best path.
    """

    kind: ClassVar[str] = "spans"
    alphabet: tuple[str, ...]
    letters: tuple[str, ...]
    trie: Trie
    rows: Array
    words: Array
    scores: Array
    lengths: Array
    shapes: Array
    counts: Array
    by_marginals: bool = False

    @cached_property
    def folding(self) -> Folding:
        return Folding(self.alphabet, self.letters)

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self.trie)

    @cached_property
    def _summed_rows(self) -> Array:
        """Each node's weights, with those of its suffixes added."""
        rows = np.zeros((len(self.trie.parents), COLUMNS), np.float32)
        rows[1 : len(self.rows)] = self.rows[1:]
        _add_suffixes(self._walker.automaton, rows)
        return rows

    @cached_property
    def _scored_words(self) -> ScoredWords:
        return ScoredWords.of(self._walker.automaton, self.words, self.scores, self.lengths)

    @cached_property
    def _longest_nodes(self) -> Array:
        return np.append(ROOT, self.words).astype(np.int32)[self._scored_words.longest]

    @cached_property
    def decoder(self) -> Decoder:
        by_unit, automaton = (self.folding.symbols, self.folding.kinds), self._walker.automaton
        return Decoder(*by_unit, automaton, self._summed_rows, self.shapes, self._scored_words)

    def unknown(self, corpus: Corpus) -> Array:
        return self.folding.of(corpus)[0] >= self.folding.size

    def _read(self, corpus: Corpus) -> tuple[Array, Array]:
        """The node of each unit, and the score of the site after it."""
        symbols, kinds = self.folding.of(corpus)
        nodes = self._walker(symbols, corpus.offsets)
        sites = np.empty(len(nodes), np.float32)
        score_sites(self._summed_rows, self.shapes, nodes, kinds, corpus.offsets, sites)
        return nodes, sites

    def segment(self, corpus: Corpus) -> Array:
        if self.by_marginals:
            return corpus.constrain(self.log_odds(corpus) > 0)
        return best_path(self._scored_words, corpus, *self._read(corpus))

    def lattice(self, corpus: Corpus) -> Lattice:
        (nodes, sites), words = self._read(corpus), self._scored_words
        spans = lattice.spans_at(corpus, nodes, self._walker.automaton, self._longest_nodes)
        scores = words.scores[words.longest[spans.words]].astype(np.float32)
        return Lattice(corpus.constraints, sites, self.lengths, spans, scores)

    def log_odds(self, corpus: Corpus) -> Array:
        return lattice.log_odds_of(lattice.marginals(self.lattice(corpus))[0].sites)

    def alternatives(self, corpus: Corpus, count: int) -> list[tuple[Array, float]]:
        return lattice.likeliest(self.lattice(corpus), count)

    def likely_words(self, corpus: Corpus) -> Array:
        return likely_words(self.lattice(corpus))

    def with_spans(
        self, alphabet: Sequence[str], symbols: Array, starts: Array, ends: Array, scores: Array
    ) -> "SpanModel":
        """With these words too. Those that it has gain the `scores`."""
        short = ends - starts <= LONGEST_WORD
        trie, nodes = extended(self.trie, symbols, starts[short], ends[short])
        words, places = np.unique(np.concatenate((self.words, nodes)), return_inverse=True)
        totals = np.bincount(places, np.concatenate((self.scores, scores[short])), len(words))
        own = words.astype(np.int32), totals.clip(-LIMIT, LIMIT).astype(np.float32)
        return replace(self, alphabet=tuple(alphabet), trie=trie, words=own[0], scores=own[1])

    def with_words(self, words: ListedWords) -> "SpanModel":
        symbols, offsets = self.folding.of(words.corpus)[0], words.corpus.offsets
        # The n-grams have never seen a new word's ends, and hold that against it.
        bonuses = bonuses_of(symbols, offsets, words, self.counts) * (
            1 if self.by_marginals else 1.5
        )
        return self.with_spans(words.corpus.alphabet, symbols, offsets[:-1], offsets[1:], bonuses)

    def taught(self, corpus: Corpus, truth: Array) -> "SpanModel":
        """Its words' scores move until it cuts these sentences as `truth` does."""
        starts, ends = tokens_of(corpus, truth)
        symbols, edges = self.folding.of(corpus)[0], np.zeros(len(corpus), np.int32)
        model, edges[ends - 1] = (
            self.with_spans(corpus.alphabet, symbols, starts, ends, np.zeros(len(ends))),
            ends - starts,
        )
        own, change = model.lattice(corpus), np.zeros(len(model.trie.parents))
        spans, before, squares = own.spans, own.scores.copy(), np.full(len(change), 0.1)
        is_true = np.repeat(edges, np.diff(spans.firsts)) == spans.sizes
        for _ in range(_LESSONS):
            errors = np.bincount(
                spans.words, is_true - lattice.marginals(own)[0].spans, len(change)
            )
            squares += errors**2
            change += 4 * _STEP * errors / np.sqrt(squares)
            own.scores[:] = before + change[spans.words]
        return replace(
            model,
            scores=(model.scores + change[model.words]).clip(-LIMIT, LIMIT).astype(np.float32),
        )

    def contents(self) -> tuple[Header, Arrays]:
        header = {name: getattr(self, name) for name in ("alphabet", "letters", "by_marginals")}
        names = "rows", "words", "scores", "lengths", "shapes", "counts"
        return header, self.trie._asdict() | {name: getattr(self, name) for name in names}

    @classmethod
    def from_contents(cls, header: Header, arrays: Arrays) -> "SpanModel":
        parents = expect(arrays["parents"], np.int32, (None,), 0)
        symbols = expect(arrays["symbols"], np.int32, parents.shape, 0)
        words = expect(arrays["words"], np.int32, (None,), 1, len(parents) - 1)
        rows = expect(arrays["rows"], arrays["rows"].dtype, (None, COLUMNS), -1e4, 1e4)
        require(
            rows.dtype.kind == "f"
            and 0 < len(rows) <= len(parents)
            and (parents[1:] < np.arange(1, len(parents))).all()
        )
        model = cls(
            expect_names(header["alphabet"]),
            expect_names(list(dict.fromkeys(header["letters"]))),
            Trie(parents, symbols),
            rows,
            words,
            expect(arrays["scores"], np.float32, words.shape, -LIMIT, LIMIT),
            expect(arrays["lengths"], np.float32, (LENGTHS + 1,), -1e4, 1e4),
            expect(arrays["shapes"], np.float32, (KINDS,) * 4, -1e6, 1e6),
            expect(arrays["counts"], np.int64, (None,), 0),
            bool(header["by_marginals"]),
        )
        require(model._walker.automaton.depths.max() <= LONGEST_WORD)
        return model
