"""Page one's figures: how the whole procedure ranks, and how far it overfits, by repeated cross-validation.

The bootstrap's correction is too hopeful with few events per parameter: on noise it gives an AUC of 0.57.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.fitting.learner import Refitter
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ALPHA, UNKNOWN, Interval, Z, wald
from logitcheck.analysis.resampling.concordance import Concordance
from logitcheck.analysis.resampling.draws import generator_for, stratified_folds
from logitcheck.analysis.statistics.predictions import Predictions

# A model fitted to 90% of a small sample is noticeably worse than the reported one, so those get more folds.
_FOLDS, _FOLDS_WITH_PLENTY, _PLENTY = 20, 10, 1000
_MOST_REPEATS, _EVENTS_IN_ALL, _ROWS_IN_ALL = 10, 1000, 100_000
# To first order the allowance is 1; selection and rare events need the rest.
_ALLOWANCE, _WIDEST = 1.5, 4.0


@dataclass(frozen=True)
class Headline:
    concordance: Interval
    slope: Interval
    predictions: Predictions  # of one repeat: each subject's, from a model that had not seen them
    folds: int
    repeats: int


@dataclass(frozen=True)
class _Scores:
    """Of some folds."""

    concordance: Array
    fold: Integers  # of each prediction
    row: Integers
    eta: Array


def headline(refitter: Refitter, fewest: int, seed: int, job: Job) -> Headline:
    """`fewest` is the events, or the non-events if they are fewer."""
    rows, family = refitter.rows, refitter.rows.design.family
    # A fold of one row holds no pair to rank.
    folds = int(np.clip(rows.units.sum() // 2, 2, _FOLDS if fewest < _PLENTY else _FOLDS_WITH_PLENTY))
    folds = min(folds, max(fewest, 2))
    repeats = int(np.clip(min(_EVENTS_IN_ALL // fewest, _ROWS_IN_ALL // len(rows)), 1, _MOST_REPEATS))
    tested = np.vstack(
        [stratified_folds(rows, folds, generator_for(seed, "headline", each)) for each in range(repeats)]
    )
    blocks = tiles(len(tested), len(rows), at_least=5, cells=2**18)
    scores = job.map(lambda block: _score(refitter, tested, block, job), blocks)
    by_fold, fold, row, eta = (
        np.concatenate(each) for each in zip(*(vars(it).values() for it in scores), strict=True)
    )
    every = Predictions(family, rows.outcome(row, tested[fold, row]), eta)
    first = every[fold < folds] if repeats > 1 else every

    _, slope = first.calibration_line(job)
    value = every.calibration_line(job)[1].value if repeats > 1 else slope.value
    # The usual errors treat the predictions as fixed, but each outcome helped to make the other folds'
    # models. That adds variance in step with the share of the predictions that is noise: 1 − slope.
    noise = 1 - value if np.isfinite(value) else 1
    widening = np.sqrt(np.clip(1 + _ALLOWANCE * noise, 1, _WIDEST))
    error = widening * first.error(first.concordance_influence())
    return Headline(
        concordance=_bounded(family, _pooled(rows, tested, by_fold), error, fewest),
        slope=wald(value, widening * (slope.high - slope.value) / Z),
        predictions=first,
        folds=folds,
        repeats=repeats,
    )


def _score(refitter: Refitter, tested: Integers, block: slice, job: Job) -> _Scores:
    rows, tested = refitter.rows, tested[block]
    fitting, concordance = rows.count - tested, Concordance(rows)
    share = rows.count * rows.size / (rows.count @ rows.size)
    values, etas = [], []
    for lines, eta in refitter.predictions(refitter.refit(fitting, job), job):
        values.append(concordance.of(eta, fitting[lines], held_out=True)[1])
        # A fold with many events leaves a low intercept behind, which would pass for a flat slope.
        eta += refitter.typical_eta - (eta @ share)[:, None]
        etas.append(eta[tested[lines] > 0])
    fold, row = np.nonzero(tested)
    return _Scores(np.concatenate(values), fold + block.start, row, np.concatenate(etas))


def _pooled(rows: Rows, tested: Integers, by_fold: Array) -> float:
    """Over all pairs that share a fold. A row is not its own rival, which matters in a small table."""
    family = rows.design.family
    rivals, chance = family.rivals(rows.events, rows.size), family.as_concordance(0.5)
    pairs = (tested @ rows.events) * (tested @ rivals)
    between_rows = pairs.sum() - tested.sum(axis=0) @ (rows.events * rivals)
    return (
        chance + np.nansum((by_fold - chance) * pairs) / between_rows
        if between_rows > 1e-9 * pairs.sum()
        else np.nan
    )


def _bounded(family: Family, value: float, error: float, fewest: int) -> Interval:
    """On the logit scale, so that the limits stay within what the measure can reach."""
    if not np.isfinite([value, error]).all():
        return Interval(value, np.nan, np.nan) if np.isfinite(value) else UNKNOWN
    low, high = family.concordance_range
    share = float(np.clip((value - low) / (high - low), 0, 1))
    if 1e-9 < share < 1 - 1e-9:
        margin = Z * error / (high - low) / (share * (1 - share))
        limits = expit(logit(share) - margin), expit(logit(share) + margin)
    else:  # as for so many successes out of so many
        least = (ALPHA / 2) ** (1 / fewest)
        limits = (least, 1.0) if share > 0.5 else (0.0, 1 - least)
    return Interval(*(float(family.as_concordance(each)) for each in (share, *limits)))
