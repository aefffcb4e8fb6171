"""One case in, and its prediction out as it is typed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.scoring.cases import predict_case, typical_case
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.gui.widgets.controls import not_a_number, number
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import line, panel, scrolled, stack
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label

_TALLEST = 380


class Calculator(QWidget):
    def __init__(self, saved: SavedModel) -> None:
        super().__init__()
        self._saved = saved
        self._boxes = {name: self._box(name, value) for name, value in typical_case(saved).items()}
        self._title, self._caution = Label(role="strong"), Label(role="concern_word")
        self._answer = named(Label(role="title"), "Prediction")
        variables = saved.formula.variables
        lines = panel(
            *(line(Label(variables[it].name_with_unit), box) for it, box in self._boxes.items()), None
        )
        case = scrolled("The case", lines)
        case.setMinimumHeight(min(lines.sizeHint().height(), _TALLEST))
        answer = panel(self._title, self._answer, self._caution, None, role="card", gap=4, margin=14)
        answer.setMinimumHeight(140)  # with room for a caution, so that nothing moves while typing
        advice = Label("Enter one case. The values to begin with are typical of the model’s data.", "muted")
        self.setLayout(stack(advice, case, answer, gap=12))
        self._predict()

    def showEvent(self, event: QShowEvent) -> None:
        for first in list(self._boxes.values())[:1]:
            first.setFocus(Qt.FocusReason.TabFocusReason)  # which selects its text, ready to be typed over

    def _box(self, name: str, value: float | str) -> Combo | QLineEdit:
        variable = self._saved.formula.variables[name]
        box: Combo | QLineEdit
        if variable.levels:
            box = Combo(variable.name)
            box.offer({level: level for level in variable.levels}, value)
            box.picked.connect(self._predict)
        else:
            box = named(QLineEdit(label(value)), variable.name)
            box.textChanged.connect(self._predict)
        box.setFixedWidth(200)
        return box

    def _value(self, box: Combo | QLineEdit) -> float | str:
        if isinstance(box, Combo):
            return box.value
        if isinstance(value := number(box.text().strip()), str):
            raise InputError(not_a_number(box.accessibleName(), value))
        return value

    def _predict(self) -> None:
        try:
            found = predict_case(self._saved, {name: self._value(box) for name, box in self._boxes.items()})
        except InputError as error:
            self._answer.say("–")
            self._caution.say(str(error))
        else:
            self._title.say(found.title)
            self._answer.say(found.text)
            self._caution.say(found.caution)
        self._answer.setAccessibleDescription(self._answer.text())
