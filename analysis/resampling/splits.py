"""Repeated splits (Arboretti Giancristofaro and Salmaso, 2003): fit on one part, score on both."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.fitting.learner import Refits, Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.resampling.draws import in_blocks, stratified_splits
from logitcheck.analysis.resampling.scores import Scored, Scorer, predictions_for
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.measures import measures_for
from logitcheck.analysis.study.choices import GoodnessOfFit, Study

HOSMER_LEMESHOW_P = "hosmer_lemeshow_p"


def split_scorer(refitter: Refitter) -> Scorer:
    return Scorer(refitter, measures_for(refitter.rows.design.family, "splits"), held_out=True)


def repeated_splits(refitter: Refitter, study: Study, job: Job) -> Scored:
    """The splits depend on the seed and the rows alone, so two learners can be compared pair by pair."""
    rows, options, scorer = refitter.rows, study.splits, split_scorer(refitter)

    def block(generator: np.random.Generator, part: slice) -> Scored:
        fitting = stratified_splits(rows, options.fitting_share, generator, part.stop - part.start)
        scored = scorer.score(refitter.refit(fitting, job), fitting, job)
        if options.hosmer_lemeshow and rows.design.family is LOGISTIC:
            p_values = _hosmer_lemeshow(refitter, scored.refits, fitting, study.goodness_of_fit, job)
            scored.measures[HOSMER_LEMESHOW_P] = p_values
        return scored

    return Scored.joined(in_blocks(block, rows, options.repeats, study.seed, "splits", job))


def _hosmer_lemeshow(
    refitter: Refitter, refits: Refits, fitting: Integers, options: GoodnessOfFit, job: Job
) -> Array:
    rows = refitter.rows

    def p_value(eta: Array, counts: Integers, df_lost: int) -> float | None:
        if not counts.any():
            return None
        ranked = predictions_for(rows, eta, counts).ranked
        return risk_groups(LOGISTIC, ranked, options.groups, options.rule).hosmer_lemeshow(df_lost).p

    # The validation part did not shape the model, so its test loses no degrees of freedom.
    pairs = [
        (p_value(line, counts, 2), p_value(line, rows.count - counts, 0))
        for lines, eta in refitter.predictions(refits, job)
        for line, counts in zip(eta, fitting[lines], strict=True)
    ]
    return np.array(pairs, float).T
