"""Whether the fitted values agree with the data. The families share the verdict, but no table."""

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.drafting import count_fit, risk_fit
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.fit import Search
from logitcheck.analysis.narrative.assessment import departures
from logitcheck.analysis.tasks.development import Development, is_regression

_WRITERS = {LOGISTIC: risk_fit.write, POISSON: count_fit.write}


def develop(task: Development, draft: Draft) -> None:
    _WRITERS[task.family](task, draft)
    for finding in departures(task):
        draft.find(finding)
    if task.fit.design.terms:
        draft.method(Search.methods(pairs=task.misfit.pairs))


GOODNESS_OF_FIT = Chapter(
    key="goodness_of_fit",
    title="Goodness of fit",
    description="Deviance, Pearson, Hosmer–Lemeshow and further tests",
    position=50,
    develop=develop,
    requires=is_regression,
    options=lambda study: study.goodness_of_fit,
)
