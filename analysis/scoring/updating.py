"""A model's coefficients, changed so that it predicts better elsewhere."""

import numpy as np

from logitcheck.analysis.fitting.auxiliary import regress
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array


def shrunk_coefficients(fit: Fit, factor: float, job: Job) -> Array:
    """The intercept is fitted afresh, so that the average prediction stays right."""
    design, no_columns = fit.design, np.empty((len(fit.eta), 0))
    [shift] = regress(
        design.family, no_columns, design.events, design.size, job, factor * fit.eta
    ).coefficients
    return recalibrated(fit.predicting_coefficients, shift, factor)


def recalibrated(coefficients: Array, intercept: float, slope: float) -> Array:
    """Those that give intercept + slope × η. The model's own intercept comes first."""
    return np.append(intercept + slope * coefficients[0], slope * coefficients[1:])
