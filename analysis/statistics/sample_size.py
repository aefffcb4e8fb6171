"""Riley and colleagues' (2019, 2020) minimum sample size for developing a prediction model."""

import math
from dataclasses import dataclass
from typing import Literal

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.numerics.distributions import ChiSquare

SHRINKAGE = 0.9
OPTIMISM = 0.05
RISK_MARGIN = 0.05
RATE_MARGIN = 0.2  # of the rate itself
CAUTIOUS_SHARE = 0.15
Criterion = Literal["shrinkage", "optimism", "risk", "rate"]


def minimum_sizes(cox_snell: float, largest: float, parameters: int, risk: float) -> list[int]:
    """For little shrinkage, for little optimism in R² and for a precise overall risk.

    `largest` is the Cox–Snell R² of a perfect model, and `parameters` leaves out the intercept.
    """

    def size_for(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(max(1 - cox_snell / shrinkage, 1e-12))))

    sizes = [size_for(SHRINKAGE), size_for(cox_snell / (cox_snell + OPTIMISM * largest))]
    return [*sizes, math.ceil((1.96 / RISK_MARGIN) ** 2 * risk * (1 - risk))]


@dataclass(frozen=True)
class Requirement:
    """In subjects for risks. For counts it is in events, since a row of a table can hold any number."""

    sizes: dict[Criterion, int]
    available: int
    parameters: int
    cox_snell: float
    origin: Literal["given", "own", "cautious"]
    has_signal: bool
    design_effect: float

    @property
    def needed(self) -> int:
        return max(self.sizes.values())

    @property
    def whatever_the_model(self) -> int:
        return self.sizes.get("risk") or self.sizes["rate"]


def requirement(inference: Inference, given: float | None, has_signal: bool) -> Requirement:
    """`given` is the Cox–Snell R² to expect, if the user knows one."""
    fit, outcome, effect = inference.fit, inference.fit.design.sample.outcome, inference.design_effect
    parameters, largest = fit.parameters - 1, fit.largest_cox_snell
    test = ChiSquare(2 * (fit.log_likelihood - fit.null_log_likelihood) / effect, parameters)
    has_signal = has_signal and test.chi2 > test.df
    origin: Literal["given", "own", "cautious"] = "given" if given else "own" if has_signal else "cautious"
    cox_snell = given or CAUTIOUS_SHARE * largest
    if origin == "own":  # adjusted for optimism
        own = -math.expm1(-test.chi2 * effect / outcome.subjects) * (1 - test.df / test.chi2)
        cox_snell = min(own, 0.99 * SHRINKAGE)
    sizes: dict[Criterion, float]
    if fit.design.family is LOGISTIC:
        available = outcome.subjects
        found = minimum_sizes(cox_snell, largest, parameters, outcome.total_events / available)
        sizes = {"shrinkage": found[0], "optimism": found[1], "risk": found[2]}
    else:
        # χ² grows in step with the events, and shrinkage is 1 − parameters / χ².
        available = round(outcome.total_events)
        per_event = {
            "given": -math.log1p(-cox_snell) * outcome.subjects / outcome.total_events,
            "own": (test.chi2 - test.df) * effect / outcome.total_events,
            "cautious": CAUTIOUS_SHARE,
        }[origin]
        sizes = {
            "shrinkage": parameters * SHRINKAGE / (1 - SHRINKAGE) / per_event,
            "rate": (1.96 / RATE_MARGIN) ** 2,
        }
    inflated = {criterion: math.ceil(size * effect) for criterion, size in sizes.items()}
    return Requirement(inflated, available, parameters, cox_snell, origin, has_signal, effect)
