"""One column: what it holds, and how the study names, reads and transforms it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.formats import counted
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import treated_as
from logitcheck.gui.state.columns import Columns, can_recode
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.data.missing_codes import missing_codes
from logitcheck.gui.steps.variables.histogram import Histogram, finite_values
from logitcheck.gui.steps.variables.levels import Levels
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.controls import CheckBox, Choices, Key, Option, declared
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Holder, card, row, stack
from logitcheck.gui.widgets.text import Label


class Inspector(QWidget):
    def __init__(self, document: Document, columns: Columns, name: str) -> None:
        super().__init__()
        self._document, self._columns, self._name = document, columns, name
        self._shown: object = None
        self._missing = Label(role="muted")
        self._histogram = Holder()
        self._reset = button("Undo the changes to this column", self._restore, "link")
        made = card(
            name,
            Label(document.table.labels.get(name, "")),
            self._missing,
            self._histogram,
            Levels(document, columns, name),
            Form(document, self._shape_options() + self._wording_options(), 104),
            row(self._reset, None),
        )
        self.setLayout(stack(made))
        document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        dataset, study, name = self._document.table, self._document.study, self._name
        self._reset.setEnabled(edits.ResetColumn(name).apply(study) != study)
        # The histogram stays while a number is being cut, to help in choosing where.
        numeric = self._columns.kind(name) == "number" or treated_as(study, name) == "cut"
        if name not in dataset.frame or (id(dataset), numeric) == self._shown:
            return
        self._shown = id(dataset), numeric
        missing = int(dataset.frame[name].isna().sum())
        self._missing.say(f"{counted(len(dataset.frame) - missing, 'value')}, {missing:,} missing")
        has_numbers = self._columns.kind_as_read(name) == "number" or name in dataset.codes
        drawn = numeric and has_numbers and missing < len(dataset.frame)
        self._histogram.hold(Histogram(dataset, name) if drawn else None)

    def _restore(self) -> None:
        self._document.change(edits.ResetColumn(self._name))

    def _treatments(self) -> Choices:
        cut = {"cut": "Two groups, cut at a value"}
        match self._columns.kind_as_read(self._name):
            case "number":
                return {"as_read": "Number", "categorical": "Categories", **cut}
            case "date":
                return {"as_read": "Date", "categorical": "Categories"}
            case _ if self._name in self._document.table.codes:
                return {"as_read": "Categories", "numeric": "Number (its codes)", **cut}
        return {}

    def _treat(self, how: Any) -> edits.Edit:
        if how != "cut":
            return edits.TreatAs(self._name, how)
        values = finite_values(self._document.table, self._name)
        # The median, unless it is the lowest value and would leave one group empty.
        higher = values[values > values.min(initial=np.inf)]
        cut = max(np.median(values), higher.min()) if len(higher) else 0
        return edits.CutInTwo(self._name, float(f"{cut:.4g}"))

    def _shape_options(self) -> list[Option]:
        name, columns = self._name, self._columns
        knots = declared(("model", "splines", name))[0]
        curves = {count: f"Curve (spline, {count} knots)" for count in range(knots.ge, knots.le + 1)}

        def of_predictor(key: Key, label: str, when: Callable[[Study], object], **more: Any) -> Option:
            def wanted(study: Study) -> object:
                return name in study.model.predictors and when(study)

            return Option(key, label, task="development", when=wanted, **more)

        def is_number(study: Study) -> bool:
            return columns.kind(name) == "number"

        def treated(study: Study) -> str:
            return how if (how := treated_as(study, name)) in self._treatments() else "as_read"

        return [
            Option(
                "model.categorical",
                "Treat as",
                "Codes such as 1, 2, 3 for regions are categories. Cut a number to get a yes-or-no outcome.",
                self._treatments,
                when=lambda study: can_recode(study, name) and self._treatments(),
                read=treated,
                write=self._treat,
            ),
            Option(
                ("columns", name, "cut"),
                "Cut at",
                "One group is below this value, and the other is at or above it.",
                when=lambda study: treated_as(study, name) == "cut",
                write=partial(edits.CutInTwo, name),
            ),
            of_predictor(
                ("model", "reference", name),
                "Reference",
                lambda study: columns.kind(name) == "category",
                help="The level that the others are compared with.",
                choices=lambda: {None: "The first level", **columns.level_choices(name)},
                read=lambda study: columns.level(name, study.model.reference.get(name)),
            ),
            of_predictor(
                ("model", "splines", name),
                "Shape",
                is_number,
                help="A restricted cubic spline lets the effect bend. More knots allow more bends.",
                choices={None: "Straight line", **curves},
                write=partial(edits.SetSpline, name),
            ),
            of_predictor(("columns", name, "per"), "Effect per", is_number, help="10 gives “per 10 years”."),
            of_predictor(("columns", name, "log"), "Use its logarithm", is_number),
            of_predictor(
                ("model", "pinned"),
                "Never remove in selection",
                lambda study: study.model.selection != "none",
                read=lambda study: name in study.model.pinned,
                write=partial(edits.PinPredictor, name),
                control=CheckBox,
            ),
            of_predictor(
                ("model", "known_beforehand"),
                "Known before the outcome",
                lambda study: name in study.model.known_beforehand,
                help="It nearly gives the outcome away. Untick it to be asked again whether it is a leak.",
                read=lambda study: name in study.model.known_beforehand,
                write=partial(edits.ConfirmKnownBeforehand, name),
                control=CheckBox,
            ),
        ]

    def _wording_options(self) -> list[Option]:
        name = self._name
        return [
            Option(
                ("columns", name, "label"), "Name in report", hint=self._document.table.labels.get(name, name)
            ),
            Option(
                ("columns", name, "unit"),
                "Unit",
                hint="Such as years",
                when=lambda study: (
                    self._columns.kind_as_read(name) == "number" or name in study.model.numeric
                ),
            ),
            missing_codes(name),
        ]
