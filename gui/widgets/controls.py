"""Controls made from declarations. An Option names a key of the Study, whose type chooses the control."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect
from PySide6.QtCore import QEvent, QLocale, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from logitcheck.analysis import formats
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.edits import Edit, SetOption
from logitcheck.gui.state.editor import Editor
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.inputs import Combo, Spin, WordCombo
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import literal, tip

Key = tuple[str, ...]
Choices = dict[Any, str]  # each value with its caption


@dataclass(frozen=True)
class Option:
    key: str | Key  # "splits.repeats", or a tuple where a column's name is one of the steps
    label: str
    help: str = ""
    choices: Choices | Callable[[], Choices] | None = None
    hint: str | Callable[[Study], str] = ""  # shown in an empty box
    # It shows only for this task and family, if they are given, and only when the condition holds.
    task: str | None = None
    family: str | None = None
    when: Callable[[Study], object] = lambda study: True
    shown_while_set: bool = False  # a study file may set it for the other family, and the user must clear it
    # For a control that is not simply the value of its key.
    read: Callable[[Study], Any] | None = None
    write: Callable[[Any], Edit] | None = None
    control: "type[Control] | None" = None

    @property
    def path(self) -> Key:
        return tuple(self.key.split(".")) if isinstance(self.key, str) else self.key

    def applies(self, study: Study) -> bool:
        if self.shown_while_set and self.value(study) != declared(self.path)[1]:
            return True
        belongs = self.task in (None, study.task) and self.family in (None, study.model.family)
        return belongs and bool(self.when(study))

    def value(self, study: Study) -> Any:
        if self.read:
            return self.read(study)
        found: Any = study
        for step in self.path:
            found = found.get(step) if isinstance(found, dict) else getattr(found, step, None)
        return declared(self.path)[1] if found is None else found

    def offered(self) -> Choices:
        return self.choices() if callable(self.choices) else self.choices or {}

    def hint_for(self, study: Study) -> str:
        return self.hint(study) if callable(self.hint) else self.hint

    def edit(self, value: Any) -> Edit:
        return self.write(value) if self.write else SetOption(self.key, value)


@cache
def _study_type() -> inspect.Type:
    return inspect.type_info(Study)


def declared(path: Key) -> tuple[Any, Any]:
    """The type of a key, with its limits, and its default."""
    kind: Any = _study_type()
    default = None
    for step in path:
        if isinstance(kind, inspect.DictType):
            kind, default = kind.value_type, None
        else:
            field = next(field for field in kind.fields if field.name == step)
            kind, default = field.type, None if field.default is msgspec.NODEFAULT else field.default
        if isinstance(kind, inspect.UnionType):
            kind = next(each for each in kind.types if not isinstance(each, inspect.NoneType))
    return kind, default


class _UndoKeys(QObject):
    """A box would keep Undo and Redo for its own text, and do nothing with them once that is entered."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class Control:
    """Joins a widget to an option. `enter` takes what the user gave, and `show` what the study says."""

    widget: QWidget

    def __init__(self, option: Option, editor: Editor, enter: Callable[[Any], None]) -> None:
        self.option, self.editor, self.enter = option, editor, enter
        self.kind = declared(option.path)[0]
        self.widget = named(self.build(), option.label)
        self.widget.setToolTip(tip(option.help))
        self.widget.setAccessibleDescription(option.help)
        if isinstance(self.widget, QLineEdit | QPlainTextEdit | Spin | WordCombo):
            self.widget.installEventFilter(_UndoKeys(self.widget))

    def build(self) -> QWidget:
        raise NotImplementedError

    def show(self, value: Any) -> None:
        raise NotImplementedError


class CheckBox(Control):
    widget: QCheckBox

    def build(self) -> QWidget:
        box = QCheckBox(literal(self.option.label))
        box.toggled.connect(self.enter)
        return box

    def show(self, value: Any) -> None:
        self.widget.setChecked(bool(value))


