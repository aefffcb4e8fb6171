"""Scores of many models at once. Lines are models and columns are cells."""

from functools import cached_property

import numpy as np

from logitcheck.analysis.design.cells import Cells
from logitcheck.analysis.design.family import Family
from logitcheck.analysis.numerics.arrays import Array, Integers

# With this added, every η within the limit has one exponent, so that its last bits are a fixed step.
_SHIFT, _LIMIT = 192.0, 63.0
_FEWEST_BITS = 12  # a step of about 1e-10


class Ranking:
    """Each line sorted once, for any number of weightings. Cells from `first_event` on have events.

    NumPy's sort is vectorised and its argsort is not, so each cell's position rides in its η's last bits.
    """

    def __init__(self, eta: Array, first_event: int) -> None:
        lines, cells = eta.shape
        bits = max(_FEWEST_BITS, (cells - 1).bit_length())
        shifted = eta + _SHIFT
        shifted.clip(_SHIFT - _LIMIT, _SHIFT + _LIMIT, out=shifted)
        keys = shifted.view(np.int64)
        keys &= -1 << bits
        keys |= np.arange(cells)
        shifted.sort()
        tied = np.flatnonzero(np.diff(keys.ravel()) < 2 << bits)
        keys &= (1 << bits) - 1
        # From here on, places count through all the lines.
        self._starts = cells * np.arange(lines + 1)
        places = np.flatnonzero(keys >= first_event)
        keys += self._starts[:-1, None]
        self._order, self._events = keys.ravel(), keys.take(places, mode="clip").reshape(lines, -1)
        self._ties = _runs_around(places, tied[tied % cells != cells - 1])

    def at_events(self, values: np.ndarray) -> Array:
        """Values for each line and cell, or for each cell, at the cells with events in each line's order."""
        cells = self._events if values.ndim == 2 else self._events - self._starts[:-1, None]
        return values.take(cells, mode="clip").astype(float)

    def below(self, size: np.ndarray | None) -> tuple[Array, Array]:
        """The size ranked below each cell with events, ties counting one half, and each line's total.

        None stands for a size of 1 in every cell.
        """
        (first, after), starts = self._ties, self._starts
        if size is not None:
            sums = np.zeros(len(self._order) + 1, np.result_type(size, np.int64))
            sums[1:] = np.broadcast_to(size, (len(self._events), starts[1])).take(self._order, mode="clip")
            np.cumsum(sums, out=sums)
            first, after, starts = (sums.take(places, mode="clip") for places in (first, after, starts))
        return (first + after).reshape(self._events.shape) / 2 - starts[:-1, None], np.diff(starts) * 1.0


def _runs_around(places: Integers, tied: Integers) -> tuple[Integers, Integers]:
    """Where the run of ties around each place begins and ends. `tied` are the places that equal the next."""
    first, after = places.copy(), places + 1
    if tied.size:
        begins, ends = tied[np.diff(tied, prepend=-2) > 1], tied[np.diff(tied, append=tied[-1] + 2) > 1] + 2
        low = np.searchsorted(places, begins)
        inside = np.searchsorted(places, ends) - low
        members = np.repeat(low - np.cumsum(inside) + inside, inside) + np.arange(inside.sum())
        first[members], after[members] = np.repeat(begins, inside), np.repeat(ends, inside)
    return first, after


class Scorer:
    """Discrimination and fit of predictions on the subjects that a line of counts picks out."""

    def __init__(self, family: Family, cells: Cells) -> None:
        self.family, self.cells = family, cells
        self._first_event = int((cells.events == 0).sum())
        # Whole numbers are summed far faster than floats, and ones need no summing.
        self._size = None if (cells.size == 1).all() else cells.size
        everyone = self._sized(cells.count)
        self._everyone = None if (everyone == 1).all() else everyone

    def _sized(self, counts: Integers) -> np.ndarray:
        return counts if self._size is None else counts * self._size

    def concordance(self, eta: Array, counts: Integers, rest: bool) -> tuple[Array, Array]:
        """The AUC, or for counts the Gini: on the counted subjects, and on the rest or on everyone."""
        ranking = Ranking(eta, self._first_event)
        each = 1 if self.family.binary else ranking.at_events(self.cells.events)
        own = each * ranking.at_events(counts), *ranking.below(self._sized(counts))
        other = each * ranking.at_events(self.cells.count), *ranking.below(self._everyone)
        if rest:
            for whole, part in zip(other, own, strict=True):
                whole -= part
        return self._measure(*own), self._measure(*other)

    def _measure(self, events: Array, below: Array, size: Array) -> Array:
        total, outranked = events.sum(axis=1), np.vecdot(events, below)
        if self.family.binary:  # pairs of two events drop out
            return quotient(outranked - total**2 / 2, total * (size - total))
        return 2 * quotient(outranked, total * size) - 1

    @cached_property
    def _saturated(self) -> Array:
        return self.family.saturated(self.cells.events, self.cells.size)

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
