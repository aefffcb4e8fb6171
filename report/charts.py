"""Charts as matplotlib figures and as image files."""

import warnings
from contextlib import AbstractContextManager
from functools import cache
from io import BytesIO
from typing import Any, Literal

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.transforms import Bbox, ScaledTranslation

from logitcheck.analysis.results import Bars, Boxes, Chart, Curves, Forest, Plot
from logitcheck.report import fonts, frames, plots
from logitcheck.report.page import TEXT_WIDTH
from logitcheck.report.panel import DARK, LIGHT, POINTS, Frame, Palette, Panel
from logitcheck.report.text import printable

ImageKind = Literal["svg", "pdf", "png"]
# Dates are left out so that the same chart gives the same bytes.
_METADATA: dict[ImageKind, dict[str, None]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
    "png": {},
}


def draw(chart: Chart, figure: Figure, dark: bool = False) -> None:
    """Fills the figure. Labels wrap to its present width, so draw again after a large change of size."""
    palette = DARK if dark else LIGHT
    chart = printable(chart)
    grid = _grid(chart, figure.get_figwidth())
    total, columns = _height(grid), len(grid[0]) if grid else 1
    remaining, top = iter(chart.plots), 1.0
    with _style(palette):
        figure.clear()
        figure.set_layout_engine("none")
        figure.set_facecolor(palette.paper)
        for row in grid:
            share = row[0].outer_height / total
            for column, frame in enumerate(row):
                cell = Bbox.from_bounds(column / columns, top - share, 1 / columns, share)
                _plot(next(remaining), Panel(figure, cell, frame, palette))
            top -= share


def size(chart: Chart, width: float = TEXT_WIDTH) -> tuple[float, float]:
    """Width and height in inches."""
    return width, _height(_grid(printable(chart), width))


def image(chart: Chart, kind: ImageKind, width: float = TEXT_WIDTH) -> bytes:
    figure, file = Figure(size(chart, width)), BytesIO()
    draw(chart, figure)
    with _style(LIGHT), warnings.catch_warnings():
        # A script that no installed font has shows as boxes, which says the same.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(file, format=kind, dpi=300, metadata=_METADATA[kind])
    return file.getvalue()


def _grid(chart: Chart, width: float) -> list[list[Frame]]:
    count = len(chart.plots)
    names = [
        name for plot in chart.plots if isinstance(plot, Forest | Bars) for name in frames.row_names(plot)
    ]
    most = (1 if max(map(fonts.width, names)) > 14 else 2) if names else 3 if width > 6 else 2
    columns = min(2 if count == 4 else count, most) or 1
    flat = [frames.frame(plot, width / columns) for plot in chart.plots]
    grid = [flat[start : start + columns] for start in range(0, count, columns)]
    for row in grid:
        # Neighbours share their top and bottom edges.
        shared = [max(getattr(frame, side) for frame in row) for side in ("top", "height", "bottom")]
        for frame in row:
            frame.top, frame.height, frame.bottom = shared
    return grid


def _height(grid: list[list[Frame]]) -> float:
    return sum(row[0].outer_height for row in grid) or 0.5


def _plot(plot: Plot, panel: Panel) -> None:
    match plot:
        case Boxes():
            keys = plots.boxes(plot, panel)
        case Curves():
            keys = plots.curves(plot, panel)
        case Forest():
            keys = plots.forest(plot, panel)
        case Bars():
            keys = plots.bars(plot, panel)
    frame, axes = panel.frame, panel.axes
    panel.text(frames.title(plot, frame), (0, 1), (0, 0.05), va="bottom", weight=600)
    labels, columns = frames.legend(plot, frame)
    if labels:
        symbols = [
            sum((drawn for label, drawn in keys if label == name), ()) for name in frames.legend_names(plot)
        ]
        corner, shift = ((1, 1), (0.12, 0)) if frame.side_legend else ((0, 0), (0, -frame.under))
        place = axes.transAxes + ScaledTranslation(*shift, axes.figure.dpi_scale_trans)
        axes.legend(
            symbols, labels, loc="upper left", ncols=columns, bbox_to_anchor=corner, bbox_transform=place
        )


def _style(palette: Palette) -> AbstractContextManager[None]:
    settings: dict[Any, Any] = {
        "font.family": _families(),
        "font.size": POINTS,
        "text.parse_math": False,  # a dollar sign in a name is a dollar sign
        "text.usetex": False,
        "text.color": palette.ink,
        "axes.edgecolor": palette.muted,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": palette.grid,
        "grid.linewidth": 0.5,
        "hatch.linewidth": 0.5,
        "legend.frameon": False,
        "legend.borderpad": 0,
        "legend.borderaxespad": 0,
        "legend.labelspacing": 0.3,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.1,
        "savefig.bbox": None,
        "svg.fonttype": "path",  # WeasyPrint reverses live Arabic and Hebrew text
        "svg.hashsalt": "logitcheck",
    }
    for axis in "xy":
        settings |= {
            f"{axis}tick.major.size": 0,
            f"{axis}tick.major.pad": 4,
            f"{axis}tick.color": palette.ink,
        }
    return matplotlib.rc_context(settings)


@cache
def _families() -> list[str]:
    for file in fonts.FILES.values():
        fontManager.addfont(file)
    installed = {font.name for font in fontManager.ttflist}
    return [fonts.FAMILY, *(family for family in fonts.FALLBACKS if family in installed)]
