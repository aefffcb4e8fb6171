"""Measures that reward ranking and calibration together. scikit-learn is slow to import, so each waits."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.job import Job
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.predictions import Predictions


def _nagelkerke(predictions: Predictions, job: Job) -> float:
    """Of the recalibrated predictions, as in rms::validate."""
    from sklearn.metrics import log_loss

    intercept, slope = predictions.calibration_line(job)
    if not slope.known:
        return np.nan
    outcome = predictions.outcome
    fitted, null = (
        log_loss(outcome.events, risk, sample_weight=outcome.count)
        for risk in (
            LOGISTIC.mean(intercept.value + slope.value * predictions.eta),
            np.full(len(outcome.count), outcome.total_events / outcome.subjects),
        )
    )
    return float(np.expm1(2 * (fitted - null)) / np.expm1(-2 * null))


def _deviance_explained(predictions: Predictions, job: Job) -> float:
    """Against predicting the overall rate."""
    from sklearn.metrics import d2_tweedie_score

    outcome = predictions.outcome
    observed, exposure = outcome.events / outcome.size, outcome.count * outcome.size
    if not np.ptp(observed):
        return np.nan
    return float(d2_tweedie_score(observed, POISSON.mean(predictions.eta), sample_weight=exposure, power=1))


BRIER = Measure(
    key="brier",
    name="Brier score",
    estimate=lambda predictions, job: predictions.brier(),
    uses=("bootstrap", "unseen"),
    families=(LOGISTIC.key,),
    range=(0, 1),
    ideal=0,
    position=40,
)
R2 = Measure(
    key="r2",
    name="Nagelkerke R²",
    estimate=_nagelkerke,
    uses=("bootstrap",),
    families=(LOGISTIC.key,),
    range=(-np.inf, 1),
    ideal=1,
    chance=0,
    position=80,
)
DEVIANCE_EXPLAINED = Measure(
    key="deviance_explained",
    name="deviance explained",
    estimate=_deviance_explained,
    uses=("splits", "bootstrap"),
    families=(POISSON.key,),
    range=(-np.inf, 1),
    chance=0,
    position=80,
)
