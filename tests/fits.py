"""One section of a study, and the same model as statsmodels fits it."""

import statsmodels.api as sm
import statsmodels.formula.api as smf
from studies import results_for, section, study_of

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def logit(formula, frame, **more):
    return smf.glm(formula, frame, family=sm.families.Binomial(), **more).fit(tol=1e-13)


def poisson(formula, frame):
    return smf.glm(formula, frame, family=sm.families.Poisson(), exposure=frame.years).fit(tol=1e-13)


def only(name, frame, **keys):
    return section(results_for(frame, study_of(sections=[name], **keys)), name)
