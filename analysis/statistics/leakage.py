"""Predictors that nearly give the outcome away, as one recorded after it would."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.ranking import Ranked

GIVEAWAY = 0.95  # the AUC of one predictor alone
_FEWEST = 10


def giveaways(design: Design, predictions: Predictions, job: Job) -> dict[str, float]:
    """With their AUCs. For counts, the outcome is whether there was any event."""
    outcome = predictions.outcome
    happened = outcome.count * (outcome.events > 0)

    def auc(values: Array) -> float:
        found = Ranked.of(values, happened, outcome.count).concordance(LOGISTIC)
        return max(found, 1 - found)

    # The whole model does about as well as its best predictor, so one sort usually settles it.
    if LOGISTIC.rarer(happened.sum(), outcome.subjects) < _FEWEST or auc(predictions.eta) < GIVEAWAY - 0.1:
        return {}

    def alone(name: str) -> float:
        values = design.values[name]
        if not design.formula.variables[name].levels:
            return auc(np.unique(values, return_inverse=True)[1] * 1.0)
        # Many small levels would rank well by chance.
        if outcome.subjects < _FEWEST * (values.max() + 1):
            return 0.5
        return auc((np.bincount(values, happened) / np.bincount(values, outcome.count))[values])

    names = list(design.formula.variables)
    return {
        name: value for name, value in zip(names, job.map(alone, names), strict=True) if value >= GIVEAWAY
    }
