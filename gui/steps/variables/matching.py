"""Matches a file's columns and levels to those of a model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.edits.matching import MatchOwner
from logitcheck.gui.state.columns import column_choices
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.variables.requirements import ColumnMatch
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import Fold, Holder, card, line, panel, stack
from logitcheck.gui.widgets.properties import reveal
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.pool import Worker

Survey = Callable[[Study, Dataset], dict[str, ColumnMatch]]


class MatchingPanel(QWidget):
    """Edits the `match` under a key of the study. The survey reads whole columns, so it runs in the pool."""

    changed = Signal()

    def __init__(self, document: Document, owner: MatchOwner, survey: Survey) -> None:
        super().__init__()
        self.complete = False
        self._document, self._owner, self._survey = document, owner, survey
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
        if dataset and (basis := (id(dataset), getattr(study, self._owner))) != self._basis:
            self._basis = basis
            self._worker.start(
                lambda job, post: self._survey(study, dataset),
                self._show,
                lambda error: self._show({}),  # the checks before fitting say why
            )

    def _show(self, found: dict[str, ColumnMatch]) -> None:
        faulty = [name for name, match in found.items() if match.fault]
        unseen = [name for name, match in found.items() if match.unseen and not match.fault]
        if found.keys() != self._pairs.keys():
            order = dict.fromkeys([*faulty, *unseen, *found])
            self._pairs = {name: _Pair(self._document, self._owner, name) for name in order}
            self._rows.hold(panel(*self._pairs.values(), gap=12))
        for name, match in found.items():
            self._pairs[name].present(match, column_choices(self._document.table))
        troubles = {"Not matched yet": faulty, "Values that the model does not know, in": unseen}
        self._trouble.say(" ".join(f"{it}: {listed(names)}." for it, names in troubles.items() if names))
        self._fine.say("" if faulty or unseen else "The file has all that the model needs.")
        reveal(self, found)
        self.complete = bool(found) and not faulty
        self.changed.emit()


def _beside(ours: Label, theirs: QWidget) -> QBoxLayout:
    theirs.setFixedWidth(170)
    return line(ours, theirs)


class _Pair(QWidget):
    """One of the model's columns with the file's, and beneath them the file's levels with the model's."""

    def __init__(self, document: Document, owner: MatchOwner, name: str) -> None:
        super().__init__()
        self._document, self._owner, self._name = document, owner, name
        self._column = Combo(f"Column for {name}")
        self._column.picked.connect(lambda own: document.change(edits.MatchColumn(owner, name, own)))
        self._fault = Label(role="concern_word")
        self._combos: dict[str, Combo] = {}
        self._levels = Holder()
        self.setLayout(stack(_beside(Label(name), self._column), self._fault, self._levels, gap=2))

    def present(self, match: ColumnMatch, columns: dict[str, str]) -> None:
        required = match.required
        self._column.offer({None: "None", **columns} if required.optional else columns, match.column)
        self._fault.say(match.fault)
        if match.levels.keys() != self._combos.keys():
            self._list_levels(match)
        choices = {level: level for level in required.levels}
        choices[""] = "The reference level" if required.spare_level else "Unknown: left out"
        for level, combo in self._combos.items():
            combo.offer(choices, match.levels[level] or "")

    def _list_levels(self, match: ColumnMatch) -> None:
        self._combos = {level: Combo(f"{self._name}: {level} means") for level in match.levels}
        if not self._combos:
            self._levels.hold(None)
            return
        for level, combo in self._combos.items():
            combo.picked.connect(partial(self._match_level, level))
        lines = panel(*(_beside(Label(f"“{it}” means"), combo) for it, combo in self._combos.items()), gap=4)
        lines.setContentsMargins(22, 0, 0, 8)
        fold = Fold(f"Its {counted(len(self._combos), 'value')}", lines, name=f"Values of {self._name}")
        if match.unseen:
            fold.unfold()
        self._levels.hold(fold)

    def _match_level(self, level: str, ours: str) -> None:
        self._document.change(edits.MatchLevel(self._owner, self._name, level, ours))
