"""File choosers, messages and questions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from logitcheck.gui.state import preferences
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Item, row, stack

_Role = QMessageBox.ButtonRole


def file_to_open(parent: QWidget, title: str, kind: str, suffixes: Iterable[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    chooser = QFileDialog(parent, title, _folder(), f"{kind} ({patterns});;All files (*)")
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.setOption(QFileDialog.Option.HideNameFilterDetails)
    return _chosen(chooser)


def data_file(parent: QWidget, title: str, *also: str) -> Path | None:
    from logitcheck.analysis.data.load import EXTENSIONS  # the first module that the pool imports

    return file_to_open(parent, title, "Data files", [*EXTENSIONS, *also])


def file_to_save(parent: QWidget, title: str, stem: str, suffix: str) -> Path | None:
    chooser = QFileDialog(parent, title, _folder(), f"{suffix[1:].upper()} files (*{suffix})")
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(suffix)
    safe = "".join(letter if letter.isalnum() or letter in " -" else "_" for letter in stem)
    chooser.selectFile(safe[:80] + suffix)
    return _chosen(chooser)


def file_with_suffix(parent: QWidget, title: str, stem: str, suffix: str) -> Path | None:
    """The chooser leaves a name such as "draft 1.2" without the suffix by which the file is known."""
    path = file_to_save(parent, title, stem, suffix)
    if path and not path.name.lower().endswith(suffix):
        path = path.with_name(path.name + suffix)
        if path.exists() and not confirm(parent, f"Replace {path.name}?", "Replace"):
            return None
    return path


def _folder() -> str:
    return preferences.recall("folder")


def _chosen(chooser: QFileDialog) -> Path | None:
    path = Path(chooser.selectedFiles()[0]) if chooser.exec() else None
    chooser.deleteLater()
    if path:
        preferences.remember("folder", str(path.parent))
    return path


def tell(parent: QWidget | None, title: str, message: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Information, title, message, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    if details:
        copy = box.addButton("Copy the details", _Role.ActionRole)
        copy.clicked.disconnect()  # or it would close the message
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.setEscapeButton(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def ask_unsaved(parent: QWidget, name: str) -> Literal["save", "discard", "cancel"]:
    question = f"Save your work on {name}?\n\nA project file holds your choices, your results and the data."
    roles = {"Save": _Role.AcceptRole, "Don’t save": _Role.DestructiveRole}
    answer = _ask(parent, "Unsaved work", question, roles)
    return "save" if answer == "Save" else "discard" if answer in roles else "cancel"


def confirm(parent: QWidget, question: str, deed: str) -> bool:
    return _ask(parent, deed, question, {deed: _Role.DestructiveRole}) == deed


def _ask(parent: QWidget, title: str, question: str, answers: dict[str, QMessageBox.ButtonRole]) -> str:
    """The caption of the button pressed. Enter never chooses one that loses work."""
    box = QMessageBox(QMessageBox.Icon.Question, title, question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    for caption, role in answers.items():
        added = box.addButton(caption, role)
        if role == _Role.AcceptRole:
            box.setDefaultButton(added)
    box.exec()
    box.deleteLater()
    return box.clickedButton().text() if box.clickedButton() else ""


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
