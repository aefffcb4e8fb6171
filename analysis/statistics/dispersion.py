"""Whether counts vary more than a Poisson model allows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtr

from logitcheck.analysis.model.family import Array
from logitcheck.analysis.statistics.distributions import ALPHA

TOLERATED_RATIO = 1.1


@dataclass(frozen=True)
class Dispersion:
    ratio: float  # Σ(y − μ)² / Σμ, which tiny exposures cannot upset as they do Pearson's
    scale: float  # the same, allowing for the parameters fitted
    z: float  # Cameron and Trivedi's test
    gross: bool  # three standard deviations above what Poisson counts would give

    @property
    def p(self) -> float:
        return float(ndtr(-self.z))

    @property
    def excessive(self) -> bool:
        # On a few rows the test has little power, so a gross excess speaks for itself.
        return (self.p < ALPHA and self.ratio > TOLERATED_RATIO) or self.gross


def dispersion(observed: Array, expected: Array, count: Array, parameters: int) -> Dispersion:
    squares, rows = (observed - expected) ** 2, count.sum()
    ratio = float(count @ squares / (count @ expected))
    # The regression of ((y − μ)² − y) / μ on μ, through the origin.
    excess, weight = (squares - observed) / expected, count @ expected**2
    slope = count @ (squares - observed) / weight
    residual = count @ (excess - slope * expected) ** 2 / (rows - 1)
    z = slope / np.sqrt(max(residual / weight, 1e-300))
    scale = ratio * rows / (rows - parameters)
    # Under Poisson, (y − μ)² has mean μ and variance μ + 2μ².
    gross = (scale - 1) * (count @ expected) > 3 * np.sqrt(count @ expected + 2 * weight)
    return Dispersion(ratio, scale, float(z), bool(gross and ratio > TOLERATED_RATIO))


def smoothed_variance(observed: Array, expected: Array, count: Array, parameters: int) -> Array:
    """Each count's variance as aμ + bμ², which covers quasi-Poisson and negative binomial counts alike.

    Raw squared residuals in its place reject a useless factor anywhere from 2% to 10% of the time.
    """
    from scipy.optimize import nnls  # slow to import, and seldom needed

    squares = (observed - expected) ** 2 * count.sum() / (count.sum() - parameters)
    powers = np.column_stack([expected, expected**2])
    variance = expected + 0.3 * expected**2
    for _ in range(3):
        weight = np.sqrt(count / (variance**2 + variance))
        variance = np.maximum(powers @ nnls(powers * weight[:, None], squares * weight)[0], expected)
    return variance


def ratio_limits(actual: Array, expected: Array, scale: Array | float) -> tuple[Array, Array]:
    """Exact (Garwood) 95% limits of actual / expected, with the counts discounted by their dispersion."""
    events = actual / scale
    low = np.where(events > 0, gammaincinv(np.maximum(events, 1e-9), ALPHA / 2), 0)
    return low * scale / expected, gammaincinv(events + 1, 1 - ALPHA / 2) * scale / expected
