"""The records divided by site or by time, for testing a model on those that it was not fitted to."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.groups import named_groups
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.numerics.arrays import Flags, Integers
from logitcheck.analysis.numerics.quantiles import Tally


def sites_of(sample: Sample, column: str) -> tuple[list[str], Integers]:
    titles, site = named_groups(sample, column, bands=30)
    site = _lowest_of_subject(sample, site).astype(int)
    if not np.ptp(site):
        raise InputError(f"“{column}” has one level, so no site can be left out. Choose another column.")
    return titles, site


@dataclass(frozen=True)
class Periods:
    """A record without a date is in neither."""

    earlier: Flags
    later: Flags
    boundary: str


def periods_of(sample: Sample, column: str, earlier_share: float) -> Periods:
    dates, count = sample.column(column), sample.outcome.count
    if type_of(dates) == "category":
        raise InputError(
            f"“{column}” holds neither dates nor numbers, so it cannot order the rows. Choose another column."
        )
    is_date = type_of(dates) == "date"
    time = dates.to_numpy().astype("datetime64[s]").astype(float) if is_date else dates
    time = _lowest_of_subject(sample, np.where(dates.isna(), np.inf, time))
    dated = np.isfinite(time)
    tally = Tally.of(time[dated], count[dated])
    if len(tally.values) < 2:
        raise InputError(
            f"“{column}” has no two different values, so no rows are later than others. Choose another"
            " column."
        )
    last = min(tally.ranked(earlier_share * count[dated].sum()), tally.values[-2])
    boundary = str(np.datetime64(int(last), "s").astype("datetime64[D]")) if is_date else label(float(last))
    return Periods(time <= last, dated & (time > last), boundary)


def _lowest_of_subject(sample: Sample, values: np.ndarray) -> np.ndarray:
    """A subject who spans sites or dates goes whole with the first."""
    if (cluster := sample.outcome.cluster) is None:
        return values
    lowest = np.full(cluster.max() + 1, np.inf)
    np.minimum.at(lowest, cluster, values)
    return lowest[cluster]
