"""Whether counts vary more than a Poisson or binomial model allows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr

from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ALPHA

TOLERATED_RATIO = 1.1


@dataclass(frozen=True)
class Excess:
    """How many times more variable the counts are than the model says, and its one-sided p."""

    factor: float
    p: float

    @property
    def matters(self) -> bool:
        return self.p < ALPHA and self.factor > TOLERATED_RATIO


@dataclass(frozen=True)
class Dispersion:
    ratio: Excess  # Σ(y − μ)² / Σμ with Cameron and Trivedi's test, which suit many small counts
    z: float
    weighted: Excess  # which suits a table of large counts as well

    @property
    def shown(self) -> Excess:
        return self.ratio if self.ratio.matters else self.weighted


def dispersion(observed: Array, expected: Array, count: Array, leverage: Array) -> Dispersion:
    squares, rows = (observed - expected) ** 2, count.sum()
    # The regression of ((y − μ)² − y) / μ on μ, through the origin.
    excess, weight = (squares - observed) / expected, count @ expected**2
    slope = count @ (squares - observed) / weight
    residual = count @ (excess - slope * expected) ** 2 / (rows - 1)
    z = float(slope / np.sqrt(max(residual / weight, 1e-300)))
    ratio = Excess(float(count @ squares / (count @ expected)), float(ndtr(-z)))
    return Dispersion(ratio, z, weighted_excess(squares, expected, count, leverage))


def weighted_excess(squares: Array, variance: Array, count: Array, leverage: Array) -> Excess:
    """Pearson's χ² / df where counts are large. Tiny expected counts, which upset that, weigh little here.

    A squared residual has mean v(1 − h) and variance about v + 2v², which gives the weights and the df.
    """
    weights = count / (0.5 + variance)
    chi2, df = weights @ squares, max(weights @ (variance * (1 - leverage)), 1e-9)
    return Excess(float(chi2 / df), float(chdtrc(df, chi2)))


def variance_function(observed: Array, expected: Array, count: Array, leverage: Array) -> Array:
    """The a and b of a variance aμ + bμ², which covers quasi-Poisson and negative binomial counts alike.

    Raw squared residuals in its place reject a useless factor anywhere from 2% to 10% of the time.
    """
    from scipy.optimize import nnls  # slow to import, and seldom needed

    free = np.maximum(1 - leverage, 1e-6)
    squares, powers = (observed - expected) ** 2 / free, np.column_stack([expected, expected**2])
    terms = np.array([1, 0.3])
    for _ in range(3):
        variance = np.maximum(powers @ terms, expected)
        weight = np.sqrt(count * free / (variance**2 + variance))
        terms = nnls(powers * weight[:, None], squares * weight)[0]
    return terms


def ratio_limits(actual: Array, expected: Array, scale: Array | float) -> tuple[Array, Array]:
    """Exact (Garwood) 95% limits of actual / expected, with the counts discounted by their dispersion."""
    from statsmodels.stats.rates import confint_poisson  # slow to import

    return confint_poisson(actual / scale, expected / scale, method="exact-c", alpha=ALPHA)
