"""What a finished segmentation run holds."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.text import Text
from segmenter.mcmc.chain import Record
from segmenter.segmentation.lexicon.word_table import count_types, new_table


@dataclass(frozen=True)
class Segmentation:
    """The decoded output of `Segmenter.fit`. Lists have an item for each input line.

    Attributes
    ----------
    metrics
        Of the decoded output.
    history
        A record for the initial state and for each iteration.
    candidates
        The starts that `EMInit` tried.
    """

    metrics: Record
    history: list[Record] = field(repr=False)
    candidates: list[Record] = field(repr=False)
    _text: Text = field(repr=False)
    _labels: Array = field(repr=False)
    _marginals: Array = field(repr=False)
    _separator: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        """The input, with a separator added at each boundary."""
        return self.separated(self._separator)

    def separated(self, separator: str) -> list[str]:
        """`lines` with another separator."""
        return self._text.render(self._labels, separator)

    @cached_property
    def boundaries(self) -> list[Array]:
        """1 after each unit that ends a word, else 0."""
        return self._by_line(self._labels)

    @cached_property
    def probabilities(self) -> list[Array]:
        """The share of samples with a boundary after each unit."""
        return self._by_line(self._marginals)

    @cached_property
    def lexicon(self) -> Counter[str]:
        """Each word, in NFC, and its number of tokens; the commonest first."""
        corpus = self._text.corpus
        lexicon: Counter[str] = Counter()
        for start, end, count in zip(
            *count_types(new_table(corpus.units), self._labels), strict=True
        ):
            lexicon[corpus.spell(start, end)] += int(count)
        return Counter(dict(sorted(lexicon.items(), key=lambda item: (-item[1], item[0]))))

    def least_certain(self, count: int = 100) -> list[tuple[int, float]]:
        """The index of each line to correct first, and its expected number of wrong bits."""
        wrong = np.add.reduceat(
            np.abs(self._labels - self._marginals), self._text.corpus.offsets[:-1]
        )
        worst = np.argsort(-wrong, kind="stable")[:count]
        return [(int(self._text.rows[k]), float(wrong[k])) for k in worst if wrong[k] > 0]

    def _by_line(self, values: Array) -> list[Array]:
        rows = [values[:0]] * len(self._text.lines)
        for row, start, end in self._text.sentences():
            rows[row] = values[start:end]
        return rows
