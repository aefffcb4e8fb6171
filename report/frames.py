"""How much room each kind of plot and its labels need, in inches."""

import math

import numpy as np
from msgspec.structs import replace

from logitcheck.analysis.results import Bars, Boxes, Curves, Forest, Plot, Series
from logitcheck.report import fonts
from logitcheck.report.panel import EM, LINE, Frame, depth, upright_label
from logitcheck.report.scales import limits, scale

Grid = list[list[tuple[Plot, Frame]]]
# A strip that misses the foot of a page leaves its own height empty there, so strips are kept short.
MOST_ROWS = 12
KEY = 3.6  # ems of a legend entry's symbol and spacing
SIDE_LEGEND = 1.7  # the width kept for a legend beside a plot
WIDE = 4.6  # from here up there is room for it


def grid(plots: list[Plot], width: float, paged: bool = False) -> Grid:
    """On pages plots are smaller, and one of many rows is cut into several on the same scale."""
    listings = [row_names(plot) for plot in plots if isinstance(plot, Forest | Bars)]
    widest = max((fonts.width(name) for names in listings for name in names), default=0)
    most = 3 if width > 6 and not listings else 2 if width > 4 and widest <= 13 else 1
    if paged and any(len(names) > MOST_ROWS for names in listings):
        plots, most = [piece for plot in plots for piece in _pieces(plot)], 1
    columns = min(2 if len(plots) == 4 else len(plots), most) or 1
    flat = [(plot, _frame(plot, width / columns, widest, 1.75 if paged else 2.7)) for plot in plots]
    found = [flat[start : start + columns] for start in range(0, len(flat), columns)]
    for row in found:
        # Neighbours share their top and bottom edges.
        shared = [max(getattr(frame, side) for _, frame in row) for side in ("top", "height", "bottom")]
        for _, frame in row:
            frame.top, frame.height, frame.bottom = shared
    return found


def _pieces(plot: Plot) -> list[Plot]:
    if not isinstance(plot, Forest | Bars) or (count := len(row_names(plot))) <= MOST_ROWS:
        return [plot]
    step = math.ceil(count / math.ceil(count / MOST_ROWS))
    cuts = [slice(start, start + step) for start in range(0, count, step)]
    plot = replace(plot, axis=replace(plot.axis, limits=limits(plot.axis, values(plot))))
    if isinstance(plot, Forest):
        return [replace(plot, estimates=plot.estimates[cut]) for cut in cuts]
    return [
        replace(plot, labels=plot.labels[cut], series={name: part[cut] for name, part in plot.series.items()})
        for cut in cuts
    ]


def _frame(plot: Plot, width: float, widest_name: float, tallest: float) -> Frame:
    found = Frame(width, height=0)
    if isinstance(plot, Forest | Bars):
        found.left = min(EM * widest_name + 0.01, 0.62 * width) + 0.12
        found.height = sum(rows(plot, found)[1]) + 0.06
        found.right = 0.22
    else:
        axis = plot.axis if isinstance(plot, Boxes) else plot.y
        found.square = isinstance(plot, Curves) and plot.square
        found.height = min(0.7 * width, tallest) * (1 if found.square else 0.85)
        found.aspect = 1 if found.square else 2.4
        ticks = scale(axis, values(plot), found.height / EM, upright=True).labels
        # The spare digit allows for finer ticks on a figure taller than planned.
        found.left = (
            EM * (max(map(fonts.width, ticks), default=0) + 0.5)
            + depth(upright_label(axis, found.height))
            + 0.13
        )
        if width >= WIDE and legend_names(plot):
            found.right, found.side_legend = SIDE_LEGEND, True
    if isinstance(plot, Boxes):
        found.under = 0.1 + max(map(depth, box_labels(plot, found)), default=0)
    else:
        found.under = 0.25 + depth(
            fonts.wrapped((plot.x if isinstance(plot, Curves) else plot.axis).label, found.ems)
        )
    found.top += depth(title(plot, found))
    labels, columns = legend(plot, found)
    lines = math.ceil(len(labels) / columns) * (max(map(depth, labels), default=0) + 0.02)
    found.bottom = found.under + (0 if found.side_legend else lines) + 0.03
    return found


def title(plot: Plot, room: Frame) -> str:
    return fonts.wrapped(plot.title, 0.95 * room.ems)


def legend_names(plot: Plot) -> list[str]:
    if isinstance(plot, Curves):
        names = [series.label for series in plot.series if series.x]
    elif isinstance(plot, Bars):
        names = list(plot.series) if len(plot.series) > 1 and plot.labels else []
    else:
        names = [plot.mark.label] if plot.mark else []
    return list(dict.fromkeys(filter(None, names)))


def legend(plot: Plot, room: Frame) -> tuple[list[str], int]:
    """Its wrapped labels, and the most columns that they fit in."""
    ems = (room.right - 0.1) / EM if room.side_legend else room.ems
    labels = [fonts.wrapped(name, ems - KEY) for name in legend_names(plot)]
    widths = np.array([fonts.width(label) + KEY for label in labels])
    for columns in range(1 if room.side_legend else len(labels), 1, -1):
        if sum(column.max() for column in np.array_split(widths, columns)) <= ems:
            return labels, columns
    return labels, 1


def box_labels(plot: Boxes, room: Frame) -> list[str]:
    ems = min(room.ems, (room.aspect or math.inf) * room.height / EM)
    return [fonts.wrapped(box.label, ems / len(plot.boxes) - 0.5) for box in plot.boxes]


def row_names(plot: Forest | Bars) -> list[str]:
    return plot.labels if isinstance(plot, Bars) else [estimate.label for estimate in plot.estimates]


def row_height(plot: Forest | Bars) -> float:
    return max(0.155, 0.11 * len(plot.series)) if isinstance(plot, Bars) else 0.155


def rows(plot: Forest | Bars, room: Frame) -> tuple[list[str], list[float]]:
    """The wrapped label and the height of each row."""
    labels = [fonts.wrapped(name, (room.left - 0.12) / EM) for name in row_names(plot)]
    return labels, [max(row_height(plot), depth(label) + LINE / 4) for label in labels]


def values(plot: Plot) -> list[float | None]:
    """Everything that the value axis has to show."""
    if isinstance(plot, Bars):
        return [0, *(length for lengths in plot.series.values() for length in lengths)]
    if isinstance(plot, Curves):
        floor = [0] * any(series.style == "histogram" for series in plot.series)
        return [
            *floor,
            *(
                y
                for series in plot.series
                for part in (series.y, series.low, series.high)
                for y in part or ()
            ),
        ]
    mark = [plot.mark.value] if plot.mark else []
    if isinstance(plot, Boxes):
        return [*mark, *(quartile for box in plot.boxes for quartile in box.quartiles)]
    return [*mark, *(end for row in plot.estimates for end in (row.low, row.value, row.high))]


def x_values(plot: Curves) -> list[float]:
    return [x for series in plot.series for x in (edges(series) if series.style == "histogram" else series.x)]


def edges(histogram: Series) -> list[float]:
    """Its x holds the middles of the bins, or their edges where it is one longer than y."""
    x = np.array(histogram.x, dtype=float)
    if len(x) != len(histogram.y) or not len(x):
        return histogram.x
    halves = np.diff(x) / 2 if len(x) > 1 else np.array([0.05 * abs(x[0]) or 0.05])
    return [x[0] - halves[0], *(x[:-1] + halves), x[-1] + halves[-1]]
