"""Harrell's restricted cubic spline."""

import numpy as np

from logitcheck.analysis.numerics.arrays import Array


def spline_bends(x: Array, knots: Array) -> Array:
    """The non-linear columns of Harrell's restricted cubic spline, for a column of values."""
    beyond = np.maximum(x - knots, 0)
    cubes = beyond * beyond * beyond
    inner, penultimate, last = knots[:-2], knots[-2], knots[-1]
    tail = (cubes[:, -2:-1] * (last - inner) - cubes[:, -1:] * (penultimate - inner)) / (last - penultimate)
    return (cubes[:, :-2] - tail) / (last - knots[0]) ** 2
