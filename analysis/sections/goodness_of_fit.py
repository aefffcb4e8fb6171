"""Whether the fitted values agree with the data. The two families have no test of this in common."""

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.drafting import count_fit, risk_fit
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.tasks.development import is_regression

_WRITERS = {LOGISTIC: risk_fit.write, POISSON: count_fit.write}

GOODNESS_OF_FIT = Chapter(
    key="goodness_of_fit",
    title="Goodness of fit",
    description="Deviance, Pearson, Hosmer–Lemeshow and further tests",
    position=50,
    develop=lambda task, draft: _WRITERS[task.family](task, draft),
    requires=is_regression,
    options=lambda study: study.goodness_of_fit,
)
