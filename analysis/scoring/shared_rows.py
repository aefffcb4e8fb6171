"""How many of a file's rows are among a model's own, beyond those that coincide by chance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import bdtrc, ndtr

from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.scoring.row_keys import Keys, Lines, distinct, joined

_MOST_LINES = 50_000
# Rows from elsewhere may crowd where the model's own are this many times denser than on average.
_CROWDING = 3
# A pattern that the model misses can make a stranger's outcome this many times likelier than a decoy's.
_MISFIT = 1.5
_NEIGHBOURS = np.array([-5, -2, -1, 1, 2, 5])


@dataclass(frozen=True)
class Evidence:
    share: float = 0.0  # of the subjects
    p: float = 1.0  # of so many matches among strangers


@dataclass(frozen=True)
class Register:
    """Says whether a row is one of the model's own, though not always truly."""

    marks: Callable[[Keys], Flags]
    chance: float  # that a stranger from the same population is just like one of the rows
    if_absent: float = 0.0  # how often it says yes
    if_present: float = 1.0

    def presence(self, marked: Flags) -> Array:
        """On average 1 for rows that are there, and 0 for others."""
        return (marked - self.if_absent) / (self.if_present - self.if_absent)

    @property
    def highest_chance(self) -> float:
        return 1 - (1 - self.chance) ** _CROWDING

    @property
    def noise(self) -> float:
        return float(np.sqrt(self.if_absent * (1 - self.if_absent)) / (self.if_present - self.if_absent))


class Lookup:
    """Each line is looked up as it is, and as decoys: with the outcomes of lines of about the same risk."""

    def __init__(self, register: Register, lines: Lines, eta: Array, keys: Keys, covered: Flags) -> None:
        chosen = np.flatnonzero(covered)
        present = distinct(joined(keys[chosen], lines.events[chosen]))
        chosen = _by_risk(lines, eta, chosen[:: max(1, ceil(len(chosen) / _MOST_LINES))])
        events, places = lines.events[chosen], np.arange(len(chosen))
        borrowed = events[(places + _NEIGHBOURS[:, None]).clip(0, len(chosen) - 1)]
        self._register, self._keys, self._subjects = register, keys[chosen], lines.subjects[chosen]
        self._rows = joined(self._keys, events)
        decoys = np.array([joined(self._keys, each) for each in borrowed])
        self._marked = register.marks(self._rows)
        self._decoys = register.presence(register.marks(decoys.ravel())).reshape(decoys.shape)
        self._differs = borrowed != events
        self._invented = ~_among(present, decoys.ravel()).reshape(decoys.shape)

    def of_rows(self) -> Evidence:
        """More rows are found than chance gives."""
        register, first = self._register, ~pd.Index(self._rows).duplicated()
        if not first.any() or register.chance >= 1:
            return Evidence()
        found = float(np.average(register.presence(self._marked), weights=self._subjects))
        if self._agree_by_design(found):
            return Evidence()
        by_chance = register.if_absent + register.highest_chance * (register.if_present - register.if_absent)
        p = bdtrc(self._marked[first].sum() - 1, first.sum(), by_chance)
        return Evidence((found - register.chance) / (1 - register.chance), float(p))

    def of_outcomes(self) -> Evidence:
        """Rows are found more often than their decoys. That holds however the other columns came to agree."""
        own, decoys = self._register.presence(self._marked) * self._differs, self._decoys * self._differs
        leads = self._by_key((own - decoys).mean(axis=0))
        if not leads.any() or own.sum() < _MISFIT * decoys.sum():
            return Evidence()
        p = ndtr(-leads.sum() / np.linalg.norm(leads))
        return Evidence(float((own - decoys).sum() / self._differs.sum()), float(p))

    def _agree_by_design(self, found: float) -> bool:
        """Where the same doses or sites are observed again, many rows are found only with another outcome."""
        register = self._register
        # Noise also hides rows that are there, and a subject's other rows would then pass for decoys.
        missed = (self._invented if register.noise else self._differs) & ~self._marked
        tries = self._by_key(missed.mean(axis=0))
        excess = ((self._decoys - register.highest_chance) * missed).mean(axis=0).sum()
        return bool(excess > max(found / 8 * tries.sum(), 2 * register.noise * np.linalg.norm(tries)))

    def _by_key(self, amounts: Array) -> Array:
        return np.bincount(pd.factorize(self._keys)[0], amounts)


def exact_register(lines: Lines, keys: Keys) -> Register:
    rows = joined(keys, lines.events)
    return Register(partial(_among, distinct(rows)), lines.chance(rows))


def _among(ordered: Keys, asked: Keys) -> Flags:
    return ordered[np.searchsorted(ordered, asked).clip(max=len(ordered) - 1)] == asked


def _by_risk(lines: Lines, eta: Array, chosen: Integers) -> Integers:
    """Ties stay in the file's order, so that a file sorted by its outcome has no decoys to speak of."""
    size = lines.size[chosen]
    expected = lines.sample.family.mean(eta[lines.record[chosen]]) * size
    return chosen[np.lexsort([expected, size] if lines.sample.study.model.trials else [expected])]
