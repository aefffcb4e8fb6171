"""Harrell's bootstrap: develop the model on each draw, and score it there and on the original data."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.fitting.engine.procedure import Models
from logitcheck.analysis.fitting.engine.refitter import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.resampling.draws import block_length, in_blocks, with_replacement
from logitcheck.analysis.resampling.splits import Scored
from logitcheck.analysis.study.choices import Study

_BINS, _REACH = 2000, 10.0  # around the full model's average η


def bootstrap(refitter: Refitter, study: Study, job: Job) -> Scored:
    cells, job = refitter.cells, refitter.sharing(job)

    def block(generator: np.random.Generator, part: slice) -> Scored:
        counts = with_replacement(cells, generator, part.stop - part.start)
        return score_models(refitter, refitter.refit(counts, job), counts, job)

    return Scored.joined(
        in_blocks(block, study.bootstrap.repeats, block_length(cells), study.seed, "bootstrap", job)
    )


def score_models(refitter: Refitter, models: Models, counts: Integers, job: Job) -> Scored:
    """Each on the draw that it was fitted to, and on the original data."""
    scored, scorer = Scored(models, {}), refitter.scorer
    for lines, eta in refitter.predictions(models, job):
        scored.record(
            "auc" if scorer.family.binary else "gini",
            lines,
            scorer.concordance(eta, counts[lines], rest=False),
        )
        for name, both in refitter.recalibrator.measures(
            eta, counts[lines], models.firth[lines], job
        ).items():
            scored.record(name, lines, both)
        if not scorer.family.binary:
            scored.record(
                "deviance_explained", lines, scorer.deviance_explained(eta, counts[lines], scorer.cells.count)
            )
    return scored


@dataclass(frozen=True)
class Binned:
    """Outcomes in fine bins of the bootstrap models' η, averaged over the draws.

    Each array has two lines: on the draws, and on the original data. Their difference is the optimism.
    """

    centres: Array
    events: Array
    size: Array

    def net_benefit_optimism(self, thresholds: Array, etas: Array) -> Array:
        tops = self.centres + _REACH / _BINS
        events, size = (
            np.interp(etas, tops, (gap := each[0] - each[1]).sum() - np.cumsum(gap))
            for each in (self.events, self.size)
        )
        return (events - thresholds * size) / (1 - thresholds) / self.size[1].sum()


def binned_optimism(refitter: Refitter, models: Models, study: Study, job: Job) -> Binned:
    """Draws the bootstrap's resamples again from its seed, which costs less than keeping them."""
    cells, lowest, width = refitter.cells, refitter.start[0] - _REACH, 2 * _REACH / _BINS
    amounts = np.array([cells.events, cells.size])

    def block(generator: np.random.Generator, part: slice) -> Array:
        counts, totals = with_replacement(cells, generator, part.stop - part.start), np.zeros((2, 2, _BINS))
        for lines, eta in refitter.predictions(models[part], job):
            bins = ((eta - lowest) / width).clip(0, _BINS - 1).astype(np.intp).ravel()
            for total, amount in zip(totals, amounts, strict=True):
                total[0] += np.bincount(bins, (counts[lines] * amount).ravel(), _BINS)
                total[1] += np.bincount(bins, np.tile(cells.count * amount, len(eta)), _BINS)
        return totals

    repeats = study.bootstrap.repeats
    events, size = (
        np.sum(in_blocks(block, repeats, block_length(cells), study.seed, "bootstrap", job), axis=0) / repeats
    )
    return Binned(lowest + width * (np.arange(_BINS) + 0.5), events, size)
