"""An embedded matplotlib chart. This module is slow to import, so it is loaded in the pool."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QRubberBand, QToolTip

from logitcheck.analysis.results import Chart
from logitcheck.gui.widgets import hover, theme, zoom
from logitcheck.gui.widgets.properties import named, styled
from logitcheck.gui.widgets.text import tip
from logitcheck.report.charts import figures
from logitcheck.report.text import printable

_DPI = 124  # a little larger than on paper, to match the window's text
_STEP = 0.7  # of a key or a notch of the wheel
_Key = Qt.Key
_ZOOMS: dict[int, float] = {_Key.Key_Plus: _STEP, _Key.Key_Equal: _STEP, _Key.Key_Minus: 1 / _STEP}
_PANS: dict[int, tuple[float, float]] = {
    _Key.Key_Left: (-0.2, 0),
    _Key.Key_Right: (0.2, 0),
    _Key.Key_Up: (0, 0.2),
    _Key.Key_Down: (0, -0.2),
}


def copy_chart(chart: Chart) -> None:
    QApplication.clipboard().setImage(QImage.fromData(figures.image(chart, "png")))


class ChartView(QFrame):
    """Keeps the chart's room, and draws it only while it is in sight. A narrow window shrinks it."""

    zoomed = Signal(bool)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = self._whole = chart  # as shown, and as it was before any zoom
        self._inches = figures.size(chart)
        self._canvas: FigureCanvasQTAgg | None = None
        self._drawn: object = None
        self._due = True
        self._drag: tuple[QPoint, QRubberBand] | None = None
        named(styled(self, "chart"), chart.title).setAccessibleDescription(chart.alt)
        self.setFixedHeight(round(self._inches[1] * _DPI) + 2)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMouseTracking(True)

    def reset(self) -> None:
        self._show(self._whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._due = True

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # another theme
            self._due = True
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._due:
            self._due = False
            QTimer.singleShot(0, self, self._place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._drag:
            self._drag = event.position().toPoint(), QRubberBand(QRubberBand.Shape.Rectangle, self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._drag:
            start, band = self._drag
            band.setGeometry(QRect(start, point).normalized())
            band.show()
        else:
            QToolTip.showText(event.globalPosition().toPoint(), tip(self._reading(point)), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            (start, band), self._drag = self._drag, None
            band.deleteLater()
            end = event.position().toPoint()
            if self._canvas and (end - start).manhattanLength() > QApplication.startDragDistance():
                box = Bbox(np.sort([self._pixel(start), self._pixel(end)], axis=0))
                self._reframe(lambda room: Bbox.intersection(room, box))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._canvas and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            pixel, factor = self._pixel(event.position().toPoint()), _STEP ** (event.angleDelta().y() / 120)
            self._reframe(lambda room: zoom.scaled(room, factor, pixel) if room.contains(*pixel) else None)
        else:
            event.ignore()  # the plain wheel is the page's

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ZOOMS:
            self._reframe(lambda room: zoom.scaled(room, _ZOOMS[key], room.get_points().mean(axis=0)))
        elif key in _PANS and self.chart is not self._whole:
            self._reframe(lambda room: room.translated(*np.multiply(room.size, _PANS[key])))
        elif key in (_Key.Key_0, _Key.Key_Escape):
            self.reset()
        else:
            super().keyPressEvent(event)

    @property
    def _axes(self) -> list[Axes]:
        """One for each plot, once they are drawn."""
        return self._canvas.figure.axes if self._canvas else []

    def _pixel(self, point: QPoint) -> np.ndarray:
        """matplotlib counts the screen's own pixels, from the bottom."""
        assert self._canvas
        return np.array(self._canvas.mouseEventCoords(self._canvas.mapFromParent(point)))

    def _reading(self, point: QPoint) -> str:
        for index, axes in enumerate(self._axes):
            if axes.bbox.contains(*(pixel := self._pixel(point))):
                return hover.reading(printable(self._whole.plots[index]), axes, pixel)
        return ""

    def _reframe(self, frame_for: Callable[[Bbox], Bbox | None]) -> None:
        plots = list(self.chart.plots)
        for index, axes in enumerate(self._axes):
            if (frame := frame_for(axes.bbox.frozen())) is not None:
                plots[index] = zoom.framed(plots[index], axes, frame)
        if plots != self.chart.plots:
            self._show(replace(self.chart, plots=plots))

    def _show(self, chart: Chart) -> None:
        self.chart = chart
        self._place()
        self.zoomed.emit(chart is not self._whole)

    def _place(self) -> None:
        dpi = min(_DPI, self.contentsRect().width() / self._inches[0])
        width, height = (round(inches * dpi) for inches in self._inches)
        canvas = self._canvas
        if canvas is None or canvas.width() != width:
            if canvas is not None:
                canvas.deleteLater()
            self._canvas = canvas = FigureCanvasQTAgg(Figure(self._inches, dpi))
            self._drawn = None
            canvas.setParent(self)
            canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        if self._drawn != (wanted := (self.chart, theme.is_dark())):
            self._drawn = wanted
            figures.draw(self.chart, canvas.figure, dark=theme.is_dark())
            canvas.draw_idle()
        canvas.setGeometry((self.width() - width) // 2, (self.height() - height) // 2, width, height)
        canvas.show()
