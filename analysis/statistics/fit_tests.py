"""Tests of a logistic model's form that need no grouping."""

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.fitting.auxiliary import regress
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.statistics.ranking import TIED


def pearson(family: Family, events: Array, size: Array, mean: Array) -> Array:
    return (events - size * mean) ** 2 / _floored(size * family.variance(mean))


def well_replicated(variance: Array, df: int, count: Array | None = None) -> bool:
    """Whether counts with these variances are large enough for χ² to describe their deviance.

    Each inflates it by about 1 / (6 × variance) (Williams, 1976). Together they may shift it by a third
    of its standard deviation at most.
    """
    inflation = 1 / (6 * _floored(variance))
    return df > 0 and bool((inflation.sum() if count is None else inflation @ count) < np.sqrt(2 * df) / 3)


def sum_of_squares(fit: Fit) -> float | None:
    """The z of le Cessie, van Houwelingen, Copas and Hosmer's unweighted sum of squares."""
    design, risk = fit.design, fit.mean
    excess = (design.events - design.size * risk) @ (1 - 2 * risk)
    variance = _unexplained(fit, 1 - 2 * risk)
    return float(excess / np.sqrt(variance)) if variance > 1e-14 else None


def osius_rojek(fit: Fit) -> float | None:
    """The z of Pearson's χ² by pattern, under its normal approximation for many patterns."""
    design, risk = fit.design, fit.mean
    chi2 = pearson(design.family, design.events, design.size, risk).sum()
    response = (1 - 2 * risk) / _floored(design.size * risk * (1 - risk))
    variance = 2 * (1 - 1 / design.size).sum() + _unexplained(fit, response)
    return float((chi2 - len(risk) + fit.parameters) / np.sqrt(variance)) if variance > 1e-14 else None


def stukel(fit: Fit, job: Job) -> ChiSquare:
    """The likelihood-ratio test of letting each tail of the logistic curve bend."""
    design = fit.design
    columns = np.column_stack([design.basis.x[:, 1:], tails(fit.eta)])
    bent = regress(design.family, columns, design.events, design.size, job, offset=fit.eta)
    return ChiSquare(max(2 * (bent.log_likelihood - fit.log_likelihood), 0), bent.basis.rank - fit.parameters)


def tails(eta: Array) -> Array:
    return np.column_stack([np.maximum(eta - TIED, 0) ** 2, np.minimum(eta + TIED, 0) ** 2])


def link_test(fit: Fit, job: Job) -> float | None:
    """Pregibon's: the z of η² in a refit on η and η²."""
    design = fit.design
    refit = regress(
        design.family, np.column_stack([fit.eta, fit.eta**2]), design.events, design.size, job, fit.eta
    )
    return float(refit.coefficients[2] / refit.errors(refit.covariance)[2]) if refit.complete else None


def pseudo_r_squared(fit: Fit) -> dict[str, float]:
    """By their authors' names."""
    design, subjects = fit.design, fit.design.sample.outcome.subjects
    cox_snell = -np.expm1(2 * (fit.null_log_likelihood - fit.log_likelihood) / subjects)
    with_event, without = (
        np.average(fit.mean, weights=each) for each in (design.events, design.size - design.events)
    )
    return {
        "McFadden": 1 - fit.log_likelihood / fit.null_log_likelihood,
        "Cox–Snell": cox_snell,
        "Nagelkerke": cox_snell / fit.largest_cox_snell,
        "Tjur": with_event - without,
    }


def _unexplained(fit: Fit, response: Array) -> float:
    """The residual sum of squares of a response regressed on the design, with the fit's weights."""
    x, weights = fit.design.basis.x, fit.design.size * fit.mean * (1 - fit.mean)
    return float(weights @ (response - x @ (fit.covariance @ ((weights * response) @ x))) ** 2)


def _floored(variance: Array) -> Array:
    """A predicted risk can round to exactly 1."""
    return np.maximum(variance, 1e-30)
