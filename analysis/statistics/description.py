"""A column summarised in several groups. A group is a line of weights over the rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.recode import as_category
from logitcheck.analysis.numerics.arrays import Array


@dataclass(frozen=True)
class Spread:
    """Of a number, in each group."""

    mean: Array
    sd: Array

    @property
    def difference(self) -> float:
        return _standardised(self.mean, self.sd**2)


@dataclass(frozen=True)
class Frequency:
    """Of one level, in each group."""

    count: Array
    share: Array

    @property
    def difference(self) -> float:
        return _standardised(self.share, self.share * (1 - self.share))


@dataclass(frozen=True)
class Frequencies:
    levels: dict[str, Frequency]  # no more than were asked for
    others: int


@np.errstate(divide="ignore", invalid="ignore")  # an empty group has no figures
def describe(column: pd.Series, groups: Array, most_levels: int) -> Spread | Frequencies:
    """A column of zeros and ones counts as levels, and of two levels the second says it all."""
    known = column.notna().to_numpy()
    if not known.all():
        column, groups = column[known], groups[:, known]
    if type_of(column) == "number" and not (((values := column.to_numpy()) == 0) | (values == 1)).all():
        # All the groups in two products. statsmodels takes them one at a time, at several times the cost.
        total = groups.sum(axis=1)
        mean = groups @ values / total
        squares = np.vecdot(groups, (values - mean[:, None]) ** 2)
        return Spread(mean, np.sqrt(squares / (total - 1)))
    column = as_category(column)
    levels = column.cat.categories
    counts = np.array([np.bincount(column.cat.codes, weights, len(levels)) for weights in groups])
    present, total = np.flatnonzero(counts.any(axis=0)), groups.sum(axis=1)
    shown = present[-1:] if len(levels) == 2 else present[:most_levels]
    frequencies = {levels[at]: Frequency(counts[:, at], counts[:, at] / total) for at in shown}
    return Frequencies(frequencies, max(len(present) - most_levels, 0))


@np.errstate(divide="ignore", invalid="ignore")
def _standardised(mean: Array, variance: Array) -> float:
    """The gap between the last two groups, in standard deviations."""
    return (mean[-1] - mean[-2]) / np.sqrt(variance[-2:].mean())
