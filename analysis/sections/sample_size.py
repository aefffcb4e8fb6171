"""How much data the job takes, against how much there is."""

import math

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import fixed
from logitcheck.analysis.messages.data import SampleSize
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics.sample_size import (
    OPTIMISM,
    RISK_MARGIN,
    SHRINKAGE,
    minimum_sizes,
    own_cox_snell,
)
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.validation import Validation

_CAUTIOUS_SHARE = 0.15
_CRITERIA = [
    SampleSize.shrinkage(limit=SHRINKAGE),
    SampleSize.optimism(limit=OPTIMISM),
    SampleSize.overall_risk(limit=RISK_MARGIN),
]


def validate(task: Validation, draft: Draft) -> None:
    draft.lead(SampleSize.validation_lead(extent=task.sample.extent))
    draft.find(verdicts.validation_size(task.predictions.fewest))
    draft.guide(SampleSize.validation_guide())


def develop(task: Development, draft: Draft) -> None:
    outcome, candidate = task.sample.outcome, task.regression.candidate
    effect = candidate.design_effect if candidate.clustered else 1
    parameters, largest = candidate.fit.parameters - 1, candidate.fit.largest_cox_snell
    cox_snell, origin = _assumed(task, largest, outcome.subjects / effect)
    risk = outcome.total_events / outcome.subjects if task.family is LOGISTIC else None
    sizes = [math.ceil(size * effect) for size in minimum_sizes(cox_snell, largest, parameters, risk)]
    draft.record(
        needed=max(sizes), available=outcome.subjects, cox_snell=cox_snell, largest_cox_snell=largest
    )
    draft.lead(SampleSize.lead(parameters=parameters, needed=max(sizes), available=outcome.subjects))
    draft.find(verdicts.development_size(outcome.subjects, max(sizes)))
    draft.table(
        "criteria",
        "Riley’s criteria",
        [Column("Criterion"), Column("Needed", "count"), Column("Met")],
        (
            (draft.said(criterion), size, "yes" if outcome.subjects >= size else "no")
            for criterion, size in zip(_CRITERIA, sizes, strict=False)
        ),
        SampleSize.assumes(cox_snell=cox_snell, largest=largest, origin=origin),
        SampleSize.repeated(effect=effect) if effect > 1 else None,
    )
    draft.guide(SampleSize.guide())
    draft.method(SampleSize.methods(cox_snell=cox_snell, origin=origin))


def _assumed(task: Development, largest: float, subjects: float) -> tuple[float, Statement]:
    if given := task.study.sample_size.cox_snell:
        if given >= min(largest, SHRINKAGE):
            raise InputError(
                f"With this outcome the Cox–Snell R² must be below {fixed(min(largest, SHRINKAGE), 3)}.",
                remedy=Remedy("Estimate it from the data", edits.SetOption("sample_size.cox_snell", None)),
            )
        return given, SampleSize.given()
    if own := own_cox_snell(task.regression.candidate, subjects):
        return own, SampleSize.own()
    return _CAUTIOUS_SHARE * largest, SampleSize.cautious(share=_CAUTIOUS_SHARE)


SAMPLE_SIZE = Chapter(
    key="sample_size",
    title="Sample size",
    description="How much data this takes, against how much there is",
    position=20,
    develop=develop,
    validate=validate,
    requires=is_regression,
    options=lambda study: study.sample_size,
    tripod=("10",),
)
