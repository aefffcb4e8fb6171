"""Riley and colleagues' (2019, 2020) minimum sample size for developing a prediction model."""

import math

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
