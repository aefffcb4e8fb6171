"""An embedded matplotlib chart. This module is slow to import, so it is loaded in the pool."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from logitcheck.analysis.results import Chart
from logitcheck.gui.widgets import named
from logitcheck.report import charts

_DPI = 124  # a little larger than on paper, to match the window's text


def copy_chart(chart: Chart) -> None:
    QApplication.clipboard().setImage(QImage.fromData(charts.image(chart, "png")))


class ChartView(QWidget):
    """Keeps the chart's room, and draws it when it first scrolls into sight."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart = chart
        self._wanted = False
        named(self, chart.title).setAccessibleDescription(chart.alt)
        self.setFixedSize(QSize(*(round(inches * _DPI) for inches in charts.size(chart))))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._wanted:
            self._wanted = True
            QTimer.singleShot(0, self, self._draw)

    def _draw(self) -> None:
        figure = Figure(charts.size(self._chart), _DPI)
        canvas = FigureCanvasQTAgg(figure)
        canvas.setParent(self)
        canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # the wheel is the page's
        charts.draw(self._chart, figure, dark=self.palette().base().color().lightness() < 128)
        canvas.resize(self.size())
        canvas.show()
