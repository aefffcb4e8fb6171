"""The one fitter: safeguarded Newton steps for a batch of models that share their rows.

It serves the reported model, reduced models, profile limits and resamples. The first axis of
every array runs over the batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.matrices import confined, gram, solve_within, spread
from logitcheck.analysis.numerics.quasi_newton import climb

_NEAR_TOLERANCE = 1e-8
_SMALL_DESIGN = 2000  # cells; below this a Hessian costs no more than a gradient
_SLIGHT_LEVERAGE = 0.01
_MOST_STEPS = 500
_LONGEST_STEP = 5.0


@dataclass
class Batch:
    """Arrays that are indexed and assigned together."""

    def __getitem__(self, members: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[members] for field in fields(self)))

    def __setitem__(self, members: np.ndarray | slice, other: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[members] = getattr(other, field.name)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass
class Point(Batch):
    theta: Array
    value: Array  # the log-likelihood, with Firth's penalty where that applies
    gradient: Array
    curvature: Array  # the information, a little enlarged under Firth's penalty

    @classmethod
    def blank(cls, theta: Array) -> Self:
        return cls(theta, np.zeros(len(theta)), np.zeros_like(theta), np.zeros(theta.shape + theta.shape[1:]))


@dataclass(frozen=True)
class Likelihood:
    family: Family
    x: Array
    events: Array  # batch × rows; one line serves the whole batch
    size: Array  # the weights: subjects or exposure
    absent: Array  # batch × rank × rank: projects on directions that are no part of the model
    offset: Array | None = None
    firth: bool = False
    tolerance: float = 1e-8  # on the change in any row's linear predictor

    @classmethod
    def of(cls, family: Family, x: Array, events: Array, size: Array, offset: Array | None = None) -> Self:
        """One model with every column."""
        return cls(family, x, events[None], size[None], np.zeros((1, x.shape[1], x.shape[1])), offset)

    def __getitem__(self, members: np.ndarray | slice) -> Self:
        def chosen(array: Array) -> Array:
            return array if len(array) == 1 else array[members]

        return replace(self, events=chosen(self.events), size=chosen(self.size), absent=chosen(self.absent))

    def neutral(self) -> Array:
        """A start that gives every row about the overall risk or rate."""
        theta = np.zeros((len(self.events), self.x.shape[1]))
        size = self.size.sum(axis=1) + self.family.binary
        theta[:, 0] = self.family.link((self.events.sum(axis=1) + 0.5) / size)
        return theta

    def eta(self, theta: Array, rows: slice = slice(None)) -> Array:
        eta = theta @ self.x[rows].T
        return eta if self.offset is None else eta + self.offset[rows]

    def at(self, theta: Array, job: Job, curved: bool = True) -> Point:
        family, point = self.family, Point.blank(theta)
        weights = np.empty((len(theta), len(self.x) * (curved or self.firth)))
        skew = np.empty((len(theta), len(self.x) * self.firth))
        for rows in tiles(len(self.x), len(theta), at_least=256, cells=2**15):
            job.check()
            events, size, eta = self.events[:, rows], self.size[:, rows], self.eta(theta, rows)
            mean = family.mean(eta)
            point.value += np.vecdot(events, eta) - np.vecdot(size, family.cumulant(eta, mean))
            point.gradient += (events - size * mean) @ self.x[rows]
            if weights.size:
                np.multiply(size, family.variance(mean), out=weights[:, rows])
            if skew.size:
                skew[:, rows] = family.skew(mean)
        if weights.size:
            point.curvature = gram(self.x, weights, job)
        if self.firth:
            self._penalise(point, weights, skew, curved, job)
        return point

    def _penalise(self, point: Point, weights: Array, skew: Array, curved: bool, job: Job) -> None:
        information = confined(point.curvature, self.absent)
        point.value += np.linalg.slogdet(information)[1] / 2
        leverage = spread(self.x, np.linalg.inv(information) - self.absent, job)
        leverage *= weights
        point.gradient += (leverage * skew) @ self.x / 2
        if curved and self.family.binary:
            # The penalty acts as one more subject for each unit of leverage, which few rows have much of.
            rows = np.flatnonzero(leverage.max(axis=0) > _SLIGHT_LEVERAGE)
            point.curvature += gram(self.x[rows], leverage[:, rows] * (1 - skew[:, rows] ** 2) / 4, job)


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
    active, problem = np.arange(len(start)), likelihood
    for _ in range(_MOST_STEPS):
        here = best[active]
        step = solve_within(here.curvature, here.gradient, held[active])
        reach, runaway[active] = _reach(problem, here.theta, step)
        settled = reach < likelihood.tolerance
        best.theta[active[settled]] += step[settled]
        going = ~settled & ~runaway[active] & (damping[active] > 1e-6)
        if not going.any():
            break
        if not going.all():
            active, here, problem = active[going], here[going], problem[going]
        length = damping[active] * np.minimum(1, _LONGEST_STEP / reach[going])
        trial = problem.at(here.theta + length[:, None] * step[going], job)
        better = trial.value >= here.value - 1e-11 * (1 + np.abs(here.value))
        if likelihood.firth:
            trial.curvature = _learnt(here, trial)
        best[active[better]] = trial[better]
        damping[active] = np.where(better, np.minimum(1, 2 * damping[active]), damping[active] / 4)
    return best, runaway


def _reach(likelihood: Likelihood, theta: Array, step: Array) -> tuple[Array, Flags]:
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


def _learnt(before: Point, after: Point) -> Array:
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
    gain = likelihood.family.pull(likelihood.events, likelihood.size) * change * present
    harm = (np.abs(change) * present - gain).max(axis=1)
    return (gain.max(axis=1) > 1e-3) & (harm < 1e-9 * gain.max(axis=1))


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

    def slope(members: Integers, moves: Array, fine: bool = True) -> Array:
        theta = start[members] + np.vecmat(moves, whitening[members])
        gradient = likelihood[members].at(theta, job, curved=False).gradient
        return np.matvec(whitening[members], gradient) / scale[members]

    moves, settled = climb(slope, slope(np.arange(len(start)), np.zeros_like(start)), _NEAR_TOLERANCE)
    best = likelihood.at(start + np.vecmat(moves, whitening), job, curved=False)
    best.curvature[:] = curvature
    if not settled.all():
        best[~settled], _ = maximise(likelihood[~settled], start[~settled], job, held[~settled])
    return best


def batches(count: int, x: Array, most_cells: int = 2**23) -> list[slice]:
    """Batches of models on these rows: enough to share reading the design, within a bound on memory."""
    cells = len(x) + 32 * x.shape[1] ** 2
    return tiles(count, cells, at_least=min(32, max(most_cells // cells, 1)), cells=2**17)
