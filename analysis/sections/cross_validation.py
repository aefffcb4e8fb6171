"""Performance on rows left out of the fit: by random folds, by site and over time."""

import numpy as np

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.groups import named_groups
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.performance import Performance, by_group
from logitcheck.analysis.drafting.resamples import account_for
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.fitting.engine.procedure import Models
from logitcheck.analysis.formats import counted, fixed, label
from logitcheck.analysis.job import tiles
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.resampling.draws import in_blocks, stratified_folds
from logitcheck.analysis.resampling.held_out import predict_held_out
from logitcheck.analysis.sections.subgroups import level_verdict
from logitcheck.analysis.tasks.task import Context


def build(context: Context, draft: Draft) -> None:
    options = context.study.cross_validation
    sentences = [_folds(context, draft)]
    if options.site:
        sentences.append(_sites(context, draft, options.site))
    if options.date:
        sentences.append(_over_time(context, draft, options.date))
    draft.lead(" ".join(sentences))
    draft.guide(
        "Every figure here comes from rows that the model had not seen. Random folds show overfitting."
        " Leaving out a site or a period also shows whether the model travels, which is the harder test."
    )


def _folds(context: Context, draft: Draft) -> str:
    options, cells, refitter, job = (
        context.study.cross_validation,
        context.cells,
        context.refitter,
        context.job,
    )
    if cells.units.sum() < 2 * options.folds:
        raise InputError(f"There are too few subjects for {options.folds} folds. Choose fewer folds.")

    def repeat(generator: np.random.Generator, _: slice) -> tuple[Models, Array, Performance]:
        tested = stratified_folds(cells, options.folds, generator)
        held = predict_held_out(refitter, cells.count - tested, tested, job)
        each = [held.of_part(fold).concordance_value() for fold in range(options.folds)]
        return held.models, np.array(each), Performance.of(held.predictions, job)

    models, by_fold, pooled = zip(
        *in_blocks(repeat, options.repeats, 1, context.study.seed, "folds", job), strict=True
    )
    measures = {
        name: Interval(*np.mean([[*each.measures[name]] for each in pooled], axis=0))
        for name in pooled[0].measures
    }
    # Pooling the folds mixes models with different intercepts, which biases ranking downwards.
    values, main = np.concatenate(by_fold), next(iter(measures))
    if np.isfinite(values).any():
        measures[main] = Interval(
            *(each + np.nanmean(values) - measures[main].value for each in measures[main])
        )
    average = Performance(measures, pooled[0].subjects, pooled[0].events, pooled[0].fewest)
    draft.measure(**measures)
    plan = f"{counted(options.repeats, 'repeat')} of stratified {options.folds}-fold cross-validation"
    note = (
        f"The {context.family.concordance} is averaged over the folds; the rest come from each repeat’s"
        " pooled predictions."
    )
    average.tabulate(draft, "folds", f"Performance over {plan}", note)
    account_for(context, draft, Models.joined(models), np.isfinite(values), "folds")
    draft.method(f"The procedure was also tested by {plan}.")
    return (
        f"Over {options.folds}-fold cross-validation the {context.family.concordance} is"
        f" {average.concordance:3}."
    )


def _sites(context: Context, draft: Draft, column: str) -> str:
    name = context.sample.name(column)
    titles, site = named_groups(context.sample, column, bands=30)
    site = _lowest_of_subject(context, site).astype(int)
    present = np.unique(site)
    if len(present) < 2:
        raise InputError(f"“{column}” has one level, so no site can be left out. Choose another column.")

    def left_out(part: slice) -> list[Performance]:
        tested = _counts(context, site == present[part, None])
        held = predict_held_out(context.refitter, context.cells.count - tested, tested, context.job)
        return [Performance.of(held.of_part(index), context.job) for index in range(len(tested))]

    performances = [
        each for part in context.job.map(left_out, tiles(len(present), len(site))) for each in part
    ]
    found = dict(zip((titles[index] for index in present), performances, strict=True))
    draft.find(level_verdict("sites", name, found))
    by_group(draft, "sites", f"Performance in each {name}, with the model fitted on the others", name, found)
    draft.method(f"Each level of {name} was left out in turn and predicted from the others.")
    values = [each.concordance.value for each in performances if np.isfinite(each.concordance.value)]
    if not values:
        return ""
    draft.measure(lowest_site=min(values), highest_site=max(values))
    return (
        f"Leaving out one {name} at a time, it runs from {fixed(min(values), 3)} to {fixed(max(values), 3)}."
    )


def _over_time(context: Context, draft: Draft, column: str) -> str:
    dates, count = context.sample.column(column), context.sample.outcome.count
    if type_of(dates) == "category":
        raise InputError(
            f"“{column}” holds neither dates nor numbers, so it cannot order the rows. Choose another column."
        )
    is_date = type_of(dates) == "date"
    time = np.where(
        dates.isna(), np.inf, dates.to_numpy().astype("datetime64[s]").astype(float) if is_date else dates
    )
    time = _lowest_of_subject(context, time)
    dated = np.isfinite(time)
    tally = Tally.of(time[dated], count[dated])
    if len(tally.values) < 2:
        raise InputError(
            f"“{column}” has no two different values, so no rows are later than others. Choose another"
            " column."
        )
    last = min(
        tally.ranked(context.study.cross_validation.earlier_share * count[dated].sum()), tally.values[-2]
    )
    earlier, later = _counts(context, np.array([time <= last, dated & (time > last)]))
    held = predict_held_out(context.refitter, earlier[None], later[None], context.job)
    found, name = Performance.of(held.predictions, context.job), context.sample.name(column)
    boundary = str(np.datetime64(int(last), "s").astype("datetime64[D]")) if is_date else label(float(last))
    draft.measure(**{f"later_{key}": value for key, value in found.measures.items()})
    draft.find(
        verdicts.ranking(
            found.concordance, context.family.binary, found.fewest, "later rows’", "later_ranking"
        )
    )
    draft.find(verdicts.calibration(found.slope, found.ratio, False, "in the later rows", "over_time"))
    note = (
        f"Fitted on {earlier.sum():,} earlier and tested on {later.sum():,} later, with"
        f" {counted(found.events, 'event')}."
    )
    if undated := count[~dated].sum():
        note += f" {counted(undated, 'row')} without a date took no part."
    found.tabulate(draft, "over_time", f"Performance where {name} is after {boundary}", note)
    draft.method(f"The procedure was repeated on rows with {name} up to {boundary} and tested on later ones.")
    return f"Fitted on the earlier rows and tested on the later, it is {found.concordance:3}."


def _lowest_of_subject(context: Context, values: np.ndarray) -> np.ndarray:
    """A subject who spans sites or dates goes whole with the first."""
    if (cluster := context.sample.outcome.cluster) is None:
        return values
    lowest = np.full(cluster.max() + 1, np.inf)
    np.minimum.at(lowest, cluster, values)
    return lowest[cluster]


def _counts(context: Context, chosen: Flags) -> Integers:
    """From lines of flags over the records to lines of counts over the cells."""
    count = context.sample.outcome.count
    return np.array([np.bincount(context.cells.of_record, count * line) for line in chosen]).astype(np.int64)
