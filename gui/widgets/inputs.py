"""Drop-down lists and spin boxes that never change by accident."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QSpinBox,
    QStyledItemDelegate,
)

from logitcheck.gui.widgets.properties import named


class Combo(QComboBox):
    """A choice among Python values. The wheel is left to the page, so scrolling never changes a choice."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._choices: list[tuple[Any, str]] = []
        named(self, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setMaxVisibleItems(18)
        self.setPlaceholderText("Choose…")
        self.currentIndexChanged.connect(lambda: self.picked.emit(self.value))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, choices: dict[Any, str], value: Any) -> None:
        if value is not None and value != "" and value not in choices:
            choices = choices | {value: str(value)}  # a study file may say what the list does not offer
        with QSignalBlocker(self):
            if list(choices.items()) != self._choices:
                self._choices = list(choices.items())
                self.clear()
                self.addItems(list(choices.values()))
            self.setCurrentIndex(list(choices).index(value) if value in choices else -1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys open the list. Stepping through it closed would make, and act on, every choice on the way."""
        typed = event.text().strip() if event.text().isprintable() else ""
        if typed or Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown:
            self.showPopup()
            if typed:
                self.view().keyboardSearch(typed)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class WordCombo(QComboBox):
    """A box to type in, with a list of suggestions."""

    def __init__(self, suggestions: list[str], line: QLineEdit) -> None:
        super().__init__()
        self.setLineEdit(line)
        self.setCompleter(None)  # type: ignore[arg-type]  # it would turn "pol" into "policy" unasked
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.addItems(suggestions)
        self.setCurrentIndex(-1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Spin(QSpinBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setMaximumWidth(130)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
