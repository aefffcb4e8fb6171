"""The whole modelling procedure, as every resample repeats it: the Firth rule, then any selection."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.estimation import (
    coverage,
    estimate,
    unreachable,
    with_fitted_intercept,
)
from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.selection import Backward
from logitcheck.analysis.fitting.engine.separation import ScarceLevels
from logitcheck.analysis.fitting.learner import Refits
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.basis import dimension

_FEW_PATTERNS = 64


@dataclass(frozen=True)
class Procedure:
    design: Design
    candidates: Flags  # the terms that it starts from
    always_firth: bool
    selection: Backward | None

    @property
    def exact(self) -> bool:
        """Few patterns can tie exactly, which takes the fitter's full precision; and then it costs little."""
        return len(self.design.size) <= _FEW_PATTERNS

    @cached_property
    def outside(self) -> Array:
        return self.design.outside_kept(self.candidates)

    @cached_property
    def scarce_levels(self) -> ScarceLevels:
        return ScarceLevels.of(self.design, self.candidates)

    def fit_candidates(
        self, events: Array, size: Array, start: Array, job: Job
    ) -> tuple[Likelihood, Point, Flags]:
        """The model before any selection, on each line of totals by covariate pattern."""
        x = self.design.basis.x
        absent = unreachable(coverage(x, size, job), self.outside)
        likelihood = Likelihood(self.design.family, x, events, size, absent)
        if not self.exact:  # a resample needs no more, and its last step is applied too
            likelihood = replace(likelihood, tolerance=1e-5)
        firth = self.scarce_levels.separate(likelihood) | self.always_firth
        return likelihood, *estimate(likelihood, np.broadcast_to(start, (len(size), x.shape[1])), job, firth)

    def apply(self, events: Array, size: Array, start: Array, job: Job) -> Refits:
        likelihood, point, firth = self.fit_candidates(events, size, start, job)
        design, outside, kept = self.design, self.outside, np.tile(self.candidates, (len(size), 1))
        if self.selection:
            for penalised in np.unique(firth):
                alike = firth == penalised
                problem = replace(likelihood[alike], firth=bool(penalised))
                kept[alike], _ = self.selection.select(problem, point[alike], kept[alike], job)
            outside = design.outside_kept(kept)
            likelihood = replace(likelihood, absent=unreachable(coverage(design.basis.x, size, job), outside))
            point, firth = estimate(likelihood, point.theta, job, np.full(len(size), self.always_firth))
        unknown = likelihood.absent - outside
        lacking = dimension(unknown) > 0
        if lacking.any():
            point.theta[lacking] = self._filled(point.theta[lacking], unknown[lacking])
        if firth.any():
            point.theta[firth] = with_fitted_intercept(likelihood[firth], point.theta[firth], job)
        # The likelihood equations themselves say that the calibration line is the diagonal.
        return Refits(models=point.theta, firth=firth, lacking=lacking, kept=kept, calibrated=~firth)

    def _filled(self, theta: Array, unknown: Array) -> Array:
        """Scores a missing level at the frequency-weighted mean effect of the others.

        That is the choice, among all that fit the resample equally well, whose terms vary least.
        """
        variation = self._variation
        strength = unknown @ variation @ unknown
        return theta - np.matvec(np.linalg.pinv(strength, 1e-10, hermitian=True) @ unknown @ variation, theta)

    @cached_property
    def _variation(self) -> Array:
        """θᵀVθ is the sum, over the terms, of the variance of that term's part of η."""
        basis, total = self.design.basis, np.zeros_like(self.outside)
        loadings = basis.loadings[:, basis.estimable]
        coefficients = np.linalg.inv(loadings)
        for term in self.design.terms:
            own = self.design.columns_of(term)[basis.estimable]
            part = loadings[:, own] @ coefficients[own]
            total += part.T @ part
        return total
