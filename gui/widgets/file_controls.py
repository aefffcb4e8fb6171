"""Controls for an option that names a file."""

from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.controls import Control
from logitcheck.gui.widgets.layout import row
from logitcheck.gui.widgets.text import Label


class _FileChooser(Control):
    """A file, chosen in a file dialog."""

    caption: str
    suffixes: tuple[str, ...]
    _remove: QPushButton

    def build(self) -> QWidget:
        self._name = Label(role="muted")
        self._remove = button("Remove", lambda: self.enter(None), "link")
        line = row(button(f"{self.caption}…", self._choose), self._remove, None)
        line.insertWidget(1, self._name, 100)
        box = QWidget()
        box.setLayout(line)
        return box

    def show(self, value: str | None) -> None:
        self._name.say(Path(value).name if value else "")
        self._remove.setVisible(bool(value))

    def _choose(self) -> None:
        if path := dialogs.file_to_open(self.widget, self.caption, f"{self.option.label}s", self.suffixes):
            self.enter(str(path))


class ImageChooser(_FileChooser):
    caption, suffixes = "Choose an image", (".png", ".jpg", ".jpeg")


class ModelFileChooser(_FileChooser):
    caption, suffixes = "Choose the model file", (".json",)
