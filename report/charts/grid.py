"""Which plots share a row, and about how much room each needs.

A chart's height must be known before it is drawn, and matplotlib does not wrap labels. These estimates
settle those two things; its constrained layout then places everything.
"""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from logitcheck.analysis.results import Bars, Boxes, Curves, Forest, Plot
from logitcheck.report import fonts
from logitcheck.report.charts.scales import limits, values
from logitcheck.report.charts.style import EM, LINE

# A strip that misses the foot of a page leaves its own height empty there, so strips are kept short.
MOST_ROWS = 12
WIDEST = 2.4  # times its height, for a plot of curves or boxes
_KEY = 3.5  # ems of a legend entry's symbol and spacing
_SIDE_LEGEND = 1.7  # the width kept for a legend beside a plot


class Cell(Struct, frozen=True):
    """A plot in its share of the chart's width."""

    plot: Plot
    width: float
    tallest: float  # for axes of curves or boxes
    names: float  # the width of the names beside a forest or bars

    @property
    def listing(self) -> bool:
        return isinstance(self.plot, Forest | Bars)

    @property
    def side_legend(self) -> bool:
        return self.width >= 4.6 and not self.listing and bool(legend_names(self.plot))

    @property
    def square(self) -> bool:
        return isinstance(self.plot, Curves) and self.plot.square

    @property
    def axes_height(self) -> float:
        if self.listing:
            return sum(self.row_heights) + 0.06
        return min(0.7 * self.width, self.tallest) * (1 if self.square else 0.85)

    @property
    def axes_width(self) -> float:
        if self.listing:
            return self._free_width
        return min(self._free_width, self.axes_height * (1 if self.square else WIDEST))

    @property
    def height(self) -> float:
        labels, columns = self.legend
        legend = math.ceil(len(labels) / columns) * (max(map(_depth, labels), default=0) + 0.03)
        return 0.07 + _depth(self.title) + self.axes_height + self.under + (0 if self.side_legend else legend)

    @property
    def under(self) -> float:
        """The depth of the horizontal axis's labels."""
        if isinstance(self.plot, Boxes):
            return 0.12 + max(map(_depth, self.box_labels), default=0)
        return 0.27 + _depth(self.x_label)

    @property
    def title(self) -> str:
        return fonts.wrapped(self.plot.title, 0.95 * (self._free_width + self.axes_width) / 2 / EM)

    @property
    def x_label(self) -> str:
        axis = self.plot.x if isinstance(self.plot, Curves) else self.plot.axis
        return fonts.wrapped(axis.label, self._free_width / EM)

    @property
    def box_labels(self) -> list[str]:
        boxes = self.plot.boxes if isinstance(self.plot, Boxes) else []
        return [fonts.wrapped(box.label, self.axes_width / EM / len(boxes) - 0.5) for box in boxes]

    @property
    def row_labels(self) -> list[str]:
        return [fonts.wrapped(name, self.names / EM) for name in row_names(self.plot)]

    @property
    def row_heights(self) -> list[float]:
        # A wrapped name has a gap around it, or its lines would pass for rows.
        least = row_height(self.plot)
        return [max(least, _depth(label) + LINE / 2) if "\n" in label else least for label in self.row_labels]

    @property
    def legend(self) -> tuple[list[str], int]:
        """Its wrapped labels, and the most columns that they fit in."""
        ems = (_SIDE_LEGEND - 0.1 if self.side_legend else self._free_width + 0.3) / EM
        labels = [fonts.wrapped(name, ems - _KEY) for name in legend_names(self.plot)]
        widths = np.array([fonts.width(label) + _KEY for label in labels])
        for columns in range(1 if self.side_legend else len(labels), 1, -1):
            if sum(column.max() for column in np.array_split(widths, columns)) <= ems:
                return labels, columns
        return labels, 1

    @property
    def _free_width(self) -> float:
        if self.listing:
            return self.width - self.names - 0.3
        return self.width - 0.65 - (_SIDE_LEGEND if self.side_legend else 0)


def grid(plots: list[Plot], width: float, paged: bool = False) -> list[list[Cell]]:
    """On pages plots are smaller, and one of many rows is cut into several on the same scale."""
    listings = [row_names(plot) for plot in plots if isinstance(plot, Forest | Bars)]
    widest = max((fonts.width(name) for names in listings for name in names), default=0)
    most = 3 if width > 6 and not listings else 2 if width > 4 and widest <= 13 else 1
    if paged and any(len(names) > MOST_ROWS for names in listings):
        plots, most = [piece for plot in plots for piece in _pieces(plot)], 1
    columns = min(2 if len(plots) == 4 else len(plots), most) or 1
    names = min(EM * widest + 0.01, 0.62 * width / columns)
    cells = [Cell(plot, width / columns, tallest=1.75 if paged else 2.7, names=names) for plot in plots]
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]


def height(rows: list[list[Cell]]) -> float:
    return sum(max(cell.height for cell in row) for row in rows) or 0.5


def squeezed(row: list[Cell], inches: float) -> list[Cell]:
    """The row with its axes shortened or stretched, so that it is about so high."""
    tallest = max(cell.axes_height for cell in row) + inches - height([row])
    return [replace(cell, tallest=tallest) for cell in row]


def row_names(plot: Plot) -> list[str]:
    if isinstance(plot, Forest):
        return [estimate.label for estimate in plot.estimates]
    return plot.labels if isinstance(plot, Bars) else []


def row_height(plot: Plot) -> float:
    return max(0.155, 0.11 * len(plot.series)) if isinstance(plot, Bars) else 0.155


def legend_names(plot: Plot) -> list[str]:
    if isinstance(plot, Curves):
        names = [series.label for series in plot.series if series.x]
    elif isinstance(plot, Bars):
        names = list(plot.series) if len(plot.series) > 1 and plot.labels else []
    else:
        names = [plot.mark.label] if plot.mark else []
    return list(dict.fromkeys(filter(None, names)))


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


def _depth(text: str) -> float:
    return LINE * len(text.splitlines())
