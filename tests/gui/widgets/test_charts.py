"""Charts in the window: hovering, zooming and the theme."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QToolTip,
    QWidget,
)

from logitcheck.analysis.results import Axis, Bars, Box, Boxes, Chart, Curves, Estimate, Forest, Series
from logitcheck.gui.widgets import dialogs, theme
from logitcheck.gui.widgets.blocks import block_view
from logitcheck.gui.widgets.canvas import ChartView

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
CURVE = Curves(
    [Series("<b>", [0, 0.5, 1], [0, 0.25, 1])], Axis("Dose", (0, 1)), Axis("Risk", (0, 1), "percent")
)


def shown(user, *plots):
    figure = block_view(Chart("id", "Chart", "A chart", list(plots)), print)
    dialogs.show_sheet(user.window, "Chart", figure, width=900)
    view = figure.findChild(ChartView)
    user.qtbot.waitUntil(lambda: view.findChild(QWidget) is not None)
    return view


def place(view, x, y):
    """Where the first plot shows these values."""
    canvas = view.findChild(QWidget)
    across, up = canvas.figure.axes[0].transData.transform((x, y)) / canvas.device_pixel_ratio
    return canvas.mapToParent(QPoint(round(across), round(canvas.height() - up)))


@pytest.mark.parametrize(
    ("plot", "at", "words"),
    [
        (CURVE, (0.51, 0.26), "<b>\nDose: 0.5000\nRisk: 25.0%"),
        (
            Forest([Estimate("Age", 1), Estimate("Sex", 2.0, 1.5, 3.0)], Axis("Odds ratio", scale="log")),
            (2, 0.24),
            "Sex\nOdds ratio: 2.000 (1.500 to 3.000)",
        ),
        (Bars(["A", "B"], {"Gain": [1.5, 2.5]}, Axis()), (1, 0.08), "A\nGain: 1.500"),
        (Boxes([Box("Fit", [1, 2, 3, 4, 5])], Axis()), (0, 3), "Upper quartile: 4\nMedian: 3"),
    ],
)
def test_a_chart_gives_the_values_under_the_pointer(user, monkeypatch, plot, at, words):
    view, tips = shown(user, plot), []
    monkeypatch.setattr(QToolTip, "showText", lambda point, text, widget: tips.append(text))
    QTest.mouseMove(view.window().windowHandle(), view.mapTo(view.window(), place(view, *at)))
    user.qtbot.waitUntil(lambda: any(tips))
    text = QTextDocument()
    text.setHtml(tips[-1])
    assert words in text.toPlainText()


def test_a_chart_zooms_by_mouse_and_keys(user):
    view = shown(user, CURVE, CURVE)
    start, end = place(view, 0.2, 0.9), place(view, 0.6, 0.5)
    user.qtbot.mousePress(view, LEFT, pos=start)
    user.qtbot.mouseRelease(view, LEFT, pos=end)
    first, second = view.findChild(QWidget).figure.axes
    assert (*first.get_xlim(), *first.get_ylim()) == pytest.approx((0.2, 0.6, 0.5, 0.9), abs=0.01)
    assert second.get_xlim() == (0, 1)
    user.click("Reset the zoom of Chart")
    for key in (Key.Key_Plus, Key.Key_Right):
        user.qtbot.keyClick(view, key)
    assert view.chart.plots[0].x.limits == pytest.approx((0.29, 0.99))
    user.qtbot.keyClick(view, Key.Key_0)
    assert view.chart.plots == [CURVE, CURVE] and not user.all("Reset the zoom of Chart")


def test_charts_follow_the_theme(user):
    view = shown(user, CURVE)
    for caption, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        user.menu("View", "Theme", caption)
        canvas = view.findChild(QWidget)
        user.qtbot.waitUntil(
            lambda c=canvas, t=colours: c.grab().toImage().pixelColor(2, 2).name() == t.paper
        )
        assert QApplication.palette().window().color().name() == colours.window
