"""Which rows were used, and what they are like."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import as_category, display_name
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.drafting.draft import Draft, table
from logitcheck.analysis.formats import counted, percent
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.results import Column, Table
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.task import Context

_MOST_LEVELS = 20
_MOST_COLUMNS = 15


def build(context: Context, draft: Draft) -> None:
    sample, job = context.sample, context.job
    read, used = len(sample.used), int(sample.used.sum())
    draft.measure(rows_read=read, rows_used=used)
    share = (
        f"All {read:,} rows" if used == read else f"{used:,} of the {read:,} rows ({percent(used / read)})"
    )
    having = f"{sample.target} in " if sample.family.binary else ""
    draft.lead(f"{share} of {sample.dataset.origin.name} were used, with {having}{sample.extent('of')}.")
    for finding in context.prepared.findings:
        if finding.kind != "sample_size":  # a rule of thumb, which Riley's criteria may overrule
            draft.find(finding)
    flow = [("Read", read), *((cause, -rows) for cause, rows in sample.dropped.items()), ("Used", used)]
    note = "A row with several causes counts under the first." if len(sample.dropped) > 1 else ""
    if sample.dropped:
        draft.table("flow", "Flow of rows", [Column("Step"), Column("Rows", "count")], flow, note)
    draft.blocks.append(_by_outcome(sample, job))
    if (incomplete := sample.eligible & ~sample.used).any():
        _missing(draft, sample)
        groups = {"Used": sample.used * 1.0, "Left out": incomplete * 1.0}
        columns = _labelled(sample.columns, sample.dataset, sample.study)
        draft.blocks.append(
            _comparison("kept_and_dropped", "Rows used against rows left out", columns, groups, job)
        )
    if sample.dataset.linked:
        draft.blocks.append(link_comparison(sample.dataset, context.study, job))
    draft.guide(
        "Check that these are the people or items that you meant to study. A standardised difference is "
        "the gap between two groups in standard deviations; beyond ±0.2 it is worth a look."
    )


def link_comparison(dataset: Dataset, study: Study, job: Job | None = None) -> Table:
    """How rows with a match in the linked file differ from those without, in the first file's columns."""
    assert dataset.linked
    own = [name for name in dataset.frame if name not in dataset.linked.columns]
    chosen = [name for name in (study.model.outcome, *study.model.predictors) if name in own]
    key = study.data.link and study.data.link.key
    others = [name for name in own if name not in (*chosen, key) and _is_summarised(dataset.frame[name])]
    columns = _labelled(dataset.frame[chosen or others[:_MOST_COLUMNS]], dataset, study)
    matched = dataset.linked.matched.to_numpy()
    title = (
        f"Rows with and without a match in {dataset.linked.origin.name} ({percent(matched.mean())} matched)"
    )
    return _comparison(
        "matched", title, columns, {"Matched": matched * 1.0, "Unmatched": ~matched * 1.0}, job or Job()
    )


def _is_summarised(column: pd.Series) -> bool:
    kind = type_of(column)
    return kind == "number" or (kind == "category" and len(column.cat.categories) <= _MOST_LEVELS)


def _labelled(frame: pd.DataFrame, dataset: Dataset, study: Study) -> list[tuple[str, pd.Series]]:
    def name(column: str) -> str:
        unit = study.recoding(column).unit
        return display_name(dataset, study, column) + (f" ({unit})" if unit else "")

    return [(name(column), frame[column]) for column in frame if type_of(frame[column]) != "date"]


def _by_outcome(sample: Sample, job: Job) -> Table:
    outcome, model = sample.outcome, sample.study.model
    without, with_event = outcome.levels or ("No event", "Event" if sample.family.binary else "Any event")

    def subjects(chosen: np.ndarray) -> Array:
        return np.bincount(sample.positions, outcome.count * chosen, len(sample.used))

    groups = [("All", outcome.events >= 0), (without, outcome.events == 0), (with_event, outcome.events > 0)]
    names = [*model.predictors, *filter(None, [model.exposure])]
    return _comparison(
        "characteristics",
        f"Characteristics by {sample.name(model.outcome)}",
        _labelled(sample.columns[names], sample.dataset, sample.study),
        {title + " " * index: subjects(chosen) for index, (title, chosen) in enumerate(groups)},
        job,
    )


def _missing(draft: Draft, sample: Sample) -> None:
    gaps, rows = sample.columns.isna()[sample.eligible].sum(), int(sample.eligible.sum())
    if gaps.any():
        draft.table(
            "missing",
            f"Missing values among {counted(rows, 'row')}",
            [Column("Column"), Column("Missing", "count"), Column("Share", "percent")],
            [(sample.name(name), count, count / rows) for name, count in gaps.items() if count],
        )


def _comparison(
    name: str, title: str, columns: list[tuple[str, pd.Series]], groups: dict[str, Array], job: Job
) -> Table:
    """Groups are weights on the rows. The difference is that between the last two."""
    heads = [Column("Characteristic")]
    for group in groups:
        heads.append(
            Column(f"{group.strip()}: n or mean", "brief", "A count for a level, a mean for a number")
        )
        heads.append(
            Column("% or SD", "brief", "A percentage for a level, a standard deviation for a number")
        )
    heads.append(Column("Std. diff.", "fixed2", "The gap between the last two groups in standard deviations"))
    weights = np.array(list(groups.values()))
    total = ["Total", *(cell for count in weights.sum(axis=1) for cell in (int(count), "")), ""]

    @np.errstate(divide="ignore", invalid="ignore")  # an empty group gives empty cells
    def lines(column: tuple[str, pd.Series]) -> list[list[Any]]:
        return list(_describe(*column, weights))

    described = job.map(lines, columns)
    return table(name, title, heads, [total, *(row for rows in described for row in rows)])


def _describe(name: str, column: pd.Series, weights: Array) -> Iterator[list[Any]]:
    known = column.notna().to_numpy()
    if not known.all():
        column, weights = column[known], weights[:, known]
    total, values = weights.sum(axis=1), column.to_numpy() if type_of(column) == "number" else None
    if values is not None and not ((values == 0) | (values == 1)).all():
        mean = weights @ values / total
        variance = np.vecdot(weights, (values - mean[:, None]) ** 2) / (total - 1)
        yield [
            f"{name}, mean and SD",
            *np.column_stack([mean, np.sqrt(variance)]).ravel(),
            _gap(mean, variance),
        ]
        return
    column = as_category(column)
    levels = column.cat.categories
    counts = np.array([np.bincount(column.cat.codes, line, len(levels)) for line in weights])
    shown = np.flatnonzero(counts.any(axis=0))
    for level in shown[-1:] if len(levels) == 2 else shown[:_MOST_LEVELS]:
        share = counts[:, level] / total
        cells = [
            cell
            for count, part in zip(counts[:, level], share, strict=True)
            for cell in (int(count), 100 * part)
        ]
        yield [f"{name} = {levels[level]}", *cells, _gap(share, share * (1 - share))]
    if len(shown) > _MOST_LEVELS:
        yield [f"{name}: {len(shown) - _MOST_LEVELS:,} more levels", *[""] * (2 * len(weights) + 1)]


def _gap(mean: Array, variance: Array) -> float:
    return (mean[-1] - mean[-2]) / np.sqrt(variance[-2:].mean())
