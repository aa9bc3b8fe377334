"""The table of method by corpus, in the forms that a paper needs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from segmenter.report.bootstrap import Estimate
from segmenter.report.figures import Interval, curves, intervals
from segmenter.report.labels import label

_LEVEL = 0.05
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: "{" + mark + "}" for mark in "[]*"}  # or they would be arguments of the \\ before
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


@dataclass
class Comparison:
    """`cells` are by method and corpus. A method may lack some.

    For learning curves, a corpus at each size is a column, and `sizes` tell which that is.
    """

    metric: str
    methods: list[str]
    corpora: list[str]
    cells: dict[tuple[str, str], Estimate]
    sizes: dict[str, tuple[str, int]] = field(default_factory=dict)
    has_repeats: bool = False

    @property
    def caption(self) -> str:
        over = "sentences" + ", widened by the spread over seeds and orders" * self.has_repeats
        return (
            f"Scores are {label(self.metric)} in percent, with a 95% bootstrap interval over "
            f"{over}. A marked one is the best, or a paired test does not tell it from the best "
            f"(p of {_LEVEL} or more)."
        )

    def rows(
        self, escaped: Callable[[str], str] = str, marked: Callable[[str], str] = "{}*".format
    ) -> list[list[str]]:
        def cell(found: Estimate | None) -> str:
            if found is None:
                return ""
            score, low, high = (f"{100 * value:.1f}" for value in found[:3])
            return f"{marked(score) if (found.p or 1) >= _LEVEL else score} ({low}, {high})"

        return [["method", *map(escaped, self.corpora)]] + [
            [escaped(method), *(cell(self.cells.get((method, each))) for each in self.corpora)]
            for method in self.methods
        ]

    def records(self) -> Iterator[dict[str, Any]]:
        for method in self.methods:
            record: dict[str, Any] = {"method": method}
            for corpus in self.corpora:
                names = corpus, f"{corpus} low", f"{corpus} high", f"{corpus} p"
                record |= zip(names, self.cells.get((method, corpus), [None] * 4), strict=True)
            yield record

    def markdown(self) -> list[str]:
        header, *rows = (f"| {' | '.join(row)} |" for row in self.rows(_markdown, "**{}**".format))
        return [header, "|---" * (len(self.corpora) + 1) + "|", *rows, "", self.caption]

    def latex(self) -> list[str]:
        cells = self.rows(lambda text: text.translate(_LATEX), r"\textbf{{{}}}".format)
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        begin = r"\begin{tabular}{l" + "r" * len(self.corpora) + "}"
        body = r"\hline", header, r"\hline", *rows, r"\hline"
        return [f"% {self.caption}", begin, *body, r"\end{tabular}"]

    def _curves(self) -> str:
        panels: dict[str, dict[str, list[Interval]]] = {}
        for column, (corpus, size) in self.sizes.items():
            lines = panels.setdefault(corpus, {method: [] for method in self.methods})
            for method in self.methods:
                if found := self.cells.get((method, column)):
                    lines[method].append(Interval(size, *(100 * value for value in found[:3])))
        return curves(panels, "sentences", f"{label(self.metric)}, %")

    def svg(self) -> str:
        if self.sizes:
            return self._curves()
        panels = {
            corpus: [
                Interval(row, *(100 * value for value in found[:3]))
                for row, method in enumerate(self.methods)
                if (found := self.cells.get((method, corpus)))
            ]
            for corpus in self.corpora
        }
        return intervals(panels, self.methods, f"{label(self.metric)}, %")
