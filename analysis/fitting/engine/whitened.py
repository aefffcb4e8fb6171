"""Maximum-likelihood refits of many resamples without forming their Hessians.

In coordinates whitened by the full fit, every resample's Hessian is close to the identity. So a step
is two matrix products and one exp for the whole block, and BFGS updates learn the rest.
A resample that this cannot vouch for is handed back, for the fitter.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.design.cells import Cells
from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.newton import Point
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.matrices import confined, gram
from logitcheck.analysis.numerics.quasi_newton import climb

# On few cells one swapped pair of ranks shows in an AUC's fourth decimal, so they finish in float64.
FEW_CELLS = 1500
_TOLERANCE: dict[type, float] = {np.float32: 2e-6, np.float64: 1e-7}  # on the root mean square step in η
_ROUGHLY = 3e-4
_FARTHEST = 5.0  # a larger move of any η may be the start of separation
_HIGH_LEVERAGE = 0.03
_THIN = 0.15
_CACHED = 2**18


@dataclass(frozen=True)
class Shortcut:
    family: Family
    theta: Array  # the full fit
    to_theta: Array  # from whitened moves
    columns: dict[type, np.ndarray]  # whitened columns × cells, then a line of the full fit's η
    events: dict[type, np.ndarray]  # per unit of size
    size: np.ndarray | None  # of a subject; None where all are 1
    residual: np.ndarray  # at the full fit
    leverage: np.ndarray  # of each cell in the full fit
    weight: float  # the mean variance per unit of size
    reach: float  # the most that a move of length 1 can change any η
    fragile: Array  # cells × directions that only a few cells inform, weighted by the variance

    @classmethod
    def of(cls, design: Design, cells: Cells, fit: Point, outside: Array, job: Job) -> Self:
        family, x, theta = design.family, design.basis.x, fit.theta[0]
        eta = (x @ theta)[cells.pattern]
        mean = family.mean(eta)
        variance = cells.size * family.variance(mean)
        total = cells.count @ variance
        amounts, directions = np.linalg.eigh(confined(fit.curvature[0] / total, outside) - 2 * outside)
        to_theta = directions[:, amounts > 0] / np.sqrt(amounts[amounts > 0])
        kinds = [np.float32, np.float64] if len(cells) < FEW_CELLS else [np.float32]
        columns = np.empty((to_theta.shape[1] + 1, len(cells)), kinds[-1])
        length = np.empty(len(cells))
        sturdy = np.zeros((len(columns) - 1,) * 2)
        for part in tiles(len(cells), len(columns)):
            whitened = x[cells.pattern[part]] @ to_theta
            columns[:-1, part], length[part] = whitened.T, np.vecdot(whitened, whitened)
            # Where subjects have many rows, any direction may rest on a few of them.
            ordinary = (length[part] * variance[part] / total < _HIGH_LEVERAGE) & (cells.cluster is None)
            sturdy += gram(whitened, cells.count[part] * variance[part] * ordinary / total, job)
        columns[-1] = eta
        amounts, directions = np.linalg.eigh(sturdy)
        rate = cells.events / cells.size
        return cls(
            family,
            theta,
            to_theta,
            {kind: columns.astype(kind, copy=False) for kind in kinds},
            {kind: rate.astype(kind) for kind in kinds},
            None if (cells.size == 1).all() else cells.size,
            (rate - mean).astype(np.float32),
            (length * cells.count * variance / total).astype(np.float32),
            float(total / (cells.count @ cells.size)),
            float(np.sqrt(length.max())),
            (directions[:, amounts < _THIN].T.astype(columns.dtype) @ columns[:-1]).T
            * np.sqrt(variance)[:, None],
        )

    def refit(self, counts: Integers, job: Job) -> tuple[Array, Flags]:
        """The coordinates for each resample, and which of them converged beyond doubt."""
        weights = counts if self.size is None else counts * self.size
        scale = 1 / (self.weight * weights.sum(axis=1, dtype=float))
        moves, settled = np.zeros((len(counts), self.to_theta.shape[1])), np.zeros(len(counts), bool)
        if (informed := np.flatnonzero(self._informed(counts, scale, job))).size:
            tolerance = _TOLERANCE[list(self.columns)[-1]]
            moves[informed], settled[informed] = self._climb(
                weights[informed], scale[informed], 0, tolerance, job
            )
        far = np.flatnonzero(np.linalg.norm(moves, axis=1) * self.reach > _FARTHEST)
        change = moves[far].astype(np.float32) @ self.columns[np.float32][:-1]
        settled[far] = np.abs(change).max(axis=1) < _FARTHEST
        return self.theta + moves @ self.to_theta.T, settled

    def guess(self, counts: Integers, job: Job) -> Array:
        """A start for the fitter: Firth's estimates, were the leverages to stay those of the full fit."""
        weights = (counts if self.size is None else counts * self.size).astype(np.float32)
        scale, push = 1 / (self.weight * weights.sum(axis=1, dtype=float)), self.leverage / 2
        if self.family.binary:  # each unit of leverage is one more subject, with half an event
            weights += self.leverage
            push -= self.leverage * self.events[np.float32]
        moves, _ = self._climb(weights, scale, self.columns[np.float32][:-1] @ push, _ROUGHLY, job)
        return self.theta + moves @ self.to_theta.T

    def _informed(self, counts: Integers, scale: Array, job: Job) -> Flags:
        """Without this, a resample that lacks a level would quietly keep the full fit's effect for it."""
        if not self.fragile.size:
            return np.ones(len(counts), bool)
        parts = tiles(len(counts), self.fragile.shape[1] ** 2, cells=2**20)
        least = [np.linalg.eigvalsh(gram(self.fragile, counts[part], job))[:, 0] for part in parts]
        return np.concatenate(least) * scale > _THIN

    def _climb(
        self, weights: np.ndarray, scale: Array, push: Array | int, tolerance: float, job: Job
    ) -> tuple[Array, Flags]:
        """`push` is added to every gradient."""
        kinds = list(self.columns)
        if self.size is None and weights.size <= _CACHED:  # then converting the counts once is quicker
            weights = weights.astype(np.float32, copy=False)

        def slope(members: Integers, move: Array, fine: bool) -> Array:
            own = weights if len(members) == len(weights) else weights[members]
            return (self._gradient(own, move, kinds[-1 if fine else 0], job) + push) * scale[members, None]

        return climb(
            slope, (self._gradient(weights, None, np.float32, job) + push) * scale[:, None], tolerance
        )

    def _gradient(self, weights: np.ndarray, move: Array | None, kind: type, job: Job) -> Array:
        """Of each resample's log-likelihood after its move. Before any move it needs no exp."""
        columns, gradient = self.columns[kind], np.zeros((len(weights), self.to_theta.shape[1]))
        if move is not None:
            backwards: Array = np.full((len(move), len(columns)), -1, kind)
            backwards[:, :-1] = -move
        for part in tiles(columns.shape[1], len(weights), at_least=2048, cells=2**18):
            job.check()
            if move is None:
                residual = self.residual[part] * weights[:, part].astype(kind)
            else:
                residual = self.family.mean_in_place(backwards @ columns[:, part])
                np.subtract(self.events[kind][part], residual, out=residual)
                np.multiply(residual, weights[:, part], out=residual, dtype=kind, casting="unsafe")
            gradient += residual @ columns[:-1, part].T
        return gradient
