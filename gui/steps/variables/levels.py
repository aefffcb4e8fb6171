"""A column's levels with their counts, to order, merge and rename."""

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from logitcheck.analysis.study import edits
from logitcheck.gui.state.columns import Columns, can_recode
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import row, stack
from logitcheck.gui.widgets.properties import named, reveal
from logitcheck.gui.widgets.tables import alignment
from logitcheck.gui.widgets.text import tip

_VISIBLE_ROWS = 6


class Levels(QWidget):
    def __init__(self, document: Document, columns: Columns, name: str) -> None:
        super().__init__()
        self._document, self._columns, self._name = document, columns, name
        self._counts: list[tuple[str, int]] = []
        self._list = named(QTreeWidget(), "Levels")
        self._list.setHeaderLabels(["Level", "Rows"])
        self._list.headerItem().setTextAlignment(1, alignment(False))
        self._list.setRootIsDecorated(False)
        self._list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._up = named(button("Up", lambda: self._move(-1), "link"), "Move the level up")
        self._down = named(button("Down", lambda: self._move(1), "link"), "Move the level down")
        self._merge = button("Merge or rename…", self._merge_selected, "link")
        self.setLayout(stack(self._list, row(self._up, self._down, None, self._merge), gap=2))
        self._list.itemSelectionChanged.connect(self._enable)
        document.changed.connect(self._redraw)
        self._redraw()

    @property
    def _levels(self) -> list[str]:
        return [level for level, _ in self._counts]

    @property
    def _selected(self) -> list[str]:
        chosen = {item.text(0) for item in self._list.selectedItems()}
        return [level for level in self._levels if level in chosen]

    def _redraw(self) -> None:
        has_levels = self._columns.kind(self._name) == "category"
        counts = list(self._columns.counts(self._name).items()) if has_levels else []
        if counts != self._counts:
            selected, self._counts = self._selected, counts
            self._list.clear()
            for level, count in counts:
                item = QTreeWidgetItem(self._list, [level, f"{count:,}"])
                item.setTextAlignment(1, alignment(False))
                item.setToolTip(0, tip(level))
                item.setSelected(level in selected)
            rows = min(len(counts), _VISIBLE_ROWS) * self._list.sizeHintForRow(0)
            self._list.setFixedHeight(rows + self._list.header().sizeHint().height() + 8)
        self._enable()
        reveal(self, counts)

    def _enable(self) -> None:
        selected, levels = self._selected, self._levels
        for each in (self._up, self._down, self._merge):
            each.setVisible(can_recode(self._document.study, self._name))
        movable = len(selected) == 1
        self._up.setEnabled(movable and selected[0] != levels[0])
        self._down.setEnabled(movable and selected[0] != levels[-1])
        self._merge.setEnabled(bool(selected))

    def _move(self, step: int) -> None:
        order = self._levels
        index = order.index(self._selected[0])
        order.insert(index + step, order.pop(index))
        self._document.change(edits.OrderLevels(self._name, tuple(order)))

    def _merge_selected(self) -> None:
        levels = self._selected
        if new := dialogs.ask_name(self, "Merge or rename", "Name of the new level:", " or ".join(levels)):
            # A level that already has the name is listed too, so that a later merge takes it along.
            members = tuple(level for level in self._levels if level in levels or level == new)
            self._document.change(edits.MergeLevels(self._name, {new: members}))
