"""One module for each kind of learner. Each declares the estimators by which a study asks for it."""

import sys

from logitcheck.analysis.fitting.learner import Estimator
from logitcheck.analysis.registry import discovered


def estimators() -> dict[str, Estimator]:
    return discovered(sys.modules[__name__], Estimator)
