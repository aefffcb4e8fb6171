"""Riley and colleagues' (2019, 2020) minimum sample size for developing a prediction model."""

import math

from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.numerics.distributions import ChiSquare

SHRINKAGE = 0.9
OPTIMISM = 0.05
RISK_MARGIN = 0.05


def minimum_sizes(cox_snell: float, largest: float, parameters: int, risk: float | None) -> list[int]:
    """For little shrinkage, for little optimism in R² and, with a binary outcome, for a precise overall risk.

    `largest` is the Cox–Snell R² of a perfect model, and `parameters` leaves out the intercept.
    """

    def size_for(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(max(1 - cox_snell / shrinkage, 1e-12))))

    sizes = [size_for(SHRINKAGE), size_for(cox_snell / (cox_snell + OPTIMISM * largest))]
    return sizes if risk is None else [*sizes, math.ceil((1.96 / RISK_MARGIN) ** 2 * risk * (1 - risk))]


def own_cox_snell(inference: Inference, subjects: float) -> float | None:
    """The model's R², adjusted for optimism; None if it shows no clear signal."""
    fit = inference.fit
    gain = 2 * (fit.log_likelihood - fit.null_log_likelihood) / inference.design_effect
    if not (test := ChiSquare(gain, fit.parameters - 1)).rejects:
        return None
    return min(-math.expm1(-test.chi2 / subjects) * (1 - test.df / test.chi2), 0.99 * SHRINKAGE)
