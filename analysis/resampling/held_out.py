"""Predictions for rows that had no part in the fit: by fold, by site or by date."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.fitting.engine.procedure import Models
from logitcheck.analysis.fitting.engine.refitter import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.statistics.predictions import Predictions


@dataclass(frozen=True)
class HeldOut:
    models: Models
    part: Integers  # which model made each prediction
    predictions: Predictions

    def of_part(self, part: int) -> Predictions:
        return self.predictions[self.part == part]


def predict_held_out(refitter: Refitter, fitting: Integers, tested: Integers, job: Job) -> HeldOut:
    """Both are lines of counts over the cells, one for each model."""
    cells, design = refitter.cells, refitter.procedure.design
    models = refitter.refit(fitting, job)
    part, cell = np.nonzero(tested)
    eta: Array = np.concatenate([eta[tested[lines] > 0] for lines, eta in refitter.predictions(models, job)])
    cluster = None if cells.cluster is None else np.unique(cells.cluster[cell], return_inverse=True)[1]
    outcome = Outcome(cell, cells.events[cell], cells.size[cell], tested[part, cell] * 1.0, cluster=cluster)
    return HeldOut(models, part, Predictions(design.family, outcome, eta))
