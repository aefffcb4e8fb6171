"""A plot under other limits. Ticks are chosen when a plot is drawn, so zooming draws it again."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from msgspec.structs import replace

from logitcheck.analysis.results import Axis, Boxes, Curves, Plot

_NARROWEST, _FURTHEST = 1e-6, 1e15  # beyond these, ticks cannot be told apart or written


def framed(plot: Plot, axes: Axes, frame: Bbox) -> Plot:
    """What lies within a frame, given in the figure's pixels. Axes of names stay whole."""
    across, up = np.sort(axes.transData.inverted().transform(frame.get_points()), axis=0).T.tolist()
    if isinstance(plot, Curves):
        return replace(plot, x=_limited(plot.x, *across), y=_limited(plot.y, *up))
    return replace(plot, axis=_limited(plot.axis, *(up if isinstance(plot, Boxes) else across)))


def scaled(frame: Bbox, factor: float, centre: np.ndarray) -> Bbox:
    return Bbox(centre + (frame.get_points() - centre) * factor)


def _limited(axis: Axis, low: float, high: float) -> Axis:
    size = max(abs(low), abs(high))
    usable = high - low > _NARROWEST * size and 1 / _FURTHEST < size < _FURTHEST
    return replace(axis, limits=(low, high)) if usable else axis
