"""Safeguarded Newton steps for a batch of models: the reported one, reduced ones and hard resamples."""

import numpy as np

from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.matrices import solve_within

_MOST_STEPS = 500
_LONGEST_STEP = 5.0  # in η: farther than this, the quadratic approximation says nothing


def maximise(
    likelihood: Likelihood, start: Array, job: Job, held: Array | None = None
) -> tuple[Point, Flags]:
    """The best points, and which of them proved to be running off to infinity.

    The directions on which `held` projects stay as they start.
    """
    held = np.broadcast_to(likelihood.absent if held is None else held, start.shape + start.shape[1:])
    best = likelihood.at(start.copy(), job)
    runaway = np.zeros(len(start), bool)
    damping = np.ones(len(start))
    # Members leave the batch as they finish, so that a few slow ones do not cost a pass for all.
    active, problem = np.arange(len(start)), likelihood
    for _ in range(_MOST_STEPS):
        here = best[active]
        step = solve_within(here.curvature, here.gradient, held[active])
        reach, runaway[active] = _step_lengths(problem, here.theta, step)
        settled = reach < likelihood.tolerance
        best.theta[active[settled]] += step[settled]
        going = ~settled & ~runaway[active] & (damping[active] > 1e-6)
        if not going.any():
            break
        if not going.all():
            active, here, problem = active[going], here[going], problem[going]
        length = damping[active] * np.minimum(1, _LONGEST_STEP / reach[going])
        trial = problem.at(here.theta + length[:, None] * step[going], job)
        # Near the summit the gain is below rounding error, which must not count as a loss.
        better = trial.value >= here.value - 1e-11 * (1 + np.abs(here.value))
        if likelihood.firth:
            trial.curvature = _with_penalty_curvature(here, trial)
        best[active[better]] = trial[better]
        damping[active] = np.where(better, np.minimum(1, 2 * damping[active]), damping[active] / 4)
    return best, runaway


def _step_lengths(likelihood: Likelihood, theta: Array, step: Array) -> tuple[Array, Flags]:
    """The largest change that each step makes to any η, relative to its size; and which are separated."""
    change, separated = step @ likelihood.x.T, np.zeros(len(step), bool)
    reach = np.maximum(change.max(axis=1), -change.min(axis=1))
    if (far := np.flatnonzero(reach > 0.5)).size:
        problem, change = likelihood[far], change[far]
        eta = problem.eta(theta[far])
        reach[far] = (np.abs(change) / (1 + np.abs(eta) / _LONGEST_STEP)).max(axis=1)
        if not problem.firth:
            separated[far] = separates(problem, change)
            if problem.offset is None:
                separated[far] |= separates(problem, eta + change)
    return reach, separated


def _with_penalty_curvature(before: Point, after: Point) -> Array:
    """The penalty's own curvature is costly, so a BFGS update learns it from the last step."""
    step, change = after.theta - before.theta, before.gradient - after.gradient
    foreseen = np.matvec(after.curvature, step)
    seen, due = np.vecdot(step, change), np.vecdot(step, foreseen)
    # A long step tells of the curvature elsewhere, and a tiny one of rounding error.
    useful = (0.01 * due < seen) & (seen < 2 * due) & (due > 1e-20) & (due < 1)
    gained, lost = (
        vector[:, :, None] * (vector / np.where(useful, size, np.inf)[:, None])[:, None]
        for vector, size in ((change, seen), (foreseen, due))
    )
    return after.curvature + gained - lost


def separates(likelihood: Likelihood, change: Array) -> Flags:
    """Whether this change in η suits some rows and harms none: the definition of separation."""
    present = likelihood.size > 0
    gain = likelihood.family.unbounded_direction(likelihood.events, likelihood.size) * change * present
    harm = (np.abs(change) * present - gain).max(axis=1)
    return (gain.max(axis=1) > 1e-3) & (harm < 1e-9 * gain.max(axis=1))
