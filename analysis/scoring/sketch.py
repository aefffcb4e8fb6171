"""What a model file keeps of its rows: too noisy to tell of one, and enough to recognise a few dozen.

Each row sets one bit, and then every bit is flipped at random (Warner's randomised response). So a bit
changes the odds that someone was in the data by a factor of 7/3 at most, and two bits change the odds
of their outcome by the square of that.
"""

from hashlib import shake_256
from typing import Annotated, Self

import numpy as np
from msgspec import Meta

from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.results import Plain
from logitcheck.analysis.scoring.row_keys import SIZE, Cell, Keys, Lines, distinct, joined, telling_cells

FLIPPED = 0.3
_BITS = 2**17
_MOST_ROWS = _BITS // 4

Share = Annotated[float, Meta(ge=0, le=1)]


class Sketch(Plain, frozen=True):
    cells: list[Cell]
    kept: Share  # of long data, only the rows whose key lies in this first part of its range
    chance: Share  # that a stranger is just like one of the rows
    eta_of_events: float  # its mean, which with the file's other totals marks the whole sample
    bits: Annotated[bytes, Meta(min_length=_BITS // 8, max_length=_BITS // 8)]

    @classmethod
    def of(cls, lines: Lines, eta: Array) -> Self:
        """The model's own predictors make the key if they can, since any file that it meets has those."""
        own = list(lines.values)
        cells = telling_cells(lines, own, [*own, SIZE], [*own, SIZE, *lines.others])
        keys = lines.keys(cells)
        rows = joined(keys, lines.events)
        kept = min(1.0, _MOST_ROWS / len(distinct(rows)))
        stored = np.sort(rows[_among_first(keys, kept)])
        bits = np.zeros(_BITS, bool)
        bits[stored % _BITS] = True
        # The rows are the secret. The seed would be none, and would give fresh noise to average away.
        noise = shake_256(stored.astype("<u8").tobytes()).digest(2 * _BITS)
        bits ^= np.frombuffer(noise, "<u2") < FLIPPED * 2**16
        outcome = lines.sample.outcome
        eta_of_events = float(np.average(eta, weights=outcome.count * outcome.events))
        return cls(cells, kept, round(lines.chance(rows), 3), eta_of_events, np.packbits(bits).tobytes())

    @property
    def flags(self) -> Flags:
        return np.unpackbits(np.frombuffer(self.bits, np.uint8)).astype(bool)

    @property
    def is_usable(self) -> bool:
        return all(cell.width > 0 for cell in self.cells) and bool(self.flags.mean() < 1 - FLIPPED)

    def covers(self, keys: Keys) -> Flags:
        return _among_first(keys, self.kept)

    def marks(self, rows: Keys) -> Flags:
        return self.flags[rows % _BITS]


def _among_first(keys: Keys, share: float) -> Flags:
    return keys <= share * 2.0**64
