"""A variable's distribution in a few bands, and how far another population has moved from it."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.special import chdtri

from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ALPHA
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.results import Plain

SMALL_SHIFT, LARGE_SHIFT = 0.10, 0.25
# A band never describes fewer subjects than this, so that a model file tells of no one in particular.
_FEWEST_IN_BAND = 20


class Population(Plain, frozen=True):
    counts: list[float]  # in each band, or at each level
    edges: list[float] | None = None  # the top of each band but the last; None for a category
    mean: float | None = None
    sd: float | None = None

    @classmethod
    def of_levels(cls, codes: Integers, count: Array, levels: int) -> Self:
        return cls(np.bincount(codes, count, levels).tolist())

    @classmethod
    def of_numbers(cls, values: Array, count: Array) -> Self:
        tally, bands = Tally.of(values, count), int(np.clip(count.sum() // _FEWEST_IN_BAND, 2, 10))
        tops = np.unique(
            np.searchsorted(tally.values, tally.ranked(count.sum() * np.arange(1, bands) / bands))
        )
        below = np.unique(np.minimum(tops, len(tally.values) - 2).clip(0))
        # Midway between two values, so that rounding error cannot move a value across an edge.
        edges = (tally.values[below] + tally.values[np.minimum(below + 1, len(tally.values) - 1)]) / 2
        return cls([], edges.tolist()).counted(values, count)

    def counted(self, values: np.ndarray, count: Array) -> Self:
        """Other subjects, in the same bands."""
        if self.edges is None:
            return self.of_levels(values, count, len(self.counts))
        counts = np.bincount(np.searchsorted(self.edges, values), count, len(self.edges) + 1)
        mean = float(np.average(values, weights=count))
        sd = float(np.sqrt(np.average((values - mean) ** 2, weights=count)))
        return type(self)(counts.tolist(), self.edges, mean, sd)


@dataclass(frozen=True)
class Shift:
    old: Population
    new: Population
    index: float  # of population stability
    by_chance: float  # the index that samples of these sizes pass one time in twenty

    @classmethod
    def of(cls, old: Population, values: np.ndarray, count: Array) -> Self:
        new = old.counted(values, count)
        counts = np.array([old.counts, new.counts])
        counts = counts[:, counts.any(axis=0)]
        totals = counts.sum(axis=1)
        before, after = np.maximum(counts, 0.5) / totals[:, None]  # an empty band counts as half a subject
        by_chance = (1 / totals).sum() * chdtri(max(len(before) - 1, 1), ALPHA)
        return cls(old, new, float((after - before) @ np.log(after / before)), float(by_chance))

    @property
    def size(self) -> Literal["none shown", "moderate", "large"]:
        if self.index < max(self.by_chance, SMALL_SHIFT):
            return "none shown"
        return "moderate" if self.index < LARGE_SHIFT else "large"
