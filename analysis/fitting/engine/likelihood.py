"""The log-likelihood of a batch of models that share their rows. The first axis runs over the batch."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Batch
from logitcheck.analysis.numerics.matrices import confined, gram, spread

_SLIGHT_LEVERAGE = 0.01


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

    @classmethod
    def of_design(cls, design: Design) -> Self:
        return cls.of(design.family, design.basis.x, design.events, design.size)

    def __getitem__(self, members: np.ndarray | slice) -> Self:
        def chosen(array: Array) -> Array:
            return array if len(array) == 1 else array[members]

        return replace(self, events=chosen(self.events), size=chosen(self.size), absent=chosen(self.absent))

    def neutral(self) -> Array:
        """A start that gives every row about the overall risk or rate."""
        theta = np.zeros((len(self.events), self.x.shape[1]))
        size = self.size.sum(axis=1) + self.family.firth_size  # keeps the link finite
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
        """Adds half the log determinant of the information, whose gradient is a sum over leverages."""
        information = confined(point.curvature, self.absent)
        point.value += np.linalg.slogdet(information)[1] / 2
        leverage = spread(self.x, np.linalg.inv(information) - self.absent, job)
        leverage *= weights
        point.gradient += (leverage * skew) @ self.x / 2
        if curved and self.family.firth_size:
            # The penalty acts as one more subject for each unit of leverage, which few rows have much of.
            rows = np.flatnonzero(leverage.max(axis=0) > _SLIGHT_LEVERAGE)
            point.curvature += gram(self.x[rows], leverage[:, rows] * (1 - skew[:, rows] ** 2) / 4, job)


def batches(count: int, x: Array, most_cells: int = 2**23) -> list[slice]:
    """Batches of models on these rows: enough to share reading the design, within a bound on memory."""
    cells = len(x) + 32 * x.shape[1] ** 2
    return tiles(count, cells, at_least=min(32, max(most_cells // cells, 1)), cells=2**17)
