"""The table of method by corpus, in the forms that a paper needs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from segmenter.report.bootstrap import Estimate
from segmenter.report.labels import label
from segmenter.report.plots import Interval, intervals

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
    """`cells` are by method and corpus. A method may lack some."""

    metric: str
    methods: list[str]
    corpora: list[str]
    cells: dict[tuple[str, str], Estimate]

    @property
    def caption(self) -> str:
        return (
            f"Scores are {label(self.metric)} in percent, with a 95% bootstrap interval over "
            "sentences. A marked one is the best, or a paired test does not tell it from the best "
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

    def svg(self) -> str:
        panels = {
            corpus: [
                Interval(row, *(100 * value for value in found[:3]))
                for row, method in enumerate(self.methods)
                if (found := self.cells.get((method, corpus)))
            ]
            for corpus in self.corpora
        }
        return intervals(panels, self.methods, f"{label(self.metric)}, %")
