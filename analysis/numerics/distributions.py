"""Tail areas and intervals, from the light part of SciPy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, ndtri

from logitcheck.analysis.formats import fixed, p_value

Z = float(ndtri(0.975))
ALPHA = 0.05


@dataclass(frozen=True)
class ChiSquare:
    chi2: float
    df: int
    residual_df: float = np.inf  # finite where the variance was estimated, which makes it an F test

    @property
    def p(self) -> float | None:
        if self.df <= 0 or self.residual_df <= 0:
            return None
        if np.isinf(self.residual_df):
            return float(chdtrc(self.df, max(self.chi2, 0)))
        return float(fdtrc(self.df, self.residual_df, max(self.chi2, 0) / self.df))

    @property
    def rejects(self) -> bool:
        return self.p is not None and self.p < ALPHA

    def __str__(self) -> str:
        tail = "" if self.p is None else f", {p_value(self.p)}"
        if np.isinf(self.residual_df) or not self.df:
            return f"χ² = {fixed(self.chi2)} on {self.df:,} df{tail}"
        if self.residual_df <= 0:
            return f"no test is possible on {self.df:,} df with so few subjects"
        return f"F = {fixed(self.chi2 / self.df)} on {self.df:,} and {self.residual_df:,} df{tail}"


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% confidence limits."""

    value: float
    low: float
    high: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.value, self.low, self.high))

    @property
    def known(self) -> bool:
        return bool(np.isfinite([*self]).all())

    def exp(self) -> "Interval":
        return Interval(*np.exp(np.minimum([*self], 700)).tolist())

    def shifted(self, by: float) -> "Interval":
        return Interval(self.value + by, self.low + by, self.high + by)

    def scaled(self, by: float) -> "Interval":
        return Interval(self.value * by, self.low * by, self.high * by)

    def __format__(self, style: str) -> str:
        """The style is the decimals: "2" is "0.69 (95% CI 0.64 to 0.75)", and "(2)" omits "95% CI"."""
        value, low, high = (fixed(each, int(style.strip("()") or 2)) for each in self)
        if not np.isfinite(self.value):
            return "not estimable"
        level = "" if style.startswith("(") else "95% CI "
        return f"{value} ({level}{low} to {high})" if self.known else value


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def wald(value: float, error: float, within: tuple[float, float] = (-np.inf, np.inf)) -> Interval:
    low, high = np.clip([value - Z * error, value + Z * error], *within).tolist()
    return Interval(float(value), low, high)


def quadratic(score: np.ndarray, variance: np.ndarray, floor: float = 0) -> ChiSquare:
    """The test that these sums are all zero. Directions with no variance count for nothing."""
    amounts, directions = np.linalg.eigh(variance)
    real = amounts > max(floor, 1e-12 * amounts.max())
    return ChiSquare(float(((score @ directions[:, real]) ** 2 / amounts[real]).sum()), int(real.sum()))


def hotelling(test: ChiSquare, clusters: int) -> ChiSquare:
    """A score test whose variance came from the same clusters cannot pass their number; as an F it can."""
    share = test.chi2 / (clusters - 1)
    return ChiSquare(max(clusters - test.df, 0) * share / max(1 - share, 1e-12), test.df, clusters - test.df)


def two_sided(z: float) -> float:
    return float(2 * ndtr(-abs(z)))


def holm(p_values: list[float | None]) -> list[float | None]:
    from statsmodels.stats.multitest import multipletests  # slow to import

    given = [p for p in p_values if p is not None]
    adjusted = iter(multipletests(given, method="holm")[1].tolist() if given else [])
    return [None if p is None else next(adjusted) for p in p_values]
