"""The figures of a comparison, drawn by matplotlib for use in a paper."""

import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

_COLUMNS = 3
_WIDTH, _HEIGHT = 3.7, 2.6
_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": 8}
_STYLE: Any = {
    "svg.fonttype": "none",  # the browser's fonts cover every script
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.formatter.useoffset": False,
    "legend.edgecolor": "none",
}


class Interval(NamedTuple):
    place: int
    value: float
    low: float
    high: float


def _svg(columns: int, rows: int, height: float, draw: Callable[[Any], None]) -> str:
    # Imported late, since that takes half a second and most sweeps have no such figure.
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(figure := Figure(figsize=(columns * _WIDTH, rows * height)))
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg := io.StringIO(), format="svg", metadata=blank)
    return svg.getvalue()


def intervals(panels: Mapping[str, list[Interval]], names: list[str], x_label: str) -> str:
    """An SVG file, with a row for each name in each panel."""
    columns, rows = min(len(panels), _COLUMNS), -(-len(panels) // _COLUMNS)

    def draw(figure: Any) -> None:
        figure.set_layout_engine("constrained")
        for number, (title, points) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(rows, columns, number, xlim=(0, 100), xlabel=x_label)
            for row, value, low, high in points:
                axes.plot([low, high], [row, row], "k|-", [value], [row], "C0o", markersize=4)
            axes.set_yticks(range(len(names)), [name[-40:] for name in names])
            axes.set(title=title[-40:], ylim=(len(names) - 0.5, -0.5))
            axes.grid(color="0.92")

    return _svg(columns, rows, 1 + 0.22 * len(names), draw)


def curves(panels: Mapping[str, Mapping[str, list[Interval]]], x_label: str, y_label: str) -> str:
    """An SVG file, with a line and its band for each name in each panel."""

    def draw(figure: Any) -> None:
        figure.set_layout_engine("constrained")
        for number, (title, lines) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(len(panels), 1, number, xscale="log")
            for k, (name, points) in enumerate(lines.items()):
                if points:
                    x, y, low, high = zip(*points, strict=True)
                    axes.plot(x, y, f"C{k % 10}{'os^'[k // 10 % 3]}-", label=name[-40:], ms=4)
                    axes.fill_between(x, low, high, color=f"C{k % 10}", alpha=0.15, linewidth=0)
            ticks = sorted({point.place for points in lines.values() for point in points})
            ticks = ticks[:: 1 + len(ticks) // 11]
            axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
            axes.minorticks_off()
            axes.set(title=title[-40:], xlabel=x_label, ylabel=y_label)
            axes.grid(color="0.92")
            axes.legend(**_BESIDE)

    return _svg(2, len(panels), 1.3 * _HEIGHT, draw)
