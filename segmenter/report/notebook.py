"""Results that show themselves in a notebook."""

from collections.abc import Iterable
from html import escape
from itertools import islice
from pathlib import Path

from segmenter.mcmc.chain import Record
from segmenter.report.labels import SUMMARY, label, shown
from segmenter.storage import PathLike

_LINES, _WIDTH = 10, 300


class Page(str):
    """HTML. A notebook shows it in a frame, so that neither's styles reach the other."""

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 40em; border: 0"
        return f'<div><iframe sandbox style="{style}" srcdoc="{escape(self)}"></iframe></div>'

    def save(self, path: PathLike) -> None:
        Path(path).write_text(self, "utf-8")


def overview(metrics: Record, lines: Iterable[str]) -> str:
    rows = (
        f"<tr><th>{label(key)}</th><td>{shown(key, metrics[key])}</td></tr>"
        for key in SUMMARY
        if key in metrics
    )
    text = (f'<div dir="auto">{escape(line[:_WIDTH])}</div>' for line in islice(lines, _LINES))
    # The class keeps MathJax from reading dollars in the text.
    return f'<div class="tex2jax_ignore"><table>{"".join(rows)}</table>{"".join(text)}</div>'
