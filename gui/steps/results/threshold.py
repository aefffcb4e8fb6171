"""A slider over the fine steps of a table of thresholds."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from logitcheck.analysis.formats import cell
from logitcheck.analysis.results import Table
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import line, panel, stack
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label, tip

_ACROSS = 4


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel is the page's


class ThresholdSlider(QWidget):
    def __init__(self, table: Table, adopt: Callable[[float], object]) -> None:
        super().__init__()
        self._table = table
        steps = [float(each[0] or 0) for each in table.scan]
        start = float(table.rows[len(table.rows) // 2][0] or 0)
        slider = named(_Slider(Qt.Orientation.Horizontal), "Threshold")
        slider.setRange(0, len(steps) - 1)
        slider.setValue(min(range(len(steps)), key=lambda index: abs(steps[index] - start)))
        slider.valueChanged.connect(self._show)
        self._figures = [Label(" ", "heading") for _ in table.columns]
        grid = QGridLayout()
        for index, (column, figure) in enumerate(zip(table.columns[1:], self._figures[1:], strict=True)):
            entry = panel(Label(column.title, "muted"), figure, gap=0)
            entry.setToolTip(tip(column.help))
            grid.addWidget(entry, *divmod(index, _ACROSS))
            grid.setColumnStretch(index % _ACROSS, 1)
        self._figures[0].setFixedWidth(70)
        use = button("Use this threshold", lambda: adopt(steps[slider.value()]), "remedy")
        head = Label("Try a threshold, and see what happens in every 1,000", "strong")
        self.setLayout(stack(panel(head, line(slider, self._figures[0], use), grid, role="note", margin=12)))
        self._show(slider.value())

    def _show(self, index: int) -> None:
        for figure, value, column in zip(
            self._figures, self._table.scan[index], self._table.columns, strict=True
        ):
            figure.say(cell(value, column.kind))
