"""The role, accessible name and visibility of any widget."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)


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
