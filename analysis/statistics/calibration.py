"""The smooth calibration curve: a restricted cubic spline of the outcome on the linear predictor."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.fitting.auxiliary import regress, standard_errors
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import Z
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.numerics.splines import spline_bends
from logitcheck.analysis.statistics.predictions import Predictions


@dataclass(frozen=True)
class Smoother:
    """Gives the gap between the observed and the predicted η at chosen values of η."""

    knots: Array  # none for a straight line

    def columns(self, eta: Array) -> Array:
        return (
            np.hstack([eta[:, None], spline_bends(eta[:, None], self.knots)])
            if len(self.knots)
            else eta[:, None]
        )

    def rows(self, eta: Array) -> Array:
        return np.column_stack([np.ones(len(eta)), self.columns(eta)])


@dataclass(frozen=True)
class CalibrationCurve:
    predictions: Predictions
    smoother: Smoother
    coefficients: Array
    covariance: Array

    def gap(self, eta: Array) -> Array:
        return self.smoother.rows(eta) @ self.coefficients

    def margin(self, eta: Array) -> Array:
        """Half the width of the pointwise 95% band, on the scale of η."""
        return Z * standard_errors(self.smoother.rows(eta), self.covariance)

    def gap_of_totals(self, centres: Array, events: Array, size: Array, eta: Array, job: Job) -> Array:
        """The same smoother's gap at η, for other outcomes that are pooled in bins."""
        some = size > 0
        columns = self.smoother.columns(centres[some])
        fit = regress(self.predictions.family, columns, events[some], size[some], job, centres[some])
        return self.smoother.rows(eta) @ fit.coefficients if fit.complete else np.zeros(len(eta))


def calibration_curve(predictions: Predictions, job: Job) -> CalibrationCurve | None:
    """With as many knots as the events can bear; None if not even a line can be fitted."""
    predictions = predictions.uncertain
    if not len(predictions.eta) or not predictions.fewest or len(predictions.ranked.eta) < 2:
        return None
    ranked = predictions.ranked
    tally = Tally(ranked.eta, np.bincount(ranked.block, predictions.outcome.count))
    most = 5 if predictions.fewest >= 500 else 4 if predictions.fewest >= 100 else 3
    for wanted in range(most, 1, -1):
        knots = tally.knots(wanted) if wanted > 2 else np.empty(0)
        smoother = Smoother(knots if len(knots) > 2 else np.empty(0))
        fit, covariance = predictions.regress(smoother.columns(predictions.eta), job)
        if fit.complete:
            rows = fit.basis.to_coefficients
            return CalibrationCurve(predictions, smoother, fit.coefficients, rows @ covariance @ rows.T)
    return None
