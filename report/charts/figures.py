"""Charts as matplotlib figures and as image files."""

from collections.abc import Iterator
from io import BytesIO
from typing import Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from logitcheck.analysis.results import Chart
from logitcheck.report.charts import grid, plots
from logitcheck.report.charts.grid import Cell
from logitcheck.report.charts.style import DARK, LIGHT, Palette, styled
from logitcheck.report.page import TEXT_WIDTH
from logitcheck.report.text import printable

ImageKind = Literal["svg", "pdf", "png"]
# Dates are left out so that the same chart gives the same bytes.
_METADATA: dict[ImageKind, dict[str, None]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
    "png": {},
}


def size(chart: Chart, width: float = TEXT_WIDTH) -> tuple[float, float]:
    """Width and height in inches."""
    return width, grid.height(grid.grid(printable(chart).plots, width))


def draw(chart: Chart, figure: Figure, dark: bool = False) -> None:
    """Fills the figure, with one Axes for each plot. It is laid out for its present size."""
    for _ in drawing(chart, figure, dark):
        pass


def drawing(chart: Chart, figure: Figure, dark: bool = False) -> Iterator[Axes]:
    """The same a plot at a time, so that a window can answer its user in between."""
    return _filling(figure, grid.grid(printable(chart).plots, figure.get_figwidth()), DARK if dark else LIGHT)


def strips(chart: Chart, width: float, height: float | None = None) -> list[Figure]:
    """The chart as short figures, between which a page may break. A height makes each that high."""
    rows = grid.grid(printable(chart).plots, width, paged=True)
    if height:
        rows = [grid.squeezed(row, height) for row in rows]
    figures = [Figure((width, height or grid.height([row]))) for row in rows]
    listings = []
    for figure, row in zip(figures, rows, strict=True):
        axes, *others = _filling(figure, [row], LIGHT)
        if row[0].listing and not others:
            listings.append(axes)
    # The strips of one forest are read as one plot, so they line up.
    places = [axes.get_position() for axes in listings]
    for axes, place in zip(listings, places, strict=True):
        left, right = max(each.x0 for each in places), min(each.x1 for each in places)
        axes.set_position((left, place.y0, right - left, place.height))
    return figures


def image(chart: Chart, kind: ImageKind) -> bytes:
    figure = Figure(size(chart))
    draw(chart, figure)
    return encoded(figure, kind)


def encoded(figure: Figure, kind: ImageKind, live_text: bool = False) -> bytes:
    """Text in an SVG is outlined unless it is to be live, since whoever opens the file may lack the font."""
    file = BytesIO()
    with styled(), rc_context({"svg.fonttype": "none" if live_text else "path"}):
        figure.savefig(file, format=kind, dpi=300, metadata=_METADATA[kind])
    return file.getvalue()


def _filling(figure: Figure, rows: list[list[Cell]], palette: Palette) -> Iterator[Axes]:
    figure.clear()
    figure.set_facecolor(palette.paper)
    if not rows:
        return
    cells = [cell for row in rows for cell in row]
    heights = [max(cell.axes_height for cell in row) for row in rows]
    places = figure.add_gridspec(len(rows), len(rows[0]), height_ratios=heights)
    for index, cell in enumerate(cells):
        with styled(palette):
            axes = figure.add_subplot(places[index])
            plots.draw(cell, axes, palette)
            # Ticks are made on demand. Asking now moves that work from the layout to this step.
            axes.get_xticklabels()
            axes.get_yticklabels()
        yield axes
    with styled(palette):
        # Run once, not installed in the figure, where it would run again at every paint and save.
        ConstrainedLayoutEngine(w_pad=0.04, h_pad=0.04, wspace=0.08, hspace=0.03).execute(figure)
    # Shapes come last: they only shrink the axes, and the layout misjudges the margins of shaped ones.
    for cell, axes in zip(cells, figure.axes, strict=True):
        if cell.square:
            axes.set_box_aspect(1)
        elif not cell.listing and axes.bbox.width > grid.WIDEST * axes.bbox.height:
            axes.set_box_aspect(1 / grid.WIDEST)
