"""Maximum-likelihood refits of many resamples without forming their Hessians.

In coordinates whitened by the full fit, every resample's Hessian is close to the identity. So a step
is two matrix products and one exp for the whole block, and BFGS updates learn the rest.
A resample that this cannot vouch for is handed back, for Newton's method.
"""

import numpy as np

from logitcheck.analysis.design.rows import FEW_ROWS, Rows
from logitcheck.analysis.fitting.engine.likelihood import Point
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.matrices import confined, gram
from logitcheck.analysis.numerics.quasi_newton import climb

_TOLERANCE: dict[type, float] = {np.float32: 2e-6, np.float64: 1e-7}  # on the root mean square step in η
_ROUGHLY = 3e-4  # enough for a start
_FARTHEST = 5.0  # a larger move of any η may be the start of separation
_HIGH_LEVERAGE = 0.03
_THIN = 0.15  # a direction with less than this share of its usual information may have lost it all
_CACHED = 2**18


class Whitened:
    """A move is a step from the full fit. Its length is about its root mean square change in η."""

    def __init__(self, rows: Rows, full: Point, outside: Array, job: Job) -> None:
        """`outside` projects on the directions that are no part of the model."""
        self._family, x = rows.design.family, rows.design.basis.x
        self._theta = full.theta[0]
        eta = (x @ self._theta)[rows.pattern]
        mean = self._family.mean(eta)
        variance = rows.size * self._family.variance(mean)
        total = rows.count @ variance
        # Subtracting the projector twice makes the outside directions negative, and so easy to drop.
        amounts, directions = np.linalg.eigh(confined(full.curvature[0] / total, outside) - 2 * outside)
        self._to_theta = directions[:, amounts > 0] / np.sqrt(amounts[amounts > 0])

        self._precisions: list[type] = [np.float32, np.float64] if len(rows) < FEW_ROWS else [np.float32]
        # The last line is the full fit's η, so that one product gives the η after any move.
        columns = np.empty((self._to_theta.shape[1] + 1, len(rows)), self._precisions[-1])
        columns[-1] = eta
        squared_length = np.empty(len(rows))
        from_ordinary_rows = np.zeros((len(columns) - 1,) * 2)  # the information that no few rows carry
        for part in tiles(len(rows), len(columns)):
            whitened = x[rows.pattern[part]] @ self._to_theta
            columns[:-1, part], squared_length[part] = whitened.T, np.vecdot(whitened, whitened)
            # Where subjects have many rows, any direction may rest on a few of them.
            ordinary = squared_length[part] * variance[part] / total < _HIGH_LEVERAGE
            ordinary &= rows.cluster is None
            from_ordinary_rows += gram(whitened, rows.count[part] * variance[part] * ordinary / total, job)
        amounts, directions = np.linalg.eigh(from_ordinary_rows)
        fragile = directions[:, amounts < _THIN].T.astype(columns.dtype) @ columns[:-1]

        observed = rows.events / rows.size
        self._columns: dict[type, Array] = {
            kind: columns.astype(kind, copy=False) for kind in self._precisions
        }
        self._observed = {kind: observed.astype(kind) for kind in self._precisions}
        self._size = None if (rows.size == 1).all() else rows.size
        self._residual = (observed - mean).astype(np.float32)
        self._leverage = (squared_length * rows.count * variance / total).astype(np.float32)
        self._mean_variance = float(total / (rows.count @ rows.size))
        self._largest_change = float(np.sqrt(squared_length.max()))  # in any η, by a move of length 1
        self._fragile = fragile.T * np.sqrt(variance)[:, None]  # rows × directions that only a few inform

    def refit(self, counts: Integers, job: Job) -> tuple[Array, Flags]:
        """The coordinates for each resample, and which of them converged beyond doubt."""
        weights = self._weights(counts)
        scale = self._scale(weights)
        moves, settled = np.zeros((len(counts), self._to_theta.shape[1])), np.zeros(len(counts), bool)
        if (informed := np.flatnonzero(self._informed(counts, scale, job))).size:
            tolerance = _TOLERANCE[self._precisions[-1]]
            moves[informed], settled[informed] = self._climb(
                weights[informed], scale[informed], 0, tolerance, job
            )
        # The bound clears most moves without a pass over the rows.
        far = np.flatnonzero(np.linalg.norm(moves, axis=1) * self._largest_change > _FARTHEST)
        change = moves[far].astype(np.float32) @ self._columns[np.float32][:-1]
        settled[far] = np.abs(change).max(axis=1) < _FARTHEST
        return self._theta + moves @ self._to_theta.T, settled

    def approximate_firth(self, counts: Integers, job: Job) -> Array:
        """A start for Newton's method: Firth's estimates, if the leverages stayed as in the full fit."""
        weights = self._weights(counts).astype(np.float32)
        scale, added_size = self._scale(weights), self._family.firth_size * self._leverage
        # The added size comes with events at the row's own rate, and should bring half of one instead.
        weights += added_size
        added_events = self._leverage / 2 - added_size * self._observed[np.float32]
        moves, _ = self._climb(weights, scale, self._columns[np.float32][:-1] @ added_events, _ROUGHLY, job)
        return self._theta + moves @ self._to_theta.T

    def _weights(self, counts: Integers) -> np.ndarray:
        return counts if self._size is None else counts * self._size

    def _scale(self, weights: np.ndarray) -> Array:
        """What brings each resample's Hessian near the identity, whatever its size."""
        return 1 / (self._mean_variance * weights.sum(axis=1, dtype=float))

    def _informed(self, counts: Integers, scale: Array, job: Job) -> Flags:
        """Without this, a resample that lacks a level would quietly keep the full fit's effect for it."""
        if not self._fragile.size:
            return np.ones(len(counts), bool)
        parts = tiles(len(counts), self._fragile.shape[1] ** 2, cells=2**20)
        least = [np.linalg.eigvalsh(gram(self._fragile, counts[part], job))[:, 0] for part in parts]
        return np.concatenate(least) * scale > _THIN

    def _climb(
        self, weights: np.ndarray, scale: Array, added_gradient: Array | int, tolerance: float, job: Job
    ) -> tuple[Array, Flags]:
        if self._size is None and weights.size <= _CACHED:  # then converting the counts once is quicker
            weights = weights.astype(np.float32, copy=False)

        def gradient(members: Integers, move: Array, fine: bool) -> Array:
            own = weights if len(members) == len(weights) else weights[members]
            found = self._gradient(own, move, self._precisions[-1 if fine else 0], job)
            return (found + added_gradient) * scale[members, None]

        first = (self._gradient(weights, None, np.float32, job) + added_gradient) * scale[:, None]
        return climb(gradient, first, tolerance)

    def _gradient(self, weights: np.ndarray, move: Array | None, kind: type, job: Job) -> Array:
        """Of each resample's log-likelihood after its move. Before any move it needs no exp."""
        columns, gradient = self._columns[kind], np.zeros((len(weights), self._to_theta.shape[1]))
        if move is not None:
            # The mean is computed from −η, and negating this small factor spares a pass over the product.
            negated: Array = np.full((len(move), len(columns)), -1, kind)
            negated[:, :-1] = -move
        for part in tiles(columns.shape[1], len(weights), at_least=2048, cells=2**18):
            job.check()
            if move is None:
                residual = self._residual[part] * weights[:, part].astype(kind)
            else:  # in place, so that the tile stays in the processor's cache
                residual = self._family.mean_in_place(negated @ columns[:, part])
                np.subtract(self._observed[kind][part], residual, out=residual)
                np.multiply(residual, weights[:, part], out=residual, dtype=kind, casting="unsafe")
            gradient += residual @ columns[:-1, part].T
        return gradient
