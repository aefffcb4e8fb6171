"""The one fitter: safeguarded Newton steps for a batch of models that share their rows.

It serves the reported model, reduced models, profile limits and resamples. The first axis of
every array runs over the batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.model.family import Array, Family, Flags

_TOLERANCE = 1e-8  # on the change in any row's linear predictor
_MOST_STEPS = 500
_LONGEST_STEP = 5.0
_RIDGE = 1e-15  # keeps the equations solvable when separation drains a direction of information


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

    def at(self, theta: Array, job: Job) -> Point:
        family, point = self.family, Point.blank(theta)
        row_tiles = tiles(len(self.x), len(theta), at_least=256, cells=2**15)
        for rows in row_tiles:
            job.check()
            events, size, eta = self.events[:, rows], self.size[:, rows], self.eta(theta, rows)
            mean = family.mean(eta)
            point.value += family.log_likelihood(events, size, eta).sum(axis=1)
            point.gradient += (events - size * mean) @ self.x[rows]
            point.curvature += gram(self.x[rows], size * family.variance(mean), job)
        if not self.firth:
            return point
        information = confined(point.curvature, self.absent)
        point.value += np.linalg.slogdet(information)[1] / 2
        covariance = np.linalg.inv(information) - self.absent
        for rows in row_tiles:
            job.check()
            x, mean = self.x[rows], family.mean(self.eta(theta, rows))
            leverage = self.size[:, rows] * family.variance(mean) * spread(x, covariance, job)
            point.gradient += (leverage * family.skew(mean) / 2) @ x
            if family.binary:  # the penalty acts as one more subject for each unit of leverage
                point.curvature += gram(x, leverage * family.variance(mean), job)
        return point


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
    active = np.arange(len(start))
    for _ in range(_MOST_STEPS):
        here, problem = best[active], likelihood[active]
        step = solve_within(here.curvature, here.gradient, held[active])
        change = step @ problem.x.T
        reach = (np.abs(change) / (1 + np.abs(problem.eta(here.theta)) / _LONGEST_STEP)).max(axis=1)
        settled = reach < _TOLERANCE
        best.theta[active[settled]] += step[settled]
        if not problem.firth and (far := np.flatnonzero(reach > 0.01)).size:
            runaway[active[far]] = separates(problem[far], change[far])
        going = ~settled & ~runaway[active] & (damping[active] > 1e-6)
        if not going.any():
            break
        active, here = active[going], here[going]
        length = damping[active] * np.minimum(1, _LONGEST_STEP / reach[going])
        trial = problem[going].at(here.theta + length[:, None] * step[going], job)
        better = trial.value >= here.value - 1e-11 * (1 + np.abs(here.value))
        best[active[better]] = trial[better]
        damping[active] = np.where(better, np.minimum(1, 2 * damping[active]), damping[active] / 4)
    return best, runaway


def separates(likelihood: Likelihood, change: Array) -> Flags:
    """Whether this change in η suits some rows and harms none: the definition of separation."""
    present = likelihood.size > 0
    gain = likelihood.family.pull(likelihood.events, likelihood.size) * change * present
    harm = (np.abs(change) * present - gain).max(axis=1)
    return (gain.max(axis=1) > 1e-3) & (harm < 1e-9 * gain.max(axis=1))


def gram(x: Array, weights: Array, job: Job) -> Array:
    """XᵀWX for each line of weights."""
    total = np.zeros((*weights.shape[:-1], x.shape[1], x.shape[1]))
    for rows in tiles(len(x), total.size // x.shape[1], at_least=256):
        job.check()
        weighted = np.ascontiguousarray(x[rows].T) * weights[..., None, rows]
        total += (weighted.reshape(-1, weighted.shape[-1]) @ x[rows]).reshape(total.shape)
    return total


def spread(x: Array, covariance: Array, job: Job) -> Array:
    """The variance of each row's linear predictor, for each covariance matrix."""
    variance = np.empty((*covariance.shape[:-2], len(x)))
    for rows in tiles(len(x), covariance.size // x.shape[1], at_least=256):
        job.check()
        columns = np.ascontiguousarray(x[rows].T)
        halves = (covariance.reshape(-1, len(columns)) @ columns).reshape(*covariance.shape[:-1], -1)
        variance[..., rows] = np.einsum("...ij,ij->...j", halves, columns)
    return variance


def confined(matrix: Array, held: Array) -> Array:
    """The matrix within the free directions, and the identity in the held ones."""
    identity = np.eye(matrix.shape[-1])
    ridge = _RIDGE * np.trace(matrix, axis1=-2, axis2=-1)[..., None, None] + 1e-100
    if held.any():
        matrix = (identity - held) @ matrix @ (identity - held) + held
    return matrix + ridge * identity


def solve_within(matrix: Array, vector: Array, held: Array) -> Array:
    # At the scale of the identity, so that rounding error cannot leak into the held directions.
    scale = np.trace(matrix, axis1=-2, axis2=-1)[..., None] / matrix.shape[-1] + 1e-100
    free = (vector - np.matvec(held, vector)) / scale
    return np.linalg.solve(confined(matrix / scale[..., None], held), free[..., None])[..., 0]


def refit_within(likelihood: Likelihood, point: Point, held: Array, job: Job) -> Point:
    """The best points with no part in the held directions. Firth's penalty stays that of the whole model."""
    # Start from the answer that a quadratic log-likelihood would give.
    start = solve_within(point.curvature, np.matvec(point.curvature, point.theta), held)
    return maximise(likelihood, start, job, held)[0]


def batches(count: int, x: Array) -> list[slice]:
    """Batches of models on these rows that are small enough to share among threads and to cancel."""
    return tiles(count, len(x) + x.shape[1] ** 2, cells=2**15)
