"""The calibration line, Brier score and R² of many models at once. Lines are models, columns are cells."""

from typing import Any

import numpy as np

from logitcheck.analysis.design.cells import Cells
from logitcheck.analysis.design.family import Family
from logitcheck.analysis.fitting.engine.whitened import FEW_CELLS
from logitcheck.analysis.fitting.regression import regress
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.resampling.scores import quotient

_MOST_PASSES = 8
_IDENTITY = np.array([[0.0], [1.0]])


class Recalibrator:
    def __init__(self, family: Family, cells: Cells) -> None:
        self.family, self.cells = family, cells
        few = len(cells) < FEW_CELLS
        self._kind: Any = np.float64 if few else np.float32
        self._last_step = 5e-4 if few else 2e-3  # Newton's error after a step is well below its square
        self._rate = (cells.events / cells.size).astype(self._kind)
        self._weights = (cells.count * cells.size).astype(self._kind)

    @np.errstate(all="ignore")  # a line that overflows fails to settle, and goes to the fitter
    def measures(
        self, eta: Array, counts: Integers, firth: Flags, job: Job
    ) -> dict[str, tuple[Array, Array]]:
        """Each on the counted subjects, to which the models were fitted, and on everyone."""
        drawn = (counts if self.family.binary else counts * self.cells.size).astype(self._kind)
        eta = eta.astype(self._kind, copy=False)
        mean = self.family.mean_in_place(-eta)
        everyone = self._lines(eta, mean, self._weights[None], job)
        # Maximum likelihood is calibrated on its own data by construction.
        own = np.where(np.isnan(everyone), np.nan, _IDENTITY)
        if firth.any():
            own[:, firth] = self._lines(eta[firth], mean[firth], drawn[firth], job)
        found = {"intercept": (own[0], everyone[0]), "slope": (own[1], everyone[1])}
        if self.family.binary:
            mean -= self._rate
            mean *= mean
            found["brier"] = _average(mean, drawn), _average(mean, self._weights)
            # As in rms::validate, R² on the original data is that of the recalibrated predictions.
            intercept, slope = np.where(np.isnan(everyone), _IDENTITY, everyone).astype(self._kind)[..., None]
            recalibrated = np.multiply(eta, slope, out=mean)
            recalibrated += intercept
            found["r2"] = self._nagelkerke(eta, drawn), self._nagelkerke(recalibrated, self._weights)
        return found

    def _lines(self, eta: Array, mean: Array, weights: Array, job: Job) -> Array:
        """Intercepts and slopes by Newton's method, which for two parameters is a few dot products."""
        centre = _average(eta, weights)
        x = eta - centre.astype(self._kind)[:, None]
        weighted = x * weights
        squared = weighted * x
        observed, moment = np.vecdot(weights, self._rate), np.vecdot(weighted, self._rate)
        flat = squared.sum(axis=1) < 1e-11 * weights.sum(axis=1)
        level, slope, done = centre.copy(), np.ones(len(eta)), flat
        for _ in range(_MOST_PASSES):
            pull, turn = observed - np.vecdot(mean, weights), moment - np.vecdot(mean, weighted)
            variance = self.family.variance(mean)
            total, first, second = (
                np.vecdot(variance, each).astype(float) for each in (weights, weighted, squared)
            )
            slope_step = (turn - pull * first / total) / (second - first * first / total)
            level_step = (pull - first * slope_step) / total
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
