"""Any column as a few named groups."""

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.formats import number
from logitcheck.analysis.model.family import Array, Integers
from logitcheck.analysis.model.recode import as_category
from logitcheck.analysis.statistics.quantiles import Tally


def groups_of(column: pd.Series, count: Array, most: int) -> tuple[list[str], Integers]:
    """A category's levels, or up to `most` bands of a number with about as many subjects in each."""
    if type_of(column) == "number" and len((tally := Tally.of(column.to_numpy(), count)).values) > 2 * most:
        tops = np.unique(tally.ranked(count.sum() * np.arange(1, most + 1) / most))
        bottoms = tally.values[np.searchsorted(tally.values, np.append(-np.inf, tops[:-1]), "right")]
        titles = [f"{number(low, 3)} to {number(high, 3)}" for low, high in zip(bottoms, tops, strict=True)]
        return titles, np.searchsorted(tops, column.to_numpy())
    column = as_category(column).cat.remove_unused_categories()
    return list(column.cat.categories), column.cat.codes.to_numpy()
