"""Step 2: an invitation to open data until there are some, and then the variables."""

from PySide6.QtGui import QShowEvent

from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.steps.empty_page import empty_page
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.layout import Holder


class VariablesStep(Holder):
    """Its page is built when it is first looked at, so that trying reading options stays quick."""

    def __init__(self, document: Document, checks: Checks, commands: StepCommands) -> None:
        super().__init__()
        self._document, self._checks = document, checks
        self._due = document.dataset is not None
        self._task = document.study.task
        opener = action_button("Open a data file…", commands.open, "primary")
        self.hold(empty_page("No data yet", "The columns of your file will appear here.", opener))
        document.loaded.connect(self._renew)
        document.changed.connect(self._follow_task)

    def showEvent(self, event: QShowEvent) -> None:
        self._build()

    def _follow_task(self) -> None:
        if self._task != self._document.study.task:
            self._renew()

    def _renew(self) -> None:
        self._due, self._task = True, self._document.study.task
        if self.isVisible():
            self._build()

    def _build(self) -> None:
        if self._due:
            from logitcheck.gui.steps.variables.page import PAGES  # the pool imported it with the data

            self._due = False
            self.hold(PAGES[self._task](self._document, self._checks))
