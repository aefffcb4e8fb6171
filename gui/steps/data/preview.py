"""The rows of a data set. Only the cells in sight are ever turned into text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtWidgets import QHeaderView

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.formats import EMPTY, label
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.tables import TOP, Index, Role, SortedView, alignment
from logitcheck.gui.widgets.text import shortened, tip
from logitcheck.gui.workers.pool import Worker

_DISPLAY, _ALIGNMENT, _TIP = Role.DisplayRole.value, Role.TextAlignmentRole.value, Role.ToolTipRole.value
_SAMPLED_COLUMNS, _SAMPLED_ROWS = 60, 20  # for the widths


@dataclass(frozen=True)
class _Column:
    head: str
    text: Callable[[int], str]
    alignment: Qt.AlignmentFlag


def _column(series: pd.Series) -> _Column:
    kind = type_of(series)
    values = (series.cat.codes if kind == "category" else series).to_numpy()
    levels = series.cat.categories if kind == "category" else None

    def text(row: int) -> str:
        value = values[row]
        if levels is not None:
            return EMPTY if value < 0 else levels[value]
        if np.isnan(value):
            return EMPTY
        return label(value) if kind == "number" else np.datetime_as_string(value, "auto").replace("T", " ")

    missing = np.count_nonzero(np.isnan(values) if levels is None else values < 0)  # quicker than pandas
    head = f"{shortened(series.name, 26)}\n{kind.capitalize()}\n{missing:,} missing"
    return _Column(head, text, alignment(kind != "number"))


def _order(series: pd.Series, descending: bool) -> np.ndarray:
    return series.reset_index(drop=True).sort_values(ascending=not descending, kind="stable").index.to_numpy()


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject, dataset: Dataset) -> None:
        super().__init__(parent)
        self.dataset = dataset
        self._shape = dataset.frame.shape
        self._numbers = dataset.frame.index
        self._columns: dict[int, _Column] = {}
        self.order: np.ndarray | None = None

    def _source(self, row: int) -> int:
        return row if self.order is None else self.order[row]

    def column(self, index: int) -> _Column:
        if index not in self._columns:
            self._columns[index] = _column(self.dataset.frame.iloc[:, index])
        return self._columns[index]

    def rowCount(self, parent: Index = TOP) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = TOP) -> int:
        return self._shape[1]

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.column(index.column()).text(self._source(index.row()))
        return self.column(index.column()).alignment if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._numbers[self._source(section)]) if role == _DISPLAY else None
        if role == _TIP:
            name = self.dataset.frame.columns[section]
            return tip(f"{name}\n{self.dataset.labels.get(name, '')}".strip())
        return self.column(section).head if role == _DISPLAY else self.column(section).alignment


class Preview(SortedView):
    """Sorting changes only what is shown."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._rows: _Rows | None = None
        self._sorting = Worker(self)
        named(self, "Data preview").setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionsClickable(False)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(120)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        document.changed.connect(self._redraw)
        self._redraw()

    def sort(self, column: int | None, descending: bool) -> None:
        self._sorting.cancel()
        if column is None or not self._rows:
            self._arrange(None)
        else:
            series = self._rows.dataset.frame.iloc[:, column]
            self._sorting.start(lambda job, post: _order(series, descending), self._arrange, self._unsort)

    def _unsort(self, reason: object = None) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def _arrange(self, order: np.ndarray | None) -> None:
        if self._rows:
            self._rows.order = order
            self.viewport().update()
            self.verticalHeader().viewport().update()

    def _redraw(self) -> None:
        dataset, old = self._document.dataset, self._rows
        if dataset is None or (old and old.dataset is dataset):
            return
        self._unsort()
        self._rows = rows = _Rows(self, dataset)
        self.setModel(rows)
        if old:
            old.deleteLater()
        measure = self.fontMetrics().horizontalAdvance
        for index in range(min(rows.columnCount(), _SAMPLED_COLUMNS)):
            column = rows.column(index)
            texts = [*column.head.split("\n"), *map(column.text, range(min(rows.rowCount(), _SAMPLED_ROWS)))]
            self.setColumnWidth(index, min(max(map(measure, texts)) + 28, 260))
