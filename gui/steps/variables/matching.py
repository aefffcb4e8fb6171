"""Matches a file's columns and levels to those of a model."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.state.columns import column_choices
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.editor import Patch
from logitcheck.gui.steps.variables.needs import Supply
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import Fold, Holder, card, line, panel, stack
from logitcheck.gui.widgets.properties import reveal
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.pool import Worker

Survey = Callable[[Study, Dataset], dict[str, Supply]]


class MatchingPanel(QWidget):
    """Edits the `match` under a key of the study. The survey reads whole columns, so it runs in the pool."""

    changed = Signal()

    def __init__(self, document: Document, key: Literal["external", "existing"], survey: Survey) -> None:
        super().__init__()
        self.complete = False
        self._document, self._key, self._survey = document, key, survey
        self._basis: object = None
        self._pairs: dict[str, _Pair] = {}
        self._worker = Worker(self)
        self._trouble, self._fine = Label(role="concern_word"), Label(role="no_concern_word")
        self._rows = Holder()
        heads = _beside(Label("In the model", "muted"), Label("In the file", "muted"))
        self.setLayout(stack(card("Match the columns", self._trouble, self._fine, heads, self._rows)))
        self.hide()
        document.changed.connect(self._review)
        self._review()

    def _review(self) -> None:
        study, dataset = self._document.study, self._document.dataset
        if dataset and (basis := (id(dataset), getattr(study, self._key))) != self._basis:
            self._basis = basis
            self._worker.start(
                lambda job, post: self._survey(study, dataset),
                self._show,
                lambda error: self._show({}),  # the checks before fitting say why
            )

    def _show(self, found: dict[str, Supply]) -> None:
        faulty = [name for name, supply in found.items() if supply.fault]
        unseen = [name for name, supply in found.items() if supply.unseen and not supply.fault]
        if found.keys() != self._pairs.keys():
            order = dict.fromkeys([*faulty, *unseen, *found])
            self._pairs = {name: _Pair(name, self._match) for name in order}
            self._rows.hold(panel(*self._pairs.values(), gap=12))
        for name, supply in found.items():
            self._pairs[name].present(supply, column_choices(self._document.table))
        troubles = {"Not matched yet": faulty, "Values that the model does not know, in": unseen}
        self._trouble.say(" ".join(f"{it}: {listed(names)}." for it, names in troubles.items() if names))
        self._fine.say("" if faulty or unseen else "The file has all that the model needs.")
        reveal(self, found)
        self.complete = bool(found) and not faulty
        self.changed.emit()

    def _match(self, patch: Patch) -> None:
        self._document.change({self._key: {"match": patch}})


def _beside(ours: Label, theirs: QWidget) -> QBoxLayout:
    theirs.setFixedWidth(170)
    return line(ours, theirs)


class _Pair(QWidget):
    """One of the model's columns with the file's, and beneath them the file's levels with the model's."""

    def __init__(self, name: str, match: Callable[[Patch], None]) -> None:
        super().__init__()
        self._name, self._match = name, match
        self._column = Combo(f"Column for {name}")
        self._column.picked.connect(lambda own: match({"columns": {name: own}, "levels": {name: None}}))
        self._fault = Label(role="concern_word")
        self._combos: dict[str, Combo] = {}
        self._levels = Holder()
        self.setLayout(stack(_beside(Label(name), self._column), self._fault, self._levels, gap=2))

    def present(self, supply: Supply, columns: dict[str, str]) -> None:
        need = supply.need
        self._column.offer({None: "None", **columns} if need.optional else columns, supply.column)
        self._fault.say(supply.fault)
        if supply.levels.keys() != self._combos.keys():
            self._list_levels(supply)
        choices = {level: level for level in need.levels}
        choices[""] = "The reference level" if need.spare_level else "Unknown: left out"
        for level, combo in self._combos.items():
            combo.offer(choices, supply.levels[level] or "")

    def _list_levels(self, supply: Supply) -> None:
        self._combos = {level: Combo(f"{self._name}: {level} means") for level in supply.levels}
        if not self._combos:
            self._levels.hold(None)
            return
        for level, combo in self._combos.items():
            combo.picked.connect(partial(self._match_level, level))
        lines = panel(*(_beside(Label(f"“{it}” means"), combo) for it, combo in self._combos.items()), gap=4)
        lines.setContentsMargins(22, 0, 0, 8)
        fold = Fold(f"Its {counted(len(self._combos), 'value')}", lines, name=f"Values of {self._name}")
        if supply.unseen:
            fold.unfold()
        self._levels.hold(fold)

    def _match_level(self, level: str, ours: str) -> None:
        self._match({"levels": {self._name: {level: ours}}})
