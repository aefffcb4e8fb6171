"""How much data the job takes, against how much there is."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, fixed
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics.sample_size import OPTIMISM, RISK_MARGIN, SHRINKAGE, minimum_sizes
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.task import Context

_CAUTIOUS_SHARE = 0.15
_CRITERIA = [
    f"Little overfitting: expected shrinkage of {SHRINKAGE} or more",
    f"Optimism in Nagelkerke R² of {OPTIMISM} or less",
    f"Overall risk known to within ±{RISK_MARGIN}",
]


def build(context: Context, draft: Draft) -> None:
    outcome, unit = context.sample.outcome, context.sample.unit
    if context.study.existing:
        draft.lead(f"The model is tested on {context.sample.extent()}.")
        draft.find(verdicts.validation_size(context.predictions.fewest, context.family.binary))
        draft.guide("The precision of a validation depends mostly on the number of events, not of rows.")
        return
    fit, effect = context.candidate.fit, context.candidate.design_effect
    parameters, effective = (
        fit.parameters - 1,
        outcome.subjects / (effect if context.candidate.clustered else 1),
    )
    largest = -np.expm1(2 * fit.null_log_likelihood / outcome.subjects)
    cox_snell, origin = _assumed(context, largest, effective)
    risk = outcome.total_events / outcome.subjects if context.family.binary else None
    sizes = [
        int(np.ceil(size * outcome.subjects / effective))
        for size in minimum_sizes(cox_snell, largest, parameters, risk)
    ]
    draft.measure(
        needed=max(sizes), available=outcome.subjects, cox_snell=cox_snell, largest_cox_snell=largest
    )
    draft.lead(
        f"A model with {counted(parameters, 'candidate parameter')} needs about {counted(max(sizes), unit)}"
        f" like these, and there are {outcome.subjects:,}."
    )
    draft.find(verdicts.development_size(outcome.subjects, max(sizes), unit))
    note = f"Assumes a Cox–Snell R² of {fixed(cox_snell, 4)}, of a possible {fixed(largest, 3)}: {origin}."
    if effective < outcome.subjects:
        note += f" Sizes are multiplied by {fixed(effect)} for the repeated rows."
    rows = (
        (criterion, size, "yes" if outcome.subjects >= size else "no")
        for criterion, size in zip(_CRITERIA, sizes, strict=False)
    )
    draft.table(
        "criteria",
        "Riley’s criteria",
        [Column("Criterion"), Column("Needed", "count"), Column("Met")],
        rows,
        note,
    )
    draft.guide(
        "Every parameter considered counts, even one that selection removes. The answer depends on the"
        " assumed R², which is best taken from earlier studies."
    )
    draft.method(
        f"Sample size was judged by Riley’s criteria, assuming a Cox–Snell R² of {fixed(cox_snell, 3)}"
        f" ({origin}).",
        Reference.RILEY_SIZE,
    )


def _assumed(context: Context, largest: float, subjects: float) -> tuple[float, str]:
    if given := context.study.sample_size.cox_snell:
        if given >= min(largest, SHRINKAGE):
            remedy = Remedy("Estimate it from the data", edits.SetOption("sample_size.cox_snell", None))
            raise InputError(
                f"With this outcome the Cox–Snell R² must be below {fixed(min(largest, SHRINKAGE), 3)}.",
                remedy=remedy,
            )
        return given, "the value given in the study"
    fit = context.candidate.fit
    test = ChiSquare(
        2 * (fit.log_likelihood - fit.null_log_likelihood) / context.candidate.design_effect,
        fit.parameters - 1,
    )
    if test.rejects:
        adjusted = -np.expm1(-test.chi2 / subjects) * (1 - test.df / test.chi2)
        return min(adjusted, 0.99 * SHRINKAGE), "this model’s own, adjusted for optimism"
    return (
        _CAUTIOUS_SHARE * largest,
        f"{_CAUTIOUS_SHARE:.0%} of the largest possible, since this model shows no clear signal",
    )
