"""The commands that a step may put on a button. The shell supplies them."""

from pathlib import Path
from typing import Protocol

from PySide6.QtGui import QAction

from logitcheck.analysis.data.examples import Example


class StepCommands(Protocol):
    open: QAction
    validate: QAction
    paste: QAction
    run: QAction
    keep: QAction
    compare: QAction
    details: QAction
    exports: dict[str, QAction]  # by suffix
    new_data: QAction
    calculate: QAction
    score: QAction
    save_model: QAction

    def open_example(self, example: Example) -> None: ...

    def open_path(self, path: Path) -> None: ...
