"""How well predictions rank: the ROC curve, the AUC, and the Lorenz curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.numerics.arrays import Array, Integers

# Linear predictors this close differ only by rounding error.
TIED = 1e-10


@dataclass(frozen=True)
class Ranked:
    """Totals for each block of tied predictions, from the lowest to the highest."""

    eta: Array
    events: Array
    size: Array
    block: Integers  # of each row given

    @classmethod
    def of(cls, eta: Array, events: Array, size: Array) -> Self:
        order = np.argsort(eta)
        opens = np.diff(eta[order], prepend=-np.inf) > TIED
        block = np.empty(len(eta), int)
        block[order] = np.cumsum(opens) - 1
        return cls(eta[order[opens]], np.bincount(block, events), np.bincount(block, size), block)

    @property
    def others(self) -> Array:
        return self.size - self.events

    def concordance(self, family: Family) -> float:
        """The AUC; or the Gini, twice the area between the diagonal and the Lorenz curve."""
        outranked = share_below(family.rivals(self.events, self.size))
        return float(family.as_concordance(self.events @ outranked / self.events.sum()))

    def lorenz(self) -> tuple[Array, Array]:
        return _cumulative_share(self.size), _cumulative_share(self.events)

    def precision_recall(self) -> tuple[Array, Array]:
        """Recall, and the precision that goes with it, from the highest threshold down."""
        from sklearn.metrics import precision_recall_curve  # slow to import

        counts = np.column_stack([self.others, self.events])
        block, event = np.nonzero(counts)
        precision, recall, _ = precision_recall_curve(
            event, block, sample_weight=counts[block, event], pos_label=1
        )
        return recall[-2::-1], precision[-2::-1]

    def roc(self) -> tuple[Array, Array]:
        return _cumulative_share(self.others[::-1]), _cumulative_share(self.events[::-1])


def share_below(counts: Array) -> Array:
    """Ties count one half."""
    return (np.cumsum(counts) - counts / 2) / counts.sum()


def _cumulative_share(counts: Array) -> Array:
    return np.cumsum(np.append(0, counts)) / counts.sum()


def thinned(x: Array, y: Array, most: int = 400) -> tuple[list[float], list[float]]:
    """A long curve, cut to points evenly spaced along it, so that reports stay small."""
    if len(x) > most:
        travelled = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
        kept = np.searchsorted(travelled, np.linspace(0, travelled[-1], most))
        # Both ends of a long straight stretch must stay, or the line would cut its corner.
        kept = np.unique(np.append(kept, kept[np.diff(kept, append=-1) == 0] - 1).clip(0, len(x) - 1))
        x, y = x[kept], y[kept]
    return x.tolist(), y.tolist()
