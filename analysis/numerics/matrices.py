"""Linear algebra for a batch of models that share their rows. Leading axes run over the batch."""

import numpy as np

from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array

_RIDGE = 1e-15  # keeps the equations solvable when separation drains a direction of information


def gram(x: Array, weights: Array, job: Job) -> Array:
    """XᵀWX for each line of weights, none of which is negative."""
    width = x.shape[1]
    total = np.zeros((*weights.shape[:-1], width, width))
    if _pairs_pay(total):
        packed = sum(weights[:, rows] @ _pair_products(x[rows], job).T for rows in _pair_tiles(x))
        later, earlier = np.tril_indices(width)
        total[:, later, earlier] = total[:, earlier, later] = packed
        return total
    for rows in tiles(len(x), total.size // width, at_least=256):
        job.check()
        weighted = np.ascontiguousarray(x[rows].T) * np.sqrt(weights[..., None, rows], dtype=float)
        total += weighted @ weighted.mT
    return total


def spread(x: Array, covariance: Array, job: Job) -> Array:
    """The variance of each row's linear predictor, for each covariance matrix."""
    variance = np.empty((*covariance.shape[:-2], len(x)))
    if _pairs_pay(covariance):
        later, earlier = np.tril_indices(x.shape[1])
        packed = covariance[:, later, earlier] * (1 + (later != earlier))
        for rows in _pair_tiles(x):
            variance[:, rows] = packed @ _pair_products(x[rows], job)
    else:
        for rows in tiles(len(x), covariance.size // x.shape[1], at_least=256):
            job.check()
            columns = np.ascontiguousarray(x[rows].T)
            halves = (covariance.reshape(-1, len(columns)) @ columns).reshape(*covariance.shape[:-1], -1)
            variance[..., rows] = np.einsum("...ij,ij->...j", halves, columns)
    return np.maximum(variance, 0, out=variance)


def _pairs_pay(matrices: Array) -> bool:
    """With more models than columns, multiply each pair of columns once and let one product serve all."""
    return matrices.ndim == 3 and len(matrices) >= matrices.shape[-1]


def _pair_tiles(x: Array) -> list[slice]:
    return tiles(len(x), x.shape[1] ** 2 // 2, at_least=256, cells=2**18)


def _pair_products(x: Array, job: Job) -> Array:
    job.check()
    columns, width = np.ascontiguousarray(x.T), x.shape[1]
    products = np.empty((width * (width + 1) // 2, len(x)))
    for count, column in enumerate(columns, 1):
        end = count * (count + 1) // 2
        np.multiply(column, columns[:count], out=products[end - count : end])
    return products


def confined(matrix: Array, held: Array) -> Array:
    """The matrix within the free directions, and the identity in the held ones."""
    identity = np.eye(matrix.shape[-1])
    ridge = _RIDGE * np.einsum("...ii", matrix)[..., None, None] + 1e-100
    if held.any():
        matrix = (identity - held) @ matrix @ (identity - held) + held
    return matrix + ridge * identity


def solve_within(matrix: Array, vector: Array, held: Array) -> Array:
    # At the scale of the identity, so that rounding error cannot leak into the held directions.
    scale = np.einsum("...ii", matrix)[..., None] / matrix.shape[-1] + 1e-100
    free = (vector - np.matvec(held, vector)) / scale
    return np.linalg.solve(confined(matrix / scale[..., None], held), free[..., None])[..., 0]
