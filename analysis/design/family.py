"""Exponential families with their canonical link.

Data are `events` out of a `size`, which is subjects for the logistic family and exposure for Poisson.
Either way the log-likelihood is events × η − size × cumulant(η), so one fitter serves both.
"""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np
from scipy.special import logit, xlogy

from logitcheck.analysis.formats import Kind
from logitcheck.analysis.numerics.arrays import Array

# exp overflows a little beyond this, and nothing that far out changes a fit.
_LARGEST_EXPONENT = 300.0


class Family(ABC):
    binary: bool
    name: str
    ratio: str
    prediction: str
    scale: str
    concordance: str  # the measure of ranking
    kind: Kind  # how a prediction is written
    axis: Literal["percent", "linear"]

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
    def pull(self, events: Array, size: Array) -> Array:
        """+1 or −1 where a row's likelihood keeps growing as η goes that way, otherwise 0."""

    def log_likelihood(self, events: Array, size: Array, eta: Array) -> Array:
        return events * eta - size * self.cumulant(eta, self.mean(eta))

    def deviance(self, events: Array, size: Array, eta: Array) -> Array:
        return 2 * np.maximum(self.saturated(events, size) - self.log_likelihood(events, size, eta), 0)


class Logistic(Family):
    binary, name, ratio, prediction, scale = True, "logistic", "odds ratio", "risk", "log odds"
    concordance, kind, axis = "AUC", "percent", "percent"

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

    def pull(self, events: Array, size: Array) -> Array:
        return (events == size) * 1.0 - (events == 0)


class Poisson(Family):
    binary, name, ratio, prediction, scale = False, "Poisson", "rate ratio", "rate", "log rate"
    concordance, kind, axis = "Gini", "brief", "linear"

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

    def pull(self, events: Array, size: Array) -> Array:
        return -1.0 * (events == 0)


FAMILIES: dict[str, Family] = {"logistic": Logistic(), "poisson": Poisson()}
