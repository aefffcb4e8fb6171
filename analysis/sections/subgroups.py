"""Ranking and calibration within the levels of a column."""

import numpy as np

from logitcheck.analysis.design.groups import named_groups
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.performance import Performance, by_group
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, fixed, listed
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.results import Finding
from logitcheck.analysis.tasks.task import Context


def build(context: Context, draft: Draft) -> None:
    if not (column := context.study.subgroups.column):
        raise InputError("Choose the column whose levels are the subgroups.")
    name, predictions = context.sample.name(column), context.predictions
    titles, group = named_groups(context.sample, column, bands=4)
    members = [np.flatnonzero(group == index) for index in range(len(titles))]
    found = dict(
        zip(
            titles,
            context.job.map(lambda rows: Performance.of(predictions[rows], context.job), members),
            strict=True,
        )
    )
    measure = context.family.concordance
    values = [each.concordance.value for each in found.values() if np.isfinite(each.concordance.value)]
    ratios = [each.ratio.value for each in found.values()]
    spread = f"the {measure} runs from {fixed(min(values))} to {fixed(max(values))} and " if values else ""
    draft.lead(
        f"Across {counted(len(found), 'level')} of {name}, {spread}observed/expected from"
        f" {fixed(min(ratios))} to {fixed(max(ratios))}."
    )
    draft.measure(groups=len(found), lowest_ratio=min(ratios), highest_ratio=max(ratios))
    verdict = level_verdict("subgroups", name, found)
    if verdict.verdict != "concern" and not context.study.existing and np.allclose(ratios, 1, atol=1e-6):
        text = f"Since {name} is in the model, these rows cannot show whether it is right at each level."
        verdict = Finding("subgroups", "note", text, "Compare the levels on new data.")
    draft.find(verdict)
    by_group(draft, "subgroups", f"Performance by {name}", name, found)
    draft.guide(
        "Observed/expected away from 1 means that the model is wrong on average for that group. Ranking is"
        " lower in groups whose members are alike, which is no fault."
        + " These are the rows fitted, so a category in the model has a ratio of 1 by construction."
        * (not context.study.existing)
    )
    draft.method(f"Performance was compared across the levels of {name}.")


def level_verdict(kind: str, name: str, found: dict[str, Performance]) -> Finding:
    each = {title: verdicts.calibrated(level.slope, level.ratio) for title, level in found.items()}
    verdict = verdicts.worst(*each.values())
    levels = listed((title for title in each if each[title] == verdict), joint="or")
    text, advice = {
        "concern": (
            f"The model is miscalibrated where {name} is {levels}",
            f"Add {name} or its interactions to the model, or recalibrate for each level.",
        ),
        "too_little_data": (
            f"Miscalibration cannot be ruled out where {name} is {levels}",
            "More data in those groups would settle it.",
        ),
        "no_concern": (f"Predictions match what happened at every level of {name}", ""),
    }[verdict]
    if backwards := listed((title for title, level in found.items() if level.slope.high < 0), joint="or"):
        text += f", and ranks backwards where it is {backwards}"
        advice = "Check how the outcome and the predictors were recorded there."
    return Finding(kind, verdict, f"{text}. {verdicts.TOLERANCES}", advice)
