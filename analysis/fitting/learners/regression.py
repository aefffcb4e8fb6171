"""Regression by maximum likelihood or Firth's method, with backward selection if the study asks for it."""

from copy import copy
from dataclasses import replace
from itertools import compress
from typing import Self

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.fitting.engine.procedure import Procedure
from logitcheck.analysis.fitting.engine.refitter import BatchRefitter
from logitcheck.analysis.fitting.engine.selection import Backward, Elimination
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.fitting.learner import Estimator, Fitted, Learner, Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers


class Regression(Learner):
    """It also holds the fits to all the rows, which give the report its intervals and tests."""

    always_firth = False

    def __init__(self, design: Design, job: Job) -> None:
        super().__init__(design, job)
        self.candidate = self.reported = Inference.of(design, self.always_firth, job)
        self.kept = design.flags(design.terms)
        self.eliminations: list[Elimination] = []
        selecting = design.sample.study.model.selection == "backward"
        self.backward = Backward(design, self.candidate.design_effect) if selecting else None
        self.procedure = Procedure(design, self.kept, self.always_firth, self.backward)
        if self.backward:
            fit = self.candidate.fit
            [self.kept], self.eliminations = self.backward.select(
                fit.likelihood, fit.point, self.kept[None], job
            )
        if self.eliminations:
            smaller = design.only(compress(design.terms, self.kept), job)
            self.reported = replace(
                Inference.of(smaller, self.always_firth, job), before_selection=self.candidate
            )

    def starting_from(self, candidates: Flags) -> Self:
        """The same procedure with fewer terms to choose from, for resampling beside this one."""
        smaller = copy(self)
        smaller.procedure = Procedure(self.design, candidates, self.always_firth, self.backward)
        return smaller

    def fit(self, rows: Rows, counts: Integers, job: Job) -> Fitted:
        from logitcheck.analysis.fitting.plain import fit_plainly  # statsmodels is slow to import

        [events], [size] = rows.totals(counts[None])
        return fit_plainly(self.procedure, events, size, job)

    def apparent(self, job: Job) -> Array:
        fit = self.reported.fit
        return fit.eta[fit.design.pattern[self.design.example]]

    def refitter(self, rows: Rows, job: Job) -> Refitter:
        fit = self.candidate.fit
        return BatchRefitter(self, rows, self.procedure, fit.point, fit.firth, job)


class FirthRegression(Regression):
    always_firth = True


AUTOMATIC = Estimator(
    key="automatic", caption="Maximum likelihood, or Firth's if needed", learner=Regression, position=10
)
FIRTH = Estimator(
    key="firth", caption="Always Firth's method", learner=FirthRegression, position=20, families=("logistic",)
)
