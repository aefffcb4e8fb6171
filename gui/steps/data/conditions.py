"""The conditions that a row must meet to be kept."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.recode import described, meets
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Condition, Rule
from logitcheck.analysis.study.choices import Label as Value
from logitcheck.gui.state.columns import MOST_LEVELS, column_choices
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets.buttons import button, removable
from logitcheck.gui.widgets.controls import Option, number
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import Holder, panel, row, stack
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label

_RULE_WORDS = {"<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_EXAMPLES = {"number": "A number", "date": "A date, such as 2024-12-31", "category": "A value"}


class Conditions(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: object = None
        self._kept = Holder()
        self._column, self._rule = Combo("Column of the condition"), Combo("Rule")
        self._column.setPlaceholderText("Choose a column…")
        self._typed = named(QLineEdit(), "Value")
        self._levels = named(QListWidget(), "Values")
        self._levels.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self._levels.setFixedHeight(110)
        self._complaint = Label(role="concern_word")
        add = row(button("Add the condition", self._add), None)
        self._rest = panel(self._rule, self._typed, self._levels, self._complaint, add)
        omitted = Option("data.omit_rows", "Leave out rows", "By their numbers.", hint="Such as 17, 240")
        self.setLayout(stack(self._kept, self._column, self._rest, Form(document, [omitted])))
        self._column.picked.connect(self._ask_value)
        self._typed.returnPressed.connect(self._add)
        document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        dataset, keep = self._document.table, self._document.study.data.keep
        if (id(dataset), keep) == self._shown:
            return
        self._shown = id(dataset), keep
        lines = [removable(described(each), partial(self._remove, each)) for each in keep]
        self._kept.hold(panel(*lines, Label(self._tally(keep), "muted"), gap=2) if keep else None)
        self._column.offer(column_choices(dataset), None)
        self._rest.hide()

    def _tally(self, keep: tuple[Condition, ...]) -> str:
        dataset = self._document.table
        try:
            kept = meets(dataset, keep[0])
            for condition in keep[1:]:
                kept &= meets(dataset, condition)
        except InputError as error:
            return str(error)
        return f"Met by {kept.sum():,} of {counted(len(kept), 'row')}."

    def _ask_value(self, name: str) -> None:
        column = self._document.table.frame[name]
        kind = type_of(column)
        listable = kind == "category" and len(column.cat.categories) <= MOST_LEVELS
        rules = [rule for rule in get_args(Rule) if kind != "category" or rule not in _RULE_WORDS]
        self._rule.offer({rule: _RULE_WORDS.get(rule, rule) for rule in rules}, "is")
        self._levels.clear()
        self._levels.addItems(list(column.cat.categories) if listable else [])
        self._levels.setVisible(listable)
        self._typed.clear()
        self._typed.setPlaceholderText(_EXAMPLES[kind])
        self._typed.setVisible(not listable)
        self._complaint.say("")
        self._rest.show()

    def _value(self) -> Value | tuple[Value, ...]:
        if self._levels.count():
            return tuple(item.text() for item in self._levels.selectedItems())
        typed = self._typed.text().strip()
        is_number = type_of(self._document.table.frame[self._column.value]) == "number"
        return number(typed) if is_number else typed

    def _add(self) -> None:
        condition = Condition(column=self._column.value, rule=self._rule.value, value=self._value())
        try:
            if condition.value in ("", ()):
                raise InputError("Give the condition a value.")
            meets(self._document.table, condition)
        except InputError as error:
            self._complaint.say(str(error))
        else:
            self._document.change(edits.KeepRows(condition))

    def _remove(self, condition: Condition) -> None:
        self._document.change(edits.RemoveCondition(condition))
