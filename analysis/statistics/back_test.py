"""Observed against expected events in each band of prediction, on data that had no part in the fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, holm, hotelling, quadratic
from logitcheck.analysis.statistics.hosmer_lemeshow import RiskGroups, risk_groups
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import GroupingRule


@dataclass(frozen=True)
class BackTest:
    predictions: Predictions
    bands: RiskGroups
    p: Array
    failed: Flags  # after Holm's adjustment

    @classmethod
    def of(cls, predictions: Predictions, groups: int, rule: GroupingRule) -> Self:
        bands = risk_groups(predictions.family, predictions.ranked, groups, rule)
        p = exact_p(predictions, bands.group, bands.observed, bands.expected, bands.size)
        return cls(predictions, bands, p, np.array(holm(p.tolist()), float) < ALPHA)

    def hosmer_lemeshow(self) -> ChiSquare:
        """These rows did not shape the model, so the test loses no degrees of freedom."""
        bands, outcome = self.bands, self.predictions.outcome
        if outcome.cluster is None:
            return bands.hosmer_lemeshow(df_lost=0)
        variance = outcome.variance(outcome.events - self.predictions.expected, bands.group, len(bands.size))
        return hotelling(quadratic(bands.observed - bands.expected, variance), outcome.independent)


def exact_p(
    predictions: Predictions, group: Integers, observed: Array, expected: Array, size: Array
) -> Array:
    """Twice the smaller tail in each group. Events that vary more than independent ones count for fewer."""
    family, inflation = predictions.family, predictions.inflation(group)
    observed, expected, size = (each / inflation for each in (observed, expected, size))
    above = family.chance_of_at_least(observed, expected, size)
    below = 1 - family.chance_of_at_least(observed + 1, expected, size)
    return np.minimum(2 * np.minimum(above, below), 1)
