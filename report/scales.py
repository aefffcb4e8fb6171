"""Limits and ticks that read plainly, whatever the values."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from logitcheck.analysis.formats import fixed, number
from logitcheck.analysis.results import Axis
from logitcheck.report import fonts

# Ratios beyond this say nothing more, and would squeeze the rest of a plot into a line.
EXTREME = 1e12


class Scale(NamedTuple):
    low: float
    high: float
    ticks: list[float]
    labels: list[str]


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


def scale(axis: Axis, values: Iterable[float | None], ems: float, upright: bool) -> Scale:
    """With as many ticks as have room along an axis so many ems long."""
    low, high = limits(axis, values)
    for most in range(min(max(int(ems / (1.7 if upright else 3)), 2), 9), 1, -1):
        ticks = _log_ticks(low, high, most) if axis.scale == "log" else _even_ticks(low, high, most)
        labels = _labels(ticks, axis)
        places = np.log10([low, *ticks, high]) if axis.scale == "log" else np.array([low, *ticks, high])
        gaps = np.diff(places[1:-1]) / (places[-1] - places[0]) * ems
        widths = np.array([0.8 if upright else fonts.width(label) for label in labels])
        if (gaps > (widths[1:] + widths[:-1]) / 2 + 0.7).all():
            break
    return Scale(low, high, ticks, labels)


def _even_ticks(low: float, high: float, most: int) -> list[float]:
    slack = 1e-9 * (high - low)
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [float(tick) for tick in ticks if low - slack <= tick <= high + slack]


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    if high / low < 4:
        return _even_ticks(low, high, most)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    patterns = [((1, 1.5, 2, 3, 5, 7), 1), ((1, 2, 5), 1), ((1, 3), 1)]
    # Strides count from zero, so that 1, the ratio of no difference, keeps its tick.
    for multiples, stride in [*patterns, *(((1,), stride) for stride in range(1, len(powers) + 1))]:
        ticks = [multiple * 10.0**power for power in powers if power % stride == 0 for multiple in multiples]
        ticks = [tick for tick in ticks if low <= tick <= high]
        if len(ticks) <= most:
            break
    return ticks


def _labels(ticks: list[float], axis: Axis) -> list[str]:
    if axis.scale == "log":
        return [_shortest(tick) for tick in ticks]
    values = [100 * tick for tick in ticks] if axis.scale == "percent" else ticks
    step = values[1] - values[0] if len(values) > 1 else 1
    decimals = max(-math.floor(math.log10(step) + 1e-6), 0)
    plain = 1e-5 < max(map(abs, values), default=1) < 1e7
    unit = "%" if axis.scale == "percent" else ""
    return [
        (fixed(value, decimals) if plain else _shortest(round(value, decimals))) + unit for value in values
    ]


def _shortest(value: float) -> str:
    digits = len(f"{abs(value):.8e}".split("e")[0].replace(".", "").rstrip("0"))
    return number(value, max(digits, 1)).removeprefix("1×")
