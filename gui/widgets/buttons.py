"""Buttons, with captions that stay plain text."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import (
    QBoxLayout,
    QPushButton,
    QWidget,
)

from logitcheck.gui.widgets.layout import line, row
from logitcheck.gui.widgets.properties import named, reveal, styled
from logitcheck.gui.widgets.text import Label, literal, shortened, tip

_LONGEST_CAPTION = 44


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


def file_button(caption: str, path: Path) -> QPushButton:
    """Opens a file in the program that the system has for it."""
    return button(caption, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))


def removable(words: str, remove: Callable[[], object]) -> QBoxLayout:
    return line(Label(words), named(button("Remove", remove, "link"), f"Remove {words}"))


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
