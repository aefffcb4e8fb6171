"""One function draws each kind of plot."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.ticker import Locator

from logitcheck.analysis.results import Axis, Bars, Boxes, Curves, Forest, Mark, Series
from logitcheck.report import fonts
from logitcheck.report.charts import grid, scales
from logitcheck.report.charts.grid import Cell
from logitcheck.report.charts.style import EM, Palette

# What a plot hands to its legend: the artists to overlay for each label.
Keys = list[tuple[str, tuple[Artist, ...]]]
DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (1, 1.2)), (0, (8, 2)))
REFERENCE_DASHES = ((0, (4, 2.5)), (0, (1, 1.8)), (0, (6, 2, 1, 2)))
MARKERS = "os^Dv"
CROWD = 150  # more points than this are drawn small and faint
THRONG = 600  # more than this become one picture, since a PDF takes long over each


def draw(cell: Cell, axes: Axes, palette: Palette) -> None:
    match plot := cell.plot:
        case Boxes():
            keys = _boxes(plot, cell, axes, palette)
        case Curves():
            keys = _curves(plot, cell, axes, palette)
        case Forest():
            keys = _forest(plot, cell, axes, palette)
        case Bars():
            keys = _bars(plot, cell, axes, palette)
    axes.set_title(cell.title)
    labels, columns = cell.legend
    if labels:
        symbols = [sum((drawn for key, drawn in keys if key == name), ()) for name in grid.legend_names(plot)]
        place: dict[str, Any] = (
            {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 1}
            if cell.side_legend
            else {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": cell.under / EM}
        )
        axes.legend(symbols, labels, ncols=columns, **place)


def _boxes(plot: Boxes, cell: Cell, axes: Axes, palette: Palette) -> Keys:
    _rule_y(plot.axis, cell, axes)
    for place, box in enumerate(plot.boxes):
        colour = palette.colour(place)
        axes.bxp(
            [dict(zip(["whislo", "q1", "med", "q3", "whishi"], box.quartiles, strict=True))],
            positions=[place],
            widths=0.44,
            capwidths=0.18,
            patch_artist=True,
            showfliers=False,
            manage_ticks=False,
            boxprops={"facecolor": to_rgba(colour, 0.25), "edgecolor": colour, "linewidth": 0.9},
            medianprops={"color": palette.ink, "linewidth": 1.5},
            whiskerprops={"color": colour, "linewidth": 0.9},
            capprops={"color": colour, "linewidth": 0.9},
        )
    axes.set_xticks(range(len(plot.boxes)), cell.box_labels)
    axes.set_xlim(-0.5, max(len(plot.boxes), 1) - 0.5)
    return _mark(plot.mark, axes.axhline, palette)


def _curves(plot: Curves, cell: Cell, axes: Axes, palette: Palette) -> Keys:
    _rule_x(plot.x, scales.x_values(plot), cell, axes)
    _rule_y(plot.y, cell, axes)
    seen: Counter[str] = Counter()
    keys = []
    for series in plot.series:
        # Lines and points share one run of colours, so that a legend never shows a colour twice.
        group = "line" if series.style == "points" else series.style
        keys.append((series.label, _series(series, axes, palette, seen[group], seen[f"own {series.style}"])))
        seen.update([group, f"own {series.style}"])
    return keys


def _forest(plot: Forest, cell: Cell, axes: Axes, palette: Palette) -> Keys:
    _rule_x(plot.axis, scales.values(plot), cell, axes)
    (left, right), rows, colour = axes.get_xlim(), _name_rows(cell, axes), palette.colour(0)
    ends = np.array([[row.low, row.value, row.high] for row in plot.estimates], dtype=float).reshape(-1, 3)
    low, value, high = ends.T
    # An interval with one end missing is open on that side.
    low, high = (
        np.where(np.isnan(low) & ~np.isnan(high), -np.inf, low),
        np.where(np.isnan(high) & ~np.isnan(low), np.inf, high),
    )
    axes.hlines(rows, low.clip(left, right), high.clip(left, right), colour, lw=1.1)
    inside = (left <= value) & (value <= right)
    axes.plot(value[inside], rows[inside], "s", color=colour, ms=3.8, mew=0, zorder=3)
    for beyond, edge, arrow in (
        (np.fmin(low, value) < left, left, "<"),
        (np.fmax(high, value) > right, right, ">"),
    ):
        if beyond.any():
            axes.plot([edge] * beyond.sum(), rows[beyond], arrow, color=colour, ms=4.5, mew=0, clip_on=False)
    return _mark(plot.mark, axes.axvline, palette)


def _bars(plot: Bars, cell: Cell, axes: Axes, palette: Palette) -> Keys:
    _rule_x(plot.axis, scales.values(plot), cell, axes)
    rows = _name_rows(cell, axes)
    thickness = 0.7 * grid.row_height(plot) / max(len(plot.series), 1)
    keys: Keys = []
    for index, (label, lengths) in enumerate(plot.series.items()):
        drawn = axes.barh(
            rows + (index - (len(plot.series) - 1) / 2) * thickness,
            [length if math.isfinite(length) else 0 for length in lengths],
            thickness,
            color=palette.colour(index),
            lw=0,
        )
        keys.append((label, tuple(drawn.patches[:1])))
    return keys


def _rule_x(axis: Axis, values: Iterable[float | None], cell: Cell, axes: Axes) -> None:
    low, high = scales.limits(axis, values)
    axes.set(xscale="log" if axis.scale == "log" else "linear", xlim=(low, high), xlabel=cell.x_label)
    _tick(axes.xaxis, axis, scales.locator(axis, low, high, cell.axes_width / EM, upright=False))


def _rule_y(axis: Axis, cell: Cell, axes: Axes) -> None:
    low, high = scales.limits(axis, scales.values(cell.plot))
    label = fonts.wrapped(axis.label, (cell.axes_height + 0.1) / EM)
    axes.set(yscale="log" if axis.scale == "log" else "linear", ylim=(low, high), ylabel=label)
    _tick(axes.yaxis, axis, scales.locator(axis, low, high, cell.axes_height / EM, upright=True))


def _tick(ruler: XAxis | YAxis, axis: Axis, locator: Locator) -> None:
    ruler.set_major_locator(locator)
    ruler.set_major_formatter(scales.PlainFormatter(axis))
    ruler.minorticks_off()
    ruler.grid(True, clip_on=False)  # they end at the edges anyway, and each clip slows the PDF


def _name_rows(cell: Cell, axes: Axes) -> np.ndarray:
    """Gives the middle of each row. The axis is in inches, so that a wrapped name has a taller row."""
    heights = np.array(cell.row_heights)
    middles = heights.cumsum() - heights / 2
    axes.set_yticks(middles, cell.row_labels, verticalalignment="center")
    axes.set_ylim(heights.sum() + 0.03, -0.03)
    axes.spines["left"].set_visible(False)
    return middles


def _mark(mark: Mark | None, rule: Callable[..., Line2D], palette: Palette) -> Keys:
    if mark is None:
        return []
    return [(mark.label, (rule(mark.value, color=palette.muted, lw=0.8, ls=REFERENCE_DASHES[0]),))]


def _series(series: Series, axes: Axes, palette: Palette, hue: int, turn: int) -> tuple[Artist, ...]:
    x, y = series.x, series.y
    colour = palette.muted if series.style == "reference" else palette.colour(hue)
    drawn: list[Artist] = []
    if series.low is not None and series.high is not None:
        if series.style == "points":
            axes.vlines(x, series.low, series.high, colour, lw=0.8)
        else:
            drawn.append(axes.fill_between(x, series.low, series.high, color=colour, alpha=0.16, lw=0))
    look: dict[str, Any]
    match series.style:
        case "line":
            drawn += axes.plot(x, y, color=colour, lw=1.3, ls=DASHES[turn % len(DASHES)], zorder=2.6)
        case "reference":
            drawn += axes.plot(x, y, color=colour, lw=0.8, ls=REFERENCE_DASHES[turn % len(REFERENCE_DASHES)])
        case "points":
            look = {"ms": 2.4, "alpha": 0.5, "rasterized": len(x) > THRONG} if len(x) > CROWD else {"ms": 3.8}
            drawn += axes.plot(x, y, MARKERS[turn % len(MARKERS)], color=colour, mew=0, zorder=2.7, **look)
        case "histogram" if y:
            # Only the first is filled, so that they show through each other in grey too.
            look = {"fill": True, "alpha": 0.35, "lw": 0} if turn == 0 else {"lw": 1.2, "zorder": 2.6}
            drawn.append(axes.stairs(y, scales.edges(series), color=colour, **look))
    return tuple(drawn) or (Line2D([], [], ls=""),)
