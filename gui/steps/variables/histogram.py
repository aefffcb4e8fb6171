"""A thumbnail of a number column."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.recode import as_number
from logitcheck.analysis.formats import label, number
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.workers.pool import Worker

_BINS = 24


def _short(value: float) -> str:
    return label(value) if value.is_integer() and abs(value) < 1e7 else number(value)


def finite_values(dataset: Dataset, name: str) -> np.ndarray:
    values = as_number(dataset, name).to_numpy()
    return values[np.isfinite(values)]


def _binned(values: np.ndarray) -> tuple[list[int], list[str]]:
    """The count in each bar, and the two ends."""
    if not len(values):
        return [], []
    low, high = float(values.min()), float(values.max())
    whole = high - low < _BINS and bool((values == values.round()).all())
    bins = int(high - low) + 1 if whole else _BINS
    places = ((values - low) / ((high - low) or 1) * bins).astype(int).clip(0, bins - 1)
    return np.bincount(places, minlength=bins).tolist(), [_short(low), _short(high)]


class Histogram(QWidget):
    """Keeps its room while the pool counts."""

    def __init__(self, dataset: Dataset, name: str) -> None:
        super().__init__()
        self._counts: list[int] = []
        self.setFixedHeight(84)
        Worker(self).start(lambda job, post: _binned(finite_values(dataset, name)), self._show, bool)

    def _show(self, binned: tuple[list[int], list[str]]) -> None:
        self._counts, self._ends = binned
        named(self, f"Histogram from {' to '.join(self._ends)}").update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._counts:
            return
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
