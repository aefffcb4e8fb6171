"""Writes the results to a file while the window stays live."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Results
from logitcheck.gui.workers.pool import Worker
from logitcheck.gui.workers.process import Process
from logitcheck.report.export import export, prepare


class Exporter(QObject):
    written = Signal(object)  # the path
    refused = Signal(object)  # the InputError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, "Writing the file")

    def start(self, results: Results, suffix: str, choose: Callable[[], Path | None]) -> None:
        """The process loads the format's libraries while the user chooses a name."""
        process = Process(partial(prepare, suffix))
        if not (path := choose()):
            process.end()
            return

        self.worker.start(
            lambda job, post: process.call(job, partial(export, results, path)),
            lambda nothing: self.written.emit(path),
            self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(error)
