"""Lists of columns, and the places where columns can be dropped."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QMimeData, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeView, QWidget

from logitcheck.analysis.study import edits
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.tables import TOP, Index, Role
from logitcheck.gui.widgets.text import tip

MIME_TYPE = "application/x-logitcheck-columns"
Describe = Callable[[str], str]


class _Names(QAbstractTableModel):
    """Each column's name and description, with a tick for a predictor if wanted."""

    def __init__(self, parent: QWidget, document: Document, describe: Describe, ticks: bool) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self._document, self._describe, self._ticks = document, describe, ticks

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.names)

    def columnCount(self, parent: Index = TOP) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not (index.isValid() and self._ticks):
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, model = self.names[index.row()], self._document.study.model
        if role == Role.DisplayRole:
            return self._describe(name) if index.column() else name
        if role == Role.ToolTipRole:
            return tip(f"{name}\n{self._document.table.labels.get(name, '')}".strip())
        if role == Role.ForegroundRole and index.column():
            return QApplication.palette().placeholderText()
        if role == Role.CheckStateRole and self._ticks and not index.column():
            return Qt.CheckState.Checked if name in model.predictors else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        names = (self.names[index.row()],)
        wanted = Qt.CheckState(value) == Qt.CheckState.Checked
        self._document.change(edits.AddPredictors(names) if wanted else edits.RemovePredictors(names))
        self.dataChanged.emit(index, index)
        return True

    def mimeTypes(self) -> list[str]:
        return [MIME_TYPE]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        content = QMimeData()
        rows = sorted({index.row() for index in indexes})
        content.setData(MIME_TYPE, json.dumps([self.names[row] for row in rows]).encode())
        return content


class ColumnList(QTreeView):
    focused = Signal(str)  # the column that the user turned to
    entered_names = Signal(object)  # the selection, on Enter or a double click
    deleted_names = Signal(object)  # the selection, on Delete
    selection_changed = Signal()

    def __init__(self, name: str, document: Document, describe: Describe, ticks: bool = False) -> None:
        super().__init__()
        self._model = _Names(self, document, describe, ticks)
        named(self, name).setModel(self._model)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setDragEnabled(ticks)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        if ticks:
            self.header().setStretchLastSection(False)
            self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("category") + 16)
        self.selectionModel().selectionChanged.connect(self._follow_selection)
        self.clicked.connect(self._follow_selection)
        self._model.dataChanged.connect(lambda index: self.setCurrentIndex(index))  # a tick
        self.doubleClicked.connect(lambda: self.entered_names.emit(self.selected))

    @property
    def names(self) -> list[str]:
        return self._model.names

    @property
    def selected(self) -> list[str]:
        return [self.names[row] for row in sorted({index.row() for index in self.selectedIndexes()})]

    def present(self, names: Sequence[str]) -> None:
        if list(names) != self.names:
            self._model.beginResetModel()
            self._model.names = list(names)
            self._model.endResetModel()
            self.selection_changed.emit()
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_names.emit(self.selected)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.deleted_names.emit(self.selected)
        else:
            super().keyPressEvent(event)

    def _follow_selection(self) -> None:
        self.selection_changed.emit()
        if len(selected := self.selected) == 1:
            self.focused.emit(selected[0])


class DropZone(QObject):
    """Lets a widget take columns that are dragged onto it."""

    def __init__(self, widget: QWidget, take: Callable[[list[str]], object]) -> None:
        super().__init__(widget)
        self._take = take
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and event.mimeData().hasFormat(MIME_TYPE)):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self._take(json.loads(bytes(event.mimeData().data(MIME_TYPE).data())))
        return True
