"""Qt reads markup and "&" in captions, so all text enters the window through these."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLabel,
)

from logitcheck.gui.widgets.properties import reveal, styled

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
