"""Subjects, pooled where they are indistinguishable. A resample is a line of counts over these cells."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.job import Job
from logitcheck.analysis.model.design import Design, distinct_rows
from logitcheck.analysis.model.family import Array, Integers


@dataclass(frozen=True)
class Cells:
    """Cells without events come first, so that each stratum is a slice."""

    pattern: Integers
    events: Array  # of one subject
    size: Array
    count: Integers
    of_record: Integers
    patterns: int

    @classmethod
    def of(cls, design: Design, job: Job) -> Self:
        outcome = design.sample.outcome
        keys = [outcome.events > 0, design.pattern, outcome.events, outcome.size]
        cell, example = distinct_rows(keys, len(design.pattern), job)
        count = np.bincount(cell, outcome.count).astype(np.int64)
        return cls(
            design.pattern[example],
            outcome.events[example],
            outcome.size[example],
            count,
            cell,
            len(design.size),
        )

    def __len__(self) -> int:
        return len(self.count)

    @property
    def strata(self) -> list[slice]:
        without = int((self.events == 0).sum())
        return [part for part in (slice(0, without), slice(without, len(self))) if part.start < part.stop]

    def totals(self, weights: np.ndarray) -> tuple[Array, Array]:
        """Events and size by covariate pattern, for each resample."""
        places = (self.pattern + self.patterns * np.arange(len(weights))[:, None]).ravel()
        events, size = (
            np.bincount(places, (weights * each).ravel()).reshape(len(weights), -1)
            for each in (self.events, self.size)
        )
        return events, size
