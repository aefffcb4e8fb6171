"""Predictions beside their outcomes, and every measure of them with its interval.

Standard errors come from each subject's influence on the measure. Summing that by subject ID is
all it takes to allow for repeated rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.fitting.auxiliary import Auxiliary, regress
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import UNKNOWN, Interval, two_sided, wald
from logitcheck.analysis.statistics.ranking import TIED, Ranked, share_below

# The η that stands for a prediction of exactly 1, and with its sign changed for exactly 0.
CERTAIN = 250.0
_KOLMOGOROV = 2.716  # standard errors: twice the 95% point of his distribution
_NO_ERROR = 1e-12  # a standard error below this is rounding


@dataclass(frozen=True)
class Predictions:
    family: Family
    outcome: Outcome
    eta: Array  # for each record

    def __getitem__(self, chosen: np.ndarray) -> "Predictions":
        return Predictions(self.family, self.outcome[chosen], self.eta[chosen])

    @cached_property
    def ranked(self) -> Ranked:
        outcome = self.outcome
        return Ranked.of(self.eta, outcome.count * outcome.events, outcome.count * outcome.size)

    @cached_property
    def expected(self) -> Array:
        return self.family.mean(self.eta) * self.outcome.size

    @property
    def fewest(self) -> int:
        """The events, or the non-events if they are fewer."""
        return int(self.family.rarer(round(self.outcome.total_events), self.outcome.subjects))

    @property
    def has_modelled_variance(self) -> bool:
        """Independent subjects with one event at most can vary only as their risks say."""
        return self.outcome.cluster is None and not self.family.can_be_overdispersed

    def error(self, influence: Array) -> float:
        return float(np.sqrt(self.outcome.variance(influence))) if self.fewest > 1 else np.nan

    def mean_of(self, values: Array) -> Interval:
        subjects = self.outcome.subjects
        mean = self.outcome.count @ values / subjects
        return wald(mean, self.error(values - mean) / np.sqrt(subjects * max(subjects - 1, 1)))

    def _share(self, value: float, error: float, within: tuple[float, float] = (0, 1)) -> Interval:
        """A measure at an end of its range has no standard error, yet a few events prove no perfection."""
        found = _confined(wald(value, error), *within)
        if not error < _NO_ERROR or np.ptp(self.eta) <= TIED:
            return found
        # As for Clopper and Pearson's limit when every one of so many succeeds.
        doubt = np.ptp(within) * (1 - 0.025 ** (1 / min(self.fewest, self.outcome.independent)))
        return _confined(Interval(value, value - doubt, value + doubt), *within)

    def concordance_value(self) -> float:
        """The AUC, or for counts the Gini."""
        return self.ranked.concordance(self.family) if self.fewest else np.nan

    def concordance(self) -> Interval:
        if not self.fewest:
            return UNKNOWN
        error = self.error(self.concordance_influence())
        return self._share(self.concordance_value(), error, self.family.concordance_range)

    def concordance_over(self, rival: "Predictions") -> tuple[Interval, float]:
        """DeLong's paired difference on the same subjects, and its p."""
        error = self.error(self.concordance_influence() - rival.concordance_influence())
        difference = wald(self.concordance_value() - rival.concordance_value(), error)
        return difference, two_sided(difference.value / error) if error > 0 else 1.0

    def gain(self, share: float) -> Interval:
        """The share of the events in this top share of the subjects or exposure. Ties are split evenly."""
        ranked, outcome = self.ranked, self.outcome
        above = 1 - np.cumsum(ranked.size) / ranked.size.sum()
        taken = ((share - above) * ranked.size.sum() / ranked.size).clip(0, 1)
        value = taken @ ranked.events / ranked.events.sum()
        # Where the top ends is itself uncertain, and trades events at the rate found around there.
        near = np.abs(above + ranked.size / ranked.size.sum() / 2 - share) < 0.05
        near[np.argmax(taken > 0)] = True
        rate, taken = ranked.events[near].sum() / ranked.size[near].sum(), taken[ranked.block]
        influence = outcome.events * (taken - value) - rate * outcome.size * (taken - share)
        # The top cannot hold more events than it has subjects, nor can the rest.
        room = self.family.ceiling * outcome.total_size / outcome.total_events
        reach = max(1 - (1 - share) * room, 0), min(share * room, 1)
        return self._share(value, self.error(influence / ranked.events.sum()), reach)

    def concordance_influence(self) -> Array:
        """For the AUC these are DeLong's placements; summed by subject they give Obuchowski's variance."""
        ranked, events, size = self.ranked, self.outcome.events, self.outcome.size
        rivals, weight = self.family.rivals(ranked.events, ranked.size), self.family.rivals(events, size)
        outranks, outranked = share_below(rivals), 1 - share_below(ranked.events)
        totals = np.array([ranked.events.sum(), rivals.sum()])
        share = ranked.events @ outranks / totals[0]
        if self.has_modelled_variance:  # then events and non-events are two samples, each with its n − 1
            totals = np.sqrt(totals * np.maximum(totals - 1, 1))
        influence = (
            events * (outranks - share)[ranked.block] / totals[0]
            + weight * (outranked - share)[ranked.block] / totals[1]
        )
        return np.ptp(self.family.concordance_range) * influence

    def ks(self) -> Interval:
        """The widest gap between the shares of events and of non-events above a threshold."""
        false_alarms, hits = self.ranked.roc()
        widest = int(np.argmax(hits - false_alarms))
        above, events = self.ranked.block >= len(self.ranked.eta) - widest, self.outcome.events
        influence = events * (above - hits[widest]) / self.ranked.events.sum()
        influence -= (1 - events) * (above - false_alarms[widest]) / self.ranked.others.sum()
        gap, error = hits[widest] - false_alarms[widest], self.error(influence)
        # The widest of many gaps is biased upwards, so the lower limit is that of Kolmogorov's band.
        found = self._share(gap, error)
        return Interval(found.value, max(min(gap - _KOLMOGOROV * error, found.low), 0), found.high)

    def average_precision(self) -> Interval:
        ranked, events = self.ranked, self.outcome.events
        flagged = np.cumsum(ranked.size[::-1])[::-1]
        precision = np.cumsum(ranked.events[::-1])[::-1] / flagged
        value = ranked.events @ precision / ranked.events.sum()
        # A subject also moves the precision of every event ranked below it.
        as_event, as_flagged = (
            np.cumsum(ranked.events * each / flagged)[ranked.block] for each in (1, precision)
        )
        influence = events * (precision[ranked.block] - value + as_event) - as_flagged
        return self._share(value, self.error(influence / ranked.events.sum()))

    def brier(self) -> Interval:
        return _confined(self.mean_of((self.outcome.events - self.expected) ** 2), 0, 1)

    def observed_over_expected(self) -> Interval:
        observed, expected = self.outcome.total_events, self.outcome.count @ self.expected
        if observed > 1:
            influence = self.outcome.events / observed - self.expected / expected
            found = wald(np.log(observed / expected), self.error(influence)).exp()
        else:  # too few for a standard error
            from statsmodels.stats.rates import confint_poisson  # slow to import

            found = Interval(observed / expected, *confint_poisson(observed, expected, method="exact-c"))
        return _confined(found, 0, self.family.ceiling * self.outcome.total_size / expected)

    def proportion(self, having: Array, among: Array) -> Interval:
        """Wilson's interval, on the effective number of subjects where rows are repeated."""
        from statsmodels.stats.proportion import proportion_confint  # slow to import

        total = self.outcome.count @ among
        if not total:
            return UNKNOWN
        share = self.outcome.count @ (having * among) / total
        if self.outcome.cluster is not None and 0 < share < 1:
            total /= max(1, self.outcome.variance(among * (having - share)) / (total * share * (1 - share)))
        return Interval(float(share), *map(float, proportion_confint(share * total, total, method="wilson")))

    def net_benefit(self, threshold: float, optimism: float = 0) -> tuple[Interval, Interval]:
        """Of treating at or above the threshold; and its gain over the better of treating all and none."""
        outcome, treated = self.outcome, self.at_or_above(threshold)
        worth = (outcome.events - threshold) / (1 - threshold)
        # Treating just the non-events is the worst that can be done, and just the events the best.
        worst, best = (outcome.count @ side(worth, 0) / outcome.subjects for side in (np.minimum, np.maximum))
        treats_all_is_better = outcome.count @ worth > 0
        rival = worst + best if treats_all_is_better else 0
        # A model that treats all or none is that plain rule, which owes nothing to overfitting.
        shift = -optimism if np.ptp(treated) else 0
        net, gain = self.mean_of(worth * treated), self.mean_of(worth * (treated - treats_all_is_better))
        return (
            _confined(net.shifted(shift), worst, best),
            _confined(gain.shifted(shift), worst - rival, best - rival),
        )

    def at_or_above(self, threshold: float) -> Array:
        return 1.0 * (self.expected >= threshold * (1 - 1e-11))

    def inflation(self, group: Integers) -> Array:
        """For each group, how many times more its events vary than independent ones would; at least 1."""
        outcome, count = self.outcome, int(group.max()) + 1
        if self.has_modelled_variance:
            return np.ones(count)
        # Around each group's own level, so that a miss by the model is not mistaken for noise.
        observed, expected = (
            np.bincount(group, outcome.count * each) for each in (outcome.events, self.expected)
        )
        residual = outcome.events - self.expected * (observed / expected)[group]
        modelled = np.bincount(
            group, outcome.count * outcome.size * self.family.variance(self.family.mean(self.eta))
        )
        return np.maximum(np.diag(outcome.variance(residual, group, count)) / np.maximum(modelled, 1e-12), 1)

    @cached_property
    def uncertain(self) -> "Predictions":
        """Without predictions of exactly 0 or 1, which have no place on the scale of η."""
        inside = np.abs(self.eta) < CERTAIN
        return self if inside.all() else self[inside]

    def regress(self, columns: Array, job: Job) -> tuple[Auxiliary, Array]:
        """A fit of the outcome on further columns with η as offset, and the covariance to trust."""
        outcome = self.outcome
        fit = regress(
            self.family, columns, outcome.count * outcome.events, outcome.count * outcome.size, job, self.eta
        )
        if self.has_modelled_variance:
            return fit, fit.covariance
        residual = outcome.events - outcome.size * self.family.mean(self.eta + fit.basis.x @ fit.theta)
        return fit, fit.covariance @ outcome.variance(fit.basis.x * residual[:, None]) @ fit.covariance

    def calibration_intercept(self, job: Job) -> Interval:
        """With the slope fixed at 1: calibration in the large."""
        return self.uncertain._calibration(0, job)[0]

    def calibration_line(self, job: Job) -> tuple[Interval, Interval]:
        """The intercept and the slope, both free."""
        intercept, excess = self.uncertain._calibration(1, job)
        return intercept, Interval(*(1 + each for each in excess))

    def _calibration(self, slopes: int, job: Job) -> list[Interval]:
        if len(self.eta) and self.fewest:
            fit, covariance = self.regress(np.tile(self.eta[:, None], slopes), job)
            if fit.complete and (not slopes or np.ptp(self.eta) > 1e-9):
                return list(map(wald, fit.coefficients, fit.errors(covariance)))
        return [UNKNOWN] * (1 + slopes)


def _confined(interval: Interval, lowest: float, highest: float) -> Interval:
    return Interval(*np.clip([*interval], lowest, highest).tolist())
