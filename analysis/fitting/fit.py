"""The reported model: one fit, with what the sections need to know about it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.estimation import estimate, with_fitted_intercept
from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.separation import ScarceLevels, Separation, separation_of
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.matrices import gram, spread


@dataclass(frozen=True)
class Fit:
    """Under Firth's method, predictions use an intercept of their own. Inference uses the estimates."""

    design: Design
    likelihood: Likelihood
    point: Point
    information: Array  # Fisher's, in the basis's coordinates
    separation: Separation | None
    predicting_theta: Array

    @property
    def firth(self) -> bool:
        return self.likelihood.firth

    @property
    def theta(self) -> Array:
        return self.point.theta[0]

    @property
    def parameters(self) -> int:
        return self.design.basis.rank

    @cached_property
    def covariance(self) -> Array:
        return np.linalg.inv(self.information)

    @cached_property
    def eta(self) -> Array:
        """As predicted, for each covariate pattern."""
        return self.design.basis.x @ self.predicting_theta

    @cached_property
    def estimated_eta(self) -> Array:
        return self.design.basis.x @ self.theta if self.firth else self.eta

    @cached_property
    def estimated_mean(self) -> Array:
        return self.design.family.mean(self.estimated_eta) if self.firth else self.mean

    @cached_property
    def mean(self) -> Array:
        return self.design.family.mean(self.eta)

    @cached_property
    def expected(self) -> Array:
        """For one subject of each record: the risk, or the expected count."""
        return self.mean[self.design.pattern] * self.design.sample.outcome.size

    def leverage(self, job: Job) -> Array:
        """For one subject of each record."""
        design = self.design
        by_pattern = design.family.variance(self.estimated_mean) * spread(
            design.basis.x, self.covariance, job
        )
        return np.minimum(by_pattern[design.pattern] * design.sample.outcome.size, 1)

    @property
    def coefficients(self) -> Array:
        """Of the estimable columns."""
        return self.design.basis.to_coefficients @ self.theta

    @property
    def predicting_coefficients(self) -> Array:
        return self.design.basis.to_coefficients @ self.predicting_theta

    @cached_property
    def constant(self) -> float:
        """The part of the log-likelihood that no parameter touches. It is zero for binary subjects."""
        outcome = self.design.sample.outcome
        return float(outcome.count @ self.design.family.constant(outcome.events, outcome.size))

    @cached_property
    def log_likelihood(self) -> float:
        """By subject, and without Firth's penalty."""
        design, eta = self.design, self.estimated_eta
        return float(design.family.log_likelihood(design.events, design.size, eta).sum()) + self.constant

    @property
    def null_log_likelihood(self) -> float:
        design = self.design
        return float(design.family.saturated(design.events.sum(), design.size.sum())) + self.constant

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(self.design.sample.outcome.subjects)) * self.parameters - 2 * self.log_likelihood

    @property
    def largest_cox_snell(self) -> float:
        """The R² of a perfect model."""
        return float(-np.expm1(2 * self.null_log_likelihood / self.design.sample.outcome.subjects))

    @cached_property
    def deviance(self) -> float:
        """By subject."""
        outcome = self.design.sample.outcome
        eta = self.estimated_eta[self.design.pattern]
        return float(outcome.count @ self.design.family.deviance(outcome.events, outcome.size, eta))

    @property
    def deviance_explained(self) -> float:
        gain = 2 * (self.log_likelihood - self.null_log_likelihood)
        return gain / max(self.deviance + gain, 1e-12)


def fit_design(design: Design, always_firth: bool, job: Job) -> Fit:
    likelihood = Likelihood.of_design(design)
    plainly_separated = ScarceLevels.of(design, design.flags(design.terms)).separate(likelihood)
    point, penalised = estimate(likelihood, likelihood.neutral(), job, plainly_separated | always_firth)
    if not penalised[0]:
        return Fit(design, likelihood, point, point.curvature[0], None, point.theta[0])
    family, x = design.family, design.basis.x
    information = gram(x, design.size * family.variance(family.mean(x @ point.theta[0])), job)
    [predicting] = with_fitted_intercept(likelihood, point.theta, job)
    return Fit(
        design, replace(likelihood, firth=True), point, information, separation_of(design, job), predicting
    )