class PushButton(Control):
    """A button, for an option that is an action rather than a value."""

    def build(self) -> QWidget:
        return button(self.option.label, lambda: self.enter(True))

    def show(self, value: Any) -> None:
        pass


class DropDown(Control):
    widget: Combo

    def build(self) -> QWidget:
        combo = Combo(self.option.label)
        combo.picked.connect(self.enter)
        return combo

    def show(self, value: Any) -> None:
        choices = self.option.offered() if self.option.choices else {it: str(it) for it in self.kind.values}
        self.widget.offer(choices, value)


class ColumnDropDown(DropDown):
    def show(self, value: Any) -> None:
        self.widget.offer({None: "None"} | {name: name for name in self.editor.column_names}, value)


class IntegerBox(Control):
    widget: Spin

    def build(self) -> QWidget:
        spin = Spin()
        spin.setRange(self.kind.ge or 0, self.kind.le or 2**31 - 1)
        spin.valueChanged.connect(self.enter)
        return spin

    def show(self, value: Any) -> None:
        if self.widget.value() != value:
            self.widget.setValue(value)


class TextBox(Control):
    def build(self) -> QWidget:
        self._line = QLineEdit()
        if isinstance(self.kind, inspect.StrType) and self.kind.max_length:
            self._line.setMaxLength(self.kind.max_length)
        self._line.editingFinished.connect(self._finish)
        return self._line

    def show(self, value: Any) -> None:
        self._line.setPlaceholderText(self.option.hint_for(self.editor.study))
        if not self._line.isModified():  # the user is still typing
            self._line.setText("" if value is None else formats.label(value))

    def parsed(self, typed: str) -> Any:
        return typed

    def _finish(self) -> None:
        if self._line.isModified():
            self._line.setModified(False)
            typed = self._line.text().strip()
            self.enter(self.parsed(typed) if typed else None)


class WordBox(TextBox):
    """Takes any word, and suggests the option's choices."""

    def build(self) -> QWidget:
        super().build()
        combo = WordCombo(list(self.option.offered()), self._line)
        combo.textActivated.connect(self.enter)
        return combo


class NumberBox(TextBox):
    def build(self) -> QWidget:
        line = super().build()
        line.setMaximumWidth(130)
        return line

    def parsed(self, typed: str) -> Any:
        return number(typed)


class ValueListBox(TextBox):
    """Values with commas between them. One that holds a comma goes in quotes."""

    def parsed(self, typed: str) -> Any:
        values = [each.strip() for each in next(csv.reader([typed], skipinitialspace=True)) if each.strip()]
        if isinstance(self.kind.item_type, inspect.IntType):
            return [int(each) if each.isdecimal() else each for each in values]
        return (
            list(map(number, values))
            if isinstance(self.kind.item_type, inspect.FloatType)
            else values or None
        )

    def show(self, value: Any) -> None:
        super().show(
            ", ".join(f'"{each}"' if "," in each else each for each in map(formats.label, value or ()))
        )


class TextArea(Control):
    widget: QPlainTextEdit

    def build(self) -> QWidget:
        box = QPlainTextEdit(placeholderText=self.option.hint_for(self.editor.study), tabChangesFocus=True)
        box.setFixedHeight(84)
        box.textChanged.connect(lambda: self.enter(box.toPlainText()))
        return box

    def show(self, value: Any) -> None:
        if self.widget.toPlainText() != value:
            self.widget.setPlainText(value)


def number(typed: str) -> float | str:
    """A number with a decimal point or the user's decimal mark. Anything else comes back as it was typed."""
    for locale in (QLocale.c(), QLocale()):
        locale.setNumberOptions(QLocale.NumberOption.RejectGroupSeparator)  # 1,500 could be either of two
        value, valid = locale.toDouble(typed.replace("−", "-"))
        if valid and abs(value) < float("inf"):
            return value
    return typed


def not_a_number(name: str, typed: str) -> str:
    found = f", not “{typed}”. Write it like 1.5 or 1500" if typed else ""
    return f"“{name}” needs a number{found}."
