"""A copy of unsaved work in the user's private folder, which outlives only a crash.

Each window has a locked folder. The tables go to N.data only when they change, and the choices and runs
to N.choices after every change, so the pair with the highest N always belongs together.
"""

import shutil
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.files import write_whole
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.project import Project, Work
from logitcheck.gui.state import preferences
from logitcheck.gui.workers import libraries
from logitcheck.gui.workers.loading import Opened
from logitcheck.gui.workers.pool import Post, Worker

_DELAY = 400  # milliseconds, which gather a burst of changes into one write


class _About(msgspec.Struct):
    name: str = "an earlier session"
    path: str | None = None  # of the project


@dataclass(frozen=True)
class Abandoned:
    """The folder of a window that did not close cleanly."""

    data: Path
    lock: QLockFile

    @property
    def about(self) -> _About:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self.data.with_name("about.json").read_bytes(), type=_About)
        return _About()

    def opened(self, store: Path, job: Job) -> Opened:
        libraries.need(libraries.FOR_RESULTS)
        from logitcheck.analysis.saving.project_file import read_project

        project, choices = read_project(self.data, store, job), self.data.with_suffix(".choices")
        if choices.exists():
            later = read_project(choices, store, job, needs_data=False)
            project = replace(later, work=replace(project.work, study=later.work.study))
        return Opened(project, Path(path) if (path := self.about.path) else None, self.data)


class Recovery(QObject):
    changed = Signal()  # the list of abandoned work
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.abandoned: list[Abandoned] = []
        self._folder = preferences.home() / "recovery" / uuid.uuid4().hex
        self._lock = _lock(self._folder)
        self._writing = threading.Lock()
        self._wanted: Project | None = None
        self._written: Project | None = None
        self._about, self._number = _About(), 0
        self._warned = self._ended = False
        self._restored: list[Abandoned] = []  # deleted once their work is safe again
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._write)

    @property
    def up_to_date(self) -> bool:
        return self._wanted == self._written and not self._worker.busy

    def look(self) -> None:
        """Finds what crashed windows left. A folder that is still locked belongs to a living one."""
        for folder in sorted(set(self._folder.parent.glob("*/")) - {self._folder}):
            if (lock := _lock(folder)).tryLock(0):
                if copies := sorted(folder.glob("*.data")):
                    self.abandoned.append(Abandoned(copies[-1], lock))
                else:
                    _remove(folder, lock)
        self.abandoned.sort(key=lambda each: each.data.parent.stat().st_mtime, reverse=True)
        self.changed.emit()

    def dismiss(self, abandoned: Abandoned) -> None:
        self.abandoned.remove(abandoned)
        _remove(abandoned.data.parent, abandoned.lock)
        self.changed.emit()

    def mark_restored(self, data: Path | None) -> None:
        self._restored += [each for each in self.abandoned if each.data == data]
        self.abandoned = [each for each in self.abandoned if each.data != data]
        self.changed.emit()

    def store(self) -> Path:
        """Where files from a project are unpacked."""
        if not self._lock.isLocked():
            with suppress(OSError):  # the first write there says why
                self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._lock.tryLock(0)
                self._folder.mkdir(0o700)
        return self._folder / "files"

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self._folder)

    def protect(self, project: Project | None, name: str, path: Path | None) -> None:
        """None says that nothing is unsaved."""
        if project != self._wanted and not self._ended:
            self._wanted, self._about = project, _About(name, str(path) if path else None)
            if not self._timer.isActive():
                self._timer.start()

    def end(self) -> None:
        self._ended = True
        self._timer.stop()
        self._worker.cancel()
        self._drop_restored()
        for each in self.abandoned:  # they are offered again next time
            each.lock.unlock()
        with self._writing:
            _remove(self._folder, self._lock)

    def _write(self) -> None:
        wanted, written = self._wanted, self._written
        if self._worker.busy:
            self._timer.start()
        elif wanted != written:
            self.store()
            whole = not (wanted and written and wanted.work.shares_tables(written.work))
            self._number += whole
            path = self._folder / f"{self._number:06}.{'data' if whole else 'choices'}"
            self._worker.start(partial(self._copy, wanted, path, self._about), self._note, self._warn)

    def _copy(
        self, project: Project | None, path: Path, about: _About, job: Job, post: Post
    ) -> Project | None:
        libraries.need(libraries.FOR_PROJECTS)
        from logitcheck.analysis.saving.project_file import packed

        files = {}
        if project:
            part = project if path.suffix == ".data" else replace(project, work=Work(project.work.study))
            files = {path.with_name("about.json"): msgspec.json.encode(about), path: packed(part, None, job)}
        with self._writing:
            job.check()
            for file, content in files.items():
                write_whole(file, content)
            # Tables go first: choices without them are ignored, but alone they would bring back old choices.
            for old in [*self._folder.glob("*.data"), *self._folder.glob("*.choices")]:
                if old.stem != path.stem:
                    with suppress(OSError):
                        old.unlink()
        return project

    def _note(self, project: Project | None) -> None:
        self._written = project
        if project == self._wanted:
            self._drop_restored()

    def _warn(self, error: InputError) -> None:
        self._written = None  # so the next attempt writes the tables too
        if not self._warned:
            self._warned = True
            self.failed.emit(f"Unsaved work cannot be recovered after a crash, so save often. {error}")

    def _drop_restored(self) -> None:
        while self._restored:
            each = self._restored.pop()
            _remove(each.data.parent, each.lock)


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


def _remove(folder: Path, lock: QLockFile) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.unlock()
