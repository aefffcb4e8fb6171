"""The Hosmer–Lemeshow test under three programs' grouping rules. None splits tied risks."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC, Family
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.statistics.ranking import Ranked
from logitcheck.analysis.study.choices import GroupingRule

RULE_NAMES: dict[GroupingRule, str] = {"sas": "SAS", "stata": "Stata", "r": "R’s hoslem.test"}


@dataclass(frozen=True)
class RiskGroups:
    size: Array
    observed: Array
    expected: Array
    lowest: Array  # prediction in each group
    highest: Array
    group: Integers  # of each row that was ranked

    def hosmer_lemeshow(self, df_lost: int = 2) -> ChiSquare:
        variance = np.maximum(self.expected * (1 - self.expected / self.size), 1e-12)
        chi2 = ((self.observed - self.expected) ** 2 / variance).sum()
        return ChiSquare(float(chi2), max(len(self.size) - df_lost, 0))


def risk_groups(family: Family, ranked: Ranked, groups: int = 10, rule: GroupingRule = "stata") -> RiskGroups:
    """Groups of about equal size. Only Stata's rule suits exposures, which are not whole numbers."""
    if family is not LOGISTIC:
        rule = "stata"
    starts = {"sas": _sas, "stata": _stata, "r": _r}[rule](ranked.size, groups)
    starts = np.unique(np.append(0, starts[starts < len(ranked.size)]))
    mean = family.mean(ranked.eta)
    totals = (np.add.reduceat(each, starts) for each in (ranked.size, ranked.events, ranked.size * mean))
    group = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(mean)))[ranked.block]
    return RiskGroups(
        next(totals), next(totals), next(totals), mean[starts], np.maximum.reduceat(mean, starts), group
    )


def _sas(size: Array, groups: int) -> Integers:
    """Fills each group to a target; a block joins if its first half still fits."""
    through = np.cumsum(size)
    before, total = through - size, through[-1]
    halfway, target = before + size // 2, np.floor(total / groups + 0.5)
    starts = [0]
    while len(starts) < groups:
        full = before[starts[-1]] + target
        following = max(
            starts[-1] + 1, int(min(np.searchsorted(before, full), np.searchsorted(halfway, full, "right")))
        )
        if following >= len(size):
            break
        starts.append(following)
    if len(starts) > 1 and total - before[starts[-1]] < total / (2 * groups):
        starts.pop()
    return np.array(starts)


def _stata(size: Array, groups: int) -> Integers:
    """The block that holds each quantile closes a group."""
    through = np.cumsum(size)
    return np.searchsorted(through, through[-1] * np.arange(1, groups) / groups) + 1


def _r(size: Array, groups: int) -> Integers:
    """Interpolated quantiles as breaks. A break at the very lowest risk opens no group."""
    breaks = Tally(np.arange(len(size), dtype=float), size).quantiles(np.arange(1, groups) * (1 / groups))
    return np.floor(breaks[breaks > 1e-9] + 1e-9).astype(int) + 1
