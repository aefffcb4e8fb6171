"""Whether counts vary more than a Poisson or binomial model allows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ALPHA

TOLERATED_RATIO = 1.1
# A small sample can hide a real excess, so tests allow for one on less proof than a finding needs.
_SUSPECT_P = 0.15
_TAIL = 0.8  # standard deviations from the mean, beyond which lies about a fifth of a number's values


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

    @property
    def suspected(self) -> bool:
        return self.weighted.p < _SUSPECT_P and self.weighted.factor > TOLERATED_RATIO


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
    chi2, df = (each.sum() for each in _weighted_parts(squares, variance, count, leverage))
    return Excess(float(chi2 / max(df, 1e-9)), float(chdtrc(max(df, 1e-9), chi2)))


def _weighted_parts(squares: Array, variance: Array, count: Array, leverage: Array) -> tuple[Array, Array]:
    weights = count / (0.5 + variance)
    return weights * squares, weights * variance * (1 - leverage)


def excess_in_a_group(fit: Fit, leverage: Array) -> bool:
    """The weighted test within each level, and a number's middle and tails, with Bonferroni's limit."""
    design, outcome = fit.design, fit.design.sample.outcome
    parts = _weighted_parts((outcome.events - fit.expected) ** 2, fit.expected, outcome.count, leverage)
    totals = [[np.bincount(group, each) for each in parts] for group in _groupings(design)]
    chi2, df = np.hstack([np.empty((2, 0)), *totals])
    chi2, df = chi2[df > 1 - 1e-6], df[df > 1 - 1e-6]  # a level of one row has no residual
    return any(
        Excess(factor, p).matters for factor, p in zip(chi2 / df, chdtrc(df, chi2) * len(df), strict=True)
    )


def _groupings(design: Design) -> Iterator[Integers]:
    count = design.sample.outcome.count
    for name, variable in design.formula.variables.items():
        if variable.levels:
            yield design.values[name]
            continue
        values = variable.scaled(design.values[name])
        centred = values - np.average(values, weights=count)
        reach = _TAIL * np.sqrt(np.average(centred**2, weights=count))
        yield np.digitize(centred, [-reach, reach])


def variance_function(observed: Array, expected: Array, count: Array, leverage: Array) -> Array:
    """The a and b of a variance aμ + bμ², which covers quasi-Poisson and negative binomial counts alike."""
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
