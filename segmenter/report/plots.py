"""Small multiples, as one SVG image."""

import base64
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_COLUMNS = 3
_WIDTH, _HEIGHT = 3.7, 2.6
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


@dataclass
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: str = "-"


@dataclass
class Panel:
    """With `ticks`, x counts the categories that they name."""

    title: str
    x_label: str
    series: list[Series]
    ticks: list[str] = field(default_factory=list)
    logarithmic: bool = False


def image(panels: list[Panel]) -> str:
    """A data URI, or "" for no panels. As an image, no text in it can act on the page."""
    if not panels:
        return ""
    # Imported late: most of a report's second goes here.
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    rows = -(-len(panels) // _COLUMNS)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_COLUMNS * _WIDTH, rows * _HEIGHT))
        # Fixed margins, because automatic layout would double the time.
        figure.subplots_adjust(0.06, 0.2 / rows, 0.99, 1 - 0.14 / rows, 0.28, 0.55)
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, _COLUMNS, number)
            for series in panel.series:
                style = series.style if len(series.x) > 1 else "o"
                axes.plot(series.x, series.y, style, label=series.name, linewidth=1.4, markersize=4)
            axes.set_title(panel.title, y=1.06)
            axes.set_xlabel(panel.x_label)
            if panel.logarithmic:
                axes.loglog()
                axes.minorticks_off()
                for axis in (axes.xaxis, axes.yaxis):
                    axis.set_major_formatter("{x:g}")
            else:
                axes.yaxis.set_major_locator(MaxNLocator(4))
                axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            if panel.ticks:
                axes.set_xticks(range(len(panel.ticks)), [tick[-14:] for tick in panel.ticks])
            if len(panel.series) > 1:
                axes.legend(loc="upper right" if panel.logarithmic else "best", fontsize=8)
        svg = io.BytesIO()
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
