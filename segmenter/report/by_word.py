"""What became of each gold word: in one run, and in the settings of a sweep."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.report.charts import COLOURS, Panel, Series

FATES = ("found", "cut", "glued", "cut_and_glued")
COLUMNS = ("word", "spelling", "count", *FATES, "found_share")
_WORDS_SHOWN, _SETTINGS_SHOWN = 50, 12
_BANDS = ("1-2", "3-9", "10-29", "30-99", "100+")
_BAND_STARTS = (2.5, 9.5, 29.5, 99.5)


@dataclass
class WordTable:
    """The commonest word comes first, and words of one count are in the order of their letters.

    Attributes
    ----------
    fates : (words, 4)
        The tokens that met each of the `FATES`, summed over `runs`.
    """

    words: list[str]
    fates: Array
    spellings: dict[str, str] = field(default_factory=dict)
    runs: int = 1

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def summed(cls, tables: Sequence["WordTable"], runs: int = 1) -> "WordTable":
        """Of the parts of one text, or of several runs."""
        if tables and all(table.words == tables[0].words for table in tables):
            words, fates = tables[0].words, np.sum([table.fates for table in tables], axis=0)
        else:
            words = sorted({word for table in tables for word in table.words})
            row_of = {word: row for row, word in enumerate(words)}
            fates = np.zeros((len(words), len(FATES)), np.int64)
            for table in tables:
                fates[[row_of[word] for word in table.words]] += table.fates
            order = np.argsort(-fates.sum(axis=1), kind="stable")
            words, fates = [words[row] for row in order], fates[order]
        spellings = {word: text for table in tables for word, text in table.spellings.items()}
        return cls(words, fates, spellings, runs)

    def spell(self, spellings: Mapping[str, Collection[str]]) -> None:
        self.spellings = {word: " ".join(sorted(each)) for word, each in spellings.items()}

    @cached_property
    def counts(self) -> Array:
        return self.fates.sum(axis=1)

    @cached_property
    def found_shares(self) -> dict[str, float]:
        return dict(zip(self.words, (self.fates[:, 0] / self.counts).tolist(), strict=True))

    def columns(self) -> list[list[Any]]:
        """The `COLUMNS`."""
        spellings = [self.spellings.get(word, "") for word in self.words]
        # Few shares are distinct, and rounding is slow.
        shares, places = np.unique(self.fates[:, 0] / self.counts, return_inverse=True)
        rounded = np.array([round(share, 4) for share in shares.tolist()])[places]
        return [
            self.words,
            spellings,
            self.counts.tolist(),
            *self.fates.T.tolist(),
            rounded.tolist(),
        ]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self.columns(), strict=True)

    def shown(self) -> list[list[str]]:
        """A header, and the commonest words."""
        top = WordTable(self.words[:_WORDS_SHOWN], self.fates[:_WORDS_SHOWN], self.spellings)
        rows = [[*map(str, row[:-1]), f"{row[-1]:.0%}"] for row in top.rows()]
        return _tidy([[*COLUMNS[:-1], "share found"], *rows])

    def by_frequency(self, name: str) -> Series:
        """The share of tokens found, among the words of each band of counts in a run."""
        bands = np.searchsorted(_BAND_STARTS, self.counts / self.runs)
        found = np.bincount(bands, self.fates[:, 0])
        totals = np.bincount(bands, self.counts)
        used = np.unique(bands)
        return Series(name, used, 100 * found[used] / totals[used], "line and points")


def _tidy(rows: list[list[str]]) -> list[list[str]]:
    """Without the column of spellings, if it is empty."""
    return rows if any(row[1] for row in rows[1:]) else [[row[0], *row[2:]] for row in rows]


def frequency_panel(tables: Mapping[str, WordTable]) -> Panel:
    series = [tables[name].by_frequency(name) for name in list(tables)[: len(COLOURS)]]
    return Panel("tokens found, %", "the gold word's count", series, list(_BANDS))


def side_by_side(tables: Mapping[str, WordTable]) -> list[list[str]]:
    """A header, and the share found of the commonest words in each of the first settings."""
    shown = dict(list(tables.items())[:_SETTINGS_SHOWN])
    counts = Counter[str]()
    for table in shown.values():
        counts.update(dict(zip(table.words[:_WORDS_SHOWN], table.counts.tolist(), strict=False)))
    rows = [["word", "spelling", *shown]]
    for word, _ in counts.most_common(_WORDS_SHOWN):
        row = [word, max(table.spellings.get(word, "") for table in shown.values())]
        for table in shown.values():
            share = table.found_shares.get(word)
            row.append("" if share is None else f"{share:.0%}")
        rows.append(row)
    return _tidy(rows)
