"""How far predictions agree with outcomes that had no part in the fit, whichever level is the event."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.numerics.distributions import Interval, holm
from logitcheck.analysis.statistics.back_test import exact_p
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.ranking import share_below

_EDGES = np.array([0.1, 0.3, 0.45])  # from the median: five bands, and a twentieth at either end


def mirrored(predictions: Predictions) -> Predictions:
    """With the other level as the event."""
    outcome = predictions.outcome
    return Predictions(LOGISTIC, replace(outcome, events=1 - outcome.events), -predictions.eta)


@dataclass(frozen=True)
class Balance:
    """Observed over expected, for whichever outcome it is farther from 1.

    Deaths in 5% against a predicted 15% are survival in 95% against 85%, and the first shows the fault.
    """

    ratio: Interval
    of_events: bool

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        found = [cls(predictions.observed_over_expected(), True)]
        if predictions.family is LOGISTIC:
            found.append(cls(mirrored(predictions).observed_over_expected(), False))
        return max(found, key=lambda each: abs(np.log(max(each.ratio.value, 1e-300))))

    @property
    def predicts_too_high(self) -> bool:
        return (self.ratio.value < 1) == self.of_events


@dataclass(frozen=True)
class Stretch:
    """A band of the predictions."""

    predicted: float
    observed: float
    factor: float  # by which the count of either outcome is out, at most
    events: float  # of that outcome: observed or expected, whichever is more
    adjusted_p: float


def stretches(predictions: Predictions) -> list[Stretch]:
    family, ranked = predictions.family, predictions.ranked
    # By distance from the median, so that turning the outcome round gives the same bands.
    from_middle = (share_below(ranked.size) - 0.5).round(12)
    _, band = np.unique(
        np.sign(from_middle) * np.searchsorted(_EDGES, np.abs(from_middle)), return_inverse=True
    )
    size, observed, expected = (
        np.bincount(band, each)
        for each in (ranked.size, ranked.events, ranked.size * family.mean(ranked.eta))
    )
    adjusted = holm(exact_p(predictions, band[ranked.block], observed, expected, size).tolist())
    found = []
    for total, seen, due, p in zip(size, observed, expected, adjusted, strict=True):
        pairs = [(seen, due), (total - seen, total - due)] if family is LOGISTIC else [(seen, due)]
        factor, events = max((max(pair) / max(min(pair), 1e-9), max(pair)) for pair in pairs)
        found.append(Stretch(due / total, seen / total, factor, events, 1.0 if p is None else p))
    return found
