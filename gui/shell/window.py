"""The main window. It joins the steps to the document and knows nothing of what they show."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from logitcheck.gui.shell import menus
from logitcheck.gui.shell.commands import Commands
from logitcheck.gui.shell.footer import Footer, Status
from logitcheck.gui.shell.manual import Manual
from logitcheck.gui.shell.navigation import Navigator, StepTab
from logitcheck.gui.shell.projects import ProjectManager
from logitcheck.gui.shell.recovery_offer import RecoveryOffer
from logitcheck.gui.shell.reloading import ReloadNotice
from logitcheck.gui.state import preferences
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.steps.data.step import DataStep
from logitcheck.gui.steps.results.step import ResultsStep, report_buttons
from logitcheck.gui.steps.run.step import RunStep
from logitcheck.gui.steps.variables.step import VariablesStep
from logitcheck.gui.widgets.buttons import OptionalButton, action_button, button
from logitcheck.gui.widgets.layout import Item, panel, stack
from logitcheck.gui.workers.exporter import Exporter
from logitcheck.gui.workers.loading import Opened
from logitcheck.gui.workers.pool import cancel_all

_other_windows: set["Window"] = set()  # a window has no parent to keep it alive


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.checks = Checks(document)
        self.runner = Runner(document, self.checks)
        self.projects = projects = ProjectManager(self, document, self.runner)
        self.exporter = Exporter(self)
        self.commands = Commands(self, document, self.checks, self.runner, projects, self.exporter)
        self.steps = Navigator()
        self._data_name: str | None = None
        self._may_close = False
        self._add_steps()
        menus.fill(self, self.commands, self.steps, self.open_another, self.show_manual)
        ReloadNotice(self, document, self.checks)

        status = Status(self.checks, self._show_checks)
        workers = [document.loading, self.runner.worker, projects.worker, self.exporter.worker]
        footer = Footer(status, workers, self.steps.buttons)
        layout = stack(self.steps.bar, RecoveryOffer(projects), self.steps, footer, gap=0)
        layout.setStretch(2, 1)
        self.setCentralWidget(panel(layout))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromHex(preferences.recall("geometry").encode())):
            self.resize((self.screen().availableSize() - QSize(0, 32)).boundedTo(QSize(1400, 900)))

        document.begun.connect(self._show_opened_work)
        document.loaded.connect(self._show_loaded_data)
        document.refusal_changed.connect(self._show_refusal)
        self.runner.started.connect(partial(self.steps.go, "Results"))
        for signal in (self.runner.started, document.changed):  # either outdates the word of a saved file
            signal.connect(status.redraw)
        document.loaded.connect(self.exporter.warm_up)
        self.runner.changed.connect(lambda: self.exporter.draw_ahead(self.runner.current))
        self.exporter.written.connect(status.announce)
        projects.saved.connect(status.confirm)
        projects.changed.connect(self._update_title)
        self.steps.setFocus()

    def open_another(self) -> None:
        window = Window()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _other_windows.add(window)
        window.destroyed.connect(lambda: _other_windows.discard(window))
        window.show()

    def show_manual(self, topic: str) -> None:
        self._manual.show()
        self._manual.turn_to(topic)
        self._manual.raise_()
        self._manual.activateWindow()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.projects.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.setFocus()  # a box hands over what is being typed
            self.projects.guard(self._close_for_good)
        event.setAccepted(self._may_close)

    def _close_for_good(self) -> None:
        """At once, or when the save that the user asked for is done."""
        self._may_close = True
        cancel_all(self)
        self.exporter.close()
        self.projects.recovery.end()
        preferences.remember("geometry", bytes(self.saveGeometry().data()).hex())
        for manual in self.findChildren(Manual):
            manual.close()
        self.close()

    @cached_property
    def _manual(self) -> Manual:
        return Manual(self)

    def _add_steps(self) -> None:
        steps, commands, document = self.steps, self.commands, self.document

        def after_data() -> list[Item]:
            return [action_button("Next: choose variables", onward, "primary")]

        def after_variables() -> list[Item]:
            return [OptionalButton(commands.new_data), button("Options…", partial(steps.go, "Run")), *run()]

        def run() -> list[Item]:
            return [action_button("Run", commands.run, "primary")]

        self._onward = onward = commands.action("Next", partial(steps.go, "Variables"))
        onward.setEnabled(False)
        variables = partial(VariablesStep, document, self.checks, commands)
        results = partial(ResultsStep, document, self.runner, commands)
        steps.add(StepTab("Data", partial(DataStep, document, commands), after_data, "window.md#1-data"))
        steps.add(StepTab("Variables", variables, after_variables, "window.md#2-variables"))
        steps.add(StepTab("Run", partial(RunStep, document, commands), run, "window.md#3-run"))
        steps.add(StepTab("Results", results, partial(report_buttons, commands), "window.md#4-results"))
        steps.go("Data")

    def _show_opened_work(self, opened: Opened) -> None:
        self._data_name = self.document.table.origin.name
        self.steps.go("Results" if opened.project.latest else "Data")

    def _show_loaded_data(self) -> None:
        name = self.document.table.origin.name
        self._onward.setEnabled(True)
        if name != self._data_name:
            self._data_name = name
            self.steps.go("Data")

    def _update_title(self) -> None:
        if self.projects.name:
            self.setWindowTitle(self.projects.name.replace("[*]", "[*][*]") + "[*]")
            self.setWindowModified(self.projects.unsaved)

    def _show_checks(self) -> None:
        self.steps.go("Variables")
        self.checks.findings_requested.emit()

    def _show_refusal(self) -> None:
        if self.document.refusal:
            self.steps.go("Data")
