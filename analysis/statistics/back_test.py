"""Observed against expected events in each band of prediction, on data that had no part in the fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, holm, hotelling, quadratic
from logitcheck.analysis.statistics.hosmer_lemeshow import RiskGroups, risk_groups
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import GroupingRule


@dataclass(frozen=True)
class BackTest:
    predictions: Predictions
    bands: RiskGroups
    p: Array  # twice the smaller exact tail
    failed: Flags  # after Holm's adjustment

    @classmethod
    def of(cls, predictions: Predictions, groups: int, rule: GroupingRule) -> Self:
        family = predictions.family
        bands = risk_groups(family, predictions.ranked, groups, rule)
        # Events that vary more than independent ones count for correspondingly fewer.
        inflation = predictions.inflation(bands.group)
        observed, expected, size = (each / inflation for each in (bands.observed, bands.expected, bands.size))
        above, below = (
            family.chance_of_at_least(observed, expected, size),
            1 - family.chance_of_at_least(observed + 1, expected, size),
        )
        p = np.minimum(2 * np.minimum(above, below), 1)
        return cls(predictions, bands, p, np.array(holm(p.tolist()), float) < ALPHA)

    def hosmer_lemeshow(self) -> ChiSquare:
        """These rows did not shape the model, so the test loses no degrees of freedom."""
        bands, outcome = self.bands, self.predictions.outcome
        if outcome.cluster is None:
            return bands.hosmer_lemeshow(df_lost=0)
        variance = outcome.variance(outcome.events - self.predictions.expected, bands.group, len(bands.size))
        return hotelling(quadratic(bands.observed - bands.expected, variance), outcome.independent)
