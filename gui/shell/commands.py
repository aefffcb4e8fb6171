"""What menus, shortcuts and the main buttons do. Each is one QAction, enabled while it can work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from logitcheck.analysis.data.examples import Example
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.saving.project import SUFFIX
from logitcheck.gui.model_tools.tools import ModelTools
from logitcheck.gui.shell.projects import ProjectManager
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.history import History
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.steps.results import kept_runs
from logitcheck.gui.steps.run.options import REPORT_OPTIONS
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.workers.exporter import Exporter
from logitcheck.gui.workers.loading import Request
from logitcheck.report.export import FORMATS

Keys = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(
        self,
        window: QWidget,
        document: Document,
        checks: Checks,
        runner: Runner,
        projects: ProjectManager,
        exporter: Exporter,
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._runner = window, document, runner
        self._projects, self._exporter = projects, exporter
        self._history = history = History(document)
        self.open = self.action("&Open data or a project…", self._open, Keys.Open)
        self.validate = self.action("&Validate a model made elsewhere…", self._open_to_validate)
        self.paste = self.action("&Paste cells as new data", self._paste, "Ctrl+Shift+V")
        self.reload = self.action("Re&load the data", document.reload, "F5")
        self.save = self.action("&Save project", projects.save, Keys.Save)
        self.save_as = self.action("Save project &as…", partial(projects.save, choose=True), "Ctrl+Shift+S")
        self.export_study = self.action("Export the s&tudy file…", projects.export_study)
        self.undo = self.action("&Undo", history.undo, Keys.Undo)
        self.redo = self.action("&Redo", history.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.run = self.action("&Run", runner.start, "Ctrl+R")
        self.keep = self.action("&Keep this run…", partial(kept_runs.keep_latest, window, runner), "Ctrl+K")
        self.compare = self.action("&Compare runs…", lambda: kept_runs.RunsDialog(window, runner).open())
        self.details = self.action("Report &details…", self._edit_details)
        self._tools = tools = ModelTools(window, document, checks, runner, exporter)
        self.new_data = self.action("Validate on &new data…", lambda: tools.validate(self.run))
        self.calculate = self.action("C&alculator…", tools.calculate)
        self.score = self.action("&Score a file…", tools.score)
        self.save_model = self.action("Save the &model file…", tools.save_model)
        self.exports = {
            suffix: self.action(f"{name}…", partial(self._export, suffix)) for suffix, name in FORMATS.items()
        }
        self.exports[".pdf"].setShortcut("Ctrl+E")
        for signal in (projects.changed, history.changed, exporter.worker.changed):
            signal.connect(self._enable)
        exporter.refused.connect(self._explain)
        self._enable()

    def action(self, caption: str, act: Callable[[], object], *shortcuts: Keys | str) -> QAction:
        def perform() -> None:
            # A box hands over its text on losing the focus, which a shortcut does not take from it.
            if focused := QApplication.focusWidget():
                focused.clearFocus()
                focused.setFocus()
            act()

        action = QAction(caption, self)
        action.setShortcuts([QKeySequence(each) for each in shortcuts])
        action.triggered.connect(perform)
        return action

    def open_example(self, example: Example) -> None:
        self._document.load(Request(example.study, purpose="new"))

    def open_path(self, path: Path) -> None:
        self._projects.open(path)

    def _enable(self) -> None:
        runner, has_data = self._runner, self._document.dataset is not None
        for action in (self.new_data, self.save_model):
            action.setVisible(self._document.study.task == "development")
        for action in (self.calculate, self.score):
            action.setVisible(self._tools.can_have_model)
        exportable = runner.current and not self._exporter.worker.busy
        available = {
            self.reload: self._document.study.data.file,
            self.export_study: has_data,
            **dict.fromkeys([self.save, self.save_as], has_data and not self._projects.worker.busy),
            self.undo: self._history.can_undo,
            self.redo: self._history.can_redo,
            self.run: runner.available,
            self.keep: runner.latest and not runner.latest.name and not runner.worker.busy,
            self.compare: runner.kept,
            **dict.fromkeys([*self.exports.values(), self.save_model], exportable),
            **dict.fromkeys([self.calculate, self.score], self._tools.has_model),
            self.new_data: self._tools.can_validate,
        }
        for action, possible in available.items():
            action.setEnabled(bool(possible))

    def _open(self) -> None:
        if path := dialogs.data_file(self._window, "Open data, a project or a study", SUFFIX, ".toml"):
            self.open_path(path)

    def _open_to_validate(self) -> None:
        if path := dialogs.data_file(self._window, "Open the data on which to validate the model"):
            self._projects.open(path, validating=True)

    def _paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._document.paste(text)
        else:
            advice = "Select the cells in your spreadsheet, column names included, and copy them first."
            dialogs.tell(self._window, "Nothing to paste", f"The clipboard holds no cells. {advice}")

    def _export(self, suffix: str) -> None:
        if results := self._runner.current:
            choose = partial(dialogs.file_to_save, self._window, "Export report", results.title, suffix)
            self._exporter.start(results, suffix, choose)

    def _edit_details(self) -> None:
        dialogs.show_sheet(self._window, "Report details", Form(self._document, REPORT_OPTIONS), width=540)

    def _explain(self, error: InputError) -> None:
        dialogs.tell(self._window, "Not saved", str(error))
