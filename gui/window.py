"""The main window. It joins the steps to the document and knows nothing of what they show."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from logitcheck.gui.checks import Checks
from logitcheck.gui.commands import Commands
from logitcheck.gui.data_step import DataStep
from logitcheck.gui.document import Document
from logitcheck.gui.exporter import Exporter
from logitcheck.gui.footer import Footer, Status
from logitcheck.gui.results_step import ResultsStep, report_buttons
from logitcheck.gui.run_step import run_step
from logitcheck.gui.runner import Runner
from logitcheck.gui.steps import Step, Steps
from logitcheck.gui.tasks import cancel_all
from logitcheck.gui.variables_step import VariablesStep
from logitcheck.gui.widgets import Item, action_button, button, panel, stack


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.checks = Checks(document)
        self.runner = Runner(document, self.checks)
        self.exporter = Exporter(self)
        self.commands = Commands(self, document, self.runner, self.exporter)
        self.steps = Steps()
        self._data_name: str | None = None
        self._add_steps()

        status = Status(self.checks)
        footer = Footer(status, [document.loading, self.runner.task, self.exporter.task], self.steps.buttons)
        layout = stack(self.steps.bar, self.steps, footer, gap=0)
        layout.setStretch(1, 1)
        self.setCentralWidget(panel(layout))
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - QSize(0, 32)).boundedTo(QSize(1400, 900)))

        document.loaded.connect(self._greet_data)
        document.refusal_changed.connect(self._show_refusal)
        self.runner.started.connect(partial(self.steps.go, "Results"))
        self.runner.started.connect(status.redraw)
        self.exporter.written.connect(status.announce)
        self.steps.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.document.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        cancel_all(self)
        event.accept()

    def _add_steps(self) -> None:
        steps, commands = self.steps, self.commands

        def after_data() -> list[Item]:
            return [action_button("Next: choose variables", onward, "primary")]

        def after_variables() -> list[Item]:
            return [button("Options…", partial(steps.go, "Run")), *run()]

        def run() -> list[Item]:
            return [action_button("Run", commands.run, "primary")]

        self._onward = onward = commands.action("Next", partial(steps.go, "Variables"))
        onward.setEnabled(False)
        steps.add(Step("Data", partial(DataStep, self.document, commands), after_data))
        steps.add(
            Step("Variables", partial(VariablesStep, self.document, self.checks, commands), after_variables)
        )
        steps.add(Step("Run", partial(run_step, self.document), run))
        steps.add(
            Step("Results", partial(ResultsStep, self.runner, commands), partial(report_buttons, commands))
        )
        goes = [
            commands.action(f"&{number} {title}", partial(steps.go, title), f"Ctrl+{number}")
            for number, title in enumerate(steps.titles, 1)
        ]
        commands.fill(self.menuBar(), goes)
        steps.go("Data")

    def _greet_data(self) -> None:
        name = self.document.table.origin.name
        self._onward.setEnabled(True)
        self.setWindowTitle(name)
        if name != self._data_name:
            self._data_name = name
            self.steps.go("Data")

    def _show_refusal(self) -> None:
        if self.document.refusal:
            self.steps.go("Data")
