"""Performance on rows left out of the fit: by random folds, by site and over time."""

import numpy as np

from logitcheck.analysis.design.periods import periods_of, sites_of
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.performance import by_group, tabulate
from logitcheck.analysis.drafting.resamples import account_for
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.resampling import CrossValidation
from logitcheck.analysis.messages.verdicts import Where
from logitcheck.analysis.narrative.verdicts import calibration, levels, ranking
from logitcheck.analysis.resampling.held_out import (
    counts_of,
    cross_validate,
    leave_sites_out,
    predict_held_out,
)
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.tasks.development import Development


def develop(task: Development, draft: Draft) -> None:
    options = task.study.cross_validation
    draft.lead(
        _folds(task, draft),
        _sites(task, draft, options.site) if options.site else None,
        _over_time(task, draft, options.date) if options.date else None,
    )
    draft.guide(CrossValidation.guide())


def _folds(task: Development, draft: Draft) -> Statement:
    options = task.study.cross_validation
    if task.rows.units.sum() < 2 * options.folds:
        raise InputError(f"There are too few subjects for {options.folds} folds. Choose fewer folds.")
    folds = cross_validate(task.refitter, options, task.study.seed, task.job)
    found = folds.performance
    draft.record(**found.measures)
    plan = f"{counted(options.repeats, 'repeat')} of stratified {options.folds}-fold cross-validation"
    tabulate(draft, "folds", f"Performance over {plan}", found, CrossValidation.averaged())
    account_for(task, draft, folds.refits, np.isfinite(folds.concordances), "folds")
    draft.method(CrossValidation.folds_method(plan=plan))
    return CrossValidation.folds(folds=options.folds, concordance=found.concordance)


def _sites(task: Development, draft: Draft, column: str) -> Statement | None:
    name, (titles, site) = task.sample.name(column), sites_of(task.sample, column)
    found = {titles[index]: each for index, each in leave_sites_out(task.refitter, site, task.job).items()}
    draft.find(levels.sites(name, found))
    by_group(draft, "sites", f"Performance in each {name}, with the model fitted on the others", name, found)
    draft.method(CrossValidation.sites_method(column=name))
    values = [each.concordance.value for each in found.values() if np.isfinite(each.concordance.value)]
    if not values:
        return None
    draft.record(lowest_site=min(values), highest_site=max(values))
    return CrossValidation.sites(column=name, lowest=min(values), highest=max(values))


def _over_time(task: Development, draft: Draft, column: str) -> Statement:
    periods = periods_of(task.sample, column, task.study.cross_validation.earlier_share)
    earlier, later = counts_of(task.rows, np.array([periods.earlier, periods.later]))
    held = predict_held_out(task.refitter, earlier[None], later[None], task.job)
    found, name = Performance.of(held.predictions, task.job), task.sample.name(column)
    draft.record(**{f"later_{key}": value for key, value in found.measures.items()})
    ranks = ranking.on_new_data(found, task.concordance, Where.later())
    draft.find(levels.over_time(ranks, calibration.agreement(found, held.predictions, Where.later())))
    undated = task.sample.outcome.subjects - earlier.sum() - later.sum()
    tabulate(
        draft,
        "over_time",
        f"Performance where {name} is after {periods.boundary}",
        found,
        CrossValidation.periods(earlier=earlier.sum(), later=later.sum(), events=found.events),
        CrossValidation.undated(count=undated) if undated else None,
    )
    draft.method(CrossValidation.later_method(column=name, boundary=periods.boundary))
    return CrossValidation.later(concordance=found.concordance)


CROSS_VALIDATION = Chapter(
    key="cross_validation",
    title="Cross-validation",
    description="Performance by folds, by site or over time",
    position=90,
    develop=develop,
    standard=lambda study: study.cross_validation.site or study.cross_validation.date,
    options=lambda study: (study.seed, study.cross_validation),
    effort=lambda study: 6 * study.cross_validation.repeats,
    tripod=("12d, 23b",),
)
