"""Rows, columns and the containers that hold them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from logitcheck.gui.widgets.properties import named, reveal, styled
from logitcheck.gui.widgets.text import Label, literal

Item = QWidget | QLayout | None  # None takes up the spare room


def stack(*items: Item, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def row(*items: Item, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def panel(*items: Item, role: str = "panel", gap: int = 8, margin: int = 0) -> QFrame:
    frame = styled(QFrame(), role)
    frame.setLayout(stack(*items, gap=gap, margin=margin))
    return frame


def line(main: Item, *trailing: Item) -> QBoxLayout:
    """A row whose first item takes the spare room."""
    layout = row(main, *trailing)
    layout.setStretch(0, 100)
    return layout


def card(title: str, *items: Item) -> QFrame:
    return panel(Label(title, "heading"), *items, role="card", margin=14)


def scrolled(name: str, content: QWidget, width: int | None = None) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(content)
    named(area, name)
    if width:
        area.setFixedWidth(width)
    return area


def centred(*items: Item, width: int, gap: int = 12) -> QBoxLayout:
    """A column that grows with the window up to a width that is comfortable to read."""
    column = panel(*items, gap=gap)
    column.setMaximumWidth(width)
    layout = row(None, column, None, gap=0)
    layout.setStretch(1, 100)
    return layout


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class Fold(QWidget):
    """Choices that stay out of sight until they are wanted."""

    def __init__(self, title: str, *items: Item, name: str = "") -> None:
        super().__init__()
        self._head = named(styled(QToolButton(), "fold"), name or title)
        self._head.setText(literal(title))
        self._head.setCheckable(True)
        self._head.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._head.toggled.connect(self._turn)
        self._body = panel(*items)
        self.setLayout(stack(self._head, self._body, gap=6))
        self._turn(False)

    def unfold(self) -> None:
        self._head.setChecked(True)

    def _turn(self, unfolded: bool) -> None:
        self._head.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        self._body.setVisible(unfolded)


class Holder(QWidget):
    """A place whose content is replaced whole."""

    def __init__(self) -> None:
        super().__init__()
        self._content: QWidget | None = None
        self._layout = stack()
        self.setLayout(self._layout)
        self.hide()

    def hold(self, content: QWidget | None) -> None:
        old, self._content = self._content, content
        if old is not None:
            old.hide()
            old.deleteLater()
        if content is not None:
            self._layout.addWidget(content)
        reveal(self, content is not None)
