"""Each coefficient with the interval and the test that suit the fit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.fitting.profile import coefficient_tests, profile_limits
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.distributions import ChiSquare

IntervalMethod = Literal["Wald", "robust", "profile-likelihood", "penalised profile-likelihood"]
_LARGEST_LOG_RATIO = 230


@dataclass(frozen=True)
class Coefficient:
    name: str
    term: Term
    estimate: float
    error: float
    low: float
    high: float
    p: float | None

    @property
    def ratios(self) -> list[float | None]:
        return [ratio_of(log) for log in (self.estimate, self.low, self.high)]


def ratio_of(log: float) -> float | None:
    return float(np.exp(log)) if abs(log) < _LARGEST_LOG_RATIO else None


def interval_method(inference: Inference, profile: bool) -> IntervalMethod:
    if inference.robust:
        return "robust"
    # Under separation the likelihood is far from symmetric, so Wald's intervals are never offered.
    if inference.fit.firth:
        return "penalised profile-likelihood"
    return "profile-likelihood" if profile else "Wald"


def coefficients(inference: Inference, method: IntervalMethod, job: Job) -> list[Coefficient]:
    fit, design = inference.fit, inference.fit.design
    estimates, errors = fit.coefficients, inference.coefficient_errors
    if method in ("Wald", "robust"):
        low, high = estimates - inference.multiplier * errors, estimates + inference.multiplier * errors
    else:
        low, high = profile_limits(fit, job)
    if method == "penalised profile-likelihood":
        tests = coefficient_tests(fit, job)
    else:
        tests = [ChiSquare(z**2, 1, inference.residual_df) for z in estimates / errors]
    p_values = [test.p for test in tests]
    columns = zip(
        design.column_names, design.estimable_terms, estimates, errors, low, high, p_values, strict=True
    )
    return [Coefficient(*column) for column in columns]
