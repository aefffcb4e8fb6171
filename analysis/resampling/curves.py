"""The bootstrap's correction of the calibration curve and of the decision curve."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.fitting.learner import Refits, Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.resampling.draws import in_blocks, with_replacement
from logitcheck.analysis.statistics.calibration import CalibrationCurve, calibration_curve
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import Study

_BINS, _REACH = 2000, 10.0  # on either side of the average η
# Margins in η over which the band passes from standard errors to the likelihood, so that it has no step.
_WIDE_MARGINS = (2.5, 3.5)
TABULATED = (0.1, 0.5, 0.9)


@dataclass(frozen=True)
class CurveOptimism:
    """Outcomes in fine bins of the bootstrap models' η, averaged over the draws.

    Each array has two lines: on the draws, and on the original data. Their difference is the optimism.
    """

    centres: Array
    events: Array
    size: Array

    def gaps(self, curve: CalibrationCurve, eta: Array, job: Job) -> Array:
        """Between observed and predicted η, by the curve's smoother, on the draws and on the data."""
        totals = zip(self.events, self.size, strict=True)
        return np.array([curve.gap_of_totals(self.centres, *each, eta, job) for each in totals])

    def of_net_benefit(self, thresholds: Array) -> Array:
        tops = self.centres + _REACH / _BINS
        events, size = (
            np.interp(LOGISTIC.link(thresholds), tops, (gap := each[0] - each[1]).sum() - np.cumsum(gap))
            for each in (self.events, self.size)
        )
        return (events - thresholds * size) / (1 - thresholds) / self.size[1].sum()


def curve_optimism(refitter: Refitter, refits: Refits, study: Study, job: Job) -> CurveOptimism:
    """Draws the bootstrap's resamples again from its seed, which costs less than keeping them."""
    rows, lowest, width = refitter.rows, refitter.typical_eta - _REACH, 2 * _REACH / _BINS
    amounts = np.array([rows.events, rows.size])

    def block(generator: np.random.Generator, part: slice) -> Array:
        counts, totals = with_replacement(rows, generator, part.stop - part.start), np.zeros((2, 2, _BINS))
        for lines, eta in refitter.predictions(refits[part], job):
            bins = ((eta - lowest) / width).clip(0, _BINS - 1).astype(np.intp).ravel()
            for total, amount in zip(totals, amounts, strict=True):
                total[0] += np.bincount(bins, (counts[lines] * amount).ravel(), _BINS)
                total[1] += np.bincount(bins, np.tile(rows.count * amount, len(eta)), _BINS)
        return totals

    repeats = study.bootstrap.repeats
    events, size = np.sum(in_blocks(block, rows, repeats, study.seed, "bootstrap", job), axis=0) / repeats
    return CurveOptimism(lowest + width * (np.arange(_BINS) + 0.5), events, size)


@dataclass(frozen=True)
class Smooth:
    """Observed against predicted, at some values of the latter."""

    predicted: Array
    apparent: Array
    observed: Array  # corrected for overfitting, where that applies
    low: Array
    high: Array


@dataclass(frozen=True)
class Calibration:
    curve: Smooth  # over all but the outermost predictions
    typical: Smooth  # at a low, a middle and a high one
    corrected: bool


def calibration(predictions: Predictions, optimism: CurveOptimism | None, job: Job) -> Calibration | None:
    if not (curve := calibration_curve(predictions, job)):
        return None
    tally = Tally.of(curve.predictions.eta, curve.predictions.outcome.count)
    eta = np.append(tally.quantiles(TABULATED), tally.grid(80))
    family, apparent, margin = predictions.family, eta + curve.gap(eta), curve.margin(eta)
    drawn, original = optimism.gaps(curve, eta, job) if optimism else (0, 0)
    observed = apparent - (drawn - original)
    means = family.mean(np.array([eta, apparent, observed, observed - margin, observed + margin]))
    weight = np.interp(margin, _WIDE_MARGINS, (0, 1))
    if (wide := weight > 0).any():
        sparse = _where_sparse(curve, eta[wide], optimism, job)
        means[2:, wide] = (1 - weight[wide]) * means[2:, wide] + weight[wide] * sparse
    typical, rest = np.split(means, [len(TABULATED)], axis=1)
    return Calibration(Smooth(*rest), Smooth(*typical), corrected=optimism is not None)


def _where_sparse(curve: CalibrationCurve, eta: Array, optimism: CurveOptimism | None, job: Job) -> Array:
    """The corrected curve and its limits. η runs off here, so optimism shifts the risk or rate itself."""
    family, apparent = curve.predictions.family, eta + curve.gap(eta)
    shift = np.zeros(len(eta))
    if optimism:
        # The outermost bins hold everything beyond them, where the smoother could only extrapolate.
        binned = eta.clip(optimism.centres[0], optimism.centres[-1])
        drawn, original = family.mean(binned + optimism.gaps(curve, binned, job))
        shift = original - drawn
    below, above = curve.likelihood_margins(eta, job)
    means = family.mean(np.array([apparent, apparent - below, apparent + above]))
    return np.clip(means + np.array([shift, np.minimum(shift, 0), np.maximum(shift, 0)]), 0, family.ceiling)


@dataclass(frozen=True)
class Benefit:
    net: Interval
    gain: Interval  # over the better of acting on all and on none


def net_benefits(
    predictions: Predictions, thresholds: list[float], optimism: CurveOptimism | None
) -> dict[float, Benefit]:
    excess = optimism.of_net_benefit(np.array(thresholds)) if optimism else np.zeros(len(thresholds))
    return {
        threshold: Benefit(*predictions.net_benefit(threshold, own))
        for threshold, own in zip(thresholds, excess, strict=True)
    }
