"""Predictions for rows that had no part in the fit: by fold, by site or by date."""

from dataclasses import dataclass, replace

import numpy as np

from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.fitting.learner import Refits, Refitter
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.resampling.draws import generator_for, stratified_folds
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import CrossValidation


@dataclass(frozen=True)
class HeldOut:
    refits: Refits
    part: Integers  # which model made each prediction
    predictions: Predictions

    def of_part(self, part: int) -> Predictions:
        return self.predictions[self.part == part]


def predict_held_out(refitter: Refitter, fitting: Integers, tested: Integers, job: Job) -> HeldOut:
    """Both are lines of counts over the rows, one for each model."""
    refits, rows = refitter.refit(fitting, job), refitter.rows
    part, row = np.nonzero(tested)
    eta = np.concatenate([eta[tested[lines] > 0] for lines, eta in refitter.predictions(refits, job)])
    return HeldOut(refits, part, Predictions(rows.design.family, rows.outcome(row, tested[part, row]), eta))


@dataclass(frozen=True)
class Folds:
    refits: Refits
    concordances: Array  # of each fold
    performance: Performance  # averaged over the repeats


def cross_validate(refitter: Refitter, options: CrossValidation, seed: int, job: Job) -> Folds:
    rows = refitter.rows

    def repeat(number: int) -> tuple[Refits, list[float], Performance]:
        tested = stratified_folds(rows, options.folds, generator_for(seed, "folds", number))
        held = predict_held_out(refitter, rows.count - tested, tested, job)
        each = [held.of_part(fold).concordance_value() for fold in range(options.folds)]
        return held.refits, each, Performance.of(held.predictions, job)

    refits, by_fold, pooled = zip(*job.map(repeat, range(options.repeats)), strict=True)
    measures = {
        key: Interval(*np.mean([[*each.measures[key]] for each in pooled], axis=0))
        for key in pooled[0].measures
    }
    # Pooling the folds mixes models with different intercepts, which biases ranking downwards.
    values, key = np.concatenate(by_fold), rows.design.family.concordance
    if np.isfinite(values).any():
        shifted = measures[key].shifted(np.nanmean(values) - measures[key].value)
        measures[key] = Interval(*np.clip([*shifted], *rows.design.family.concordance_range))
    return Folds(Refits.joined(refits), values, replace(pooled[0], measures=measures))


def leave_sites_out(refitter: Refitter, site: Integers, job: Job) -> dict[int, Performance]:
    """`site` is a number for each record."""
    rows, present = refitter.rows, np.unique(site)

    def left_out(part: slice) -> list[Performance]:
        tested = counts_of(rows, site == present[part, None])
        held = predict_held_out(refitter, rows.count - tested, tested, job)
        return [Performance.of(held.of_part(index), job) for index in range(len(tested))]

    found = [each for part in job.map(left_out, tiles(len(present), len(site))) for each in part]
    return dict(zip(present.tolist(), found, strict=True))


def counts_of(rows: Rows, chosen: Flags) -> Integers:
    """From lines of flags over the records to lines of counts over the rows."""
    count = rows.design.sample.outcome.count
    return np.array([np.bincount(rows.of_record, count * line) for line in chosen]).astype(np.int64)
