"""The two exponential families, with their canonical links and all else in which they differ.

Data are `events` out of a `size`, which is subjects for the logistic family and exposure for Poisson.
Either way the log-likelihood is events × η − size × cumulant(η), so one fitter serves both.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np
from scipy.special import betainc, gammainc, gammaln, logit, xlogy

from logitcheck.analysis.formats import Kind
from logitcheck.analysis.numerics.arrays import Array

# exp overflows a little beyond this, and nothing that far out changes a fit.
_LARGEST_EXPONENT = 300.0


class Family(ABC):
    key: str  # in a study
    name: str  # this and the next three are for sentences
    ratio: str
    prediction: str
    scale: str
    kind: Kind  # how a prediction is written
    axis: Literal["percent", "linear"]
    ceiling: float  # of a prediction
    concordance: str  # the key of its measure of ranking
    concordance_range: tuple[float, float]
    can_be_overdispersed: bool  # one subject's variance is not fixed by its mean
    # Firth's penalty is as if each unit of leverage brought half an event and this much size.
    firth_size: float
    evidence_noun: str | None  # what `evidence` counts, where that is not subjects
    fewest_in_level: float  # of what `evidence` counts; with less, a level's effect is known only roughly
    spare_subjects: int  # beyond the parameters, without which a fit is sure to be separated

    @abstractmethod
    def link(self, mean: Array) -> Array: ...

    @abstractmethod
    def cumulant(self, eta: Array, mean: Array) -> Array: ...

    @abstractmethod
    def mean(self, eta: Array) -> Array: ...

    @abstractmethod
    def variance(self, mean: Array) -> Array: ...

    @abstractmethod
    def skew(self, mean: Array) -> Array:
        """The slope of the log variance in η, which Firth's penalty needs."""

    @abstractmethod
    def mean_in_place(self, minus_eta: Array) -> Array:
        """The mean with no guard against overflow and no copies: the inner loop of resampling."""

    @abstractmethod
    def saturated(self, events: Array, size: Array) -> Array:
        """The log-likelihood of each row when it is predicted by its own outcome."""

    @abstractmethod
    def constant(self, events: Array, size: Array) -> Array:
        """The part of one subject's log-likelihood that no parameter touches."""

    @abstractmethod
    def non_events(self, events: Array, size: Array) -> Array: ...

    @abstractmethod
    def rivals(self, events: Array, size: Array) -> Array:
        """What events should outrank."""

    @abstractmethod
    def evidence(self, events: Array, size: Array) -> Array:
        """What there must be enough of to estimate an effect."""

    @abstractmethod
    def determines(self, values: np.ndarray, events: Array) -> bool:
        """Whether a column is the subjects' outcome under another name."""

    @abstractmethod
    def chance_of_at_least(self, events: Array, expected: Array, size: Array) -> Array:
        """The exact upper tail. Counts that have been discounted need not be whole."""

    def as_concordance(self, share: Any) -> Any:
        """From the share of pairs in which the event outranks its rival."""
        low, high = self.concordance_range
        return low + (high - low) * share

    def rarer(self, events: Any, size: Any) -> Array:
        """The events, or the non-events if they are fewer. These limit what data can show."""
        return np.minimum(events, self.non_events(events, size))

    def unbounded_direction(self, events: Array, size: Array) -> Array:
        """+1 or −1 where a row's likelihood keeps growing as η goes that way, otherwise 0."""
        return (self.non_events(events, size) == 0) * 1.0 - (events == 0)

    def log_likelihood(self, events: Array, size: Array, eta: Array) -> Array:
        return events * eta - size * self.cumulant(eta, self.mean(eta))

    def deviance(self, events: Array, size: Array, eta: Array) -> Array:
        return 2 * np.maximum(self.saturated(events, size) - self.log_likelihood(events, size, eta), 0)


