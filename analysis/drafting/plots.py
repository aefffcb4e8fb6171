"""The plots that several sections draw."""

import numpy as np
from msgspec.structs import replace

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.drafting.draft import Picture
from logitcheck.analysis.formats import capitalised
from logitcheck.analysis.resampling.curves import Calibration, CurveOptimism
from logitcheck.analysis.results import Axis, Curves, Series
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.thresholds import Classification


def histogram(title: str, values: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> Series:
    heights, _ = np.histogram(values, edges, weights=weights)
    return Series(title, ((edges[1:] + edges[:-1]) / 2).tolist(), heights.tolist(), "histogram")


def prediction_axis(family: Family, adjective: str, top: float) -> Axis:
    return Axis(capitalised(f"{adjective} {family.prediction}"), (0, top), family.axis)


def calibration_plot(predictions: Predictions, calibration: Calibration) -> Curves:
    family, curve = predictions.family, calibration.curve
    groups = risk_groups(family, predictions.ranked)
    x = curve.predicted.tolist()
    predicted, observed = ((each / groups.size).tolist() for each in (groups.expected, groups.observed))
    top = float(min(1.08 * max(*x, curve.observed.max(), *predicted, *observed), family.ceiling))
    band = (np.minimum(each, top).tolist() for each in (curve.low, curve.high))
    series = [
        Series(
            "Corrected" if calibration.corrected else "Smooth curve",
            x,
            curve.observed.tolist(),
            "line",
            *band,
        )
    ]
    if calibration.corrected:
        series.append(Series("Apparent", x, curve.apparent.tolist()))
    series += [
        Series("Groups", predicted, observed, "points"),
        Series("Ideal", [0, top], [0, top], "reference"),
    ]
    axes = prediction_axis(family, "predicted", top), prediction_axis(family, "observed", top)
    return Curves(series, *axes, square=True)


def calibration_picture(predictions: Predictions, calibration: Calibration) -> Picture:
    """Without what was measured on the rows fitted, which lies on the diagonal however bad the model."""
    plot = calibration_plot(predictions, calibration)
    curve, *_, groups, ideal = plot.series
    shown = [replace(curve, label="This model"), replace(ideal, label="Perfect")]
    if calibration.corrected:
        return Picture(replace(plot, series=shown), "how right its predictions are")
    return Picture(
        replace(plot, series=[*shown, replace(groups, label="")]), "how right its predictions were"
    )


def decision_plot(
    predictions: Predictions, thresholds: list[float], optimism: CurveOptimism | None, action: str
) -> Curves:
    grid = np.linspace(0, min(max(2 * thresholds[-1], 0.02), (3 + thresholds[-1]) / 4), 81)[1:]
    overall, x = predictions.outcome.total_events / predictions.outcome.subjects, grid.tolist()
    shares = Classification.of(predictions, grid)
    model = shares.net_benefit
    if optimism:  # where all or none are flagged, the model is a plain rule that owes nothing to overfitting
        chooses = (shares.found + shares.false_alarms > 0) & (shares.missed + shares.cleared > 0)
        model = np.minimum(model - chooses * optimism.of_net_benefit(grid), overall)
    series = [
        Series("Model, corrected" if optimism else "Model", x, model.tolist()),
        Series(capitalised(f"{action} all"), x, np.maximum((overall - grid) / (1 - grid), -overall).tolist()),
        Series(capitalised(f"{action} none"), [0, x[-1]], [0, 0], "reference"),
    ]
    return Curves(
        series,
        Axis("Threshold", (0, x[-1]), "percent"),
        Axis("Net benefit", (-0.15 * overall, 1.05 * overall)),
    )
