"""Models near a known fit, such as one with a term less. They borrow its Hessian and need only gradients."""

import numpy as np

from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.newton import maximise
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.matrices import confined, solve_within
from logitcheck.analysis.numerics.quasi_newton import climb

_NEAR_TOLERANCE = 1e-8
_SMALL_DESIGN = 2000  # cells; below this a Hessian costs no more than a gradient


def refit_within(likelihood: Likelihood, point: Point, held: Array, job: Job) -> Point:
    """The best points with no part in the held directions. Firth's penalty stays that of the whole model."""
    # Start from the answer that a quadratic log-likelihood would give.
    start = solve_within(point.curvature, np.matvec(point.curvature, point.theta), held)
    return maximise_near(likelihood, start, point.curvature, held, job)


def maximise_near(likelihood: Likelihood, start: Array, curvature: Array, held: Array, job: Job) -> Point:
    """The best points near a fit with this curvature, which they may keep in place of their own."""
    if likelihood.x.size < _SMALL_DESIGN:
        return maximise(likelihood, start, job, held)[0]
    # At this scale the length of a move is its root mean square change in η.
    scale = np.broadcast_to(curvature[:, 0, :1], (len(start), 1))
    root = np.linalg.inv(np.linalg.cholesky(confined(curvature / scale[..., None], held)))
    whitening = root - root @ held

    def gradient_at(members: Integers, moves: Array, fine: bool = True) -> Array:
        theta = start[members] + np.vecmat(moves, whitening[members])
        gradient = likelihood[members].at(theta, job, curved=False).gradient
        return np.matvec(whitening[members], gradient) / scale[members]

    moves, settled = climb(
        gradient_at, gradient_at(np.arange(len(start)), np.zeros_like(start)), _NEAR_TOLERANCE
    )
    best = likelihood.at(start + np.vecmat(moves, whitening), job, curved=False)
    best.curvature[:] = curvature
    if not settled.all():
        best[~settled], _ = maximise(likelihood[~settled], start[~settled], job, held[~settled])
    return best
