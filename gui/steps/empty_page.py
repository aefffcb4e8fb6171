"""What a step shows while it has nothing of its own."""

from PySide6.QtWidgets import QWidget

from logitcheck.gui.widgets.layout import Item, centred, panel, row
from logitcheck.gui.widgets.text import Label


def empty_page(title: str, advice: str, *buttons: Item) -> QWidget:
    message = panel(
        Label(title, "title"), Label(advice, "muted"), row(*buttons, None), role="card", gap=12, margin=28
    )
    return panel(None, centred(message, width=520), None)
