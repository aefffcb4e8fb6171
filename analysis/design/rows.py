"""Subjects, pooled where they are indistinguishable. A resample is a line of counts over these rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from logitcheck.analysis.design.formula import Values
from logitcheck.analysis.design.matrix import Design, distinct_rows
from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers

# Single precision doubles the speed of resampling. But on fewer rows than this, one swapped pair of ranks
# shows in an AUC's fourth decimal, so there the last steps are in double precision.
FEW_ROWS = 1500


@dataclass(frozen=True)
class Rows:
    """Rows without events come first, so that each stratum is a slice."""

    design: Design
    pattern: Integers
    events: Array  # of one subject
    size: Array
    count: Integers
    of_record: Integers  # the row of each record of the outcome
    cluster: Integers | None

    @classmethod
    def of(cls, design: Design, job: Job) -> Self:
        outcome = design.sample.outcome
        keys = [outcome.events > 0, design.pattern, outcome.events, outcome.size]
        keys += [] if outcome.cluster is None else [outcome.cluster]
        row, example = distinct_rows(keys, len(design.pattern), job)
        count = np.bincount(row, outcome.count).astype(np.int64)
        cluster = None if outcome.cluster is None else outcome.cluster[example]
        return cls(
            design=design,
            pattern=design.pattern[example],
            events=outcome.events[example],
            size=outcome.size[example],
            count=count,
            of_record=row,
            cluster=cluster,
        )

    @cached_property
    def values(self) -> Values:
        """Of each predictor, for each row."""
        return {name: self.design.pattern_values(name)[self.pattern] for name in self.design.values}

    def outcome(self, rows: Integers, counts: Integers) -> Outcome:
        """Of so many subjects from each of these rows."""
        cluster = None if self.cluster is None else np.unique(self.cluster[rows], return_inverse=True)[1]
        return Outcome(rows, self.events[rows], self.size[rows], counts * 1.0, cluster=cluster)

    def __len__(self) -> int:
        return len(self.count)

    @cached_property
    def units(self) -> Integers:
        """What is drawn: the count of each row's subjects, or a 1 for each subject ID."""
        return self.count if self.cluster is None else np.ones(len(self._has_event), np.int64)

    @cached_property
    def strata(self) -> list[slice]:
        """Of the units: those without an event, then those with."""
        without = int((~self._has_event).sum())
        return [
            part for part in (slice(0, without), slice(without, len(self.units))) if part.start < part.stop
        ]

    def from_units(self, drawn: Integers) -> Integers:
        """Counts over the rows. All the rows of a subject ID go together."""
        return drawn if self.cluster is None else drawn.take(self._unit, axis=1) * self.count

    @cached_property
    def _has_event(self) -> Flags:
        return self.events > 0 if self.cluster is None else np.bincount(self.cluster, self.events) > 0

    @cached_property
    def _unit(self) -> Integers:
        return np.argsort(np.argsort(self._has_event, kind="stable"))[self.cluster]

    def totals(self, weights: np.ndarray) -> tuple[Array, Array]:
        """Events and size by covariate pattern, for each resample."""
        places = (self.pattern + len(self.design.size) * np.arange(len(weights))[:, None]).ravel()
        events, size = (
            np.bincount(places, (weights * each).ravel()).reshape(len(weights), -1)
            for each in (self.events, self.size)
        )
        return events, size
