"""A measure of predictions, with all that a table or a verdict needs to know about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.statistics.predictions import Predictions

# "unseen" is any table of performance on rows that had no part in the fit: folds, sites and new data.
Use = Literal["splits", "bootstrap", "unseen"]


@dataclass(frozen=True, kw_only=True)
class Measure:
    key: str  # in the JSON
    name: str  # as it stands in a sentence
    estimate: Callable[[Predictions, Job], Interval | float]
    uses: tuple[Use, ...] = ("splits", "bootstrap", "unseen")
    families: tuple[str, ...] = tuple(FAMILIES)
    range: tuple[float, float] = (-np.inf, np.inf)
    ideal: float | None = None
    chance: float | None = None  # its value for predictions that say nothing
    useful: float | None = None  # the least that is worth having
    position: int = 100

    def of(self, predictions: Predictions, job: Job) -> Interval:
        """Its limits are NaN if it has no interval."""
        found = self.estimate(predictions, job)
        return found if isinstance(found, Interval) else Interval(float(found), np.nan, np.nan)
