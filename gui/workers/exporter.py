"""Writes the results to a file while the window stays live."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Results
from logitcheck.gui.workers.pool import Worker
from logitcheck.report.export import export, prepare
from logitcheck.report.press import Press
from logitcheck.report.process import Process


class Exporter(QObject):
    written = Signal(object)  # the path
    refused = Signal(object)  # the InputError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, "Writing the file")
        self._press = Press(low_priority=True)
        self._current: Results | None = None
        self._drafted: Results | None = None
        self.worker.cancelled.connect(self._press.stop)
        self.worker.changed.connect(self._catch_up)

    def warm_up(self) -> None:
        """Has the PDF's libraries imported while the user chooses variables."""
        self._press.warm_up()

    def draw_ahead(self, results: Results | None) -> None:
        """Has the PDF made while the user reads. None abandons it, for results that are out of date."""
        self._current = results
        self._catch_up()

    def close(self) -> None:
        self._press.close()

    def start(self, results: Results, suffix: str, choose: Callable[[], Path | None]) -> None:
        if suffix == ".pdf":
            if path := choose():
                self._write(path, self._press.draft(results).save)
            return

        # A process of its own need not wait for the PDF, and loads its libraries while a name is chosen.
        process = Process(partial(prepare, suffix))

        def save(path: Path, job: Job) -> None:
            process.call(job, partial(export, results, path))
            process.end()

        if path := choose():
            self._write(path, save)
        else:
            process.end()

    def _write(self, path: Path, save: Callable[[Path, Job], None]) -> None:
        self.worker.start(
            lambda job, post: save(path, job), lambda nothing: self.written.emit(path), self._refuse
        )

    def _catch_up(self) -> None:
        """An export under way keeps its draft, whatever has happened to the results since."""
        if self._current is not self._drafted and not self.worker.busy:
            self._drafted = self._current
            if self._current:
                self._press.draft(self._current)
            else:
                self._press.stop()

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(error)
