"""The smooth calibration curve: a restricted cubic spline of the outcome on the linear predictor."""

from dataclasses import dataclass, replace

import numpy as np

from logitcheck.analysis.fitting.auxiliary import regress, standard_errors
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.newton import maximise
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.basis import orthonormal
from logitcheck.analysis.numerics.distributions import Z
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.numerics.splines import spline_bends
from logitcheck.analysis.statistics.predictions import Predictions

# To profile the likelihood, rows are pooled in steps of η: this wide near 0, and in proportion farther out.
_POOLED = 0.02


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

    def likelihood_margins(self, eta: Array, job: Job) -> Array:
        """Below and above the curve: as far as the profile likelihood allows, and no farther than `margin`.

        Where there are no events, the standard error is huge although many rows show that the risk is low.
        """
        from scipy.optimize.elementwise import find_root  # slow to import, and seldom needed

        likelihood, to_coefficients = self._pooled_likelihood(job)
        from_coefficients = np.linalg.pinv(to_coefficients)
        best = likelihood.at((from_coefficients @ self.coefficients)[None], job)
        covariance = from_coefficients @ self.covariance @ from_coefficients.T
        dispersion = max(np.trace(covariance @ best.curvature[0]) / len(covariance), 1)
        rows = self.smoother.rows(eta) @ to_coefficients
        contrasts, farthest = np.vstack([-rows, rows]), np.tile(self.margin(eta), 2)
        paths = contrasts @ covariance
        paths /= np.vecdot(paths, contrasts)[:, None]
        unit = contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)
        held = unit[:, :, None] * unit[:, None, :]

        def excess(distance: Array, which: Array) -> Array:
            point, _ = maximise(likelihood, best.theta + distance[:, None] * paths[which], job, held[which])
            return np.sqrt(np.maximum(2 * (best.value - point.value), 0) / dispersion) - Z

        found = find_root(excess, (0, farthest), args=(np.arange(len(paths)),), tolerances={"xatol": 1e-3})
        return np.where(found.success, found.x, farthest).reshape(2, -1)

    def _pooled_likelihood(self, job: Job) -> tuple[Likelihood, Array]:
        """With the matrix that takes its coordinates to the curve's coefficients."""
        family, ranked = self.predictions.family, self.predictions.ranked
        # Rows with events are kept apart from those without, or pooling could hide their overlap.
        _, pool = np.unique(
            2 * np.rint(np.arcsinh(ranked.eta) / _POOLED) + (ranked.events > 0), return_inverse=True
        )
        events, size = np.bincount(pool, ranked.events), np.bincount(pool, ranked.size)
        eta = np.bincount(pool, ranked.size * ranked.eta) / size
        basis = orthonormal(self.smoother.rows(eta), size, job)
        to_coefficients = np.zeros((len(self.coefficients), basis.rank))
        to_coefficients[basis.estimable] = basis.to_coefficients
        likelihood = Likelihood.of(family, basis.x, events, size, eta)
        return replace(likelihood, tolerance=1e-4), to_coefficients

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
    most = 5 if predictions.fewest >= 500 else 4 if predictions.fewest >= 100 else 3
    for wanted in range(most, 1, -1):
        knots = _knots(predictions, wanted) if wanted > 2 else np.empty(0)
        smoother = Smoother(knots if len(knots) > 2 else np.empty(0))
        fit, covariance = predictions.regress(smoother.columns(predictions.eta), job)
        if fit.complete:
            rows = fit.basis.to_coefficients
            return CalibrationCurve(predictions, smoother, fit.coefficients, rows @ covariance @ rows.T)
    return None


def _knots(predictions: Predictions, wanted: int) -> Array:
    """Harrell's places are lopsided where predictions tie, so they are found as for the rarer outcome."""
    ranked, outcome = predictions.ranked, predictions.outcome
    counts = np.bincount(ranked.block, outcome.count)
    surplus = (ranked.events - predictions.family.non_events(ranked.events, ranked.size)).sum()
    # With neither outcome the rarer, the lean of the predictions decides.
    if (surplus or -counts @ ranked.eta**3) > 0:
        return -Tally(-ranked.eta[::-1], counts[::-1]).knots(wanted)[::-1]
    return Tally(ranked.eta, counts).knots(wanted)
