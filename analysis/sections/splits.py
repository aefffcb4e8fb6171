"""Performance over repeated splits into a fitting part and a validation part."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.drafting.resamples import MEASURES, QUARTILE_NAMES, QUARTILES, account_for, quartiles
from logitcheck.analysis.formats import capitalised, counted, fixed, percent
from logitcheck.analysis.resampling.draws import fitting_sizes
from logitcheck.analysis.results import Axis, Box, Boxes, Column, Mark
from logitcheck.analysis.tasks.task import Context

_PARTS = ("fitting", "validation")
FEWEST_TO_VALIDATE = 5


def build(context: Context, draft: Draft) -> None:
    options, binary = context.study.splits, context.family.binary
    sizes = fitting_sizes(context.cells, options.fitting_share)
    if not all(sizes):
        draft.lead("There are too few events or non-events to fit the model on a part of them.")
        return
    splits, main = context.splits, "auc" if binary else "gini"
    full = (
        {"auc": context.ranked.auc()}
        if binary
        else {"gini": context.ranked.gini(), "deviance_explained": context.fit.deviance_explained}
    )
    draft.measure(**{f"{measure}_full": value for measure, value in full.items()})
    rows, plots = [], []
    for measure, both in splits.measures.items():
        spreads = dict(zip(_PARTS, map(quartiles, both), strict=True))
        for part, spread in spreads.items():
            draft.measure(
                **{
                    f"{measure}_{part}_{name}": value
                    for name, value in zip(QUARTILE_NAMES, spread, strict=True)
                }
            )
            rows.append([f"{capitalised(MEASURES[measure])}, {part} part", *spread])
        boxes = [Box(capitalised(part), spread) for part, spread in spreads.items() if np.isfinite(spread[0])]
        mark = Mark(full[measure], f"Full sample {fixed(full[measure], 4)}") if measure in full else None
        plots += [Boxes(boxes, Axis(capitalised(MEASURES[measure])), mark)] * bool(boxes)
    lead = _lead(context, main, sizes)
    draft.lead(lead)
    shares = (
        f"{percent(options.fitting_share, 0)} fitting and {percent(1 - options.fitting_share, 0)} validation"
    )
    title = f"{counted(options.repeats, 'split')} into {shares}"
    if plots:
        draft.chart("split_boxes", f"Box plots over {title}", f"Box plots of both parts. {lead}", *plots)
    draft.table("split_quartiles", f"Performance over {title}", [Column("Measure"), *QUARTILES], rows)
    account_for(context, draft, splits.models, np.isfinite(splits.measures[main]).all(axis=0), "splits")
    _coefficient_spread(context, draft)
    draft.guide(
        "Each box holds the middle half of the splits, and its whiskers reach the extremes. A validation box "
        "well below the fitting box means overfitting. Its spread comes mostly from the small validation "
        "part, and is not a confidence interval."
    )
    draft.method(
        f"The data were split at random {options.repeats:,} times into {shares} parts, stratified by "
        f"{'outcome' if binary else 'whether the count was above zero'}; the whole modelling procedure was "
        "repeated on each fitting part and scored on both.",
        Reference.ARBORETTI,
    )


def _lead(context: Context, main: str, sizes: list[int]) -> str:
    fitting, validation = map(quartiles, context.splits.measures[main])
    held_out = [
        int(context.cells.units[stratum].sum()) - size
        for stratum, size in zip(context.cells.strata, sizes, strict=True)
    ]
    fewest, noun = min(
        zip(held_out[::-1], ["event", "non-event"] if context.family.binary else ["row"], strict=False)
    )
    if fewest < FEWEST_TO_VALIDATE or not np.isfinite(validation[2]):
        return (
            "Each validation part holds only"
            f" {counted(fewest, noun)}{'' if context.family.binary else ' with events'}, too few to say how"
            " well the model would do on new data."
        )
    return (
        f"On rows held out from fitting, the median {MEASURES[main]} was {fixed(validation[2], 3)} (middle"
        f" half {fixed(validation[1], 3)} to {fixed(validation[3], 3)}), against {fixed(fitting[2], 3)} on"
        " the rows fitted."
    )


def _coefficient_spread(context: Context, draft: Draft) -> None:
    design = context.prepared.design
    models = context.splits.models
    kept = design.columns_kept(models.kept)[:, design.basis.estimable]
    refitted = models.theta @ design.basis.to_coefficients.T * kept
    draft.table(
        "split_coefficients",
        "Coefficients over the refits",
        [Column("Term"), *(Column(column.title, "brief", column.help) for column in QUARTILES)],
        (
            [name, *spread]
            for name, spread in zip(design.column_names, map(quartiles, refitted.T), strict=True)
        ),
        "A term that selection removed counts as zero." * bool(context.backward),
    )
