"""Repeats a modelling procedure on resamples, by the quickest way that is sure to be right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from logitcheck.analysis.design.cells import Cells
from logitcheck.analysis.fitting.engine.newton import batches
from logitcheck.analysis.fitting.engine.procedure import Models, Procedure
from logitcheck.analysis.fitting.engine.whitened import Shortcut
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.resampling.recalibration import Recalibrator
from logitcheck.analysis.resampling.scores import Scorer

_SMALL = 6000


@dataclass(frozen=True)
class Refitter:
    procedure: Procedure
    cells: Cells
    start: Array
    shortcut: Shortcut | None
    plain: bool  # most resamples need nothing but the shortcut

    @classmethod
    def of(cls, procedure: Procedure, cells: Cells, fit: Fit, job: Job) -> Self:
        """`fit` is that of the design with every term."""
        design, full, firth = procedure.design, fit.point, fit.firth
        if not procedure.candidates.all():
            _, full, [firth] = procedure.fit_candidates(
                design.events[None], design.size[None], fit.theta, job
            )
        pooling_pays = procedure.exact or design.basis.x.size < 3 * len(cells)
        shortcut = None if pooling_pays else Shortcut.of(design, cells, full, procedure.outside, job)
        return cls(procedure, cells, full.theta[0], shortcut, not (procedure.selection or firth))

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.procedure.design.family, self.cells)

    @cached_property
    def recalibrator(self) -> Recalibrator:
        return Recalibrator(self.procedure.design.family, self.cells)

    def sharing(self, job: Job) -> Job:
        """On small data each NumPy call is so brief that threads only queue for the interpreter."""
        small = max(self.procedure.design.basis.x.size, len(self.cells)) < _SMALL
        return replace(job, threads=1) if small else job

    def on_everyone(self, job: Job) -> Models:
        design = self.procedure.design
        return self.procedure.apply(design.events[None], design.size[None], self.start, job)

    def refit(self, counts: Integers, job: Job) -> Models:
        none = np.zeros(len(counts), bool)
        theta, settled = (
            self.shortcut.refit(counts, job)
            if self.shortcut and self.plain
            else (np.empty((len(counts), len(self.start))), none)
        )
        models = Models(theta, none.copy(), none.copy(), np.tile(self.procedure.candidates, (len(counts), 1)))
        doubtful = np.flatnonzero(~settled)
        # Smaller batches, since each resample has outcomes and weights of its own.
        for part in batches(len(doubtful), self.procedure.design.basis.x, 2**22):
            own = counts[doubtful[part]]
            start = self.shortcut.guess(own, job) if self.shortcut else self.start
            models[doubtful[part]] = self.procedure.apply(*self.cells.totals(own), start, job)
        return models

    def predictions(self, models: Models, job: Job) -> Iterator[tuple[slice, Array]]:
        """Each cell's η under each model, a few models at a time. Cells of one pattern tie exactly."""
        by_pattern = models.theta @ self.procedure.design.basis.x.T
        for lines in tiles(len(by_pattern), len(self.cells), cells=2**18):
            job.check()
            yield lines, by_pattern[lines].take(self.cells.pattern, axis=1, mode="clip")
