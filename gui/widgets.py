"""Small building blocks. Qt reads markup and "&" in captions, so all text enters the window through these."""

import html
import re
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Item = QWidget | QLayout | None  # None takes up the spare room
_LONGEST_CAPTION = 44
_LONG_WORD = re.compile(r"\w{26,}", re.ASCII)


def literal(caption: str) -> str:
    """For buttons and menus, where "&" would underline the next letter."""
    return caption.replace("&", "&&")


def shortened(words: str, most: int) -> str:
    """Long names often differ only at the end, so the middle goes."""
    return words if len(words) <= most else f"{words[: most // 2]}…{words[1 - most // 2 :]}"


def breakable(words: str) -> str:
    """Qt wraps only between words, so a very long name is given invisible places to break."""
    return _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(r"[^_]{1,20}_*|_+", word[0])), words)


def tip(words: str) -> str:
    """For tooltips, which guess whether their text is markup."""
    return f"<qt>{html.escape(words)}</qt>".replace("\n", "<br>") if words else ""


def styled(widget: Widget, role: str) -> Widget:
    widget.setProperty("role", role)
    return widget


def named(widget: Widget, name: str) -> Widget:
    widget.setAccessibleName(name)
    return widget


def reveal(widget: QWidget, wanted: object) -> None:
    """As setVisible, which would flash up a widget that has no parent yet as a window of its own."""
    if wanted and widget.parent() is None:
        widget.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
    else:
        widget.setVisible(bool(wanted))


class Label(QLabel):
    """Plain, wrapped text that takes no room while it is empty."""

    def __init__(self, words: str = "", role: str = "body", wrap: bool = True) -> None:
        super().__init__(breakable(words))
        styled(self, role).setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A sentence that begins with an Arabic name keeps to the same margin as the others.
        self.setAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
        )
        if wrap:
            self.setMinimumWidth(1)  # or one long name would widen the whole page
        if not words:
            self.hide()

    def say(self, words: str) -> None:
        self.setText(breakable(words))
        reveal(self, words)


def button(caption: str, act: Callable[[], object] | None = None, role: str = "plain") -> QPushButton:
    shown = shortened(caption, _LONGEST_CAPTION)
    made = named(styled(QPushButton(literal(shown)), role), caption.strip())
    made.setAutoDefault(False)
    if shown != caption:
        made.setToolTip(tip(caption))
    if act:
        made.clicked.connect(lambda: act())
    return made


def action_button(caption: str, action: QAction, role: str = "plain") -> QPushButton:
    made = button(caption, action.trigger, role)
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


class OptionalButton(QWidget):
    """Shows only while its action applies to the task."""

    def __init__(self, action: QAction) -> None:
        super().__init__()
        self._action = action
        self.setLayout(row(action_button(action.text().replace("&", ""), action)))
        action.visibleChanged.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        reveal(self, self._action.isVisible())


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


class Spin(QSpinBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setMaximumWidth(130)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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


def removable(words: str, remove: Callable[[], object]) -> QBoxLayout:
    return line(Label(words), named(button("Remove", remove, "link"), f"Remove {words}"))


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
