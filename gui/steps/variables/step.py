"""Step 2: an invitation to open data until there are some, and then the variables."""

from PySide6.QtGui import QShowEvent

from logitcheck.gui.shell.commands import Commands
from logitcheck.gui.shell.navigation import empty_page
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.layout import Holder


class VariablesStep(Holder):
    """Its page is built when it is first looked at, so that trying reading options stays quick."""

    def __init__(self, document: Document, checks: Checks, commands: Commands) -> None:
        super().__init__()
        self._document, self._checks = document, checks
        self._due = document.dataset is not None
        self._validating = document.study.existing is not None
        opener = action_button("Open a data file…", commands.open, "primary")
        self.hold(empty_page("No data yet", "The columns of your file will appear here.", opener))
        document.loaded.connect(self._renew)
        document.changed.connect(self._follow_task)

    def showEvent(self, event: QShowEvent) -> None:
        self._build()

    def _follow_task(self) -> None:
        if self._validating != (self._document.study.existing is not None):
            self._renew()

    def _renew(self) -> None:
        self._due, self._validating = True, self._document.study.existing is not None
        if self.isVisible():
            self._build()

    def _build(self) -> None:
        if self._due:
            from logitcheck.gui.steps.variables.page import (
                VariablesPage,
            )  # it needs pandas, which is now loaded

            self._due = False
            self.hold(VariablesPage(self._document, self._checks))
