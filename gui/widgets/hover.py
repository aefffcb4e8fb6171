"""The values under the pointer in a plot, in words."""

import numpy as np
from matplotlib.axes import Axes

from logitcheck.analysis.formats import cell
from logitcheck.analysis.results import Axis, Bars, Boxes, Curves, Forest, Plot

_REACH = 0.5  # inches
_QUARTILES = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]


def reading(plot: Plot, axes: Axes, pixel: np.ndarray) -> str:
    x, y = axes.transData.inverted().transform(pixel)
    if isinstance(plot, Curves):
        return _nearest_point(plot, axes, pixel)
    if isinstance(plot, Boxes):
        if not 0 <= round(x) < len(plot.boxes):
            return ""
        box = plot.boxes[round(x)]
        lines = [
            f"{name}: {_value(each, plot.axis)}" for name, each in zip(_QUARTILES, box.quartiles, strict=True)
        ]
        return "\n".join([box.label, *reversed(lines)])
    rows = axes.get_yticks()
    return _row(plot, int(np.abs(rows - y).argmin())) if len(rows) else ""


def _row(plot: Forest | Bars, index: int) -> str:
    if isinstance(plot, Forest):
        row = plot.estimates[index]
        return f"{row.label}\n{_stated(plot.axis, row.value, row.low, row.high)}"
    lines = [
        f"{name or plot.axis.label}: {_value(each[index], plot.axis)}" for name, each in plot.series.items()
    ]
    return "\n".join([plot.labels[index], *lines])


def _nearest_point(plot: Curves, axes: Axes, pixel: np.ndarray) -> str:
    nearest, words = _REACH * axes.figure.dpi, ""
    for series in plot.series:
        if not series.y or (series.style == "band" and len(plot.series) > 1):
            continue
        x = np.array(series.x, float)
        x = x if len(x) == len(series.y) else (x[1:] + x[:-1]) / 2  # a histogram may give its edges
        offsets = axes.transData.transform(np.column_stack([x, series.y])) - pixel
        distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
        if distances[index := int(distances.argmin())] < nearest:
            nearest = distances[index]
            low, high = (ends[index] if ends else None for ends in (series.low, series.high))
            lines = [series.label, _stated(plot.x, x[index]), _stated(plot.y, series.y[index], low, high)]
            words = "\n".join(filter(None, lines))
    return words


def _stated(axis: Axis, value: float, low: float | None = None, high: float | None = None) -> str:
    interval = "" if low is None and high is None else f" ({_value(low, axis)} to {_value(high, axis)})"
    return f"{axis.label or 'Value'}: {_value(value, axis)}{interval}"


def _value(value: float | None, axis: Axis) -> str:
    return cell(value, "percent" if axis.scale == "percent" else "number")
