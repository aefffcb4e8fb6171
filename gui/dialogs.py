"""File choosers and messages."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from logitcheck.gui.widgets import Item, button, row, stack


def file_to_open(parent: QWidget, title: str, kind: str, suffixes: Iterable[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    chooser = QFileDialog(parent, title, filter=f"{kind} ({patterns});;All files (*)")
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.setOption(QFileDialog.Option.HideNameFilterDetails)
    return _chosen(chooser)


def file_to_save(parent: QWidget, title: str, stem: str, suffix: str) -> Path | None:
    chooser = QFileDialog(parent, title, filter=f"{suffix[1:].upper()} files (*{suffix})")
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(suffix)
    safe = "".join(letter if letter.isalnum() or letter in " -" else "_" for letter in stem)
    chooser.selectFile(safe[:80] + suffix)
    return _chosen(chooser)


def _chosen(chooser: QFileDialog) -> Path | None:
    path = Path(chooser.selectedFiles()[0]) if chooser.exec() else None
    chooser.deleteLater()
    return path


def tell(parent: QWidget | None, title: str, message: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Information, title, message, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def show_sheet(parent: QWidget, title: str, *items: Item, width: int) -> None:
    """A dialog with nothing to confirm: whatever it changes takes effect at once."""
    sheet = QDialog(parent)
    sheet.setWindowTitle(title)
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sheet.setLayout(stack(*items, row(None, button("Close", sheet.accept, "primary")), gap=12, margin=18))
    sheet.setMinimumWidth(width)
    sheet.open()


def ask_name(parent: QWidget, title: str, prompt: str, proposal: str) -> str:
    """Empty if the user gives none."""
    name, accepted = QInputDialog.getText(parent, title, prompt, text=proposal)
    return name.strip() if accepted else ""
