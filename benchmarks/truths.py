"""Worlds with a known truth, for the simulations of page one. Each can be logistic or Poisson."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.statistics.predictions import Predictions

Random = np.random.Generator


@dataclass(frozen=True)
class World:
    """Every second predictor is binary. Effects fall away from the first, with a joint SD of `signal`."""

    family: str
    predictors: int
    signal: float
    level: float = -1.2  # of η
    extra: Callable[[np.ndarray], np.ndarray] | None = None  # a part of η that a linear model lacks
    dispersion: float = 0  # counts have variance μ + dispersion × μ²
    model: dict[str, Any] = field(default_factory=dict)

    @property
    def keys(self) -> dict[str, Any]:
        return {
            "family": self.family,
            "exposure": "years" if self.family == "poisson" else None,
            **self.model,
        }

    def sample(self, random: Random, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
        """The table, and the true risk or rate of each row."""
        x = random.normal(size=(rows, self.predictors))
        x[:, 1::2] = np.sign(x[:, 1::2])
        effects = 0.8 ** np.arange(self.predictors)
        eta = self.level + self.signal * x @ effects / np.linalg.norm(effects)
        mean = FAMILIES[self.family].mean(eta + self.extra(x) if self.extra else eta)
        frame = pd.DataFrame(x).add_prefix("x")
        if self.family == "logistic":
            return frame.assign(y=1.0 * (random.random(rows) < mean)), mean
        years = random.uniform(0.3, 1.7, rows)
        frailty = random.gamma(1 / self.dispersion, self.dispersion, rows) if self.dispersion else 1
        return frame.assign(y=random.poisson(years * mean * frailty), years=years), mean

    def population(self, eta: np.ndarray, mean: np.ndarray) -> Predictions:
        """Predictions beside exactly the outcomes that the truth leads one to expect."""
        family, ones = FAMILIES[self.family], np.ones(len(eta))
        if self.family == "poisson":
            return Predictions(family, Outcome(np.arange(len(eta)), mean, ones, ones), eta)
        outcome = Outcome(
            np.arange(2 * len(eta)),
            np.repeat([1.0, 0.0], len(eta)),
            np.tile(ones, 2),
            np.append(mean, 1 - mean),
        )
        return Predictions(family, outcome, np.tile(eta, 2))
