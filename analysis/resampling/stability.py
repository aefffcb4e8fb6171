"""How far one person's prediction moves across the bootstrap models (Riley and Collins, 2023)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.fitting.learner import Refits, Refitter
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Batch
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.ranking import Ranked


@dataclass
class Movement(Batch):
    predicted: Array
    low: Array  # the 2.5th centile over the models
    high: Array
    error: Array  # the mean absolute difference from the reported prediction
    crossed: Array  # the share of models that put it on the other side of the threshold


@dataclass(frozen=True)
class Stability:
    family: Family
    patterns: Movement
    subjects: Array
    ranked: Ranked

    @classmethod
    def of(cls, refitter: Refitter, refits: Refits, eta: Array, threshold: float, job: Job) -> Self:
        """`eta` is the reported model's, for each covariate pattern."""
        design = refitter.rows.design
        family, subjects = design.family, np.bincount(design.pattern, design.sample.outcome.count)

        def movement(patterns: slice) -> Movement:
            own, others = family.mean(eta[patterns]), family.mean(refitter.predict(refits, patterns))
            low, high = np.quantile(others, [0.025, 0.975], axis=0)
            crossed = (others >= threshold) != (own >= threshold)
            return Movement(own, low, high, np.abs(others - own).mean(axis=0), crossed.mean(axis=0))

        patterns = Movement.joined(job.map(movement, tiles(len(eta), len(refits.models))))
        return cls(family, patterns, subjects, Ranked.of(eta, design.events, subjects))

    def averaged(self, groups: int) -> Movement:
        """Over the subjects in each band of prediction."""
        bands = risk_groups(self.family, self.ranked, groups)
        lines = vars(self.patterns).values()
        return Movement(*(np.bincount(bands.group, self.subjects * line) / bands.size for line in lines))
