"""How far a change to the model would move its predictions, and whether that is far enough to matter."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.numerics.arrays import Array

# It matters if the odds or rate of such a share of the sample, or of its events, changes by such a factor.
MATTERS = ((0.10, 1.2), (0.02, 2.0))
# A change counts only if it is also this large beside the overall risk or rate, or 2.5 points of risk.
LEAST_CHANGE, ENOUGH_POINTS = 0.10, 0.025


@dataclass(frozen=True)
class Movement:
    """In the tenth of the sample that would move most."""

    difference: float  # in risk or rate, on average
    factor: float  # in odds or rate
    matters: bool

    @classmethod
    def of(cls, fit: Fit, change: Array, by_events: bool = True) -> Self:
        """`change` is that in η, for each covariate pattern."""
        design, family = fit.design, fit.design.family
        difference, share = np.abs(family.mean(fit.eta + change) - fit.mean), design.size / design.size.sum()
        overall = family.rarer(design.events.sum(), design.size.sum()) / design.size.sum()
        counts = difference >= min(LEAST_CHANGE * overall, ENOUGH_POINTS * family.ceiling)
        # The variance is the expected count, or for risks much the same whichever outcome is the event.
        events = share * family.variance(fit.mean)
        weights = [share, events / events.sum()] if by_events else [share]
        matters = any(
            weight @ (counts & (np.abs(change) >= np.log(factor))) >= least
            for least, factor in MATTERS
            for weight in weights
        )
        order = np.argsort(-difference)
        tenth = np.diff(np.minimum(np.cumsum(share[order]), 0.1), prepend=0) / 0.1
        factor = np.exp(tenth @ np.abs(change[order]).clip(0, 5))
        return cls(float(tenth @ difference[order]), float(factor), matters)