class Logistic(Family):
    key, name, ratio, prediction, scale = "logistic", "logistic", "odds ratio", "risk", "log odds"
    kind, axis, ceiling = "percent", "percent", 1.0
    concordance, concordance_range = "auc", (0, 1)
    can_be_overdispersed = False
    firth_size, spare_subjects = 1.0, 1
    evidence_noun, fewest_in_level = None, 10

    def link(self, mean: Array) -> Array:
        return logit(mean)

    def cumulant(self, eta: Array, mean: Array) -> Array:
        return np.maximum(eta, -_LARGEST_EXPONENT) - np.log(mean)

    def mean(self, eta: Array) -> Array:
        return 1 / (1 + np.exp(np.minimum(-eta, _LARGEST_EXPONENT)))

    def variance(self, mean: Array) -> Array:
        return mean * (1 - mean)

    def skew(self, mean: Array) -> Array:
        return 1 - 2 * mean

    def mean_in_place(self, minus_eta: Array) -> Array:
        np.exp(minus_eta, out=minus_eta)
        minus_eta += 1
        return np.divide(1, minus_eta, out=minus_eta)

    def saturated(self, events: Array, size: Array) -> Array:
        return xlogy(events, events / size) + xlogy(size - events, 1 - events / size)

    def constant(self, events: Array, size: Array) -> Array:
        return np.zeros(len(events))

    def non_events(self, events: Array, size: Array) -> Array:
        return size - events

    rivals = non_events

    def evidence(self, events: Array, size: Array) -> Array:
        return size

    def determines(self, values: np.ndarray, events: Array) -> bool:
        without, with_event = values[[events.argmin(), events.argmax()]]
        return without != with_event and np.array_equal(values, np.where(events, with_event, without))

    def chance_of_at_least(self, events: Array, expected: Array, size: Array) -> Array:
        shapes = np.maximum(events, 1e-9), np.maximum(size - events + 1, 1e-9)
        tail = betainc(*shapes, np.minimum(expected / size, 1))
        return np.where(events > size, 0, np.where(events > 0, tail, 1))


class Poisson(Family):
    key, name, ratio, prediction, scale = "poisson", "Poisson", "rate ratio", "rate", "log rate"
    kind, axis, ceiling = "brief", "linear", np.inf
    concordance, concordance_range = "gini", (-1, 1)
    can_be_overdispersed = True
    firth_size, spare_subjects = 0.0, 0
    evidence_noun, fewest_in_level = "event", 5

    def link(self, mean: Array) -> Array:
        return np.log(mean)

    def cumulant(self, eta: Array, mean: Array) -> Array:
        return mean

    def mean(self, eta: Array) -> Array:
        return np.exp(np.clip(eta, -_LARGEST_EXPONENT, _LARGEST_EXPONENT))

    def variance(self, mean: Array) -> Array:
        return mean

    def skew(self, mean: Array) -> Array:
        return np.ones_like(mean)

    def mean_in_place(self, minus_eta: Array) -> Array:
        return np.divide(1, np.exp(minus_eta, out=minus_eta), out=minus_eta)

    def saturated(self, events: Array, size: Array) -> Array:
        return xlogy(events, events / size) - events

    def constant(self, events: Array, size: Array) -> Array:
        return xlogy(events, size) - gammaln(events + 1)

    def non_events(self, events: Array, size: Array) -> Array:
        """Time at risk never runs out of moments without an event."""
        return np.broadcast_to(np.inf, np.shape(events))

    def rivals(self, events: Array, size: Array) -> Array:
        return size

    def evidence(self, events: Array, size: Array) -> Array:
        return events

    def determines(self, values: np.ndarray, events: Array) -> bool:
        return np.array_equal(values, events)

    def chance_of_at_least(self, events: Array, expected: Array, size: Array) -> Array:
        return np.where(events > 0, gammainc(np.maximum(events, 1e-9), expected), 1)


LOGISTIC, POISSON = Logistic(), Poisson()
FAMILIES: dict[str, Family] = {family.key: family for family in (LOGISTIC, POISSON)}
