"""Starts the window, and sees that it ends cleanly."""

import sys
import threading
import traceback
from importlib.resources import files
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from logitcheck.gui.shell.garbage import collect_garbage_here
from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import dialogs, theme
from logitcheck.gui.workers.libraries import preload
from logitcheck.gui.workers.pool import pool

_UNEXPECTED = "Something went wrong"


def application() -> QApplication:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Logitcheck")
    app.setApplicationDisplayName("Logitcheck")
    app.setDesktopFileName("logitcheck")
    app.setWindowIcon(QIcon(str(files("logitcheck.resources") / "icon.svg")))
    theme.install(app)
    collect_garbage_here(app)
    # Workers hand back the interpreter this often, and the window needs it for every cell that it paints.
    sys.setswitchinterval(0.001)
    return app


def main(file: str | None) -> int:
    """Shows the window, with a data file, a study or a project open if one is named."""
    app = application()
    window = Window()
    sys.excepthook = lambda *error: report_unexpected(app.activeWindow() or window, *error)
    window.show()

    def begin() -> None:
        if file:
            window.projects.open(Path(file))
        pool().start(preload)

    QTimer.singleShot(50, window, begin)  # after the first paint
    status = app.exec()
    pool().waitForDone()  # Qt aborts if a thread outlives the program
    return status


def report_unexpected(
    window: QWidget, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        window.close()
        return
    sys.__excepthook__(kind, error, trace)
    if threading.current_thread() is not threading.main_thread():
        return  # workers pass their errors to the window's thread, the only one that may show a message
    # An error in painting comes back with every repaint, so one message stands for them all.
    if not any(box.objectName() == _UNEXPECTED and box.isVisible() for box in QApplication.topLevelWidgets()):
        message = (
            "Logitcheck met an error that it did not expect. Your data file is untouched and your choices "
            "are kept. If it happens again, save the project, and send the details with your report."
        )
        details = "".join(traceback.format_exception(kind, error, trace))
        dialogs.tell(window, _UNEXPECTED, message, details).setObjectName(_UNEXPECTED)
