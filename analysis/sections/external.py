"""The model as it stands, on data that had no part in making it."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.back_test import back_test
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, Picture, limits
from logitcheck.analysis.drafting.performance import tabulate
from logitcheck.analysis.drafting.plots import calibration_picture, calibration_plot, decision_plot
from logitcheck.analysis.formats import capitalised, fixed
from logitcheck.analysis.messages.checks import Applying
from logitcheck.analysis.messages.performance import NewData
from logitcheck.analysis.narrative.assessment import new_calibration, new_ranking, new_size, new_usefulness
from logitcheck.analysis.resampling.curves import calibration, net_benefits
from logitcheck.analysis.results import Column, Finding
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.scoring.updating import recalibrated
from logitcheck.analysis.statistics.population import LARGE_SHIFT, SMALL_SHIFT, Shift
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation


def develop(task: Development, draft: Draft) -> None:
    applied, found = task.external, task.external_performance
    file, curve = applied.sample.dataset.origin.name, calibration(applied.predictions, None, task.job)
    _opening(task, draft)
    if applied.is_new:
        draft.find(new_ranking(task))
        draft.find(new_size(task))
    plots, title = [calibration_plot(applied.predictions, curve)] if curve else [], f"Calibration in {file}"
    if task.family is LOGISTIC:
        plots.append(decision_plot(applied.predictions, task.thresholds, None, task.nouns.words["action"]))
        title = f"Calibration and net benefit in {file}"
        _net_benefit(task, draft)
    for finding in applied.findings:
        draft.find(_in_file(finding, file))
    if task.study.data.keep and not task.study.external.keep:
        draft.find(NewData.conditions_differ(Remedy("Apply them there too", edits.ShareConditions())))
    if plots:
        draft.chart("external", title, f"{title}; the slope is {fixed(found.slope.value)}.", *plots)
    if curve and applied.is_new:
        picture = calibration_picture(applied.predictions, curve)
        draft.pictures["calibration"] = Picture(picture.plot, f"{picture.caption} on new data")
    _closing(task, draft)


def validate(task: Validation, draft: Draft) -> None:
    """The other sections already show ranking, size and net benefit on the same rows."""
    _opening(task, draft)
    _closing(task, draft)


def _in_file(finding: Finding, file: str) -> Finding:
    """Without its remedy, which would edit the development data."""
    brief = finding.brief
    if brief and not brief.on_new_data:
        brief = replace(brief, sentence=Applying.in_file(file=file, sentence=brief.sentence).text())
    return replace(
        finding, text=Applying.in_file(file=file, sentence=finding.text).text(), remedy=None, brief=brief
    )


def _opening(task: Task, draft: Draft) -> None:
    applied, found = task.external, task.external_performance
    file = applied.sample.dataset.origin.name
    draft.record(n=found.subjects, events=found.events, **found.measures)
    draft.lead(
        NewData.lead(
            file=file,
            extent=applied.sample.extent.text(applied.sample.nouns),
            concordance=found.concordance,
            ratio_found=found.ratio.value,
            slope=found.slope,
        )
    )
    if applied.is_new:
        draft.find(new_calibration(task))
    else:
        draft.title = draft.said(NewData.not_new())
    tabulate(draft, "external", f"Performance in {file}", found)


def _closing(task: Task, draft: Draft) -> None:
    applied = task.external
    back_test(draft, applied.predictions, task.study.goodness_of_fit)
    _populations(draft, applied)
    _recalibrated(task, draft, applied)
    _rival(task, draft, applied)
    draft.guide(NewData.guide())
    draft.method(NewData.methods(file=applied.sample.dataset.origin.name))


def _net_benefit(task: Development, draft: Draft) -> None:
    applied = task.external
    if applied.is_new:
        draft.find(new_usefulness(task))
    heads = [
        Column("Threshold", "percent"),
        Column("Net benefit", "fixed4"),
        *limits("fixed4"),
        Column("Gain over all or none", "fixed4"),
        *limits("fixed4"),
    ]
    rows = (
        [at, *each.net, *each.gain]
        for at, each in net_benefits(applied.predictions, task.thresholds, None).items()
    )
    draft.table("net_benefit", f"Net benefit in {applied.sample.dataset.origin.name}", heads, rows)


def _populations(draft: Draft, applied: Applied) -> None:
    if not (saved := applied.saved):
        return
    outcome = applied.sample.outcome
    shifts = [
        (saved.formula.variables[name].name, Shift.of(old, applied.values[name], outcome.count))
        for name, old in saved.populations.items()
    ]
    overall = Shift.of(saved.linear_predictor, applied.predictions.eta, outcome.count)
    shifts.append(("Linear predictor", overall))
    draft.record(psi=overall.index)
    heads = [
        Column("Variable"),
        Column("Mean in development", "brief"),
        Column("Mean here", "brief"),
        Column("PSI", "fixed3", "Population stability index: how far the distribution has moved"),
        Column(
            "Chance reaches",
            "fixed3",
            "The PSI that samples of these sizes pass one time in twenty with no shift",
        ),
        Column("Shift"),
    ]
    rows: list[list[Any]] = [
        *(
            [name, each.old.mean, each.new.mean, each.index, each.by_chance, each.size]
            for name, each in shifts
        ),
        ["Outcome", saved.events / saved.size, outcome.total_events / outcome.total_size, "", "", ""],
    ]
    draft.table(
        "populations",
        "The two populations",
        heads,
        rows,
        NewData.shifts(small=SMALL_SHIFT, large=LARGE_SHIFT),
    )
    if shifted := [name for name, each in shifts if each.size == "large"]:
        draft.find(NewData.population_shift(columns=shifted))


def _recalibrated(task: Task, draft: Draft, applied: Applied) -> None:
    shift = applied.predictions.calibration_intercept(task.job)
    intercept, slope = applied.predictions.calibration_line(task.job)
    draft.record(intercept_with_free_slope=intercept)
    if not np.isfinite([shift.value, slope.value]).all():
        return
    terms = applied.coefficients or {
        "(Intercept)": 0.0,
        capitalised(f"{task.family.scale} of the prediction"): 1.0,
    }
    original = np.array(list(terms.values()))
    heads = [
        Column("Term"),
        Column("Original", "number"),
        Column("New intercept", "number", "Makes the average prediction right"),
        Column("New intercept and slope", "number", "Also makes the spread of the predictions right"),
    ]
    updated = recalibrated(original, shift.value, 1), recalibrated(original, intercept.value, slope.value)
    rows = zip(terms, original, *updated, strict=True)
    draft.table(
        "recalibrated", f"Coefficients recalibrated to {applied.sample.dataset.origin.name}", heads, rows
    )


def _rival(task: Task, draft: Draft, applied: Applied) -> None:
    if not applied.rival:
        return
    ours, (name, theirs), measure = applied.predictions, applied.rival, task.concordance.name
    difference, p = ours.concordance_over(theirs)
    draft.record(rival=theirs.concordance(), difference=difference, difference_p=p)
    draft.find(NewData.comparison(rival=name, difference=difference, p=p))
    draft.table(
        "comparison",
        f"{measure} of two sets of predictions on the same rows",
        [Column("Predictions"), Column(measure, "fixed4"), *limits("fixed4")],
        [
            ["The model", *ours.concordance()],
            [name, *theirs.concordance()],
            ["Paired difference", *difference],
        ],
    )
    draft.method(NewData.rival_method(rival=name))


EXTERNAL = Chapter(
    key="external",
    title="Validation on new data",
    description="The model as it stands, on data that had no part in making it",
    position=140,
    develop=develop,
    validate=validate,
    standard=lambda study: study.external.file or study.task == "validation",
    options=lambda study: object(),  # equal to nothing, since the second file may have changed
    check=lambda task: task.external,
    answers=("elsewhere",),
    tripod=("12e, 23a", "12f, 24", "16, 20c"),
)
