"""How much data the job takes, against how much there is."""

import math

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import fixed
from logitcheck.analysis.messages.data import SampleSize
from logitcheck.analysis.narrative.assessment import new_size
from logitcheck.analysis.narrative.verdicts.size import development_size
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics import sample_size
from logitcheck.analysis.statistics.sample_size import SHRINKAGE, requirement
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.validation import Validation

_CRITERIA = {
    "shrinkage": SampleSize.shrinkage(limit=SHRINKAGE),
    "optimism": SampleSize.optimism(limit=sample_size.OPTIMISM),
    "risk": SampleSize.overall_risk(limit=sample_size.RISK_MARGIN),
    "rate": SampleSize.overall_rate(limit=sample_size.RATE_MARGIN),
}
_ORIGINS = {
    "given": SampleSize.given(),
    "own": SampleSize.own(),
    "cautious": SampleSize.cautious(share=sample_size.CAUTIOUS_SHARE),
}


def validate(task: Validation, draft: Draft) -> None:
    draft.lead(SampleSize.validation_lead(extent=task.sample.extent))
    if task.external.is_new:
        draft.find(new_size(task))
    draft.guide(SampleSize.validation_guide())


def develop(task: Development, draft: Draft) -> None:
    outcome, candidate, given = (
        task.sample.outcome,
        task.regression.candidate,
        task.study.sample_size.cox_snell,
    )
    largest = candidate.fit.largest_cox_snell
    if given and given >= min(largest, SHRINKAGE):
        raise InputError(
            f"With this outcome the Cox–Snell R² must be below {fixed(min(largest, SHRINKAGE), 3)}.",
            remedy=Remedy("Estimate it from the data", edits.SetOption("sample_size.cox_snell", None)),
        )
    found = requirement(candidate, given, task.whole_model.test.rejects)
    noun, origin = task.family.evidence_noun or task.sample.unit, _ORIGINS[found.origin]
    in_subjects = math.ceil(found.needed * outcome.subjects / found.available - 1e-9)
    draft.record(
        needed=in_subjects, available=outcome.subjects, cox_snell=found.cox_snell, largest_cox_snell=largest
    )
    draft.record(events_needed=math.ceil(found.needed * outcome.total_events / found.available - 1e-9))
    lead = SampleSize.lead if found.has_signal else SampleSize.lead_without_signal
    draft.lead(lead(parameters=found.parameters, needed=found.needed, available=found.available, noun=noun))
    draft.find(development_size(found, noun))
    draft.table(
        "criteria",
        draft.said(SampleSize.criteria()),
        [Column("Criterion"), Column("Needed", "count"), Column("Met")],
        (
            (draft.said(_CRITERIA[criterion]), size, "yes" if found.available >= size else "no")
            for criterion, size in found.sizes.items()
        ),
        SampleSize.assumes(cox_snell=found.cox_snell, largest=largest, origin=origin),
        SampleSize.inflated(effect=found.design_effect) if found.design_effect > 1 else None,
    )
    draft.guide(SampleSize.guide())
    draft.method(SampleSize.methods(cox_snell=found.cox_snell, origin=origin))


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
