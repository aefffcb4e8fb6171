"""Undo and redo. Each step keeps its tables, so going back reads no file."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.saving.project import Work
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.state.document import Document

_MOST_STEPS = 500
_MOST_TABLES = 4  # each may hold a million rows


class History(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._steps, self._at = [document.work], 0
        document.begun.connect(self._forget)
        document.changed.connect(self._note)

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._steps) - 1

    def undo(self) -> None:
        self._go(-1)

    def redo(self) -> None:
        self._go(1)

    def _go(self, step: int) -> None:
        if self._document.loading.busy:
            self._document.loading.cancel()  # the latest choice is the one still being read
        elif 0 <= self._at + step < len(self._steps):
            self._at += step
            self._document.restore(self._steps[self._at])

    def _forget(self) -> None:
        self._steps, self._at = [self._document.work], 0

    def _note(self) -> None:
        work = self._document.work
        if work != self._steps[self._at]:
            steps = self._steps[: self._at + 1]
            if len(steps) > 1 and _is_typing(*steps[-2:]) and _is_typing(steps[-1], work):
                steps.pop()
            steps = [*steps, work][-_MOST_STEPS:]
            while len({(id(each.table), id(each.new_table)) for each in steps}) > _MOST_TABLES:
                del steps[0]
            self._steps, self._at = steps, len(steps) - 1
        self.changed.emit()


def _is_typing(before: Work, after: Work) -> bool:
    """The notes change with every key, and are undone as one."""

    def rest(study: Study) -> Study:
        return replace(study, report=replace(study.report, notes=""))

    return before.shares_tables(after) and rest(before.study) == rest(after.study)
