"""Whether predictions match what happened."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import capitalised, cell, percent
from logitcheck.analysis.job import Job
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.resampling.bootstrap import Binned
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.sections.discrimination import histogram
from logitcheck.analysis.statistics.calibration import calibration_curve
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.tasks.task import Context

_TABULATED = (0.1, 0.5, 0.9)


@dataclass(frozen=True)
class Smooth:
    """Observed against predicted, at some values of the latter."""

    predicted: Array
    apparent: Array
    observed: Array  # corrected for overfitting, where that applies
    low: Array
    high: Array


def build(context: Context, draft: Draft) -> None:
    family, corrected = context.family, not context.study.existing
    found = smooth(context.predictions, context.optimism, context.job)
    if not found:
        draft.lead(
            "The predictions take one value, or split the outcomes completely, so there is no calibration"
            " curve."
        )
        return
    curve, typical = found
    low, _, high = (
        f"{cell(predicted, family.kind)} goes with {cell(observed, family.kind)} observed"
        for predicted, observed in zip(typical.predicted, typical.observed, strict=True)
    )
    draft.lead(
        f"{'After correcting for overfitting, a' if corrected else 'A'} low predicted {family.prediction} of"
        f" {low}, and a high one of {high}."
    )
    draft.measure(
        **{
            f"{kind}_at_{percent(share, 0)[:-1]}": getattr(typical, kind)[at]
            for at, share in enumerate(_TABULATED)
            for kind in ("predicted", "observed")
        }
    )
    draft.chart(
        "calibration",
        f"Calibration curve with its 95% band, and the spread of predicted {family.prediction}s",
        f"Observed against predicted {family.prediction}, around the diagonal of perfect calibration.",
        calibration_plot(context.predictions, curve, corrected),
        _spread(context.predictions, curve),
    )
    kind = family.kind
    heads = [
        Column("Among the predictions"),
        Column("Predicted", kind),
        Column("Observed", kind, "Read from the smooth curve"),
        *limits(kind),
    ]
    places = ["Low (10th centile)", "Middle (median)", "High (90th centile)"]
    rows = zip(places, typical.predicted, typical.observed, typical.low, typical.high, strict=True)
    draft.table("calibration", f"Points on the {'corrected ' * corrected}curve", heads, rows)
    draft.guide(
        "On the diagonal, predictions are right on average. Above it the model predicts too low a"
        f" {family.prediction}, and below it too high. A curve flatter than the diagonal means that"
        " predictions are too extreme."
        + " The apparent curve is close to the diagonal by construction."
        * corrected
    )
    draft.method(
        "Calibration was drawn as a restricted cubic spline of the outcome on the linear predictor"
        + (
            f", corrected for optimism over {context.study.bootstrap.repeats:,} bootstrap draws."
            if corrected
            else "."
        ),
        Reference.HARRELL,
    )


def smooth(predictions: Predictions, optimism: Binned | None, job: Job) -> tuple[Smooth, Smooth] | None:
    """The curve over all but the outermost predictions, and at a low, a middle and a high one."""
    if not (curve := calibration_curve(predictions, job)):
        return None
    family, tally = predictions.family, Tally.of(curve.predictions.eta, curve.predictions.outcome.count)
    eta = np.append(tally.quantiles(_TABULATED), tally.grid(80))
    apparent = observed = eta + curve.gap(eta)
    if optimism:
        drawn, original = (
            curve.gap_of_totals(optimism.centres, *totals, eta, job)
            for totals in zip(optimism.events, optimism.size, strict=True)
        )
        observed = apparent - (drawn - original)
    means = family.mean(
        np.array([eta, apparent, observed, observed - curve.reach(eta), observed + curve.reach(eta)])
    )
    return Smooth(*means[:, len(_TABULATED) :]), Smooth(*means[:, : len(_TABULATED)])


def strays(found: tuple[Smooth, Smooth] | None) -> bool:
    """Judged between the low and the high prediction, since a spline's tails are unsteady."""
    if not found:
        return False
    curve, typical = found
    inside = (typical.predicted[0] <= curve.predicted) & (curve.predicted <= typical.predicted[-1])
    return verdicts.strays(curve.predicted[inside], curve.low[inside], curve.high[inside])


def calibration_plot(predictions: Predictions, curve: Smooth, corrected: bool) -> Curves:
    family, groups = predictions.family, risk_groups(predictions.family, predictions.ranked)
    x, points = (
        curve.predicted.tolist(),
        [(each / groups.size).tolist() for each in (groups.expected, groups.observed)],
    )
    top = 1.08 * max(curve.predicted.max(), curve.observed.max(), *map(max, points))
    top = float(min(top, 1) if family.binary else top)
    band = (np.minimum(each, top).tolist() for each in (curve.low, curve.high))
    series = [
        Series("Corrected" if corrected else "Smooth curve", x, curve.observed.tolist(), "line", *band),
        *([Series("Apparent", x, curve.apparent.tolist())] if corrected else []),
        Series("Groups", points[0], points[1], "points"),
        Series("Ideal", [0, top], [0, top], "reference"),
    ]
    return Curves(series, _axis(family, "predicted", top), _axis(family, "observed", top), square=True)


def _spread(predictions: Predictions, curve: Smooth) -> Curves:
    family, outcome = predictions.family, predictions.outcome
    predicted = family.mean(predictions.eta)
    top = float(min(predicted.max(), 1.5 * curve.predicted.max()))
    bars = histogram(
        "", np.minimum(predicted, top), outcome.count / outcome.subjects, np.linspace(0, top, 31)
    )
    return Curves([bars], _axis(family, "predicted", top), Axis("Share of the sample", scale="percent"))


def _axis(family: Family, adjective: str, top: float) -> Axis:
    return Axis(capitalised(f"{adjective} {family.prediction}"), (0, top), family.axis)
