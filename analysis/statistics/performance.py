"""Every measure of a set of predictions, as it appears wherever a model meets unseen rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.statistics.agreement import Balance
from logitcheck.analysis.statistics.measures import measures_for
from logitcheck.analysis.statistics.measures.calibration import CALIBRATION_SLOPE, OBSERVED_OVER_EXPECTED
from logitcheck.analysis.statistics.predictions import Predictions


@dataclass(frozen=True)
class Performance:
    family: Family
    measures: dict[str, Interval]
    subjects: int
    events: int
    fewest: int
    balance: Balance
    spread: float  # the SD of η

    @classmethod
    def of(cls, predictions: Predictions, job: Job) -> Self:
        family, outcome = predictions.family, predictions.outcome
        measures = {each.key: each.of(predictions, job) for each in measures_for(family, "unseen")}
        spread = float(np.sqrt(np.cov(predictions.eta, aweights=outcome.count * outcome.size, ddof=0)))
        events = round(outcome.total_events)
        return cls(
            family, measures, outcome.subjects, events, predictions.fewest, Balance.of(predictions), spread
        )

    @property
    def concordance(self) -> Interval:
        return self.measures[self.family.concordance]

    @property
    def slope(self) -> Interval:
        return self.measures[CALIBRATION_SLOPE.key]

    @property
    def ratio(self) -> Interval:
        return self.measures[OBSERVED_OVER_EXPECTED.key]
