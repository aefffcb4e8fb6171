"""An embedded matplotlib chart. This module is slow to import, so it is loaded in the pool."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from logitcheck.analysis.results import Chart
from logitcheck.gui.widgets import named
from logitcheck.report import charts

_DPI = 124  # a little larger than on paper, to match the window's text


def copy_chart(chart: Chart) -> None:
    QApplication.clipboard().setImage(QImage.fromData(charts.image(chart, "png")))


class ChartView(QWidget):
    """Keeps the chart's room, and draws it only while it is in sight. A narrow window shrinks it."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart, self._inches = chart, charts.size(chart)
        self._canvas: FigureCanvasQTAgg | None = None
        self._due = True
        named(self, chart.title).setAccessibleDescription(chart.alt)
        self.setFixedHeight(round(self._inches[1] * _DPI))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._due = True

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._due:
            self._due = False
            QTimer.singleShot(0, self, self._place)

    def _place(self) -> None:
        dpi = min(_DPI, self.width() / self._inches[0])
        width, height = (round(inches * dpi) for inches in self._inches)
        if self._canvas is None or self._canvas.width() != width:
            if self._canvas is not None:
                self._canvas.deleteLater()
            self._canvas = self._drawn(dpi)
        self._canvas.setGeometry((self.width() - width) // 2, (self.height() - height) // 2, width, height)
        self._canvas.show()

    def _drawn(self, dpi: float) -> FigureCanvasQTAgg:
        canvas = FigureCanvasQTAgg(Figure(self._inches, dpi))
        canvas.setParent(self)
        canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # the wheel is the page's
        charts.draw(self._chart, canvas.figure, dark=self.palette().base().color().lightness() < 128)
        return canvas
