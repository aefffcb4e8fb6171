"""Runs the study, and knows whether the results still answer it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Remedy, Results, Section
from logitcheck.analysis.study import Report
from logitcheck.gui.checks import Checks
from logitcheck.gui.document import Document
from logitcheck.gui.libraries import preload
from logitcheck.gui.tasks import Post, Task

if TYPE_CHECKING:
    from logitcheck.analysis.model.prepare import Prepared


class Runner(QObject):
    """A run that is cancelled or refused leaves the previous results in place."""

    started = Signal()
    changed = Signal()

    def __init__(self, document: Document, checks: Checks) -> None:
        super().__init__(document)
        self.task = Task(self, "Running")
        self.results: Results | None = None
        self.problem: InputError | None = None  # why the last run gave no results
        self._document, self._checks = document, checks
        self._arrived: list[Section] = []
        self._wanted = False
        self._asked: object = None  # the question of the run in progress
        self._answered: object = None  # and that of the results
        self.task.changed.connect(self.changed)
        checks.changed.connect(self._begin_if_wanted)
        document.changed.connect(self._follow)
        document.loaded.connect(self.task.cancel)

    @property
    def available(self) -> bool:
        possible = self._checks.prepared is not None or not self._checks.settled
        return possible and self._document.dataset is not None and not (self.task.busy or self._wanted)

    @property
    def sections(self) -> list[Section]:
        if self.task.busy:
            return list(self._arrived)
        return self.results.parts if self.results else []

    @property
    def stale(self) -> bool:
        shown = self._asked if self.task.busy else self._answered
        return shown is not None and shown != self._question()

    @property
    def current(self) -> Results | None:
        """The results, if they are complete and answer the study as it stands."""
        return None if self.task.busy or self.stale else self.results

    def start(self) -> None:
        """Begins as soon as the checks have caught up with the last change."""
        self._wanted = True
        self._begin_if_wanted()

    def mend(self, remedy: Remedy) -> None:
        self.task.cancel()
        self._document.mend(remedy)
        self.start()

    def _question(self) -> object:
        """Everything that the numbers depend on."""
        dataset = self._document.dataset
        origins = dataset and (dataset.origin, dataset.linked and dataset.linked.origin)
        study = self._document.study
        # Unticking a predictor and ticking it again moves it to the end, but the model is the same.
        model = replace(study.model, predictors=tuple(sorted(study.model.predictors)))
        return replace(study, title="", report=Report(), model=model), origins

    def _begin_if_wanted(self) -> None:
        if self._wanted and self._checks.settled:
            self._wanted = False
            if self._checks.prepared is not None:
                self._begin(self._checks.prepared)
        self.changed.emit()

    def _begin(self, prepared: Prepared) -> None:
        study = self._document.study

        def work(job: Job, post: Post) -> Results:
            preload()
            from logitcheck.analysis.run import run

            return run(study, prepared, job, lambda section: post(partial(self._receive, section)))

        self._asked, self._arrived, self.problem = self._question(), [], None
        self.task.start(work, self._accept, self._refuse)
        self.started.emit()

    def _receive(self, section: Section) -> None:
        self._arrived.append(section)
        self.changed.emit()

    def _accept(self, results: Results) -> None:
        self.results, self._answered = results, self._asked
        self._follow()

    def _refuse(self, problem: InputError) -> None:
        self.problem = problem

    def _follow(self) -> None:
        """A new title or author needs no new run."""
        study, results = self._document.study, self.current
        if results and (results.study.title, results.study.report) != (study.title, study.report):
            from logitcheck.analysis.run import restyled

            self.results = restyled(results, study)
        self.problem = None
        self.changed.emit()
