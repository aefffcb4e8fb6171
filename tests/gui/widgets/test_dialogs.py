"""What the dialogs remember and offer."""

from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
)

from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.dialogs import file_to_save


def test_the_size_of_the_window_and_the_last_folder_are_remembered(user, monkeypatch):
    user.window.resize(780, 560)
    size = user.window.size()
    user.window.close()
    user.qtbot.addWidget(again := Window())
    assert again.size() == size

    def choose(chooser):
        starts.append(chooser.directory().path())
        chooser.setDirectory(str(user.folder))
        return True

    starts = []
    monkeypatch.setattr(QFileDialog, "exec", choose)
    for _ in range(2):
        file_to_save(again, "Save", "report", ".pdf")
    assert starts[0] != starts[1] == user.folder.as_posix()


def test_the_details_of_an_error_can_be_copied(user):
    box = dialogs.tell(user.window, "Something went wrong", "Calm words", "Traceback: <1>")
    next(each for each in box.buttons() if each.text() == "Copy the details").click()
    assert QApplication.clipboard().text() == "Traceback: <1>" and box.isVisible()
    QApplication.clipboard().clear()
    box.accept()
