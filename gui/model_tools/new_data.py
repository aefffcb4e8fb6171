"""The second file, on which the fitted model is validated."""

from msgspec.structs import asdict
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.saving.project import Work
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Data, External, Study
from logitcheck.analysis.tasks.task import Prepared
from logitcheck.gui.model_tools.other_file import OtherFileDialog
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.run.sections import include_section
from logitcheck.gui.steps.variables import requirements
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import row
from logitcheck.gui.workers.loading import Request

_PURPOSE = "The model is fitted on your data and then tested, unchanged, on this file."


class NewDataDialog(OtherFileDialog):
    """Each choice goes into the study at once, so Undo takes it back."""

    def __init__(self, parent: QWidget, document: Document, prepared: Prepared, run: QAction) -> None:
        study = document.study
        wanted = requirements.of_study(study, prepared)
        super().__init__(parent, "Validate on new data", _PURPOSE, wanted, study.data, every_row=False)
        self._document, self._before = document, document.work
        self._run = button("Run with this file", self.accept, "primary")
        remove = button("Do not use this file", self._remove)
        self.end_with(row(remove, None, button("Close", self.reject), self._run))
        self.accepted.connect(run.trigger)
        self.rejected.connect(self._drop_if_unmatched)
        self.changed.connect(self._enable)
        self._resume(study.external)
        self.file.changed.connect(self._hand_over)

    def _resume(self, external: External) -> None:
        settings = asdict(external)
        study = Study(external=External(match=settings.pop("match")), data=Data(**settings))
        if table := self._document.work.new_table:
            self.file.restore(Work(study, table))
        elif external.file:  # it could not be read, and trying again says why
            self.file.load(Request(study, purpose="new"))

    def _enable(self) -> None:
        self._run.setEnabled(self.matched)

    def _hand_over(self) -> None:
        if table := self.file.work.table:
            own = self.file.study
            external = External(**asdict(own.data), match=own.external.match)
            study = edits.UseNewData(external).apply(self._document.study)
            study = include_section(study, "external", True).apply(study)
            self._document.restore(Work(study, self._document.work.table, table, self._document.work.pasted))

    def _drop_if_unmatched(self) -> None:
        """A file that cannot be used would only put the results out of date and block the next run."""
        if not self.matched:
            self._document.restore(self._before)

    def _remove(self) -> None:
        self.reject()
        removal = edits.RemoveNewData()
        self._document.change(
            removal, include_section(removal.apply(self._document.study), "external", False)
        )
