"""Profile-likelihood limits: where holding a coefficient costs as much likelihood as 95% allows."""

import numpy as np

from logitcheck.analysis.fitting.auxiliary import standard_errors
from logitcheck.analysis.fitting.engine.likelihood import batches
from logitcheck.analysis.fitting.engine.nearby import maximise_near, refit_within
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ChiSquare, Z
from logitcheck.analysis.numerics.matrices import solve_within

# In standard errors. The last correction is applied, which leaves an error of about its square.
_TOLERANCE = 3e-4


def profile_limits(fit: Fit, job: Job) -> tuple[Array, Array]:
    """Lower and upper limits of the estimable coefficients, penalised if the fit is."""
    rows = fit.design.basis.to_coefficients
    errors = standard_errors(rows, fit.covariance)
    upwards = rows / errors[:, None]
    contrasts = np.vstack([-upwards, upwards])
    parts = job.map(
        lambda part: _distances(fit, contrasts[part], job), batches(len(contrasts), fit.likelihood.x)
    )
    below, above = np.concatenate(parts).reshape(2, -1)
    return fit.coefficients - below * errors, fit.coefficients + above * errors


def coefficient_tests(fit: Fit, job: Job) -> list[ChiSquare]:
    """The likelihood-ratio test of each coefficient against zero."""
    held = fit.design.basis.to_coefficients

    def losses(part: slice) -> Array:
        start = fit.point[np.zeros(len(held[part]), int)]
        return 2 * (start.value - refit_within(fit.likelihood, start, _onto(held[part]), job).value)

    return [
        ChiSquare(max(float(loss), 0), 1)
        for loss in np.concatenate(job.map(losses, batches(len(held), fit.likelihood.x)))
    ]


def _distances(fit: Fit, contrasts: Array, job: Job) -> Array:
    """Newton's method on the root of the deviance, which is nearly a straight line, inside a bracket."""
    count, held = len(contrasts), _onto(contrasts)
    distance, inner, outer = np.full(count, Z), np.zeros(count), np.full(count, np.inf)
    theta = fit.theta + Z * contrasts @ fit.covariance
    active = np.arange(count)
    for _ in range(100):
        point = maximise_near(fit.likelihood, theta[active], fit.point.curvature, held[active], job)
        here, contrast = distance[active], contrasts[active]
        # The way that the other coefficients follow when this one moves by one standard error.
        path = contrast / np.vecdot(contrast, contrast)[:, None]
        path -= solve_within(point.curvature, np.matvec(point.curvature, path), held[active])
        root = np.sqrt(np.maximum(2 * (fit.point.value - point.value), 1e-12))
        inner[active] = np.where(root < Z, here, inner[active])
        outer[active] = np.where(root < Z, outer[active], here)
        proposed = here + (Z - root) * root / np.maximum(-np.vecdot(point.gradient, path), 1e-12)
        ceiling = np.minimum(outer[active], 3 * here)
        trusted = (inner[active] <= proposed) & (proposed <= ceiling)
        distance[active] = np.where(trusted, proposed, (inner[active] + ceiling) / 2)
        move = distance[active] - here
        theta[active] = point.theta + move[:, None] * path
        active = active[np.abs(move) > np.where(trusted, _TOLERANCE, _TOLERANCE**2)]
        if not active.size:
            break
    return distance


def _onto(vectors: Array) -> Array:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit[:, :, None] * unit[:, None, :]
