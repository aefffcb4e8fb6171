"""Scores many models at once, each on the rows that it was fitted to and on those that test it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.fitting.learner import Refits, Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers, quotient
from logitcheck.analysis.resampling.concordance import Concordance
from logitcheck.analysis.resampling.recalibration import Recalibrator
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures.calibration import SLOPE
from logitcheck.analysis.statistics.measures.overall import DEVIANCE_EXPLAINED, R2
from logitcheck.analysis.statistics.predictions import Predictions


@dataclass(frozen=True)
class Scored:
    refits: Refits
    measures: dict[str, Array]  # each is 2 × resamples: on the rows fitted, then on the rows tested

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        measures = {key: np.hstack([part.measures[key] for part in parts]) for key in parts[0].measures}
        return cls(Refits.joined([part.refits for part in parts]), measures)


class Scorer:
    """The usual measures have a batched form. Any other is computed as it is declared, model by model."""

    def __init__(self, refitter: Refitter, measures: Sequence[Measure], held_out: bool) -> None:
        """A model is tested on the subjects `held_out` of its fit, or else on everyone."""
        self._refitter, self._measures, self._held_out = refitter, measures, held_out
        self._rows, self._family = refitter.rows, refitter.rows.design.family
        self._concordance = Concordance(self._rows)
        wants_line = SLOPE in measures and not held_out
        self._recalibrator = Recalibrator(self._rows, errors=R2 in measures) if wants_line else None

    def score(self, refits: Refits, counts: Integers, job: Job) -> Scored:
        scores = {measure.key: np.empty((2, len(counts))) for measure in self._measures}
        for lines, eta in self._refitter.predictions(refits, job):
            batched = self._batched(eta, counts[lines], refits.calibrated[lines], job)
            for measure in self._measures:
                both = batched.get(measure.key) or self._one_by_one(measure, eta, counts[lines], job)
                scores[measure.key][:, lines] = both
        return Scored(refits, scores)

    def _tested(self, counts: Integers) -> Integers:
        return self._rows.count - counts if self._held_out else self._rows.count

    def _batched(
        self, eta: Array, counts: Integers, calibrated: Flags, job: Job
    ) -> dict[str, Sequence[Array]]:
        found: dict[str, Sequence[Array]] = {
            self._family.concordance: self._concordance.of(eta, counts, self._held_out)
        }
        if self._recalibrator:
            found |= self._recalibrator.measures(eta, counts, calibrated, job)
        if DEVIANCE_EXPLAINED in self._measures:
            found[DEVIANCE_EXPLAINED.key] = self._deviance_explained(eta, counts, self._tested(counts))
        return found

    def _one_by_one(self, measure: Measure, eta: Array, counts: Integers, job: Job) -> list[list[float]]:
        def value(line: Array, part: Integers) -> float:
            job.check()
            predictions = predictions_for(self._rows, line, part)
            return measure.of(predictions, job).value if predictions.fewest else np.nan

        parts = counts, np.broadcast_to(self._tested(counts), counts.shape)
        return [list(map(value, eta, part)) for part in parts]

    @cached_property
    def _saturated(self) -> Array:
        return self._family.saturated(self._rows.events, self._rows.size)

    def _deviance_explained(self, eta: Array, *parts: Integers) -> list[Array]:
        rows = self._rows
        fitted = self._family.log_likelihood(rows.events, rows.size, eta)

        def explained(counts: Array) -> Array:
            best, size = counts @ self._saturated, counts @ rows.size
            null = self._family.saturated(counts @ rows.events, np.where(size > 0, size, np.nan))
            return 1 - quotient(best - np.vecdot(counts, fitted), best - null)

        return [explained(counts * 1.0) for counts in parts]


def predictions_for(rows: Rows, eta: Array, counts: Integers) -> Predictions:
    """One model's, for the subjects that one line of counts picks out."""
    some = np.flatnonzero(counts)
    return Predictions(rows.design.family, rows.outcome(some, counts[some]), eta[some])
