"""Runs the study, knows whether the results still answer it, and holds the runs that the user keeps."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Results, Section
from logitcheck.analysis.saving.project import Project, Run
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.workers.libraries import preload
from logitcheck.gui.workers.loading import Opened
from logitcheck.gui.workers.pool import Post, Worker

if TYPE_CHECKING:
    from logitcheck.analysis.tasks.task import Prepared


class Runner(QObject):
    """A run that is cancelled or refused leaves the previous results in place."""

    started = Signal()
    changed = Signal()

    def __init__(self, document: Document, checks: Checks) -> None:
        super().__init__(document)
        self.worker = Worker(self, "Running")
        self.latest: Run | None = None
        self.kept: tuple[Run, ...] = ()
        self.problem: InputError | None = None  # why the last run gave no results
        self._document, self._checks = document, checks
        self._arrived: list[Section] = []
        self._wanted = False
        self._asked = document.study, document.work.inputs  # by the run in progress
        self.worker.changed.connect(self.changed)
        checks.changed.connect(self._begin_if_wanted)
        document.begun.connect(self._take_over)
        document.changed.connect(self._follow)
        document.loaded.connect(self.worker.cancel)

    @property
    def project(self) -> Project:
        return Project(self._document.work, self.latest, self.kept)

    @property
    def results(self) -> Results | None:
        return self.latest.results if self.latest else None

    @property
    def available(self) -> bool:
        possible = self._checks.prepared is not None or not self._checks.settled
        return possible and self._document.dataset is not None and not (self.worker.busy or self._wanted)

    @property
    def sections(self) -> list[Section]:
        if self.worker.busy:
            return list(self._arrived)
        return self.results.parts if self.results else []

    @property
    def stale(self) -> bool:
        work, run = self._document.work, self.latest
        if self.worker.busy:
            return not work.is_asking(*self._asked)
        return run is not None and not work.is_asking(run.results.study, run.inputs)

    @property
    def current(self) -> Results | None:
        """The results, if they are complete and answer the study as it stands."""
        return None if self.worker.busy or self.stale else self.results

    def start(self) -> None:
        """Begins as soon as the checks have caught up with the last change."""
        self._wanted = True
        self._begin_if_wanted()

    def apply_remedy(self, remedy: Remedy) -> None:
        self.worker.cancel()
        self._document.apply_remedy(remedy)
        self.start()

    def keep(self, run: Run, name: str) -> None:
        """Names a run, or renames one that is kept. A name in use gets a number."""
        taken = {each.name for each in self.kept} - {run.name}
        candidates = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
        name = next(each for each in candidates if each not in taken)
        kept = self.kept if run.name else (*self.kept, run)
        self.kept = tuple(replace(each, name=name) if each.name == run.name else each for each in kept)
        self._rename_latest(run.name, name)

    def discard(self, run: Run) -> None:
        self.kept = tuple(each for each in self.kept if each.name != run.name)
        self._rename_latest(run.name, "")

    def return_to(self, run: Run) -> None:
        """Brings back its results and the choices that made them."""
        study = self._document.study
        self.worker.cancel()
        self.latest = run
        self._document.adopt(replace(run.results.study, title=study.title, report=study.report))

    def _rename_latest(self, old: str, new: str) -> None:
        if self.latest and self.latest.name == old:
            self.latest = replace(self.latest, name=new)
        self.changed.emit()

    def _take_over(self, opened: Opened) -> None:
        self._wanted = False
        self.latest, self.kept = opened.project.latest, opened.project.kept
        self.worker.cancel()

    def _begin_if_wanted(self) -> None:
        if self._wanted and self._checks.settled:
            self._wanted = False
            if self._checks.prepared is not None:
                self._begin(self._checks.prepared)
        self.changed.emit()

    def _begin(self, prepared: Prepared) -> None:
        study, new_data = self._document.study, self._document.new_data

        def work(job: Job, post: Post) -> Results:
            preload()
            from logitcheck.analysis.run import run

            return run(study, prepared, job, lambda section: post(partial(self._receive, section)), new_data)

        self._asked, self._arrived, self.problem = (study, self._document.work.inputs), [], None
        self.worker.start(work, self._accept, self._refuse)
        self.started.emit()

    def _receive(self, section: Section) -> None:
        self._arrived.append(section)
        self.changed.emit()

    def _accept(self, results: Results) -> None:
        self.latest = Run(results, self._asked[1])
        self._follow()

    def _refuse(self, problem: InputError) -> None:
        self.problem = problem

    def _follow(self) -> None:
        """A new title or author needs no new run."""
        study, results = self._document.study, self.current
        if (
            self.latest
            and results
            and (results.study.title, results.study.report) != (study.title, study.report)
        ):
            from logitcheck.analysis.run import restyled

            self.latest = replace(self.latest, results=restyled(results, study))
        self.problem = None
        self.changed.emit()
