"""The checks before fitting, redone in the pool whenever the model or the data change."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import absent_columns
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.gui.state.document import Document
from logitcheck.gui.workers.libraries import start_analysis
from logitcheck.gui.workers.pool import Worker

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Dataset
    from logitcheck.analysis.tasks.task import Prepared


class Checks(QObject):
    """Once settled, it holds either a prepared model or the reason why there is none."""

    changed = Signal()
    findings_requested = Signal()  # the user wants to see the findings

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.prepared: Prepared | None = None
        self.problem: InputError | None = InputError("Open a data file to begin.", "no_data")
        self._document = document
        self._dataset: Dataset | None = None
        self._choices: object = None
        self._worker = Worker(self)
        self._worker.changed.connect(self.changed)
        document.changed.connect(self._review)
        document.loading.changed.connect(self.changed)

    @property
    def settled(self) -> bool:
        return not (self._worker.busy or self._document.loading.busy)

    def apply_remedy(self, remedy: Remedy) -> None:
        if self.settled:  # until then the remedy on show was made for an earlier study
            self._document.apply_remedy(remedy)

    def _review(self) -> None:
        study, dataset = self._document.study, self._document.dataset
        choices = (study.data, study.columns, study.model, study.existing, study.words)
        if dataset and (dataset is not self._dataset or choices != self._choices):
            self._dataset, self._choices = dataset, choices
            self._worker.start(lambda job, post: _prepare(study, dataset, job), self._accept, self._refuse)

    def _accept(self, prepared: Prepared) -> None:
        self.prepared, self.problem = prepared, None

    def _refuse(self, problem: InputError) -> None:
        self.prepared, self.problem = None, problem


def _prepare(study: Study, dataset: Dataset, job: Job) -> Prepared:
    start_analysis()
    from logitcheck.analysis.tasks.prepare import prepare

    if absent := absent_columns(study, dataset.frame.columns):
        raise InputError(
            f"Your choices name columns that these data lack: {listed(f'“{name}”' for name in absent)}.",
            "unknown_column",
            Remedy("Forget those columns", edits.ForgetColumns(tuple(absent))),
        )
    return prepare(study, dataset, job)
