"""What follows from acting on everyone whose predicted risk reaches a threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.statistics.predictions import Predictions


def usual_thresholds(outcome: Outcome) -> list[float]:
    """Round figures at two thirds, one and one and a half times the overall odds."""
    odds = outcome.total_events / (outcome.subjects - outcome.total_events) * np.array([2 / 3, 1, 1.5])
    return sorted(set(map(_rounded, (odds / (1 + odds)).tolist())))


def _rounded(risk: float) -> float:
    """To whole percents; but near either end, to one digit of the distance from it."""
    if 0.02 <= risk <= 0.98:
        return round(risk, 2)
    return float(f"{risk:.1g}") if risk < 0.5 else 1 - float(f"{1 - risk:.1g}")


@dataclass(frozen=True)
class Classification:
    """Shares of all subjects, at each threshold."""

    thresholds: Array
    found: Array
    missed: Array
    false_alarms: Array
    cleared: Array

    @classmethod
    def of(cls, predictions: Predictions, thresholds: Array) -> Self:
        ranked, outcome = predictions.ranked, predictions.outcome
        first = np.searchsorted(predictions.family.mean(ranked.eta), thresholds * (1 - 1e-11))
        found, alarms = (
            np.append(np.cumsum(each[::-1])[::-1], 0)[first] for each in (ranked.events, ranked.others)
        )
        events, subjects = outcome.total_events, outcome.subjects
        counts = (found, events - found, alarms, subjects - events - alarms)
        return cls(thresholds, *(each / subjects for each in counts))

    @property
    def net_benefit(self) -> Array:
        return self.found - self.false_alarms * self.thresholds / (1 - self.thresholds)

    @property
    @np.errstate(invalid="ignore")  # no predictive value where no one is flagged, or cleared
    def accuracies(self) -> list[Array]:
        """Sensitivity, specificity, and the positive and negative predictive values."""
        pairs = [
            (self.found, self.missed),
            (self.cleared, self.false_alarms),
            (self.found, self.false_alarms),
            (self.cleared, self.missed),
        ]
        return [right / (right + wrong) for right, wrong in pairs]


def accuracy_intervals(predictions: Predictions, threshold: float) -> list[Interval]:
    """In the order of `Classification.accuracies`."""
    event, flagged = predictions.outcome.events, predictions.at_or_above(threshold)
    pairs = [(flagged, event), (1 - flagged, 1 - event), (event, flagged), (1 - event, 1 - flagged)]
    return [predictions.proportion(having, among) for having, among in pairs]
