"""The calibration line, Brier score and R² of many models at once. Lines are models, columns are cells."""

from typing import Any

import numpy as np

from logitcheck.analysis.job import Job
from logitcheck.analysis.model.family import Array, Family, Flags, Integers
from logitcheck.analysis.resampling.cells import Cells
from logitcheck.analysis.resampling.scores import quotient
from logitcheck.analysis.resampling.shortcut import FEW_CELLS
from logitcheck.analysis.statistics.regression import regress

_MOST_PASSES = 8
_LAST_STEP = 3e-4  # Newton's error after such a step is about its square


class Recalibrator:
    def __init__(self, family: Family, cells: Cells) -> None:
        self.family, self.cells = family, cells
        self._kind: Any = np.float64 if len(cells) < FEW_CELLS else np.float32
        self._rate = (cells.events / cells.size).astype(self._kind)
        self._size = cells.size.astype(self._kind)
        self._weights = (cells.count * cells.size).astype(self._kind)

    @np.errstate(all="ignore")  # a line that overflows fails to settle, and goes to the fitter
    def measures(
        self, eta: Array, counts: Integers, firth: Flags, job: Job
    ) -> dict[str, tuple[Array, Array]]:
        """Each on the counted subjects, to which the models were fitted, and on everyone."""
        drawn, short = counts.astype(self._kind) * self._size, eta.astype(self._kind)
        mean = self.family.mean_in_place(-short)
        varies = np.ptp(short, axis=1) > 1e-6
        # Maximum likelihood is calibrated on its own data by construction.
        own = np.where(varies, np.array([[0.0], [1.0]]), np.nan)
        for line in np.flatnonzero(firth & varies):
            own[:, line] = self._lines(short[line : line + 1], mean[line : line + 1], drawn[line], job)[:, 0]
        everyone = np.full_like(own, np.nan)
        everyone[:, varies] = self._lines(short[varies], mean[varies], self._weights, job)
        found = {"intercept": (own[0], everyone[0]), "slope": (own[1], everyone[1])}
        if self.family.binary:
            squares = np.square(self._rate - mean, out=mean)
            found["brier"] = _average(squares, drawn), _average(squares, self._weights)
            # As in rms::validate, R² on the original data is that of the recalibrated predictions.
            intercept, slope = np.where(np.isnan(everyone), [[0], [1]], everyone).astype(self._kind)[
                ..., None
            ]
            found["r2"] = (
                self._nagelkerke(short, drawn),
                self._nagelkerke(intercept + slope * short, self._weights),
            )
        return found

    def _lines(self, eta: Array, mean: Array, weights: Array, job: Job) -> Array:
        """Intercepts and slopes by Newton's method, which for two parameters is a few dot products."""
        centre = _average(eta, weights)
        x = eta - centre.astype(self._kind)[:, None]
        level, slope = centre.copy(), np.ones(len(eta))
        found, active = np.full((2, len(eta)), np.nan), np.arange(len(eta))
        for _ in range(_MOST_PASSES):
            residual, variance = (self._rate - mean) * weights, self.family.variance(mean) * weights
            pull, turn, moment = residual.sum(axis=1), np.vecdot(residual, x), variance * x
            total, first, second = variance.sum(axis=1) * 1.0, moment.sum(axis=1), np.vecdot(moment, x)
            slope_step = (turn - pull * first / total) / (second - first * first / total)
            level_step = (pull - first * slope_step) / total
            level, slope = level + level_step, slope + slope_step
            done = np.abs(level_step) + np.abs(slope_step) * np.sqrt(1 + second / total) < _LAST_STEP
            found[:, active[done]] = (level - slope * centre[active])[done], slope[done]
            if done.any():
                active, x, level, slope = active[~done], x[~done], level[~done], slope[~done]
            if not active.size:
                break
            mean = x * -slope.astype(self._kind)[:, None]
            mean -= level.astype(self._kind)[:, None]
            self.family.mean_in_place(mean)
        some = weights > 0
        for line in active:
            size = weights[some].astype(float)
            fit = regress(self.family, eta[line, some].astype(float), self._rate[some] * size, size, job)
            found[:, line] = fit.coefficients if fit.complete else np.nan
        return found

    def _nagelkerke(self, eta: Array, weights: Array) -> Array:
        fitted = _average(self.family.log_likelihood(self._rate, self._size, eta), weights)
        null = self.family.saturated(_average(self._rate, weights), np.ones(1))
        return quotient(np.expm1(2 * (null - fitted)), np.expm1(2 * null))


def _average(values: Array, weights: Array) -> Array:
    return np.vecdot(values, weights).astype(float) / weights.sum(axis=-1)
