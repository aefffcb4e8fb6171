"""Says what reloading the data changed, and which choice no longer fits them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.saving.project import Work
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.widgets import dialogs

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Dataset


class ReloadNotice(QObject):
    """Waits for the checks before fitting, since they know what fits."""

    def __init__(self, window: QWidget, document: Document, checks: Checks) -> None:
        super().__init__(window)
        self._window, self._document, self._checks = window, document, checks
        self._changes: list[str] = []
        document.reloaded.connect(self._compare)
        checks.changed.connect(self._tell)

    def _compare(self, before: Work) -> None:
        after = self._document.work
        pairs = [(before.table, after.table), (before.new_table, after.new_table)]
        self._changes = [_difference(old, new) for old, new in pairs if old and new]

    def _tell(self) -> None:
        if self._changes and self._checks.settled:
            changes, self._changes, problem = self._changes, [], self._checks.problem
            verdict = "Your choices are kept."
            if problem and problem.kind != "incomplete":
                verdict = f"Your choices are kept, but not all of them fit. {problem}"
            dialogs.tell(self._window, "Data reloaded", "\n\n".join([*changes, verdict]))


def _difference(old: Dataset, new: Dataset) -> str:
    from logitcheck.analysis.data.dataset import type_of

    file = new.origin.name
    if new is old:
        return f"{file} could not be read again, so its earlier rows are kept."
    if Work(table=old).inputs == Work(table=new).inputs:
        return f"{file} has not changed."
    was, now = ({name: type_of(column) for name, column in each.frame.items()} for each in (old, new))
    changes = {
        "No longer there": [name for name in was if name not in now],
        "New": [name for name in now if name not in was],
        "Of another type": [
            f"{name} (now a {now[name]})" for name in now if was.get(name) not in (None, now[name])
        ],
    }
    lines = [f"{heading}: {listed(names)}." for heading, names in changes.items() if names]
    return "\n".join([f"{file} now has {counted(len(new.frame), 'row')}; it had {len(old.frame):,}.", *lines])
