"""Opens and saves projects, and sees that no unsaved work is replaced or closed without a question."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.files import write_whole
from logitcheck.analysis.formats import listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.project import SUFFIX, Project
from logitcheck.analysis.saving.study_file import write_study
from logitcheck.analysis.saving.study_paths import files_of
from logitcheck.gui.state import preferences
from logitcheck.gui.state.document import Callback, Document
from logitcheck.gui.state.recovery import Abandoned, Recovery
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.workers import libraries
from logitcheck.gui.workers.loading import Opened
from logitcheck.gui.workers.pool import Post, Worker

_writing = threading.Lock()  # a cancelled save may still be writing when the next begins


class ProjectManager(QObject):
    changed = Signal()
    saved = Signal(str)  # what to tell the user

    def __init__(self, window: QWidget, document: Document, runner: Runner) -> None:
        super().__init__(window)
        self.path: Path | None = None
        self.worker = Worker(self, "Saving")
        self.recovery = Recovery(self)
        self._window, self._document, self._runner = window, document, runner
        self._on_disk: Project | None = Project()
        self._after_saving: Callback | None = None
        document.guard = self.guard
        document.begun.connect(self._take_over)
        document.file_opened.connect(preferences.add_recent)
        runner.changed.connect(self._review)
        self.recovery.failed.connect(partial(dialogs.tell, window, "No recovery copy"))
        self.worker.changed.connect(self._review)

    @property
    def name(self) -> str:
        dataset = self._document.dataset
        return self.path.name if self.path else dataset.origin.name if dataset else ""

    @property
    def unsaved(self) -> bool:
        return self._document.dataset is not None and self._runner.project != self._on_disk

    def open(self, path: Path, validating: bool = False) -> None:
        """A project, a study or a data file."""
        if path.suffix.lower() == SUFFIX:
            self._document.open_project(partial(_opened, path, self.recovery.store()))
        else:
            self._document.open(path, validating)

    def recover(self, abandoned: Abandoned) -> None:
        self._document.open_project(partial(abandoned.opened, self.recovery.store()))

    def save(self, choose: bool = False, then: Callback | None = None) -> None:
        path = self.path
        # Other data should not replace those in a project without the user's naming it.
        other_data = self._on_disk and self._on_disk.work.study.data.file != self._document.study.data.file
        if choose or other_data or not path:
            path = self._choose("Save project (the file will contain your data)", SUFFIX)
        if path:
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callback | None = None) -> None:
        project, self._after_saving = self._runner.project, then
        self.worker.start(partial(_write, project, path), partial(self._saved, project), self._refuse)

    def export_study(self) -> None:
        work = self._document.work
        try:
            if work.pasted is not None:
                raise InputError(
                    "A study refers to its data file, and pasted cells have none. Save a project instead, or "
                    "save the cells from your spreadsheet and open that file."
                )
            if path := self._choose("Export study", ".toml"):
                write_study(work.study, path)
                self.saved.emit(f"Saved {path.name}. It holds your choices and no data.{self._unreachable()}")
        except InputError as error:
            self._refuse(error)

    def guard(self, action: Callback) -> None:
        """Performs an action that would lose the open work, once that is saved or given up."""
        if self.worker.busy:
            self._after_saving = action  # or the save under way would be cut short
            return
        answer = dialogs.ask_unsaved(self._window, self.name) if self.unsaved else "discard"
        if answer == "save":
            self.save(then=action)
        elif answer == "discard":
            action()

    def _choose(self, title: str, suffix: str) -> Path | None:
        return dialogs.file_with_suffix(self._window, title, Path(self.name).stem, suffix)

    def _saved(self, project: Project, path: Path) -> None:
        self.path, self._on_disk = path, project
        preferences.add_recent(path)
        self.saved.emit(f"Saved {path.name}. It contains your data, so take care when sharing it.")
        if self._after_saving:
            self.guard(self._after_saving)  # more may have changed while it was being written

    def _unreachable(self) -> str:
        """A study cannot use files that only the project holds."""
        files = files_of(self._document.study)
        absent = [path.name for path in files if not path.exists() or self.recovery.holds(path)]
        return f" Before using it, correct its path to {listed(absent)}." if absent else ""

    def _refuse(self, error: InputError) -> None:
        dialogs.tell(self._window, "Not saved", f"{error} Your work is still open.")

    def _take_over(self, opened: Opened) -> None:
        self.path, self._on_disk = opened.path, None if opened.recovered else opened.project
        self.recovery.mark_restored(opened.recovered)
        if opened.path:
            preferences.add_recent(opened.path)
        if opened.project.ignored:
            from logitcheck.analysis.saving.project_file import ignored_words

            dialogs.tell(self._window, "Saved by a newer version", ignored_words(opened.project))

    def _review(self) -> None:
        self.recovery.protect(self._runner.project if self.unsaved else None, self.name, self.path)
        self.changed.emit()


def _opened(path: Path, store: Path, job: Job) -> Opened:
    libraries.need(libraries.FOR_RESULTS)
    from logitcheck.analysis.saving.project_file import read_project

    return Opened(read_project(path, store, job), path.absolute())


def _write(project: Project, path: Path, job: Job, post: Post) -> Path:
    libraries.need(libraries.FOR_PROJECTS)
    from logitcheck.analysis.saving.project_file import packed

    content = packed(project, path.absolute().parent, job)
    with _writing:
        job.check()
        write_whole(path, content)
    return path.absolute()
