"""Curves of the prediction against each numeric predictor, with the others held at typical values."""

import numpy as np
from msgspec.structs import replace

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.formats import capitalised, label, listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.results import Axis, Curves, Series

_PER_CHART = 6
_MOST_LINES = 4
_POINTS = 50


def effect_curves(inference: Inference, draft: Draft, job: Job) -> None:
    design = inference.fit.design
    variables, count, full = design.formula.variables, design.sample.outcome.count, inference.full.fit.design
    candidates = list(full.formula.variables)
    tallies = dict(
        zip(candidates, job.map(lambda name: Tally.of(full.values[name], count), candidates), strict=True)
    )
    continuous = [
        name
        for name in candidates
        if not full.formula.variables[name].levels and len(tallies[name].values) > 2
    ]
    numbers = [name for name in continuous if name in variables]
    # A table cannot show splines or interactions, so they come first; every spline is drawn.
    bent = [name for name in numbers if variables[name].knots]
    interacting = [name for name in numbers if _partners(design, name)]
    shown = list(dict.fromkeys([*bent, *interacting, *numbers]))[: max(len(bent), _PER_CHART)]
    typical = {
        name: tally.values[tally.counts.argmax()] if name not in continuous else tally.quantiles(0.5)
        for name, tally in tallies.items()
    }
    some = f" for {len(shown)} of the {len(numbers)} numeric predictors" if len(shown) < len(numbers) else ""
    band = "the full model’s 95% band" if inference.before_selection else "its 95% band"
    for first in range(0, len(shown), _PER_CHART):
        names = shown[first : first + _PER_CHART]
        plots = [_curves(inference, name, tallies, typical) for name in names]
        draft.chart(
            f"effects_{first // _PER_CHART + 1}",
            f"Predicted {design.family.prediction} with {band}{some}; other predictors are at their "
            "median or commonest value",
            f"Curves of the predicted {design.family.prediction} against"
            f" {listed(variables[name].name for name in names)}.",
            *_on_one_scale(plots, design.family.ceiling),
        )


def _on_one_scale(plots: list[Curves], ceiling: float) -> list[Curves]:
    """So that a weak effect looks weak. A band may run off the top, where it would flatten every line."""
    series = [each for plot in plots for each in plot.series]
    top = 1.05 * min(max(max(each.high or ()) for each in series), 2 * max(max(each.y) for each in series))
    limits = (0, min(top, ceiling))
    return [replace(plot, y=replace(plot.y, limits=limits)) for plot in plots]


def _partners(design: Design, name: str) -> list[str]:
    return [other for term in design.terms if name in term for other in term if other != name]


def _curves(
    inference: Inference, name: str, tallies: dict[str, Tally], typical: dict[str, np.ndarray]
) -> Curves:
    design, full = inference.fit.design, inference.full
    family, variables = design.family, design.formula.variables
    grid = tallies[name].grid(_POINTS)
    settings: dict[str, dict[str, float]] = {"": {}}
    if partners := _partners(design, name):
        partner, tally = variables[partners[0]], tallies[partners[0]]
        few = partner.levels or len(tally.values) <= _MOST_LINES
        commonest = np.sort(tally.values[np.argsort(-tally.counts, kind="stable")[:_MOST_LINES]])
        settings = {
            f"{partner.name} = {partner.levels[value] if partner.levels else label(value)}": {
                partners[0]: value
            }
            for value in (commonest if few else tally.ranked(tally.counts.sum() * np.array([0.25, 0.75])))
        }
    series = []
    for title, setting in settings.items():
        values = {other: np.full(_POINTS, value) for other, value in (typical | setting).items()} | {
            name: grid
        }
        eta = design.coordinates(values, _POINTS) @ inference.fit.predicting_theta
        rows = full.fit.design.coordinates(values, _POINTS)
        centre, margin = rows @ full.fit.predicting_theta, full.multiplier * full.errors(rows)
        middle, lower, upper = (
            family.mean(each).tolist() for each in (eta, centre - margin, centre + margin)
        )
        series.append(Series(title, grid.tolist(), middle, "line", lower, upper))
    y = Axis(capitalised(family.prediction), scale=family.axis)
    return Curves(series, Axis(variables[name].name_with_unit), y)
