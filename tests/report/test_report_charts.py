from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from logitcheck.analysis.results import Axis, Bars, Boxes, Curves, Estimate, Forest, Mark, Series
from logitcheck.report import fonts
from logitcheck.report.charts import figures
from logitcheck.report.charts.style import styled
from logitcheck.report.charts.svg import svg

LONG = [
    f"Systolic blood pressure measured at the second visit after admission to ward no {n}" for n in range(60)
]
NAN, INF = float("nan"), float("inf")


def drawn(chart, pixels=670, dark=False):
    figure = Figure(figures.size(chart, pixels / 100), dpi=100)
    FigureCanvasAgg(figure)
    figures.draw(chart, figure, dark)
    with styled():
        figure.canvas.draw()
    return figure


def ticks(ruler):
    """The labels of those within the axis, which are the ones drawn."""
    low, high = sorted(ruler.get_view_interval())
    placed = zip(ruler.get_ticklocs(), ruler.get_ticklabels(), strict=True)
    return [label for place, label in placed if low <= float(f"{place:.12g}") <= high]


def labels(figure):
    found = []
    for axes in figure.axes:
        found += [*ticks(axes.xaxis), *ticks(axes.yaxis), axes.xaxis.label, axes.yaxis.label]
        found += [child for child in axes.get_children() if isinstance(child, Text)]  # the title
        found += axes.get_legend().get_texts() if axes.get_legend() else []
    return [text for text in found if text.get_text()]


def misplaced(figure):
    """Labels that are clipped, and pairs that overlap."""
    extents = {text: text.get_window_extent().padded(-0.6) for text in labels(figure)}
    assert len(extents) > 5
    clipped = [text for text, box in extents.items() if figure.bbox.count_contains(box.corners()) < 4]
    return clipped + [(a, b) for a, b in combinations(extents, 2) if extents[a].overlaps(extents[b])]


@pytest.mark.parametrize("pixels", [325, 500, 1100])
@pytest.mark.parametrize("case", ["forest", "extreme", "curves", "boxes", "bars", "grid"])
def test_no_label_is_clipped_or_overlaps_another(samples, case, pixels):
    plots = {
        "forest": [samples.forest(LONG[:14])],
        "extreme": [samples.forest(samples.awkward, reach=1e6)],
        "curves": [samples.curves(LONG[0])],
        "boxes": [samples.boxes(LONG[0])],
        "bars": [samples.bars(LONG[:3])],
        "grid": [samples.curves(), samples.boxes(), samples.curves()],
    }[case]
    assert misplaced(drawn(samples.chart(*plots), pixels)) == []


def test_two_plots_can_be_compact(samples):
    (figure,) = figures.strips(samples.chart(samples.curves(), samples.curves(LONG[0])), 6.7, height=2.3)
    FigureCanvasAgg(figure).draw()
    assert (figure.get_figheight(), misplaced(figure)) == (2.3, [])
    assert min(axes.bbox.height for axes in figure.axes) > 1.1 * figure.dpi


@pytest.mark.parametrize("name", ["العمر", "גיל = 12", "आयु", "อายุ"])
def test_only_labels_that_need_shaping_are_outlined(samples, name):
    (figure,) = figures.strips(samples.chart(samples.forest([name, "年龄", "Âge"])), 6.7)
    root = ElementTree.fromstring(svg(figure))
    assert {text.text for text in root.findall(".//{*}text") if not text.text[0].isdigit()} == {
        "年龄",
        "Âge",
        "Odds ratio",
    }
    assert len([path for path in root.findall(".//{*}path") if path.get("fill") == "#1c2530"]) == 1


@pytest.mark.parametrize("name", ["$x$ and $y", "_leading", r"$\frac$"])
def test_names_stay_text_on_axes_and_in_legends(samples, name):
    shown = labels(drawn(samples.chart(samples.curves(name), samples.forest([name]))))
    assert [text.get_parse_math() for text in shown if text.get_text() == name] == [False, False]


