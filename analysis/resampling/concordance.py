"""The AUC or Gini of many models at once. Lines are models, and columns are rows of data."""

import numpy as np

from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.numerics.arrays import Array, Integers, quotient

# With this added, every η within the limit has one exponent, so that its last bits are a fixed step.
_SHIFT, _LIMIT = 192.0, 63.0
_FEWEST_BITS = 12  # a step of about 1e-10


class Ranking:
    """Each line sorted once, for any number of weightings. Rows from `first_event` on have events.

    NumPy's sort is vectorised and its argsort is not, so each row's position rides in its η's last bits.
    """

    def __init__(self, eta: Array, first_event: int) -> None:
        lines, rows = eta.shape
        bits = max(_FEWEST_BITS, (rows - 1).bit_length())
        shifted = eta + _SHIFT
        shifted.clip(_SHIFT - _LIMIT, _SHIFT + _LIMIT, out=shifted)
        keys = shifted.view(np.int64)
        keys &= -1 << bits  # positive floats sort as their bits do, so the order survives
        keys |= np.arange(rows)
        shifted.sort()
        # Neighbours within a step of each other tie, even where rounding put them on either side of one.
        tied = np.flatnonzero(np.diff(keys.ravel()) < 2 << bits)
        keys &= (1 << bits) - 1
        # From here on, places count through all the lines.
        self._starts = rows * np.arange(lines + 1)
        places = np.flatnonzero(keys >= first_event)
        keys += self._starts[:-1, None]
        self._order, self._events = keys.ravel(), keys.take(places, mode="clip").reshape(lines, -1)
        self._ties = _runs_around(places, tied[tied % rows != rows - 1])

    def at_events(self, values: np.ndarray) -> Array:
        """Values for each line and row, or for each row, at the rows with events in each line's order."""
        rows = self._events if values.ndim == 2 else self._events - self._starts[:-1, None]
        return values.take(rows, mode="clip").astype(float)

    def below(self, size: np.ndarray | None) -> tuple[Array, Array]:
        """The size ranked below each row with events, ties counting one half, and each line's total.

        None stands for a size of 1 in every row.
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


class Concordance:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._family = rows, rows.design.family
        self._first_event = int((rows.events == 0).sum())
        # Whole numbers are summed far faster than floats, and ones need no summing.
        self._events = None if rows.events.max() == 1 and not (rows.events % 1).any() else rows.events
        self._size = None if (rows.size == 1).all() else rows.size
        everyone = self._sized(rows.count)
        self._everyone = None if (everyone == 1).all() else everyone

    def of(self, eta: Array, counts: Integers, held_out: bool) -> tuple[Array, Array]:
        """On the counted subjects; and on those held out, or else on everyone."""
        ranking = Ranking(eta, self._first_event)
        each = 1 if self._events is None else ranking.at_events(self._events)
        own = each * ranking.at_events(counts), *ranking.below(self._sized(counts))
        other = each * ranking.at_events(self._rows.count), *ranking.below(self._everyone)
        if held_out:  # all three are sums over subjects, so the rest's are a difference
            for whole, part in zip(other, own, strict=True):
                whole -= part
        return self._measure(*own), self._measure(*other)

    def _sized(self, counts: Integers) -> np.ndarray:
        return counts if self._size is None else counts * self._size

    def _measure(self, events: Array, below: Array, size: Array) -> Array:
        total = events.sum(axis=1)
        rivals = self._family.rivals(total, size)
        # Where events are not their own rivals, they outrank half of one another whatever the order.
        outranked = np.vecdot(events, below) - total * (size - rivals) / 2
        return self._family.as_concordance(quotient(outranked, total * rivals))
