"""A table of results, as tall as its rows so that the page scrolls rather than the table."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QMimeData, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QTableView

from logitcheck.analysis.formats import Cell, cell
from logitcheck.analysis.results import Table
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import breakable, tip
from logitcheck.report.clipboard import table_html, table_text

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
_UP, _DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
_PADDING = 22
_WIDEST_TEXT = 420
_NARROWEST_TEXT = 130


def alignment(is_text: bool) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


def copy_table(table: Table) -> None:
    content = QMimeData()
    content.setHtml(table_html(table))
    content.setText(table_text(table))
    QApplication.clipboard().setMimeData(content)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject, table: Table) -> None:
        super().__init__(parent)
        self._columns = table.columns
        self._alignments = [alignment(column.kind == "text") for column in table.columns]
        self.fill(table)

    def fill(self, table: Table) -> None:
        self.texts = [
            [breakable(cell(value, column.kind)) for value, column in zip(values, table.columns, strict=True)]
            for values in table.rows
        ]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.texts)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self._columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.texts[index.row()][index.column()]
        return self._alignments[index.column()] if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        column = self._columns[section]
        if role == Role.TextAlignmentRole:
            return self._alignments[section] | Qt.TextFlag.TextWordWrap.value
        return {Role.DisplayRole.value: column.title, Role.ToolTipRole.value: tip(column.help)}.get(role)


class SortedView(QTableView):
    """A click on a head, or Enter on a cell, sorts upwards, then downwards, then not at all."""

    def __init__(self) -> None:
        super().__init__()
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # Or a click on a head would select its column, and visit every row.
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, _UP)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._resort)

    def sort(self, column: int | None, descending: bool) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif column != header.sortIndicatorSection():
            header.setSortIndicator(column, _UP)
        else:
            header.setSortIndicator(column if header.sortIndicatorOrder() == _UP else -1, _DOWN)

    def _resort(self, column: int, order: Qt.SortOrder) -> None:
        self.horizontalHeader().setSortIndicatorShown(column >= 0)  # or every head would keep room for it
        self.sort(column if column >= 0 else None, order == _DOWN)


def _sorted(rows: list[list[Cell]], column: int, descending: bool) -> list[list[Cell]]:
    """Numbers, then words, then empty cells, whichever the direction."""
    numbers = [row for row in rows if isinstance(row[column], int | float)]
    words = [row for row in rows if row[column] and isinstance(row[column], str)]
    return [
        *sorted(numbers, key=lambda row: float(row[column] or 0), reverse=descending),
        *sorted(words, key=lambda row: str(row[column]).casefold(), reverse=descending),
        *(row for row in rows if row[column] in (None, "")),
    ]


class TableView(SortedView):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = self._unsorted = table
        self._cells = _Cells(self, table)
        self._fitted_width = 0
        named(self, table.title).setModel(self._cells)
        self.verticalHeader().hide()
        self.setShowGrid(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sort(self, column: int | None, descending: bool) -> None:
        table = self._unsorted
        self.table = table if column is None else replace(table, rows=_sorted(table.rows, column, descending))
        self._cells.fill(self.table)
        self._fit(self._fitted_width)
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if abs(event.angleDelta().x()) > abs(event.angleDelta().y()):
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_table(self.table)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (room := self.width() - 2 * self.frameWidth()) != self._fitted_width:
            self._fitted_width = room
            self._fit(room)

    def _fit(self, room: int) -> None:
        widths = self._widths(room)
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width)
        titles = [column.title for column in self.table.columns]
        self.horizontalHeader().setFixedHeight(head := self._height(titles, widths) + 2)
        heights = [self._height(texts, widths) for texts in self._cells.texts]
        for index, height in enumerate(heights):
            self.setRowHeight(index, height)
        bar = self.horizontalScrollBar().sizeHint().height() if sum(widths) > room else 0
        self.setFixedHeight(head + sum(heights) + bar + 2 * self.frameWidth())

    def _widths(self, room: int) -> list[int]:
        """Heads and words wrap when room is short. Numbers never do."""
        measure = self.fontMetrics().horizontalAdvance
        ideal, least = [], []
        for index, column in enumerate(self.table.columns):
            cells = max((measure(texts[index]) for texts in self._cells.texts), default=0)
            word = max(map(measure, column.title.split()), default=0)
            floor = max(min(cells, _NARROWEST_TEXT) if column.kind == "text" else cells, word)
            least.append(min(floor, _WIDEST_TEXT) + _PADDING)
            ideal.append(min(max(cells, measure(column.title)), _WIDEST_TEXT) + _PADDING)
        if sum(ideal) <= room:
            return [width + (room - sum(ideal)) // len(ideal) for width in ideal]
        share = max(room - sum(least), 0) / max(sum(ideal) - sum(least), 1)
        return [low + int(share * (high - low)) for low, high in zip(least, ideal, strict=True)]

    def _height(self, texts: list[str], widths: list[int]) -> int:
        bounds, wrap = self.fontMetrics().boundingRect, Qt.TextFlag.TextWordWrap
        sizes = [bounds(0, 0, width - 14, 0, wrap, text) for text, width in zip(texts, widths, strict=True)]
        return max(self.fontMetrics().height(), *(size.height() for size in sizes)) + 10