@pytest.mark.parametrize(
    ("axis", "values", "expected"),
    [
        (Axis(scale="log"), [0.2, 5], ["0.2", "0.3", "0.5", "0.7", "1", "1.5", "2", "3", "5"]),
        (Axis(scale="log"), [1e-6, 1e6], ["10⁻⁶", "0.0001", "0.01", "1", "100", "10,000", "1,000,000"]),
        (
            Axis(scale="log"),
            [1.001, 1.004],
            ["1.001", "1.0015", "1.002", "1.0025", "1.003", "1.0035", "1.004"],
        ),
        (Axis(scale="percent", limits=(0, 1)), [], ["0%", "20%", "40%", "60%", "80%", "100%"]),
        (Axis(), [-2000, 1000], ["−2,000", "−1,500", "−1,000", "−500", "0", "500", "1,000"]),
        (Axis(), [0.5, 0.5], ["0.46", "0.48", "0.50", "0.52", "0.54"]),
    ],
)
def test_ticks_read_plainly(samples, axis, values, expected):
    (axes,) = drawn(samples.chart(Forest([Estimate("a", value) for value in values], axis))).axes
    assert [label.get_text() for label in ticks(axes.xaxis)] == expected


@pytest.mark.parametrize(
    "plot",
    [
        Forest([], Axis(scale="log")),
        Forest(
            [Estimate("a", 1e300, 0, INF), Estimate("b", NAN), Estimate("c", 2, 1.5)],
            Axis(scale="log"),
            Mark(1),
        ),
        Curves(
            [Series("flat", [1, 1], [0, 0]), Series("none", [], [], "histogram")], Axis(limits=(1, 1)), Axis()
        ),
        Curves(
            [Series("band", [1e-20, 2e-20], [], "band", [0, 1e30], [NAN, 2e30])], Axis(), Axis(scale="log")
        ),
        Bars(["a"], {"only": [NAN]}, Axis()),
        Boxes([], Axis()),
    ],
)
def test_degenerate_plots_have_finite_axes(samples, plot):
    (axes,) = drawn(samples.chart(plot)).axes
    assert np.isfinite(axes.viewLim.bounds).all()
    assert not {"nan", "inf"} & {text.get_text() for text in labels(axes.figure)}


def test_an_interval_beyond_the_axis_ends_in_an_arrow(samples):
    plot = Forest([Estimate("a", 2, 0.9, 50)], Axis(limits=(0.5, 4), scale="log"))
    (axes,) = drawn(samples.chart(plot)).axes
    assert [list(line.get_xdata()) for line in axes.lines if line.get_marker() in "<>"] == [[4]]


def test_a_long_forest_splits_into_strips_that_line_up(samples):
    names = ["short", *LONG[1:20], *map(str, range(40))]
    axes = [strip.axes[0] for strip in figures.strips(samples.chart(samples.forest(names)), 6.7)]
    assert len(axes) == 5
    assert len({(each.get_xlim(), round(each.get_position().x0, 6)) for each in axes}) == 1
    assert set(names) <= {text.get_text() for each in axes for text in ticks(each.yaxis)}


def test_too_long_a_label_keeps_both_its_ends():
    lines = fonts.wrapped(LONG[59], 8).splitlines()
    assert (lines[0], lines[-1][0], lines[-1][-5:]) == ("Systolic blood", "…", "no 59")
    assert max(map(fonts.width, lines)) <= 8


def test_dark_charts_have_light_text(samples):
    figure = drawn(samples.chart(samples.curves()), dark=True)
    assert max(figure.get_facecolor()[:3]) < 0.2
    assert {text.get_color() for text in labels(figure)} == {"#e6e9ed"}


def test_images(samples):
    chart = samples.chart(samples.forest(samples.awkward))
    png = Image.open(BytesIO(figures.image(chart, "png")))
    assert (png.width, round(png.info["dpi"][0])) == (2010, 300)
    assert figures.image(chart, "pdf").startswith(b"%PDF")
    assert b"<text" not in figures.image(chart, "svg")
