"""Quantiles of values that each stand for several subjects."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from logitcheck.analysis.numerics.arrays import Array


@dataclass(frozen=True)
class Tally:
    values: Array  # distinct and ascending
    counts: Array

    @classmethod
    def of(cls, values: Array, counts: Array) -> Self:
        if (counts == 1).all():
            return cls(*np.unique(values, return_counts=True))
        distinct, position = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(position, counts))

    def ranked(self, ranks: ArrayLike) -> Array:
        """The values of the subjects at these ranks, counted from 1."""
        return self.values[np.searchsorted(np.cumsum(self.counts), ranks).clip(max=len(self.values) - 1)]

    def quantiles(self, shares: ArrayLike) -> Array:
        """As R's default (type 7) gives on the data written out."""
        rank = 1 + (self.counts.sum() - 1) * np.asarray(shares)
        below, above = self.ranked(np.floor(rank)), self.ranked(np.ceil(rank))
        return below + (rank - np.floor(rank)) * (above - below)

    def grid(self, points: int) -> Array:
        """Even steps over all but the outermost 1% at each end."""
        low, high = self.quantiles([0.01, 0.99])
        return (
            np.linspace(low, high, points)
            if low < high
            else np.linspace(self.values[0], self.values[-1], points)
        )

    def knots(self, wanted: int) -> Array:
        """Harrell's places for spline knots, as in Hmisc. Heavy ties can leave fewer than wanted."""
        if len(self.values) <= wanted + 2:
            return self.values[1:-1]
        # A pile at either end, such as the zeros of a dose, gets a knot just inside it.
        piled = self.counts >= 0.05 * self.counts.sum()
        low, high = (False, False) if piled[1:-1].any() else (bool(piled[0]), bool(piled[-1]))
        inside = slice(2 if low else 0, -2 if high else None)
        rest, left = Tally(self.values[inside], self.counts[inside]), wanted - low - high
        outer = {3: 0.1, 7: 0.025}.get(wanted, 0.05)
        knots = rest.quantiles(np.linspace(outer if left > 2 else 0.5, 1 - outer, left))
        if left > 1 and (subjects := rest.counts.sum()) < 100:
            fifth_from_ends = rest.ranked([5, subjects - 4])
            knots[[0, -1]] = np.where([low, high], knots[[0, -1]], fifth_from_ends)
        knots = np.unique([*knots, *self.values[[1, -2]][[low, high]]])
        if len(knots) >= 3:
            return knots
        return np.quantile(self.values, np.linspace(outer, 1 - outer, wanted))
