"""The calibration line, Brier score and R² of many models at once. Lines are models, and columns are rows.

The engine's Newton steps need a batch to share its design, and here each model's η is a design of its own.
"""

from typing import Any

import numpy as np

from logitcheck.analysis.design.rows import FEW_ROWS, Rows
from logitcheck.analysis.fitting.auxiliary import regress
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers, quotient
from logitcheck.analysis.statistics.measures.calibration import INTERCEPT, SLOPE
from logitcheck.analysis.statistics.measures.overall import BRIER, R2

_MOST_PASSES = 8
_IDENTITY = np.array([[0.0], [1.0]])


class Recalibrator:
    def __init__(self, rows: Rows, errors: bool) -> None:
        """With `errors`, the Brier score and R² too, which reuse the predictions."""
        self.family, self._errors = rows.design.family, errors
        self._size = None if (rows.size == 1).all() else rows.size
        few = len(rows) < FEW_ROWS
        self._kind: Any = np.float64 if few else np.float32
        self._last_step = 5e-4 if few else 2e-3  # Newton's error after a step is well below its square
        self._rate = (rows.events / rows.size).astype(self._kind)
        self._weights = (rows.count * rows.size).astype(self._kind)

    @np.errstate(all="ignore")  # a line that overflows fails to settle, and goes to the fitter
    def measures(
        self, eta: Array, counts: Integers, calibrated: Flags, job: Job
    ) -> dict[str, tuple[Array, Array]]:
        """Each on the counted subjects, to which the models were fitted, and on everyone."""
        drawn = (counts if self._size is None else counts * self._size).astype(self._kind)
        eta = eta.astype(self._kind, copy=False)
        mean = self.family.mean_in_place(-eta)
        everyone = self._lines(eta, mean, self._weights[None], job)
        own = np.where(np.isnan(everyone), np.nan, _IDENTITY)
        if (unknown := ~calibrated).any():
            own[:, unknown] = self._lines(eta[unknown], mean[unknown], drawn[unknown], job)
        found = {INTERCEPT.key: (own[0], everyone[0]), SLOPE.key: (own[1], everyone[1])}
        if self._errors:
            mean -= self._rate
            mean *= mean
            found[BRIER.key] = _average(mean, drawn), _average(mean, self._weights)
            # As in rms::validate, R² on the original data is that of the recalibrated predictions.
            intercept, slope = np.where(np.isnan(everyone), _IDENTITY, everyone).astype(self._kind)[..., None]
            recalibrated = np.multiply(eta, slope, out=mean)
            recalibrated += intercept
            found[R2.key] = self._nagelkerke(eta, drawn), self._nagelkerke(recalibrated, self._weights)
        return found

    def _lines(self, eta: Array, mean: Array, weights: Array, job: Job) -> Array:
        """Intercepts and slopes by Newton's method, which for two parameters is a few dot products."""
        # Centred, so that single precision loses nothing in the sums of squares.
        centre = _average(eta, weights)
        x = eta - centre.astype(self._kind)[:, None]
        weighted = x * weights
        squared = weighted * x
        observed, moment = np.vecdot(weights, self._rate), np.vecdot(weighted, self._rate)
        flat = squared.sum(axis=1) < 1e-11 * weights.sum(axis=1)
        level, slope, done = centre.copy(), np.ones(len(eta)), flat
        for _ in range(_MOST_PASSES):
            level_score, slope_score = observed - np.vecdot(mean, weights), moment - np.vecdot(mean, weighted)
            variance = self.family.variance(mean)
            total, first, second = (
                np.vecdot(variance, each).astype(float) for each in (weights, weighted, squared)
            )
            slope_step = (slope_score - level_score * first / total) / (second - first * first / total)
            level_step = (level_score - first * slope_step) / total
            # From predictions that are far too extreme, a full step overshoots and never returns.
            length = 1 / np.maximum(-slope_step / np.maximum(slope / 2, 0.25), 1)
            level, slope = level + length * level_step, slope + length * slope_step
            done = flat | (
                np.abs(level_step) + np.abs(slope_step) * np.sqrt(second / total) < self._last_step
            )
            if done.all():
                break
            mean = x * -slope.astype(self._kind)[:, None]
            mean -= level.astype(self._kind)[:, None]
            self.family.mean_in_place(mean)
        found = np.where(flat, np.nan, [level - slope * centre, slope])
        for line in np.flatnonzero(~done):
            size = weights[line % len(weights)].astype(float)
            some = size > 0
            fit = regress(
                self.family, eta[line, some].astype(float), (self._rate * size)[some], size[some], job
            )
            found[:, line] = fit.coefficients if fit.complete else np.nan
        return found

    def _nagelkerke(self, eta: Array, weights: Array) -> Array:
        surprise = eta * (1 - 2 * self._rate)
        # Beyond this, log(1 + exp(x)) is x, and exp would soon overflow.
        excess = _average(np.maximum(surprise - 80, 0), weights) if surprise.max() > 80 else 0
        np.exp(np.minimum(surprise, 80) if np.any(excess) else surprise, out=surprise)
        surprise += 1
        fitted = -_average(np.log(surprise, out=surprise), weights) - excess
        null = self.family.saturated(_average(self._rate, weights), np.ones(1))
        return quotient(np.expm1(2 * (null - fitted)), np.expm1(2 * null))


def _average(values: Array, weights: Array) -> Array:
    return np.vecdot(values, weights).astype(float) / weights.sum(axis=-1)
