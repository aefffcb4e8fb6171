"""A thumbnail of a number column."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.formats import label, number
from logitcheck.gui.widgets import named

_BINS = 24


def _short(value: float) -> str:
    return label(value) if value.is_integer() and abs(value) < 1e7 else number(value)


class Histogram(QWidget):
    def __init__(self, values: np.ndarray) -> None:
        """At least one value, and none missing."""
        super().__init__()
        low, high = float(values.min()), float(values.max())
        whole = high - low < _BINS and bool((values == values.round()).all())
        bins = int(high - low) + 1 if whole else _BINS
        places = ((values - low) / ((high - low) or 1) * bins).astype(int).clip(0, bins - 1)
        self._counts = np.bincount(places, minlength=bins).tolist()
        self._ends = _short(low), _short(high)
        named(self, f"Histogram from {self._ends[0]} to {self._ends[1]}").setFixedHeight(84)

    def paintEvent(self, event: QPaintEvent) -> None:
        floor = self.height() - self.fontMetrics().height() - 2
        width, tallest = self.width() / len(self._counts), max(self._counts)
        with QPainter(self) as painter:
            for index, count in enumerate(self._counts):
                height = max(floor * count / tallest, 2) if count else 0  # a lone outlier must show
                bar = QRectF(index * width, floor - height, width - 2, height)
                painter.fillRect(bar, self.palette().accent())
            painter.setPen(self.palette().placeholderText().color())
            sides = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
            for end, side in zip(self._ends, sides, strict=True):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, end)
