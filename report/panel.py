"""The one chart style, and the frame that a plot is drawn in.

Margins are worked out from the font's widths. That is several times quicker than matplotlib's layout
engines, and tells a chart's height before it is drawn.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, ScaledTranslation, Transform

from logitcheck.analysis.results import Axis
from logitcheck.report import fonts
from logitcheck.report.scales import Scale, scale

POINTS = 8
EM = POINTS / 72  # inches, like every length here
LINE = 1.2 * EM


class Palette(NamedTuple):
    paper: str
    ink: str
    muted: str
    grid: str
    colours: tuple[str, ...]

    def colour(self, index: int) -> str:
        return self.colours[index % len(self.colours)]


# After Okabe and Ito, ordered so that neighbours differ in lightness. Dashes and markers differ too.
LIGHT = Palette(
    "#ffffff",
    "#1c2530",
    "#667080",
    "#e6e9ed",
    ("#0b5c94", "#e08a00", "#00896a", "#cc79a7", "#1c2530", "#56b4e9"),
)
DARK = Palette(
    "#22262b",
    "#e6e9ed",
    "#9aa4b1",
    "#383e46",
    ("#56b4e9", "#f0b030", "#2fbf9a", "#e3a0c6", "#e6e9ed", "#f0e442"),
)


@dataclass
class Frame:
    """The room that a plot wants, and the margins around it."""

    width: float  # with the margins
    height: float  # without them
    left: float = 0.5
    right: float = 0.16
    top: float = 0.08
    bottom: float = 0
    under: float = 0  # the part of the bottom margin that the axis takes, above any legend
    side_legend: bool = False
    aspect: float | None = None  # the most that its width may be, as a multiple of its height
    square: bool = False

    @property
    def outer_height(self) -> float:
        return self.top + self.height + self.bottom

    @property
    def ems(self) -> float:
        """The room for a line of text over or under the plot."""
        return (self.width - self.left - self.right) / EM

    def within(self, cell: Bbox) -> Bbox:
        width = max(cell.width - self.left - self.right, 0.3)
        height = max(cell.height - self.top - self.bottom, 0.1)
        used = min(width, self.aspect * height) if self.aspect else width
        height = used if self.square else height
        return Bbox.from_bounds(
            cell.x0 + self.left + (width - used) / 2, cell.y1 - self.top - height, used, height
        )


class Panel:
    """Axes in one cell of a figure. Their margins hold when the figure is resized."""

    def __init__(self, figure: Figure, cell: Bbox, frame: Frame, palette: Palette) -> None:
        def inches() -> Bbox:
            return frame.within(Bbox(cell.get_points() * figure.get_size_inches()))

        def place(*_: object) -> Bbox:
            return Bbox(inches().get_points() / figure.get_size_inches())

        self.frame, self.palette = frame, palette
        self.width, self.height = inches().size
        self.axes: Axes = figure.add_axes(place().bounds, facecolor="none")
        self.axes.set_axes_locator(place)
        self.axes.set_autoscale_on(False)
        # Plain lines and texts are drawn in half the time that matplotlib's ticks take.
        self.axes.xaxis.set_visible(False)
        self.axes.yaxis.set_visible(False)

    def text(self, text: str, at: tuple[float, float], shift: tuple[float, float], **style: Any) -> None:
        """Placed by a share of the axes, or by the transform in the style, then shifted in inches."""
        if text:
            self.axes.text(
                *at, text, transform=self.shifted(style.pop("transform", self.axes.transAxes), shift), **style
            )

    def shifted(self, transform: Transform, inches: tuple[float, float]) -> Transform:
        return transform + ScaledTranslation(*inches, self.axes.figure.dpi_scale_trans)

    def under(self, text: str, x: float) -> None:
        self.text(text, (x, 0), (0, -0.065), transform=self.axes.get_xaxis_transform(), ha="center", va="top")

    def beside(self, text: str, y: float) -> None:
        self.text(
            text, (0, y), (-0.06, 0), transform=self.axes.get_yaxis_transform(), ha="right", va="center"
        )

    def rule_x(self, axis: Axis, values: Iterable[float | None]) -> Scale:
        found = scale(axis, values, self.width / EM, upright=False)
        self.axes.set(xscale=_kind(axis), xlim=found[:2])
        self._grid(found.ticks, upright=True)
        for tick, label in zip(found.ticks, found.labels, strict=True):
            self.under(label, tick)
        self.text(fonts.wrapped(axis.label, self.frame.ems), (0.5, 0), (0, -0.205), ha="center", va="top")
        return found

    def rule_y(self, axis: Axis, values: Iterable[float | None]) -> Scale:
        found = scale(axis, values, self.height / EM, upright=True)
        self.axes.set(yscale=_kind(axis), ylim=found[:2])
        self._grid(found.ticks, upright=False)
        for tick, label in zip(found.ticks, found.labels, strict=True):
            self.beside(label, tick)
        clear = EM * max(map(fonts.width, found.labels), default=0) + 0.11
        self.text(
            upright_label(axis, self.frame.height),
            (0, 0.5),
            (-clear, 0),
            rotation=90,
            ha="right",
            va="center",
            ma="center",
        )
        return found

    def _grid(self, ticks: list[float], upright: bool) -> None:
        along, across = [tick for tick in ticks for _ in range(3)], [0, 1, math.nan] * len(ticks)
        points = (along, across) if upright else (across, along)
        transform = self.axes.get_xaxis_transform() if upright else self.axes.get_yaxis_transform()
        self.axes.add_artist(Line2D(*points, transform=transform, color=self.palette.grid, lw=0.5, zorder=0))


def upright_label(axis: Axis, height: float) -> str:
    return fonts.wrapped(axis.label, (height + 0.15) / EM)


def depth(text: str) -> float:
    return LINE * len(text.splitlines())


def _kind(axis: Axis) -> str:
    return "log" if axis.scale == "log" else "linear"
