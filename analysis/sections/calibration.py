"""Whether predictions match what happened."""

import numpy as np

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.plots import (
    calibration_picture,
    calibration_plot,
    histogram,
    prediction_axis,
)
from logitcheck.analysis.messages.performance import Calibration
from logitcheck.analysis.narrative.assessment import overfitting
from logitcheck.analysis.resampling.curves import TABULATED, Smooth
from logitcheck.analysis.results import Axis, Column, Curves
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Task, bootstrap_options

_PLACES = ["Low (10th centile)", "Middle (median)", "High (90th centile)"]


def develop(task: Development, draft: Draft) -> None:
    _write(task, draft)
    draft.record(slope_cross_validated=task.headline.slope)
    draft.find(overfitting(task))


def _write(task: Task, draft: Draft) -> None:
    family, found = task.family, task.calibration
    if not found:
        draft.lead(Calibration.no_curve())
        return
    typical, points = found.typical, []
    for share, predicted, observed in zip(TABULATED, typical.predicted, typical.observed, strict=True):
        draft.record(
            **{f"predicted_at_{100 * share:.0f}": predicted, f"observed_at_{100 * share:.0f}": observed}
        )
        points.append(Calibration.point(predicted=predicted, observed=observed))
    draft.lead(Calibration.lead(low=points[0], high=points[-1]))
    draft.chart(
        "calibration",
        f"Calibration curve with its 95% band, and the spread of predicted {family.prediction}s",
        f"Observed against predicted {family.prediction}, around the diagonal of perfect calibration.",
        calibration_plot(task.predictions, found),
        _spread(task.predictions, found.curve),
    )
    draft.pictures["calibration"] = calibration_picture(task.predictions, found)
    heads = [
        Column("Among the predictions"),
        Column("Predicted", family.kind),
        Column("Observed", family.kind, "Read from the smooth curve"),
        *limits(family.kind),
    ]
    rows = zip(_PLACES, typical.predicted, typical.observed, typical.low, typical.high, strict=True)
    title = "Points on the corrected curve" if found.corrected else "Points on the curve"
    draft.table("calibration", title, heads, rows)
    draft.guide(Calibration.guide(), Calibration.by_construction())
    draft.method(Calibration.methods(draws=task.study.bootstrap.repeats))


def _spread(predictions: Predictions, curve: Smooth) -> Curves:
    family, outcome = predictions.family, predictions.outcome
    predicted = family.mean(predictions.eta)
    top = float(min(predicted.max(), 1.5 * curve.predicted.max()))
    bars = histogram(
        "", np.minimum(predicted, top), outcome.count / outcome.subjects, np.linspace(0, top, 31)
    )
    return Curves(
        [bars], prediction_axis(family, "predicted", top), Axis("Share of the sample", scale="percent")
    )


CALIBRATION = Chapter(
    key="calibration",
    title="Calibration",
    description="Whether predictions match what happened",
    position=100,
    develop=develop,
    validate=_write,
    options=bootstrap_options,
    effort=lambda study: 15,
    tripod=("12e, 23a",),
)
