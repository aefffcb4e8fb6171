"""The one way in which a study is edited."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.study.choices import Recoding, Study
from logitcheck.analysis.study.remedy import Remedy

Patch = dict[str, Any]  # for Study.changed


class Editor(QObject):
    """Holds a study. Panels send it patches and redraw when it has changed, whoever changed it."""

    changed = Signal()

    def __init__(self, parent: QObject, study: Study) -> None:
        super().__init__(parent)
        self.study = study

    @property
    def latest(self) -> Study:
        """The study that the next patch applies to."""
        return self.study

    @property
    def column_names(self) -> list[str]:
        return []

    def change(self, patch: Patch) -> None:
        study = self.latest.changed(patch)
        # Without empty entries, a choice that is made and unmade leaves an equal study.
        columns = {name: recoding for name, recoding in study.columns.items() if recoding != Recoding()}
        self.adopt(replace(study, columns=columns))

    def mend(self, remedy: Remedy) -> None:
        self.adopt(remedy.edit.apply(self.latest))

    def adopt(self, study: Study) -> None:
        self.study = study
        self.changed.emit()
