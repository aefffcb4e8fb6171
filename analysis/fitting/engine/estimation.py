"""The rule that chooses the estimator: maximum likelihood, or Firth's method under separation."""

from dataclasses import replace

import numpy as np

from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.newton import maximise
from logitcheck.analysis.fitting.engine.separation import maximum_likelihood
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.basis import projector
from logitcheck.analysis.numerics.matrices import confined, gram

_NO_INFORMATION = 1e-13


def estimate(likelihood: Likelihood, start: Array, job: Job, firth: Flags) -> tuple[Point, Flags]:
    """The fits, and which are Firth's: those asked for, and those that turn out to be separated."""
    start = start - np.matvec(likelihood.absent, start)
    point, firth = Point.blank(start.copy()), firth.copy()
    if (plain := np.flatnonzero(~firth)).size:
        point[plain], firth[plain] = maximum_likelihood(likelihood[plain], start[plain], job)
    if firth.any():
        point[firth], _ = maximise(replace(likelihood[firth], firth=True), start[firth], job)
    return point, firth


@np.errstate(over="ignore")  # a prediction too small to hold is rightly zero
def with_fitted_intercept(likelihood: Likelihood, theta: Array, job: Job) -> Array:
    """The same slopes, with the intercept at which as many events are predicted as were seen.

    Firth's penalty draws predictions towards more of the rarer outcome. This is the remedy of Puhr and
    colleagues (2017), FLIC. A sample with one outcome only has no such intercept, and keeps its own.
    """
    family, size = likelihood.family, likelihood.size
    eta = likelihood.eta(theta) * (size > 0)  # a row that was not drawn may have an infinite rate
    events, shift, mean = likelihood.events.sum(axis=1), np.zeros(len(theta)), np.empty_like(eta)
    mixed = family.rarer(events, size.sum(axis=1)) > 0
    while True:
        job.check()
        mean = family.mean_in_place(np.subtract(-shift[:, None], eta, out=mean))
        total, slope = np.vecdot(size, mean), np.vecdot(size, family.variance(mean))
        # The total is concave in exp(shift), so Newton's steps in that converge.
        step = np.log1p(np.maximum(mixed * (events - total) / slope, -0.9))
        shift += step
        error = step**2 * (1 - slope / total + np.abs(step))  # tiny for rare events, which saves a pass
        if not (error > likelihood.tolerance / 2).any():
            return np.column_stack([theta[:, 0] + shift, theta[:, 1:]])


def coverage(x: Array, size: Array, job: Job) -> Array:
    """How well each resample's rows cover each direction; the whole sample gives the identity."""
    return gram(x, size / size.sum(axis=1, keepdims=True), job)


def unreachable(covered: Array, outside: Array) -> Array:
    """The directions outside a model, with those in it that a resample's rows say nothing about."""
    amounts, directions = np.linalg.eigh(confined(covered, outside))
    return outside + projector(directions, amounts < _NO_INFORMATION)
