"""Writes the results to a file while the window stays live."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Results
from logitcheck.gui.process import call_apart
from logitcheck.gui.tasks import Task
from logitcheck.report.export import export


class Exporter(QObject):
    written = Signal(object)  # the path
    refused = Signal(object)  # the InputError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task = Task(self, "Writing the report")

    def start(self, results: Results, path: Path) -> None:
        self.task.start(
            lambda job, post: call_apart(job, export, results, path),
            lambda nothing: self.written.emit(path),
            self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(error)
