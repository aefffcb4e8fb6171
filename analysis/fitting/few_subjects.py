"""A floor for the error of a coefficient that rests on a few subjects, each with several rows.

A sandwich learns the variance from how those subjects differ, so with one or two it finds almost none.
"""

import numpy as np
from scipy.sparse import csr_array

from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.numerics.arrays import Array, Integers

FEW_SUBJECTS, SMALL_SHARE = 10, 0.25


def least_errors(fit: Fit, subject: Integers) -> Array:
    """As if rows were equally related within every subject. Zero where the sandwich has enough to go on."""
    design, outcome = fit.design, fit.design.sample.outcome
    by_subject = csr_array((outcome.count * outcome.size, (subject, design.pattern)))
    weight = design.family.variance(fit.estimated_mean)
    weights = by_subject @ weight
    residuals = np.bincount(subject, outcome.count * outcome.events) - by_subject @ fit.estimated_mean
    between = max((residuals @ residuals - weights.sum()) / (weights @ weights), 0)  # a variance, in η

    pull = design.basis.x @ (fit.covariance @ design.basis.to_coefficients.T)
    plain, shared = by_subject @ (weight[:, None] * pull**2), by_subject @ (weight[:, None] * pull)
    subjects = plain.sum(axis=0) ** 2 / (plain**2).sum(axis=0)  # Kish's effective number
    are_few = subjects < min(FEW_SUBJECTS, SMALL_SHARE * outcome.independent)
    return are_few * np.sqrt(plain.sum(axis=0) + between * (shared**2).sum(axis=0))
