"""What menus, shortcuts and the main buttons do. Each is one QAction, enabled while it can work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QWidget

from logitcheck.analysis.data.examples import EXAMPLES, Example
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.study_file import write_study
from logitcheck.gui import dialogs
from logitcheck.gui.document import Document, Request
from logitcheck.gui.exporter import Exporter
from logitcheck.gui.form import Form
from logitcheck.gui.options import REPORT_OPTIONS
from logitcheck.gui.runner import Runner
from logitcheck.gui.widgets import literal
from logitcheck.report.export import FORMATS

Shortcut = QKeySequence.StandardKey | str


def choose_data_file(parent: QWidget, title: str, *also: str) -> Path | None:
    from logitcheck.analysis.data.load import EXTENSIONS  # the first module that the pool imports

    return dialogs.file_to_open(parent, title, "Data files", [*EXTENSIONS, *also])


class Commands(QObject):
    def __init__(self, window: QWidget, document: Document, runner: Runner, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._document, self._runner, self._exporter = window, document, runner, exporter
        keys = QKeySequence.StandardKey
        self.open = self.action("&Open data or a study…", self._open, keys.Open)
        self.paste = self.action("&Paste cells as new data", self._paste, "Ctrl+Shift+V")
        self.save = self.action("&Save study…", self._save, keys.Save)
        self.run = self.action("&Run", runner.start, "Ctrl+R")
        self.details = self.action("Report &details…", self._edit_details)
        self.exports = {
            suffix: self.action(f"{name}…", partial(self._export, suffix)) for suffix, name in FORMATS.items()
        }
        self.exports[".pdf"].setShortcut("Ctrl+E")
        runner.changed.connect(self._enable)
        exporter.task.changed.connect(self._enable)
        exporter.refused.connect(self._explain)
        self._enable()

    def action(self, caption: str, act: Callable[[], object], shortcut: Shortcut = "") -> QAction:
        def perform() -> None:
            # A box hands over its text on losing the focus, which a shortcut does not take from it.
            if focused := QApplication.focusWidget():
                focused.clearFocus()
                focused.setFocus()
            act()

        action = QAction(caption, self)
        action.setShortcut(shortcut)
        action.triggered.connect(perform)
        return action

    def fill(self, bar: QMenuBar, steps: list[QAction]) -> None:
        file, study = QMenu("&File", bar), QMenu("&Study", bar)
        examples, exports = QMenu("Open an e&xample", file), QMenu("&Export the report as", file)
        for example in EXAMPLES.values():
            examples.addAction(self.action(literal(example.name), partial(self.open_example, example)))
        exports.addActions(list(self.exports.values()))
        file.addActions([self.open, self.paste, examples.menuAction()])
        file.addSeparator()
        file.addActions([self.save, exports.menuAction()])
        file.addSeparator()
        file.addAction(self.action("&Quit", self._window.close, "Ctrl+Q"))
        study.addActions(steps)
        study.addSeparator()
        study.addActions([self.run, self.details])
        bar.addMenu(file)
        bar.addMenu(study)

    def open_example(self, example: Example) -> None:
        self._document.load(Request(example.study))

    def _enable(self) -> None:
        self.save.setEnabled(self._document.dataset is not None)
        self.run.setEnabled(self._runner.available)
        for action in self.exports.values():
            action.setEnabled(self._runner.current is not None and not self._exporter.task.busy)

    def _open(self) -> None:
        if path := choose_data_file(self._window, "Open data or a study", ".toml"):
            self._document.open(path)

    def _paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._document.paste(text)
        else:
            advice = "Select the cells in your spreadsheet, column names included, and copy them first."
            dialogs.tell(self._window, "Nothing to paste", f"The clipboard holds no cells. {advice}")

    def _save(self) -> None:
        study = self._document.study
        try:
            if self._document.pasted is not None:
                raise InputError(
                    "A study refers to its data file, and pasted cells have none. Save them from your "
                    "spreadsheet and open that file; your choices carry over."
                )
            if path := dialogs.file_to_save(self._window, "Save study", study.title or "Study", ".toml"):
                write_study(study, path)
        except InputError as error:
            self._explain(error)

    def _export(self, suffix: str) -> None:
        results = self._runner.current
        if results and (path := dialogs.file_to_save(self._window, "Export report", results.title, suffix)):
            self._exporter.start(results, path)

    def _edit_details(self) -> None:
        dialogs.show_sheet(self._window, "Report details", Form(self._document, REPORT_OPTIONS), width=540)

    def _explain(self, error: InputError) -> None:
        dialogs.tell(self._window, "Not saved", str(error))
