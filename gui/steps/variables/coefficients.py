"""The coefficients of a published model, typed or pasted into a table."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeyEvent, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.scoring.typed import pasted_coefficients
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Existing
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.controls import Option, not_a_number, number
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import line, stack
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.tables import Index
from logitcheck.gui.widgets.text import Label

_VISIBLE_ROWS = 10
_OPTIONS = [
    Option("existing.intercept", "Intercept", "The constant, always on the log scale.", hint="Such as -5.2"),
    Option("existing.ratios", "The table holds odds or rate ratios (the intercept stays a logarithm)"),
]
_SPELLING = "Write terms as: age, sex = Male, ln(crp), age^2 or age × sex = Male. Empty a term to remove it."


class _Invitation(QStyledItemDelegate):
    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if not (index.column() or index.data()):
            option.text = "Click to add a term"
            option.palette.setBrush(QPalette.ColorRole.Text, option.palette.placeholderText())


class Coefficients(QWidget):
    """The table always shows what the study holds, with an empty line for the next term."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._table = table = named(QTableWidget(0, 2), "Coefficients")
        table.setItemDelegate(_Invitation(table))
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.clicked.connect(table.edit)
        table.itemChanged.connect(self._enter)
        self._complaint = Label(role="concern_word")
        advice = Label("Copy the terms and their numbers from the paper, or type them below.", "muted")
        head = line(advice, button("Paste the coefficients", self._paste))
        self.setLayout(
            stack(head, Form(document, _OPTIONS), self._complaint, table, Label(_SPELLING, "muted"))
        )
        document.changed.connect(self._redraw)
        self._redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        else:
            super().keyPressEvent(event)

    @property
    def _existing(self) -> Existing:
        return self._document.study.existing or Existing()

    def _redraw(self) -> None:
        table, existing = self._table, self._existing
        lines = [*((term, label(value)) for term, value in existing.coefficients.items()), ("", "")]
        self._complaint.say("")
        with QSignalBlocker(table):
            table.setHorizontalHeaderLabels(["Term", "Ratio" if existing.ratios else "Coefficient"])
            table.setRowCount(len(lines))
            for down, texts in enumerate(lines):
                for across, text in enumerate(texts):
                    if item := table.item(down, across):
                        item.setText(text)
                    else:
                        table.setItem(down, across, QTableWidgetItem(text))
        rows = min(len(lines), _VISIBLE_ROWS) * table.rowHeight(0)
        table.setFixedHeight(rows + table.horizontalHeader().sizeHint().height() + 4)

    def _enter(self, item: QTableWidgetItem) -> None:
        typed = item.text().strip()
        try:
            if "\n" in typed or "\t" in typed:  # several cells, pasted into one
                self._take(typed)
            else:
                self._document.change(edits.SetCoefficients(self._edited(item.row(), item.column(), typed)))
        except InputError as error:
            self._redraw()
            self._complaint.say(str(error))

    def _edited(self, down: int, across: int, typed: str) -> dict[str, float]:
        known = self._existing.coefficients
        lines = [*known.items(), ("", 0.0)]
        term, value = lines[down]
        if not across:
            if typed != term and typed in known:
                raise InputError(f"“{typed}” is listed already. Change its number there.")
            term = typed
        elif not term:
            raise InputError("Type the term first, and then its number.")
        elif isinstance(entered := 0.0 if typed.lower().startswith("ref") else number(typed), str):
            raise InputError(f"{not_a_number(term, typed)} It was left as it was.")
        else:
            value = entered
        lines[down] = term, value
        return {term: value for term, value in lines if term}

    def _paste(self) -> None:
        try:
            self._take(QApplication.clipboard().text())
        except InputError as error:
            self._complaint.say(f"Nothing was pasted. {error}")

    def _take(self, text: str) -> None:
        intercept, coefficients = pasted_coefficients(text)
        if not coefficients:
            raise InputError("Copy lines that each hold a term and then its number, such as: age 0.04")
        self._document.change(edits.SetCoefficients(coefficients, intercept))
