"""Repeats the regression procedure on many resamples at once, by the quickest safe way."""

import numpy as np

from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.fitting.engine.likelihood import Point, batches
from logitcheck.analysis.fitting.engine.procedure import Procedure
from logitcheck.analysis.fitting.engine.whitened import Whitened
from logitcheck.analysis.fitting.learner import Learner, Refits, Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers


class BatchRefitter(Refitter):
    """Its models are coordinates in the design's basis."""

    def __init__(
        self, learner: Learner, rows: Rows, procedure: Procedure, full: Point, firth: bool, job: Job
    ) -> None:
        """`full` is the fit of every term to everyone, and `firth` says whether it is penalised."""
        super().__init__(learner, rows)
        design = procedure.design
        if not procedure.candidates.all():
            _, full, [firth] = procedure.fit_candidates(
                design.events[None], design.size[None], full.theta[0], job
            )
        self._procedure, self._start = procedure, full.theta[0]
        # With few patterns, Newton's method on their totals beats any pass over the rows.
        pooling_pays = procedure.exact or design.basis.x.size < 3 * len(rows)
        self._whitened = None if pooling_pays else Whitened(rows, full, procedure.outside, job)
        self._mostly_maximum_likelihood = not (procedure.selection or firth)

    def refit(self, counts: Integers, job: Job) -> Refits:
        count, procedure = len(counts), self._procedure
        theta, settled = np.empty((count, len(self._start))), np.zeros(count, bool)
        if self._whitened and self._mostly_maximum_likelihood:
            theta, settled = self._whitened.refit(counts, job)
        refits = Refits(
            models=theta,
            firth=np.zeros(count, bool),
            lacking=np.zeros(count, bool),
            kept=np.tile(procedure.candidates, (count, 1)),
            calibrated=np.ones(count, bool),
        )
        doubtful = np.flatnonzero(~settled)
        # Smaller batches, since each resample has outcomes and weights of its own.
        for part in batches(len(doubtful), procedure.design.basis.x, 2**22):
            own = counts[doubtful[part]]
            start = self._whitened.approximate_firth(own, job) if self._whitened else self._start
            refits[doubtful[part]] = procedure.apply(*self.rows.totals(own), start, job)
        return refits

    @property
    def typical_eta(self) -> float:
        return float(self._start[0])

    def on_everyone(self, job: Job) -> Refits:
        design = self._procedure.design
        return self._procedure.apply(design.events[None], design.size[None], self._start, job)

    def predict(self, refits: Refits, patterns: slice = slice(None)) -> Array:
        return refits.models @ self.rows.design.basis.x[patterns].T

    def coefficients(self, refits: Refits) -> Array:
        design = self.rows.design
        kept = design.columns_kept(refits.kept)[:, design.basis.estimable]
        return refits.models @ design.basis.to_coefficients.T * kept
