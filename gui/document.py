"""A study and the data that it names, always in step with each other."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.study import Data, Study
from logitcheck.analysis.study_file import read_study
from logitcheck.gui import edits
from logitcheck.gui.editor import Editor
from logitcheck.gui.tasks import Task, importing

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Dataset, Origin


@dataclass(frozen=True)
class Request:
    """A study whose data are still to be read."""

    study: Study
    text: str | None = None  # pasted cells, which stand in for the file
    carried: bool = False  # its choices were made for another file, and stay only if they fit this one


@dataclass(frozen=True)
class Refusal:
    error: InputError
    request: Request | None = None
    origin: Origin | None = None  # what could be learnt of the file, so that other options can be tried


class Document(Editor):
    """A study that needs other data takes effect only once they are read, so a refusal loses nothing."""

    loaded = Signal()  # the table was read anew
    refusal_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, Study())
        self.dataset: Dataset | None = None
        self.pasted: str | None = None
        self.refusal: Refusal | None = None
        self.loading = Task(self, "Reading the data")
        self.loading.cancelled.connect(self.changed)  # controls return to the options in force
        self._as_read: Dataset | None = None  # before missing codes, so that these can be taken back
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

    def open(self, path: Path) -> None:
        """A data file or a study file."""
        if path.suffix.lower() != ".toml":
            self._open_data(str(path.absolute()))
            return
        try:
            self.load(Request(read_study(path)))
        except InputError as error:
            self.loading.cancel()
            self.set_refusal(Refusal(error))

    def paste(self, text: str) -> None:
        self._open_data("", text)

    def adopt(self, study: Study) -> None:
        if self.loading.busy and _reading(study) == _reading(self._request.study):
            self._request = Request(study, self._request.text, self._request.carried)
        elif self.loading.busy and study.data.file == self._request.study.data.file:
            self.load(Request(study, self._request.text, self._request.carried))
        elif _reading(study) != _reading(self.study):
            self.load(Request(study, self.pasted if study.data.file == self.study.data.file else None))
        else:
            if self._as_read and study.data.missing != self.study.data.missing:
                self.dataset = _declared(self._as_read, study)
            super().adopt(study)

    def load(self, request: Request) -> None:
        self._request = request
        self.set_refusal(None)
        self.loading.start(
            lambda job, post: _read(request, job),
            self._arrive,
            lambda error: self._arrive(Refusal(error)),
        )

    def set_refusal(self, refusal: Refusal | None) -> None:
        self.refusal = refusal
        self.refusal_changed.emit()

    def _open_data(self, file: str, text: str | None = None) -> None:
        old = self.study.data
        data = Data(file=file, missing=old.missing, keep=old.keep)
        self.load(Request(replace(self.study, data=data), text, carried=True))

    def _arrive(self, outcome: Dataset | Refusal) -> None:
        if isinstance(outcome, Refusal):
            self.set_refusal(outcome)
        else:
            study = self._request.study
            # Columns from a second file come back when it is linked again.
            linked = self.dataset.linked.columns if self.dataset and self.dataset.linked else ()
            if self._request.carried and edits.absent(study, {*outcome.frame.columns, *linked}):
                data = replace(_reading(study), link=None)
                study = Study(data=data, report=replace(study.report, notes=""))
            self.study, self.pasted = study, self._request.text
            self._as_read, self.dataset = outcome, _declared(outcome, study)
            self.loaded.emit()
        self.changed.emit()


def _reading(study: Study) -> Data:
    return replace(study.data, missing={}, keep=(), omit_rows=())


def _declared(dataset: Dataset, study: Study) -> Dataset:
    from logitcheck.analysis.data.load import declare_missing

    # The checks before fitting name any column that is absent, and offer to forget it.
    codes = {name: codes for name, codes in study.data.missing.items() if name in dataset.frame}
    return declare_missing(dataset, codes)


def _read(request: Request, job: Job) -> Dataset | Refusal:
    with importing:
        from logitcheck.analysis.data.load import load, propose
        from logitcheck.analysis.data.source import open_source, pasted

    data = _reading(request.study)
    source = open_source(data.file) if request.text is None else pasted(request.text)
    try:
        return load(data, job, source)
    except InputError as error:
        return Refusal(error, request, propose(source, data, job))
