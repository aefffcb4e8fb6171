"""Limits and ticks that read plainly, whatever the values."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from matplotlib.ticker import Formatter, Locator, LogLocator, MaxNLocator

from logitcheck.analysis.formats import fixed, number
from logitcheck.analysis.results import Axis, Bars, Boxes, Curves, Plot, Series
from logitcheck.report import fonts

# Ratios beyond this say nothing more, and would squeeze the rest of a plot into a line.
EXTREME = 1e12


def values(plot: Plot) -> list[float | None]:
    """Everything that the value axis has to show."""
    if isinstance(plot, Bars):
        return [0, *(length for lengths in plot.series.values() for length in lengths)]
    if isinstance(plot, Curves):
        floor = [0 for series in plot.series if series.style == "histogram"]
        parts = [part for series in plot.series for part in (series.y, series.low, series.high) if part]
        return [*floor, *(y for part in parts for y in part)]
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


def limits(axis: Axis, values: Iterable[float | None]) -> tuple[float, float]:
    """The axis's own limits, or else a little more than the values need."""
    log = axis.scale == "log"
    if (
        axis.limits
        and axis.limits[0] < axis.limits[1] < math.inf
        and axis.limits[0] > (0 if log else -math.inf)
    ):
        return axis.limits
    shown = np.array(list(values), dtype=float)
    shown = shown[np.isfinite(shown)]
    if log:
        shown = np.log10(shown[shown > 0].clip(1 / EXTREME, EXTREME))
    low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 1.0)
    flat = high - low <= 1e-9 * abs(high)
    margin = (0.3 if log else 0.1 * abs(high) or 0.1) if flat else 0.05 * (high - low)
    if log:
        return 10 ** (low - margin), 10 ** (high + margin)
    return low - margin, high + margin


class PlainFormatter(Formatter):
    """Numbers as the tables write them, with no offset or multiplier at the end of the axis."""

    def __init__(self, axis: Axis) -> None:
        self._scale = axis.scale

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        if self._scale == "log":
            return [_shortest(value) for value in values]
        factor, unit = (100, "%") if self._scale == "percent" else (1, "")
        shown = [factor * float(value) for value in values]
        step = shown[1] - shown[0] if len(shown) > 1 else 1
        decimals = max(-math.floor(math.log10(step) + 1e-6), 0)
        if 1e-5 < max(map(abs, shown), default=1) < 1e7:
            return [fixed(value, decimals) + unit for value in shown]
        return [_shortest(round(value, decimals)) + unit for value in shown]


def locator(axis: Axis, low: float, high: float, ems: float, upright: bool) -> Locator:
    """The finest whose labels have room along an axis so many ems long."""
    most = int(np.clip(ems / (1.7 if upright else 3), 2, 9))
    spread = np.log10 if axis.scale == "log" else np.asarray
    for candidate in _locators(axis, low, high, most):
        ticks = [tick for tick in candidate.tick_values(low, high) if low <= tick <= high]
        sizes = np.array(
            [0.8 if upright else fonts.width(x) for x in PlainFormatter(axis).format_ticks(ticks)]
        )
        gaps = ems * np.diff(spread(ticks)) / (spread(high) - spread(low))
        if len(ticks) <= most + 1 and (gaps > (sizes[1:] + sizes[:-1]) / 2 + 0.7).all():
            break
    return candidate


def _locators(axis: Axis, low: float, high: float, most: int) -> Iterator[Locator]:
    """From fine to coarse."""
    if axis.scale == "log" and high / low >= 4:
        # With room for any number of ticks a LogLocator skips none, so 1, the ratio of no difference, stays.
        for multiples in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3):
            yield LogLocator(subs=multiples, numticks=1000)
        for decades in range(1, 16):
            yield LogLocator(base=10.0**decades, numticks=1000)
    else:
        for bins in range(most, 0, -1):
            yield MaxNLocator(bins, steps=[1, 2, 5, 10])


def _shortest(value: float) -> str:
    digits = len(f"{abs(value):.8e}".split("e")[0].replace(".", "").rstrip("0"))
    return number(value, max(digits, 1)).removeprefix("1×")
