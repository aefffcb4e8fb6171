"""A study and the data that it names, always in step with each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.project import Project, Work, declared
from logitcheck.analysis.saving.study_file import read_study
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Data, Existing, Study
from logitcheck.analysis.study.columns import absent_columns
from logitcheck.gui.state.editor import Editor
from logitcheck.gui.workers.loading import Opened, Refusal, Request, read, reading
from logitcheck.gui.workers.pool import Worker

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Dataset

Callback = Callable[[], object]


class Document(Editor):
    """A study that needs other data takes effect only once they are read, so a refusal loses nothing."""

    begun = Signal(object)  # other work has taken this one's place; the Opened
    loaded = Signal()  # the table was read anew
    reloaded = Signal(object)  # the Work as it was before
    file_opened = Signal(object)  # the path
    refusal_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, Study())
        self.work = Work()
        self.dataset: Dataset | None = None
        self.new_data: Dataset | None = None
        self.refusal: Refusal | None = None
        self.last_existing = Existing()  # so that a look at the other task loses no typed model
        # Given the action that replaces the open work, so that the user can be asked first.
        self.guard: Callable[[Callback], object] = lambda action: action()
        self.loading = Worker(self, "Reading the data")
        self.loading.cancelled.connect(self.changed)  # controls return to the options in force
        self._request = Request(self.study)

    @property
    def latest(self) -> Study:
        return self._request.study if self.loading.busy else self.study

    @property
    def table(self) -> Dataset:
        """The data set, for panels that exist only once there is one."""
        assert self.dataset is not None
        return self.dataset

    @property
    def column_names(self) -> list[str]:
        return self.dataset.frame.columns.tolist() if self.dataset else []

    def open(self, path: Path, validating: bool = False) -> None:
        """A data file or a study file."""
        if path.suffix.lower() != ".toml":
            self._open_data(path.absolute(), None, validating)
            return
        try:
            self.load(Request(read_study(path), purpose="new", path=path))
        except InputError as error:
            self.loading.cancel()
            self.set_refusal(Refusal(error))

    def open_project(self, unpack: Callable[[Job], Opened]) -> None:
        self._start(Request(self.study), unpack)

    def paste(self, text: str) -> None:
        self._open_data(None, text, False)

    def reload(self) -> None:
        self.load(Request(self.study, self.work.pasted, "reload"))

    def adopt(self, study: Study) -> None:
        busy, request, old = self.loading.busy, self._request, self.study
        if busy and _reads_alike(study, request.study):
            self._request = replace(request, study=study)
        elif busy and study.data.file == request.study.data.file:
            self.load(replace(request, study=study))
        elif not _reads_alike(study, old):
            self.load(Request(study, self.work.pasted if study.data.file == old.data.file else None))
        else:
            self.restore(replace(self.work, study=study))

    def restore(self, work: Work, opened: Opened | None = None) -> None:
        """Puts a study in force together with its tables, with no reading."""
        old, study = self.work, work.study
        self.study = study
        self.last_existing = study.existing or (Existing() if opened else self.last_existing)
        self.work = work = work if study.external.file else replace(work, new_table=None)
        if work.table is not old.table or study.data.missing != old.study.data.missing:
            self.dataset = declared(work.table, study.data)
        if work.new_table is not old.new_table or study.external.missing != old.study.external.missing:
            self.new_data = declared(work.new_table, study.external)
        if opened:
            self.begun.emit(opened)
        if work.table is not old.table:
            self.loaded.emit()
        self.changed.emit()

    def load(self, request: Request) -> None:
        self._start(request, partial(read, request, self.work))

    def set_refusal(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _start(self, request: Request, fetch: Callable[[Job], Work | Opened | Refusal]) -> None:
        self._request = request
        self.set_refusal(None)
        self.loading.start(lambda job, post: fetch(job), self._arrive, lambda why: self._arrive(Refusal(why)))

    def _open_data(self, path: Path | None, text: str | None, validating: bool) -> None:
        old = self.study
        data = Data(file=str(path or ""), missing=old.data.missing, keep=old.data.keep)
        study = structs.replace(old, data=data)
        if validating and study.task == "development":
            study = edits.ValidateModel().apply(study)
        self.load(Request(study, text, "validation" if validating else "carried", path))

    def _arrive(self, outcome: Work | Opened | Refusal) -> None:
        if isinstance(outcome, Work):
            outcome = self._placed(replace(outcome, study=self._request.study))
        if isinstance(outcome, Refusal):
            self.set_refusal(outcome)
            self.changed.emit()
            return
        if path := self._request.path:
            self.file_opened.emit(path)
        if isinstance(outcome, Opened):
            self.guard(partial(self.restore, outcome.project.work, outcome))
        else:
            before = self.work
            self.restore(outcome)
            if self._request.purpose == "reload":
                self.reloaded.emit(before)

    def _placed(self, work: Work) -> Work | Opened:
        """As a change to the open work, or as the beginning of another."""
        study, purpose = work.study, self._request.purpose
        assert work.table
        # Columns from a second file come back when it is linked again.
        linked = self.dataset.linked.columns if self.dataset and self.dataset.linked else ()
        if purpose in ("carried", "validation") and absent_columns(
            study, {*work.table.frame.columns, *linked}
        ):
            fresh = Study(
                data=structs.replace(reading(study.data), link=None),
                existing=Existing() if purpose == "validation" else None,
                report=structs.replace(study.report, notes=""),
            )
            return Opened(Project(Work(fresh, work.table, None, work.pasted)))
        return Opened(Project(work)) if purpose == "new" or not self.dataset else work


def _reads_alike(new: Study, old: Study) -> bool:
    """Whether the tables read for the old study serve the new."""
    external = not new.external.file or reading(new.external) == reading(old.external)
    return external and reading(new.data) == reading(old.data)
