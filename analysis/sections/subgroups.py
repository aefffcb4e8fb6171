"""Ranking and calibration within the levels of a column."""

import numpy as np

from logitcheck.analysis.design.groups import named_groups
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.performance import by_group
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.messages.performance import Subgroups
from logitcheck.analysis.narrative.verdicts import levels
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.tasks.task import Task


def write(task: Task, draft: Draft) -> None:
    if not (column := task.study.subgroups.column):
        raise InputError("Choose the column whose levels are the subgroups.")
    name, predictions = task.sample.name(column), task.predictions
    titles, group = named_groups(task.sample, column, bands=4)
    performances = task.job.map(
        lambda index: Performance.of(predictions[group == index], task.job), range(len(titles))
    )
    found = dict(zip(titles, performances, strict=True))
    values = [each.concordance.value for each in performances if np.isfinite(each.concordance.value)]
    ratios = [each.ratio.value for each in performances]
    extremes = {"lowest_ratio": min(ratios), "highest_ratio": max(ratios)}
    draft.record(groups=len(found), **extremes)
    if values:
        draft.lead(
            Subgroups.lead(
                None, levels=len(found), column=name, lowest=min(values), highest=max(values), **extremes
            )
        )
    else:
        draft.lead(Subgroups.lead_unranked(None, levels=len(found), column=name, **extremes))
    draft.find(levels.subgroups(task, column, found))
    by_group(draft, "subgroups", f"Performance by {name}", name, found)
    draft.guide(Subgroups.guide(), Subgroups.by_construction())
    draft.method(Subgroups.methods(column=name))


SUBGROUPS = Chapter(
    key="subgroups",
    title="Subgroups",
    description="Performance within the levels of a column",
    position=130,
    develop=write,
    validate=write,
    standard=lambda study: study.subgroups.column,
    options=lambda study: study.subgroups,
    tripod=("14",),
)
