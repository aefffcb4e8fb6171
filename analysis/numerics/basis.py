"""Orthonormal coordinates for a design matrix.

Every fit works in these, so a predictor near 1e9 beside one near 1e-6, or a year beside its square,
costs no accuracy. A smaller model is a subspace, named by the projector onto the directions it leaves out.
"""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags

# The share of a column's spread that earlier columns must leave unexplained.
_ALIASED = 1e-7


@dataclass(frozen=True)
class Basis:
    x: Array  # rows × rank; the first column is the intercept
    estimable: Flags  # for each column of the design; an aliased column is the later one
    loadings: Array  # x @ loadings is the design, centred and scaled
    to_coefficients: Array  # from coordinates to the coefficients of the estimable columns

    @property
    def rank(self) -> int:
        return self.x.shape[1]

    @property
    def log_volume(self) -> float:
        """What Firth's penalty gains when it is written in the coefficients' own units."""
        return float(-np.log(np.abs(np.diag(self.to_coefficients))).sum())

    def outside(self, columns: Flags) -> Array:
        """For each choice of columns, the projector onto what they cannot reach."""
        if columns.all():
            return np.zeros((*columns.shape[:-1], self.rank, self.rank))
        directions, lengths, _ = np.linalg.svd(self.loadings * columns[..., None, :], full_matrices=False)
        return projector(directions, lengths < _ALIASED / 100)


def orthonormal(design: Array, size: Array, job: Job) -> Basis:
    """The design starts with its intercept, and is overwritten to spare memory."""
    share = size / size.sum()
    constant = design.min(axis=0) == design.max(axis=0)
    centre = np.where(constant, design[0], share @ design)
    centre[0] = 0
    width = design.shape[1]
    row_tiles = tiles(len(design), width, at_least=2 * width, cells=2**15)

    def centred(rows: slice) -> Array:
        design[rows] -= centre
        return _triangle(design[rows] * np.sqrt(share[rows, None]))

    summary = np.empty((0, width))
    for part in job.map(centred, row_tiles):
        job.check()
        summary = _triangle(np.vstack([summary, part]))
    spread = np.where(constant, 1, np.linalg.norm(summary, axis=0))
    directions, estimable = _directions(summary / spread)
    loadings = directions.T @ summary / spread
    from_centred = np.linalg.inv(np.triu(loadings[:, estimable])) / spread[estimable, None]
    x = design[:, : estimable.sum()]
    for rows in row_tiles:
        job.check()
        x[rows] = design[rows][:, estimable] @ from_centred
    to_coefficients = from_centred.copy()
    to_coefficients[0] -= centre[estimable] @ from_centred
    return Basis(x, estimable, loadings, to_coefficients)


def _triangle(rows: Array) -> Array:
    """R of the QR decomposition: a few rows with the same cross-products as all of them."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def _directions(columns: Array) -> tuple[Array, Flags]:
    """Gram–Schmidt in the order given, which pivoted QR would not keep."""
    found = np.empty((min(columns.shape), len(columns)))
    independent = np.zeros(columns.shape[1], bool)
    for index, rest in enumerate(columns.T):
        earlier = found[: independent.sum()]
        for _ in range(2):  # a second sweep removes the rounding error of the first
            rest = rest - (earlier @ rest) @ earlier
        if (length := np.linalg.norm(rest)) > _ALIASED:
            found[len(earlier)] = rest / length
            independent[index] = True
    return found[: independent.sum()].T, independent


def projector(directions: Array, chosen: Flags) -> Array:
    return (directions * chosen[..., None, :]) @ directions.mT


def dimension(projection: Array) -> np.ndarray:
    return np.rint(np.trace(projection, axis1=-2, axis2=-1)).astype(int)
