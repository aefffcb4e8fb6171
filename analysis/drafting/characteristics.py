"""Tables that describe the rows of several groups side by side."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import display_name
from logitcheck.analysis.drafting.draft import table
from logitcheck.analysis.formats import percent
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.results import Column, Table
from logitcheck.analysis.statistics.description import Spread, describe
from logitcheck.analysis.study.choices import Study

_MOST_LEVELS = 20
_MOST_COLUMNS = 15
Labelled = list[tuple[str, pd.Series]]


def labelled(frame: pd.DataFrame, dataset: Dataset, study: Study) -> Labelled:
    def name(column: str) -> str:
        unit = study.recoding(column).unit
        return display_name(dataset, study, column) + (f" ({unit})" if unit else "")

    return [(name(column), frame[column]) for column in frame if type_of(frame[column]) != "date"]


def characteristics(
    name: str, title: str, columns: Labelled, groups: list[tuple[str, Array]], job: Job
) -> Table:
    """Groups are weights on the rows. The difference is that between the last two."""
    heads = [Column("Characteristic")]
    for group, _ in groups:
        heads.append(Column(f"{group}: n or mean", "brief", "A count for a level, a mean for a number"))
        heads.append(
            Column("% or SD", "brief", "A percentage for a level, a standard deviation for a number")
        )
    heads.append(Column("Std. diff.", "fixed2", "The gap between the last two groups in standard deviations"))
    weights = np.array([each for _, each in groups])
    total = ["Total", *(cell for count in weights.sum(axis=1) for cell in (int(count), "")), ""]
    described = job.map(lambda column: list(_lines(*column, weights)), columns)
    return table(name, title, heads, [total, *(row for rows in described for row in rows)])


def _lines(name: str, column: pd.Series, weights: Array) -> Iterator[list[Any]]:
    found = describe(column, weights, _MOST_LEVELS)
    if isinstance(found, Spread):
        yield [f"{name}, mean and SD", *np.column_stack([found.mean, found.sd]).ravel(), found.difference]
        return
    for level, each in found.levels.items():
        pairs = zip(each.count.astype(int), 100 * each.share, strict=True)
        yield [f"{name} = {level}", *(cell for pair in pairs for cell in pair), each.difference]
    if found.others:
        yield [f"{name}: {found.others:,} more levels", *("" for _ in range(2 * len(weights) + 1))]


def link_comparison(dataset: Dataset, study: Study, job: Job | None = None) -> Table:
    """How rows with a match in the linked file differ from those without, in the first file's columns."""
    assert dataset.linked
    own = [name for name in dataset.frame if name not in dataset.linked.columns]
    chosen = [name for name in (study.model.outcome, *study.model.predictors) if name in own]
    key = study.data.link and study.data.link.key
    others = [name for name in own if name not in (*chosen, key) and _is_summarised(dataset.frame[name])]
    columns = labelled(dataset.frame[chosen or others[:_MOST_COLUMNS]], dataset, study)
    matched = dataset.linked.matched.to_numpy()
    title = (
        f"Rows with and without a match in {dataset.linked.origin.name} ({percent(matched.mean())} matched)"
    )
    groups = [("Matched", matched * 1.0), ("Unmatched", ~matched * 1.0)]
    return characteristics("matched", title, columns, groups, job or Job())


def _is_summarised(column: pd.Series) -> bool:
    kind = type_of(column)
    return kind == "number" or (kind == "category" and len(column.cat.categories) <= _MOST_LEVELS)
