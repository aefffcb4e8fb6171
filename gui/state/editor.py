"""The one way in which a study is edited."""

from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.edits import Edit
from logitcheck.analysis.study.remedy import Remedy


class Editor(QObject):
    """Holds a study. Panels send it edits and redraw when it has changed, whoever changed it."""

    changed = Signal()

    def __init__(self, parent: QObject, study: Study) -> None:
        super().__init__(parent)
        self.study = study

    @property
    def latest(self) -> Study:
        """The study that the next edit applies to."""
        return self.study

    @property
    def column_names(self) -> list[str]:
        return []

    def change(self, *edits: Edit) -> None:
        """Several edits make one change, which is undone as one."""
        study = self.latest
        for edit in edits:
            study = edit.apply(study)
        self.adopt(study)

    def apply_remedy(self, remedy: Remedy) -> None:
        self.change(remedy.edit)

    def adopt(self, study: Study) -> None:
        self.study = study
        self.changed.emit()
