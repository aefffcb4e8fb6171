"""Which rows were used, and what they are like."""

import numpy as np

from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.characteristics import characteristics, labelled, link_comparison
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.formats import counted
from logitcheck.analysis.messages.checks import FewEvents
from logitcheck.analysis.messages.data import Data
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.results import Column, Table
from logitcheck.analysis.tasks.task import Task


def write(task: Task, draft: Draft) -> None:
    sample = task.sample
    read, used = len(sample.used), int(sample.used.sum())
    draft.record(rows_read=read, rows_used=used)
    rows = (
        Data.every_row(read=read) if used == read else Data.some_rows(used=used, read=read, share=used / read)
    )
    draft.lead(Data.lead(rows=rows, file=sample.dataset.origin.name, extent=sample.share))
    for finding in task.prepared.findings:
        if (
            finding.code != FewEvents.per_parameter.code
        ):  # a rule of thumb, which Riley's criteria may overrule
            draft.find(finding)
    if sample.dropped:
        flow = [("Read", read), *((cause, -rows) for cause, rows in sample.dropped.items()), ("Used", used)]
        note = Data.first_cause() if len(sample.dropped) > 1 else None
        draft.table("flow", "Flow of rows", [Column("Step"), Column("Rows", "count")], flow, note)
    draft.blocks.append(_by_outcome(task))
    if (incomplete := sample.eligible & ~sample.used).any():
        _missing(draft, sample)
        groups = [("Used", sample.used * 1.0), ("Left out", incomplete * 1.0)]
        columns = labelled(sample.columns, sample.dataset, sample.study)
        title = "Rows used against rows left out"
        draft.blocks.append(characteristics("kept_and_dropped", title, columns, groups, task.job))
    if sample.dataset.linked:
        draft.blocks.append(link_comparison(sample.dataset, task.study, task.job))
    draft.guide(Data.guide())


def _by_outcome(task: Task) -> Table:
    sample = task.sample
    outcome, model = sample.outcome, sample.study.model
    without, with_event = outcome.levels or ("No event", Data.with_event().text(task.nouns))

    def subjects(chosen: Flags) -> Array:
        return np.bincount(sample.positions, outcome.count * chosen, len(sample.used))

    groups = [("All", outcome.events >= 0), (without, outcome.events == 0), (with_event, outcome.events > 0)]
    names = [*model.predictors, *filter(None, [model.exposure])]
    return characteristics(
        "characteristics",
        f"Characteristics by {sample.name(model.outcome)}",
        labelled(sample.columns[names], sample.dataset, sample.study),
        [(title, subjects(chosen)) for title, chosen in groups],
        task.job,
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


DATA = Chapter(
    key="data",
    title="Data",
    description="Rows used and left out, and characteristics by outcome",
    position=10,
    develop=write,
    validate=write,
    answers=("data",),
    tripod=("11", "20a–b, 21"),
)
