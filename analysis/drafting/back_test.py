"""Observed against expected events in each band of prediction, on data that had no part in the fit."""

import numpy as np
from scipy.special import betainc, gammainc

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.formats import counted
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ALPHA, holm, hotelling, quadratic
from logitcheck.analysis.results import Column, Finding
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.tasks.task import Context


def back_test(context: Context, draft: Draft, predictions: Predictions) -> None:
    family, options, outcome = context.family, context.study.goodness_of_fit, predictions.outcome
    bands = risk_groups(
        family, predictions.ranked, options.groups, options.rule if family.binary else "stata"
    )
    # Events that vary more than independent ones count for correspondingly fewer.
    inflation = predictions.inflation(bands.group)
    p_values = _two_sided(
        family.binary, *(each / inflation for each in (bands.observed, bands.expected, bands.size))
    )
    adjusted = holm(p_values.tolist())
    results = [
        (
            "within chance"
            if p is None or p >= ALPHA
            else "too few predicted"
            if observed > expected
            else "too many predicted"
        )
        for p, observed, expected in zip(adjusted, bands.observed, bands.expected, strict=True)
    ]
    note = "Each p is exact and two-sided; the last column needs p < 0.05 after Holm’s adjustment."
    if family.binary:
        test = bands.hosmer_lemeshow(df_lost=0)
        if outcome.cluster is not None:
            variance = outcome.variance(outcome.events - predictions.expected, bands.group, len(bands.size))
            test = hotelling(quadratic(bands.observed - bands.expected, variance), outcome.independent)
        draft.measure(hosmer_lemeshow=test.chi2, hosmer_lemeshow_df=test.df, hosmer_lemeshow_p=test.p)
        note += f" Hosmer–Lemeshow{', cluster-robust' * (outcome.cluster is not None)}: {test}."
    kind = family.kind
    heads = [
        Column("Predicted from", kind),
        Column("to", kind),
        Column("n" if family.binary else "Exposure", "count" if family.binary else "brief"),
        Column("Observed", "count"),
        Column("Expected", "fixed1"),
        Column("p", "p", "How often chance alone would give a gap this large, in either direction"),
        Column("The gap"),
    ]
    rows = zip(
        bands.lowest,
        bands.highest,
        bands.size,
        bands.observed,
        bands.expected,
        p_values,
        results,
        strict=True,
    )
    draft.table("back_test", "Back-test by band of prediction", heads, rows, note)
    if failed := sum(p is not None and p < ALPHA for p in adjusted):
        text = (
            f"In {failed} of {counted(len(results), 'band')}, observed and expected events differ by more"
            " than chance allows."
        )
        draft.find(
            Finding(
                "back_test", "note", text, "See in the back-test whether the gaps are large enough to matter."
            )
        )


def _two_sided(binary: bool, observed: Array, expected: Array, size: Array) -> Array:
    """Twice the smaller binomial or Poisson tail."""

    def at_least(events: Array) -> Array:
        some = np.maximum(events, 1e-9)
        if not binary:
            return np.where(events > 0, gammainc(some, expected), 1)
        tail = betainc(some, np.maximum(size - events + 1, 1e-9), np.minimum(expected / size, 1))
        return np.where(events > size, 0, np.where(events > 0, tail, 1))

    return np.minimum(2 * np.minimum(at_least(observed), 1 - at_least(observed + 1)), 1)
