"""The columns on the left, the model in the middle, and one column's details on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.columns import role_of
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.columns import Columns
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.variables.column_list import ColumnList
from logitcheck.gui.steps.variables.existing import ExistingPanel, existing_matching
from logitcheck.gui.steps.variables.inspector import Inspector
from logitcheck.gui.steps.variables.outcome import outcome_card
from logitcheck.gui.steps.variables.predictors import Predictors
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.findings import Findings
from logitcheck.gui.widgets.layout import Holder, card, panel, row, scrolled
from logitcheck.gui.widgets.properties import named, reveal
from logitcheck.gui.widgets.text import Label


class VariablesPage(QWidget):
    """What the pages of both tasks share. One is built afresh for each table that is read."""

    picks_predictors: bool

    def __init__(self, document: Document, checks: Checks) -> None:
        super().__init__()
        self._document, self._checks = document, checks
        self._columns = columns = Columns(document)
        self._inspected: str | None = None
        self._outcome = ""

        self._search = named(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the columns"
        )
        self._list = ColumnList("Columns", document, self._describe, ticks=self.picks_predictors)
        self._as_outcome = button("Use as outcome", self._use_as_outcome)
        self._as_predictors = button("Add as predictors")
        reveal(self._as_predictors, self.picks_predictors)
        hint = Label("Tick the predictors." if self.picks_predictors else "", "muted")
        left = card("Columns", hint, self._search, self._list, row(self._as_outcome, self._as_predictors))
        left.setFixedWidth(max(320, left.minimumSizeHint().width()))

        outcome = outcome_card(document, columns)
        model = self.model_panel()
        self._findings = Findings(checks.apply_remedy)
        self._verdict = Label(role="muted")
        self._checked = card("Checks before fitting", self._verdict, self._findings)
        self._middle = middle = scrolled("The model", panel(outcome, model, self._checked, None, gap=12))

        self._inspector = Holder()
        advice = "Click a column to see its values, treat it as categories, or give it a name and a unit."
        self._inspector.hold(card("Column details", Label(advice, "muted")))
        right = scrolled("Column details", panel(*self.side_panels(), self._inspector, None, gap=12), 370)
        self.setLayout(row(left, middle, right, gap=14, margin=14))

        self._search.textChanged.connect(self._filter)
        self._search.returnPressed.connect(self._select_found)
        self._list.selection_changed.connect(self._enable)
        self._list.focused.connect(self._inspect)
        self._list.focused.connect(lambda: right.verticalScrollBar().setValue(self._inspector.y()))
        document.changed.connect(self._redraw)
        checks.changed.connect(self._show_checks)
        checks.findings_requested.connect(
            self._scroll_to_checks, Qt.ConnectionType.QueuedConnection
        )  # once laid out
        self._filter()
        self._checked.hide()
        self._redraw()
        self._show_checks()

    def model_panel(self) -> QWidget:
        raise NotImplementedError

    def side_panels(self) -> list[QWidget]:
        """Above the column's details."""
        return []

    def _describe(self, name: str) -> str:
        return role_of(self._document.study.model, name) or self._columns.kind(name) or ""

    def _filter(self) -> None:
        wanted, labels = self._search.text().strip().casefold(), self._document.table.labels
        found = [
            name for name in self._columns.names if wanted in f"{name}\n{labels.get(name, '')}".casefold()
        ]
        self._list.present(found)
        self._enable()

    def _select_found(self) -> None:
        self._list.setFocus()
        self._list.selectAll()

    def _enable(self) -> None:
        self._as_outcome.setEnabled(len(self._list.selected) == 1)
        self._as_predictors.setEnabled(bool(self._list.selected))

    def _use_as_outcome(self) -> None:
        self._document.change(edits.AssignRole("outcome", self._list.selected[0]))

    def _inspect(self, name: str) -> None:
        if name != self._inspected and self._columns.kind(name):
            self._inspected = name
            self._inspector.hold(Inspector(self._document, self._columns, name))

    def _redraw(self) -> None:
        self._list.viewport().update()
        if (outcome := self._document.study.model.outcome) != self._outcome:
            self._outcome = outcome
            self._inspect(outcome)

    def _scroll_to_checks(self) -> None:
        self._middle.verticalScrollBar().setValue(self._checked.y())

    def _show_checks(self) -> None:
        if self._checks.settled:
            prepared = self._checks.prepared
            self._findings.present(prepared.findings if prepared else [])
            self._verdict.say("" if prepared and prepared.findings else "Nothing to report.")
            self._checked.setVisible(prepared is not None)


class DevelopmentPage(VariablesPage):
    picks_predictors = True

    def model_panel(self) -> QWidget:
        predictors = Predictors(self._document, self._columns)
        predictors.list.focused.connect(self._inspect)
        self._list.entered_names.connect(predictors.add)
        self._as_predictors.clicked.connect(lambda: predictors.add(self._list.selected))
        return predictors


class ValidationPage(VariablesPage):
    picks_predictors = False

    def model_panel(self) -> QWidget:
        return ExistingPanel(self._document)

    def side_panels(self) -> list[QWidget]:
        return [existing_matching(self._document)]


PAGES = {"development": DevelopmentPage, "validation": ValidationPage}
