"""An embedded matplotlib chart. This module is slow to import, so it is loaded in the pool."""

from collections.abc import Callable, Iterator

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
from logitcheck.report.charts import figures, style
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


class _Canvas(FigureCanvasQTAgg):
    def draw(self) -> None:
        with style.styled():  # matplotlib reads some settings only as it paints
            super().draw()


class ChartView(QFrame):
    """Keeps the chart's room, and draws it only while it is in sight. A narrow window shrinks it."""

    zoomed = Signal(bool)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = self._whole = chart  # as shown, and as it was before any zoom
        self._inches = figures.size(chart)
        self._canvas: FigureCanvasQTAgg | None = None
        self._drawn: object = None
        self._coming: FigureCanvasQTAgg | None = None  # of a new size, and not drawn in full yet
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
        width, look = round(self._inches[0] * dpi), (self.chart, theme.is_dark())
        if self._canvas and self._canvas.width() == width:
            self._coming = None
            if self._drawn != look:
                self._drawn = look
                figures.draw(self.chart, self._canvas.figure, dark=theme.is_dark())
                self._canvas.draw_idle()
            self._canvas.move((self.width() - width) // 2, (self.height() - self._canvas.height()) // 2)
        else:
            self._coming = canvas = _Canvas(Figure(self._inches, dpi))
            canvas.resize(width, round(self._inches[1] * dpi))
            self._advance(canvas, figures.drawing(self.chart, canvas.figure, dark=theme.is_dark()), look)

    def _advance(self, canvas: FigureCanvasQTAgg, steps: Iterator[Axes], look: object) -> None:
        """One plot in each turn of the event loop, since all at once would be a pause."""
        if canvas is not self._coming:
            return
        if next(steps, None):
            QTimer.singleShot(1, self, lambda: self._advance(canvas, steps, look))
            return
        if self._canvas:
            self._canvas.deleteLater()
        self._canvas, self._drawn = canvas, look
        canvas.setParent(self)
        canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        canvas.show()
        self._place()
