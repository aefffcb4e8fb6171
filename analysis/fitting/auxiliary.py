"""Auxiliary regressions: small maximum-likelihood fits on given columns, for tests of fit and calibration."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.separation import maximum_likelihood
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.basis import Basis, orthonormal
from logitcheck.analysis.numerics.matrices import confined


@dataclass(frozen=True)
class Auxiliary:
    basis: Basis
    theta: Array
    covariance: Array  # of theta
    log_likelihood: float
    separated: bool

    @property
    def complete(self) -> bool:
        """Whether every column has a finite coefficient."""
        return bool(self.basis.estimable.all()) and not self.separated

    @property
    def coefficients(self) -> Array:
        return self.basis.to_coefficients @ self.theta

    def errors(self, covariance: Array) -> Array:
        return standard_errors(self.basis.to_coefficients, covariance)


def regress(
    family: Family, columns: Array, events: Array, size: Array, job: Job, offset: Array | None = None
) -> Auxiliary:
    """On an intercept and these columns."""
    basis = orthonormal(np.column_stack([np.ones(len(size)), columns]), size, job)
    likelihood = Likelihood.of(family, basis.x, events, size, offset)
    start = likelihood.neutral() if offset is None else np.zeros((1, basis.rank))
    point, separated = maximum_likelihood(likelihood, start, job)
    covariance = np.linalg.inv(confined(point.curvature, likelihood.absent)[0])
    return Auxiliary(basis, point.theta[0], covariance, float(point.value[0]), bool(separated[0]))


def standard_errors(contrasts: Array, covariance: Array) -> Array:
    return np.sqrt(np.abs(np.vecdot(contrasts @ covariance, contrasts)))
