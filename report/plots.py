"""One function draws each kind of plot."""

import math
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from logitcheck.analysis.results import Bars, Boxes, Curves, Forest, Mark, Series
from logitcheck.report import frames
from logitcheck.report.panel import Panel

# What a plot hands to its legend: the artists to overlay for each label.
Keys = list[tuple[str, tuple[Artist, ...]]]
DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (1, 1.2)), (0, (8, 2)))
REFERENCE_DASHES = ((0, (4, 2.5)), (0, (1, 1.8)), (0, (6, 2, 1, 2)))
MARKERS = "os^Dv"
CROWD = 150  # more points than this are drawn small and faint


def boxes(plot: Boxes, panel: Panel) -> Keys:
    axes, palette = panel.axes, panel.palette
    panel.rule_y(plot.axis, frames.values(plot))
    axes.set_xlim(-0.5, max(len(plot.boxes), 1) - 0.5)
    labels = frames.box_labels(plot, panel.frame)
    for place, box in enumerate(plot.boxes):
        least, lower, median, upper, most = box.quartiles
        colour, left, right = palette.colour(place), place - 0.22, place + 0.22
        axes.vlines([place] * 2, [least, upper], [lower, most], colour, lw=0.9)
        axes.hlines([least, most], place - 0.09, place + 0.09, colour, lw=0.9)
        axes.fill_between(
            [left, right], lower, upper, facecolor=to_rgba(colour, 0.25), edgecolor=colour, lw=0.9
        )
        axes.hlines(median, left, right, palette.ink, lw=1.5)
        panel.under(labels[place], place)
    return _mark(plot.mark, panel, upright=False)


def curves(plot: Curves, panel: Panel) -> Keys:
    panel.rule_x(plot.x, frames.x_values(plot))
    panel.rule_y(plot.y, frames.values(plot))
    seen: Counter[str] = Counter()
    keys = []
    for series in plot.series:
        # Lines and points share one run of colours, so that a legend never shows a colour twice.
        group = "line" if series.style == "points" else series.style
        keys.append((series.label, _series(series, panel, seen[group], seen[f"own {series.style}"])))
        seen.update([group, f"own {series.style}"])
    return keys


def forest(plot: Forest, panel: Panel) -> Keys:
    axes, colour = panel.axes, panel.palette.colour(0)
    left, right, *_ = panel.rule_x(plot.axis, frames.values(plot))
    rows = _rows(plot, panel)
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
    return _mark(plot.mark, panel, upright=True)


def bars(plot: Bars, panel: Panel) -> Keys:
    panel.rule_x(plot.axis, frames.values(plot))
    rows = _rows(plot, panel)
    thickness = 0.7 * frames.row_height(plot) / max(len(plot.series), 1)
    keys: Keys = []
    for index, (label, lengths) in enumerate(plot.series.items()):
        drawn = panel.axes.barh(
            rows + (index - (len(plot.series) - 1) / 2) * thickness,
            [length if math.isfinite(length) else 0 for length in lengths],
            thickness,
            color=panel.palette.colour(index),
            lw=0,
        )
        keys.append((label, tuple(drawn.patches[:1])))
    return keys


def _rows(plot: Forest | Bars, panel: Panel) -> np.ndarray:
    """Writes the labels down the side, and gives the middle of each row."""
    labels, heights = frames.rows(plot, panel.frame)
    middles = np.cumsum(heights) - np.array(heights) / 2
    panel.axes.set_ylim(sum(heights) + 0.03, -0.03)
    panel.axes.spines["left"].set_visible(False)
    for label, middle in zip(labels, middles, strict=True):
        panel.text(
            label,
            (0, middle),
            (-0.08, 0),
            transform=panel.axes.get_yaxis_transform(),
            ha="right",
            va="center",
        )
    return middles


def _mark(mark: Mark | None, panel: Panel, upright: bool) -> Keys:
    if mark is None:
        return []
    rule = panel.axes.axvline if upright else panel.axes.axhline
    return [(mark.label, (rule(mark.value, color=panel.palette.muted, lw=0.8, ls=REFERENCE_DASHES[0]),))]


def _series(series: Series, panel: Panel, hue: int, turn: int) -> tuple[Artist, ...]:
    axes, x, y = panel.axes, series.x, series.y
    colour = panel.palette.muted if series.style == "reference" else panel.palette.colour(hue)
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
            look = {"ms": 2.4, "alpha": 0.5} if len(x) > CROWD else {"ms": 3.8}
            drawn += axes.plot(x, y, MARKERS[turn % len(MARKERS)], color=colour, mew=0, zorder=2.7, **look)
        case "histogram" if y:
            # Only the first is filled, so that they show through each other in grey too.
            look = {"fill": True, "alpha": 0.35, "lw": 0} if turn == 0 else {"lw": 1.2, "zorder": 2.6}
            drawn.append(axes.stairs(y, frames.edges(series), color=colour, **look))
    return tuple(drawn) or (Line2D([], [], ls=""),)
