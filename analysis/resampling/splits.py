"""Repeated splits (Arboretti Giancristofaro and Salmaso, 2003): fit on one part, score on both."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcheck.analysis.fitting.engine.procedure import Models
from logitcheck.analysis.fitting.engine.refitter import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.resampling.draws import block_length, in_blocks, stratified_splits
from logitcheck.analysis.resampling.scores import Scorer
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.ranking import Ranked
from logitcheck.analysis.study.choices import Study


@dataclass(frozen=True)
class Scored:
    models: Models
    measures: dict[str, Array]  # each is 2 × resamples: on the rows fitted, then on the rows tested

    def record(self, name: str, lines: slice, both: Any) -> None:
        self.measures.setdefault(name, np.empty((2, len(self.models.theta))))[:, lines] = both

    @classmethod
    def joined(cls, parts: list["Scored"]) -> "Scored":
        measures = {name: np.hstack([part.measures[name] for part in parts]) for name in parts[0].measures}
        return cls(Models.joined([part.models for part in parts]), measures)


def repeated_splits(refitter: Refitter, study: Study, job: Job) -> Scored:
    """The splits depend on the seed and the cells alone, so two procedures can be compared pair by pair."""
    cells, options, job = refitter.cells, study.splits, refitter.sharing(job)

    def block(generator: np.random.Generator, part: slice) -> Scored:
        fitting = stratified_splits(cells, options.fitting_share, generator, part.stop - part.start)
        return score_splits(refitter, fitting, study, job)

    return Scored.joined(in_blocks(block, options.repeats, block_length(cells), study.seed, "splits", job))


def score_splits(refitter: Refitter, fitting: Integers, study: Study, job: Job) -> Scored:
    scored, scorer = Scored(refitter.refit(fitting, job), {}), refitter.scorer
    binary = scorer.family.binary
    for lines, eta in refitter.predictions(scored.models, job):
        scored.record("auc" if binary else "gini", lines, scorer.concordance(eta, fitting[lines], rest=True))
        if binary and not study.splits.hosmer_lemeshow:
            continue
        parts = fitting[lines], refitter.cells.count - fitting[lines]
        if binary:
            # The validation part did not shape the model, so its test loses no degrees of freedom.
            p_values = [
                _hosmer_lemeshow(scorer, eta, part, study, lost)
                for part, lost in zip(parts, (2, 0), strict=True)
            ]
            scored.record("hosmer_lemeshow_p", lines, p_values)
        else:
            scored.record("deviance_explained", lines, scorer.deviance_explained(eta, *parts))
    return scored


def _hosmer_lemeshow(scorer: Scorer, eta: Array, counts: Integers, study: Study, df_lost: int) -> Array:
    options, p_values = study.goodness_of_fit, np.full(len(eta), np.nan)
    for line in np.flatnonzero(counts.any(axis=1)):
        some = counts[line] > 0
        size = counts[line, some] * 1.0
        ranked = Ranked.of(eta[line, some], size * scorer.cells.events[some], size)
        p_values[line] = (
            risk_groups(scorer.family, ranked, options.groups, options.rule).hosmer_lemeshow(df_lost).p
        )
    return p_values
