"""The small charts of the reports. A template draws one in a millisecond, where matplotlib takes
as long as a short run's sampling."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.report.pages import render

# Told apart by the colour-blind too (Okabe and Ito's, then two of Tol's).
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#882255",
)
GREY = "#b8c0ca"

# In pixels.
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 360, 62, 344, 26, 196
_LEGEND_TOP, _LEGEND_ROW, _LETTER_WIDTH = 246, 15, 6
_MOST_POINTS = 400
_MOST_TICKS = 6


@dataclass
class Series:
    """One without a name is not in the legend, and one without a colour takes the next."""

    name: str
    x: Sequence[float] | Array
    y: Sequence[float] | Array
    style: Literal["line", "dotted", "points", "line and points"] = "line"
    colour: str | None = None


@dataclass
class Panel:
    """With `ticks`, x counts the categories that they name."""

    title: str
    x_label: str
    series: list[Series]
    ticks: list[str] = field(default_factory=list)
    logarithmic: bool = False


class Image(NamedTuple):
    description: str
    uri: str


def data_uri(svg: str) -> str:
    """As an image, no text in it can act on the page."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def colour_of(number: int) -> str:
    return COLOURS[number] if number < len(COLOURS) else GREY


@dataclass
class _Axis:
    """Maps the values from `low` to `high` to the pixels from `first` to `last`."""

    low: float
    high: float
    first: int
    last: int
    logarithmic: bool = False

    @classmethod
    def covering(cls, values: Array, first: int, last: int, logarithmic: bool) -> "_Axis":
        values = np.log10(values) if logarithmic else values
        low, high = float(values.min()), float(values.max())
        size = max(abs(low), abs(high))
        is_flat = high - low <= 1e-9 * size
        margin = (0.1 * size or 1) if is_flat else 0.04 * (high - low)
        return cls(low - margin, high + margin, first, last, logarithmic)

    def pixels(self, values: Sequence[float] | Array) -> list[float]:
        places = np.log10(values) if self.logarithmic else np.asarray(values)
        shares = (places - self.low) / (self.high - self.low)
        return np.round(self.first + shares * (self.last - self.first), 1).tolist()

    def ticks(self, is_whole: bool = False) -> list[tuple[float, str]]:
        """The pixel and the text of some round values."""
        least_step = (self.high - self.low) / _MOST_TICKS
        if is_whole or self.logarithmic:
            least_step = max(least_step, 1)
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
        values = step * np.arange(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = 10**values if self.logarithmic else values
        texts = [f"{value:,.9g}" for value in values]
        return list(zip(self.pixels(values), texts, strict=True))


def _thinned(series: Series, logarithmic: bool) -> Array:
    """Rows of x and y: the finite points, and no more than a chart can show."""
    points = np.column_stack((series.x, series.y)).astype(float)
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) <= _MOST_POINTS or series.style == "points":
        return points
    spacing = np.geomspace if logarithmic else np.linspace
    return points[np.unique(spacing(1, len(points), _MOST_POINTS).round().astype(int)) - 1]


def _shortened(text: str, pixels: float) -> str:
    """Its end, without the characters that XML forbids."""
    text = "".join(filter(str.isprintable, text))
    room = max(int(pixels / _LETTER_WIDTH), 3)
    return text if len(text) <= room else "…" + text[1 - room :]


def _legend(entries: list[tuple[str, str]]) -> list[tuple[int, int, str, str]]:
    """The x, y, name and colour of each entry, in rows."""
    placed: list[tuple[int, int, str, str]] = []
    x, y = _LEFT, _LEGEND_TOP
    for name, colour in entries:
        name = _shortened(name, _RIGHT - _LEFT - 14)
        width = 26 + _LETTER_WIDTH * len(name)
        if placed and x + width > _WIDTH:
            x, y = _LEFT, y + _LEGEND_ROW
        placed.append((x, y, name, colour))
        x += width
    return placed


def _svg(panel: Panel) -> str:
    points = [_thinned(series, panel.logarithmic) for series in panel.series]
    every_x, every_y = np.concatenate(points).T
    y_axis = _Axis.covering(every_y, _BOTTOM, _TOP, panel.logarithmic)
    if panel.ticks:
        x_axis = _Axis(-0.5, len(panel.ticks) - 0.5, _LEFT, _RIGHT)
        every = math.ceil(len(panel.ticks) / 10)
        places = range(0, len(panel.ticks), every)
        names = [_shortened(panel.ticks[k], (_RIGHT - _LEFT) / len(places)) for k in places]
        x_ticks = list(zip(x_axis.pixels(places), names, strict=True))
    else:
        x_axis = _Axis.covering(every_x, _LEFT, _RIGHT, panel.logarithmic)
        x_ticks = x_axis.ticks(is_whole=bool((every_x % 1 == 0).all()))
    drawn, entries = [], []
    for number, (series, rows) in enumerate(zip(panel.series, points, strict=True)):
        colour = series.colour or colour_of(number)
        pixels = zip(x_axis.pixels(rows[:, 0]), y_axis.pixels(rows[:, 1]), strict=True)
        style = series.style if len(rows) > 1 else "points"
        drawn.append((style, colour, [f"{x},{y}" for x, y in pixels]))
        if series.name and len(panel.series) > 1:
            entries.append((series.name, colour))
    legend = _legend(entries)
    return render(
        "chart.svg",
        width=_WIDTH,
        height=legend[-1][1] + 8 if legend else _LEGEND_TOP - 8,
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
        title=_shortened(panel.title, _RIGHT - _LEFT - 20),
        x_label=_shortened(panel.x_label, _RIGHT - _LEFT),
        x_ticks=x_ticks,
        y_ticks=y_axis.ticks(),
        series=drawn[::-1],  # the first lies on top
        legend=legend,
    )


def images(panels: list[Panel]) -> list[Image]:
    """Of those that have something to show."""
    return [
        Image(f"{panel.title} by {panel.x_label}", data_uri(_svg(panel)))
        for panel in panels
        if any(np.isfinite(series.y).any() for series in panel.series)
    ]
