"""Maximum-likelihood refits of many resamples without forming their Hessians.

In coordinates whitened by the full fit, every resample's Hessian is close to the identity. So a step
is two matrix products and one exp for the whole block, and BFGS updates learn the rest.
A resample that this cannot vouch for is handed back, for the fitter.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.model.design import Design
from logitcheck.analysis.model.family import Array, Family, Flags, Integers
from logitcheck.analysis.model.fitter import Point, confined, gram
from logitcheck.analysis.resampling.cells import Cells

_MOST_PASSES = 25
# On few cells one swapped pair of ranks shows in an AUC's fourth decimal, so they finish in float64.
FEW_CELLS = 1500
_TOLERANCE: dict[type, float] = {np.float32: 2e-6, np.float64: 1e-9}  # on the root mean square step in η
_COARSE = 2e-5  # steps below this are too near the rounding error of float32 to learn from
_FARTHEST = 5.0  # a larger move of any η may be the start of separation
_HIGH_LEVERAGE = 0.03
_THIN = 0.15


@dataclass(frozen=True)
class Shortcut:
    family: Family
    theta: Array  # the full fit
    to_theta: Array  # from whitened moves
    columns: dict[type, np.ndarray]  # whitened columns × cells, then a line of the full fit's η
    events: dict[type, np.ndarray]  # per unit of size
    size: np.ndarray | None  # of a subject; None where all are 1
    residual: np.ndarray  # at the full fit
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
        active = np.flatnonzero(self._informed(counts, scale, job))
        if active.size:
            moves[active], settled[active] = self._descend(weights[active], scale[active, None], job)
        moves[~settled] = 0
        far = np.flatnonzero(np.linalg.norm(moves, axis=1) * self.reach > _FARTHEST)
        change = moves[far].astype(np.float32) @ self.columns[np.float32][:-1]
        settled[far] = np.abs(change).max(axis=1) < _FARTHEST
        return self.theta + moves @ self.to_theta.T, settled

    def _informed(self, counts: Integers, scale: Array, job: Job) -> Flags:
        """Without this, a resample that lacks a level would quietly keep the full fit's effect for it."""
        if not self.fragile.size:
            return np.ones(len(counts), bool)
        return np.linalg.eigvalsh(gram(self.fragile, counts, job))[:, 0] * scale > _THIN

    @np.errstate(all="ignore")  # a resample that overflows fails to settle
    def _descend(self, weights: np.ndarray, scale: Array, job: Job) -> tuple[Array, Flags]:
        count, width = len(weights), self.to_theta.shape[1]
        found, settled = np.zeros((count, width)), np.zeros(count, bool)
        kind, last_kind = (list(self.columns)[end] for end in (0, -1))
        active, move, going = np.arange(count), np.zeros((count, width)), np.ones(count, bool)
        # The inverse Hessian is the identity plus s aᵀ + a sᵀ for each pass: its step s and a partner a.
        pairs = np.empty((count, _MOST_PASSES, 2, width))
        gradient = step = self._gradient(weights, None, kind, job) * scale
        for passes in range(_MOST_PASSES):
            move += step
            earlier, gradient = gradient, self._gradient(weights, move, kind, job) * scale
            past = pairs[:, :passes].reshape(len(move), -1, width)
            shares = np.matvec(past, gradient).reshape(len(move), -1, 2)[..., ::-1]
            ahead = gradient + np.vecmat(shares.reshape(len(move), -1), past)
            change, answer = earlier - gradient, step - ahead
            curvature = np.vecdot(step, change)[:, None]
            partner = (
                step * (0.5 + 0.5 * np.vecdot(change, answer)[:, None] / curvature) - answer
            ) / curvature
            pairs[:, passes, 0], pairs[:, passes, 1] = step, partner
            step = (
                ahead
                + step * np.vecdot(partner, gradient)[:, None]
                + partner * np.vecdot(step, gradient)[:, None]
            )
            length = np.sqrt(np.maximum(np.vecdot(step, step), np.vecdot(gradient, gradient) / 4))
            if kind is last_kind and (done := going & (length < _TOLERANCE[kind])).any():
                found[active[done]], settled[active[done]], going[done] = move[done] + step[done], True, False
            if np.count_nonzero(length < _COARSE) > len(length) / 2:
                kind = last_kind
            going &= length < _FARTHEST
            if not going.any():
                break
            if np.count_nonzero(going) < 0.8 * len(going):
                pairs, older = (
                    np.empty((np.count_nonzero(going), *pairs.shape[1:])),
                    pairs[going, : passes + 1],
                )
                pairs[:, : passes + 1] = older
                state: list[Array] = [active, weights, scale, move, step, gradient, going]
                active, weights, scale, move, step, gradient, going = [each[going] for each in state]
        return found, settled

    def _gradient(self, weights: np.ndarray, move: Array | None, kind: type, job: Job) -> Array:
        """Of each resample's log-likelihood after its move. Before any move it needs no exp."""
        columns, gradient = self.columns[kind], np.zeros((len(weights), self.to_theta.shape[1]))
        if move is not None:
            backwards: Array = np.full((len(move), len(columns)), -1, kind)
            backwards[:, :-1] = -move
        for part in tiles(columns.shape[1], len(weights), at_least=2048, cells=2**16):
            job.check()
            if move is None:
                residual = self.residual[part] * weights[:, part].astype(kind)
            else:
                residual = self.family.mean_in_place(backwards @ columns[:, part])
                np.subtract(self.events[kind][part], residual, out=residual)
                np.multiply(residual, weights[:, part], out=residual, dtype=kind, casting="unsafe")
            gradient += residual @ columns[:-1, part].T
        return gradient
