"""Scores of many models at once. Lines are models and columns are cells."""

import numpy as np

from logitcheck.analysis.model.family import Array, Family
from logitcheck.analysis.resampling.cells import Cells

# With this added, every η within the limit has one exponent, so that its last bits are a fixed step.
_SHIFT, _LIMIT = 192.0, 63.0
_FEWEST_BITS = 12  # a step of about 1e-10


class Ranking:
    """Each line sorted once, for any number of weightings.

    NumPy's sort is vectorised and its argsort is not, so each cell's position rides in its η's last bits.
    """

    def __init__(self, eta: Array) -> None:
        lines, cells = eta.shape
        bits = max(_FEWEST_BITS, (cells - 1).bit_length())
        shifted = eta.clip(-_LIMIT, _LIMIT)
        shifted += _SHIFT
        keys = shifted.view(np.int64)
        keys &= -1 << bits
        keys |= np.arange(cells)
        shifted.sort()
        tied = np.flatnonzero(np.diff(keys.ravel()) < 2 << bits)
        tied = tied[tied % cells != cells - 1]
        self._first = tied[np.diff(tied, prepend=-2) > 1]
        self._last = tied[np.diff(tied, append=eta.size + 1) > 1] + 1
        keys &= (1 << bits) - 1
        self._order = keys
        self._flat_order = keys + cells * np.arange(lines)[:, None]

    def sort(self, values: np.ndarray) -> np.ndarray:
        """Values for each cell, or for each line and cell, in the order of each line."""
        return values.take(self._order if values.ndim == 1 else self._flat_order, mode="clip")

    def gini(self, events: np.ndarray, size: np.ndarray) -> tuple[Array, Array]:
        """From sorted totals: the Gini of events against size, and the events per unit of size."""
        through = np.cumsum(size, axis=1)
        doubled = 2.0 * np.vecdot(events, through) - np.vecdot(events, size)
        if self._first.size:
            # Within a run of ties, pairs count one half whichever way the sort left them.
            first, lengths = self._first, self._last - self._first + 1
            places = np.repeat(first - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
            flat, each = through.ravel(), size.ravel()
            middle = np.repeat(flat[first] - each[first] + flat[self._last], lengths)
            change = events.ravel()[places] * (middle - 2 * flat[places] + each[places])
            doubled += np.bincount(places // size.shape[1], change, len(size))
        total_events, total_size = events.sum(axis=1, dtype=events.dtype) * 1.0, through[:, -1] * 1.0
        return quotient(doubled, total_events * total_size) - 1, quotient(total_events, total_size)


class Scorer:
    """Discrimination and fit of predictions on the subjects that a line of counts picks out."""

    def __init__(self, family: Family, cells: Cells) -> None:
        self.family, self.cells = family, cells
        # Whole numbers are summed far faster than floats.
        self._events = cells.events.astype(np.int64) if family.binary else cells.events
        self._saturated = family.saturated(cells.events, cells.size)

    def concordance(self, eta: Array, counts: np.ndarray, rest: bool) -> tuple[Array, Array]:
        """The AUC, or for counts the Gini: on the counted subjects, and on the rest or on everyone."""
        ranking = Ranking(eta)
        own, other = ranking.sort(counts.astype(np.int64)), ranking.sort(self.cells.count)
        if rest:
            other -= own
        events, size = (
            ranking.sort(self._events),
            None if self.family.binary else ranking.sort(self.cells.size),
        )

        def measure(count: np.ndarray) -> Array:
            gini, share = ranking.gini(count * events, count if size is None else count * size)
            return 0.5 + quotient(gini, 2 * (1 - share)) if size is None else gini

        return measure(own), measure(other)

    def deviance_explained(self, eta: Array, *weightings: np.ndarray) -> list[Array]:
        """Against predicting the overall rate of the same subjects."""
        cells, fitted = self.cells, self.family.log_likelihood(self.cells.events, self.cells.size, eta)

        def explained(counts: np.ndarray) -> Array:
            best, size = counts @ self._saturated, counts @ cells.size
            null = self.family.saturated(counts @ cells.events, np.where(size > 0, size, np.nan))
            return 1 - quotient(best - np.vecdot(counts, fitted), best - null)

        return [explained(counts * 1.0) for counts in weightings]


def quotient(above: Array, below: Array) -> Array:
    """NaN marks what cannot be scored, such as an AUC on a part without events."""
    return above / np.where(np.abs(below) > 1e-12, below, np.nan)
