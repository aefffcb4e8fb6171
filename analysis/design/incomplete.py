"""Rows left out for missing values: whether they differ from the rest, and what would regain them."""

import numpy as np
import pandas as pd

from logitcheck.analysis.design.sample import Sample

_FEWEST_TO_COMPARE = 5
_CLEARLY = 0.01
_GOOD_PART = 0.5
_PATTERNS_TRIED = 10


def missing_values(sample: Sample) -> pd.DataFrame:
    """Flags by column, for the eligible rows that have any."""
    gaps = sample.columns[sample.eligible & ~sample.used].isna()
    return gaps[gaps.any(axis=1)]


def worth_removing(sample: Sample, gaps: pd.DataFrame) -> tuple[list[str], int] | None:
    """The fewest predictors without which a good part of these rows would return, and how many would."""
    model = sample.study.model
    if sample.study.task != "development":
        return None
    free = [name for name in model.predictors if name not in (*model.pinned, *model.added_value)]
    sizes = sample.columns.loc[gaps.index, list(filter(None, [model.trials, model.weights, model.exposure]))]
    curable = gaps[~gaps.drop(columns=free).any(axis=1) & (sizes > 0).all(axis=1)]
    if curable.empty:
        return None
    curable = curable.loc[:, curable.any()]
    patterns, rows = np.unique(curable.to_numpy(), axis=0, return_counts=True)
    # Columns that go missing together must be removed together.
    offers = [
        (list(curable.columns[removed]), int(rows[~patterns[:, ~removed].any(axis=1)].sum()))
        for removed in patterns[np.argsort(-rows, kind="stable")[:_PATTERNS_TRIED]]
    ]
    good = [
        (columns, regained)
        for columns, regained in offers
        if regained >= _GOOD_PART * len(gaps) and len(columns) < len(model.predictors)
    ]
    return min(good, key=lambda offer: (len(offer[0]), -offer[1]), default=None)


def unlike_outcomes(sample: Sample) -> tuple[float, float] | None:
    """The risk or rate of the rows left out and of the rows used, if they clearly differ."""
    rows, family = _outcomes(sample), sample.family
    if (~rows.used).sum() < _FEWEST_TO_COMPARE:
        return None
    totals = rows[["events", "extent"]].mul(rows.weight, axis=0).groupby(rows.used).sum()
    (events, size), (used_events, used_size) = totals.to_numpy()
    overall = (events + used_events) / (size + used_size)
    residual = rows.events - overall * rows.extent
    if subject := sample.study.model.subject:
        squares = ((rows.weight * residual).groupby(sample.columns[subject], observed=True).sum() ** 2).sum()
    else:
        squares = rows.weight @ residual**2
    # Events that vary more than independent ones count for fewer.
    dispersion = max(squares / (size + used_size) / family.variance(overall), 1)
    # The overall figure includes the rows left out, so they stray from it less than from the truth.
    observed, extent = np.array([events, size]) / dispersion * (size + used_size) / used_size
    above, beyond = family.chance_of_at_least(np.array([observed, observed + 1]), overall * extent, extent)
    return (events / size, used_events / used_size) if 2 * min(above, 1 - beyond) < _CLEARLY else None


def _outcomes(sample: Sample) -> pd.DataFrame:
    """Of the eligible rows whose outcome is known and possible, whether used or not."""
    model, columns = sample.study.model, sample.columns
    events, size = columns[model.outcome], model.trials or model.exposure
    if sample.outcome.levels:
        events = pd.Series(sample.has_event(events) * 1.0, events.index).where(events.notna())
    extent = columns[size] if size else 1.0
    rows = pd.DataFrame(
        {
            "events": events * extent / model.rate_per if model.rate else events,
            "extent": extent,
            "weight": columns[model.weights] if model.weights else 1.0,
            "used": sample.used,
        }
    )
    possible = (sample.family.rarer(rows.events, rows.extent) >= 0) & (rows.extent > 0) & (rows.weight > 0)
    return rows[sample.eligible & possible]
