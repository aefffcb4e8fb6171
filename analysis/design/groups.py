"""Any column as a few named groups."""

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.recode import as_category
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import number
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.quantiles import Tally

MOST_GROUPS = 60


def groups_of(column: pd.Series, count: Array, most: int) -> tuple[list[str], Integers]:
    """A category's levels, or up to `most` bands of a number with about as many subjects in each."""
    if type_of(column) == "number" and len((tally := Tally.of(column.to_numpy(), count)).values) > 2 * most:
        tops = np.unique(tally.ranked(count.sum() * np.arange(1, most + 1) / most))
        bottoms = tally.values[np.searchsorted(tally.values, np.append(-np.inf, tops[:-1]), "right")]
        titles = [f"{number(low, 3)} to {number(high, 3)}" for low, high in zip(bottoms, tops, strict=True)]
        return titles, np.searchsorted(tops, column.to_numpy())
    column = as_category(column).cat.remove_unused_categories()
    return list(column.cat.categories), column.cat.codes.to_numpy()


def named_groups(sample: Sample, name: str, bands: int) -> tuple[list[str], Integers]:
    """The groups of any column of the file, in which missing values form one more."""
    column, count = sample.column(name), sample.outcome.count
    known = column.notna().to_numpy()
    if type_of(column) == "date":
        column = as_category(column.dt.year)
    titles, codes = groups_of(column[known], count[known], bands) if known.any() else ([], known[:0])
    if not 1 <= len(titles) <= MOST_GROUPS:
        raise InputError(
            f"“{name}” has {len(titles):,} levels in the rows used. Choose a column with up to {MOST_GROUPS},"
            " or merge some."
        )
    group = np.full(len(column), len(titles))
    group[known] = codes
    return titles if known.all() else [*titles, "(missing)"], group
