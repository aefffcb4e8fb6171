"""Charts as matplotlib figures and as image files."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from io import BytesIO
from typing import Any, Literal

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager
from matplotlib.transforms import Bbox

from logitcheck.analysis.results import Bars, Boxes, Chart, Curves, Forest, Plot
from logitcheck.report import fonts, frames, plots
from logitcheck.report.page import TEXT_WIDTH
from logitcheck.report.panel import DARK, LIGHT, POINTS, Palette, Panel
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
    _fill(figure, frames.grid(printable(chart).plots, figure.get_figwidth()), DARK if dark else LIGHT)


def size(chart: Chart, width: float = TEXT_WIDTH) -> tuple[float, float]:
    """Width and height in inches."""
    return width, _height(frames.grid(printable(chart).plots, width))


def image(chart: Chart, kind: ImageKind) -> bytes:
    figure = Figure(size(chart))
    draw(chart, figure)
    return encoded(figure, kind)


def strips(chart: Chart, width: float) -> list[Figure]:
    """The chart as short figures, between which a page may break."""
    rows = frames.grid(printable(chart).plots, width, paged=True)
    return [_fill(Figure((width, _height([row]))), [row], LIGHT) for row in rows]


def encoded(figure: Figure, kind: ImageKind) -> bytes:
    file = BytesIO()
    with printing():
        figure.savefig(file, format=kind, dpi=300, metadata=_METADATA[kind])
    return file.getvalue()


@contextmanager
def printing() -> Iterator[None]:
    with _style(LIGHT), warnings.catch_warnings():
        # A script that no installed font has shows as boxes, which says the same.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@cache
def font_files(weight: int | str) -> list[str]:
    """In the order in which they are searched for a character."""
    return [findfont(FontProperties(family=[family], weight=weight)) for family in _families()]


def _fill(figure: Figure, grid: frames.Grid, palette: Palette) -> Figure:
    top = 1.0
    with _style(palette):
        figure.clear()
        figure.set_layout_engine("none")
        figure.set_facecolor(palette.paper)
        for row in grid:
            share = _height([row]) / _height(grid)
            for column, (plot, frame) in enumerate(row):
                across = frame.width / figure.get_figwidth()
                cell = Bbox.from_bounds(column * across, top - share, across, share)
                _plot(plot, Panel(figure, cell, frame, palette))
            top -= share
    return figure


def _height(grid: frames.Grid) -> float:
    return sum(row[0][1].outer_height for row in grid) or 0.5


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
        place = panel.shifted(axes.transAxes, shift)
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
        "legend.frameon": False,
        "legend.borderpad": 0,
        "legend.borderaxespad": 0,
        "legend.labelspacing": 0.3,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.1,
        "savefig.bbox": None,
        "svg.fonttype": "path",  # whoever opens the file may lack the font
        "svg.hashsalt": "logitcheck",
    }
    return matplotlib.rc_context(settings)


@cache
def _families() -> list[str]:
    for file in fonts.FILES.values():
        fontManager.addfont(file)
    # Fallbacks lack the semibold weight, and their nearest will do without a remark on the terminal.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    if len(_installed_fallbacks()) < 2:
        # matplotlib lists the system's fonts once for good, and so misses one installed to mend the boxes.
        for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
            with suppress(OSError, RuntimeError, NotImplementedError):
                fontManager.addfont(path)
    return [fonts.FAMILY, *_installed_fallbacks()]


def _installed_fallbacks() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [family for family in fonts.FALLBACKS if family in installed]
