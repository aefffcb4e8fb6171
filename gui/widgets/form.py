"""Rows of controls that stay in step with a study."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import inspect
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from logitcheck.analysis import formats
from logitcheck.gui.state.editor import Editor
from logitcheck.gui.widgets.controls import (
    CheckBox,
    Control,
    DropDown,
    IntegerBox,
    NumberBox,
    Option,
    PushButton,
    TextBox,
    ValueListBox,
    declared,
)
from logitcheck.gui.widgets.layout import stack
from logitcheck.gui.widgets.text import Label, literal, tip


def _control_for(option: Option) -> type[Control]:
    kind = declared(option.path)[0]
    if option.control:
        return option.control
    if option.choices or isinstance(kind, inspect.LiteralType):
        return DropDown
    by_type: dict[type, type[Control]] = {
        inspect.BoolType: CheckBox,
        inspect.IntType: IntegerBox,
        inspect.FloatType: NumberBox,
        inspect.VarTupleType: ValueListBox,
    }
    return by_type.get(type(kind), TextBox)


def _wanted(kind: Any) -> str:
    """What a box of this type takes, such as "a number above 0 and below 1"."""
    several = isinstance(kind, inspect.VarTupleType)
    most = f"up to {kind.max_length} " if several and kind.max_length else ""
    each = kind.item_type if several else kind
    words = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
    bounds = {word: getattr(each, name, None) for name, word in words.items()}
    said = [
        "above 0" if 0 < bound < 1e-9 else f"{word} {formats.label(bound)}"
        for word, bound in bounds.items()
        if bound is not None and bound < 1e9  # the rest only guard the arithmetic
    ]
    noun = "whole number" if isinstance(each, inspect.IntType) else "number"
    return f"{f'{most}{noun}s' if several else f'a {noun}'} {formats.listed(said)}".strip()


class Form(QWidget):
    def __init__(self, editor: Editor, options: Iterable[Option], label_width: int = 110) -> None:
        super().__init__()
        self._editor = editor
        self._rows = QFormLayout()
        self._rows.setSpacing(8)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._complaint = Label(role="concern_word")
        self._controls = [self._add(option, label_width) for option in options]
        self.setLayout(stack(self._rows, self._complaint))
        editor.changed.connect(self.redraw)
        self.redraw()

    def redraw(self) -> None:
        study = self._editor.study
        self._complaint.say("")
        for index, control in enumerate(self._controls):
            applies = control.option.applies(study)
            self._rows.setRowVisible(index, applies)
            if applies:
                with QSignalBlocker(control.widget):
                    control.show(control.option.value(study))

    def _add(self, option: Option, label_width: int) -> Control:
        control = _control_for(option)(option, self._editor, lambda value: self._enter(option, value))
        if isinstance(control, CheckBox):
            self._rows.addRow(control.widget)
        elif isinstance(control, PushButton):
            self._rows.addRow("", control.widget)
        else:
            label = Label(literal(option.label))
            label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
            label.setBuddy(control.widget)
            label.setToolTip(tip(option.help))
            label.setFixedWidth(label_width)
            label.setMinimumHeight(28)
            self._rows.addRow(label, control.widget)
        return control

    def _enter(self, option: Option, value: Any) -> None:
        try:
            self._editor.change(option.edit(value))
        except msgspec.ValidationError:
            self.redraw()
            wanted = _wanted(declared(option.path)[0])
            self._complaint.say(f"“{option.label}” needs {wanted}, so it was left as it was.")
