"""Checks of the model's shape and of its dependence on single rows. Each finding offers its remedy."""

from itertools import starmap
from typing import Any

import numpy as np

from logitcheck.analysis.design.predictors import removal
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.formats import capitalised
from logitcheck.analysis.messages.fit import Diagnostics
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics.diagnostics import (
    TRIAL_KNOTS,
    binned_residuals,
    inflation,
    influence,
    movement_without,
)
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.development import Development, is_regression

HIGH_INFLATION = 10
HIGH_COOK, DECISIVE_COOK = 0.5, 1
_ROWS_SHOWN = 5


def develop(task: Development, draft: Draft) -> None:
    if not task.fit.design.terms:
        draft.lead(Diagnostics.empty())
        return
    draft.lead(_shape(task, draft), _collinearity(task, draft), _influence(task, draft))
    _binned_residuals(task, draft)
    draft.guide(Diagnostics.guide())


def _shape(task: Development, draft: Draft) -> Statement | None:
    variables, tests = task.fit.design.formula.variables, task.misfit.shapes
    if not tests:
        return None
    lines = {each.columns[0]: each for each in task.misfit.departures if each.kind == "curve"}

    def row(name: str, test: ChiSquare) -> list[Any]:
        shape = "straight line" if name in lines else f"spline, {len(variables[name].knots)} knots"
        return [
            variables[name].name,
            shape,
            test.chi2,
            test.df,
            test.p,
            lines[name].adjusted_p if name in lines else "",
        ]

    adjusted = Column("Adjusted p", "p", "By Holm’s method, for the number of straight lines tested")
    draft.table(
        "non_linearity",
        "Tests of non-linearity",
        [Column("Predictor"), Column("Modelled as"), CHI2, DF, P, adjusted],
        starmap(row, tests.items()),
        Diagnostics.how_tested(knots=TRIAL_KNOTS),
    )
    draft.method(Diagnostics.linearity_method())
    if bent := [variables[name].name for name, each in lines.items() if each.is_clear]:
        return Diagnostics.bent(columns=bent)
    if doubtful := [variables[name].name for name, each in lines.items() if each.movement]:
        return Diagnostics.maybe_bent(columns=doubtful)
    return Diagnostics.straight(count=len(lines)) if lines else None


def _collinearity(task: Development, draft: Draft) -> Statement | None:
    formula = task.fit.design.formula
    if len(formula.terms) < 2:
        return None
    found = inflation(task.fit)
    heads = [
        Column("Term"),
        Column(
            "GVIF", "number", "Generalised variance inflation factor; 1 means no overlap with other terms"
        ),
        DF,
        Column("Inflation of the SE", "number", "GVIF^(1 / (2 df)), comparable across terms"),
    ]
    rows = ((formula.title(term), each.gvif, each.df, each.of_error) for term, each in found.items())
    draft.table("gvif", "Collinearity", heads, rows)
    draft.method(Diagnostics.collinearity_method())
    # An interaction overlaps its own predictors by construction, and harmlessly.
    judged = {
        term[0]: each.of_variance for term, each in found.items() if formula.interacting.isdisjoint(term)
    }
    if high := [name for name, value in judged.items() if value > HIGH_INFLATION]:
        columns, factor = list(map(task.sample.name, high)), max(judged.values())
        draft.find(
            Diagnostics.collinear(removal(high[-1]), columns=columns, factor=factor, tolerance=HIGH_INFLATION)
        )
    if formula.interacting:
        return Diagnostics.outside_interactions()
    return Diagnostics.largest_inflation(factor=max(each.gvif for each in found.values()))


def _influence(task: Development, draft: Draft) -> Statement:
    sample, found = task.sample, influence(task.inference)
    worst, largest = found.worst(_ROWS_SHOWN), found.cook.max()
    numbers = sample.columns.index[sample.positions[worst]].tolist()
    draft.record(largest_cook=largest, largest_leverage=found.leverage.max())
    draft.table(
        "influence",
        "The most influential rows",
        [
            Column("Row in the file", "count"),
            Column("Residual", "fixed2", "Pearson’s: observed minus predicted, in standard deviations"),
            Column("Leverage", "brief", "How unusual the row’s predictors are, from 0 to 1"),
            Column("Cook’s distance", "brief", "How far the fit would move without the row"),
        ],
        zip(numbers, found.residual[worst], found.leverage[worst], found.cook[worst], strict=True),
        Diagnostics.one_subject() if sample.outcome.subjects > sample.used.sum() else None,
    )
    if largest > HIGH_COOK:
        remedy = Remedy(f"Leave out row {numbers[0]}", edits.OmitRow(numbers[0]))
        decides = largest > DECISIVE_COOK and movement_without(task.inference, worst[0]).matters
        message = Diagnostics.decisive if decides else Diagnostics.influential
        draft.find(message(remedy, number=numbers[0], cook=largest))
    return Diagnostics.most_influential(number=numbers[0], cook=largest)


def _binned_residuals(task: Development, draft: Draft) -> None:
    bins, prediction = binned_residuals(task.predictions, task.inference.robust), task.family.prediction
    x = bins.predicted.tolist()
    draft.record(bins=len(x), bins_outside=bins.outside)
    series = [
        Series(
            "95% band", x, np.zeros(len(x)).tolist(), "band", (-bins.margin).tolist(), bins.margin.tolist()
        ),
        Series("Bins", x, bins.residual.tolist(), "points"),
    ]
    draft.chart(
        "binned_residuals",
        f"Binned residuals: {bins.outside} of {len(x)} lie outside the 95% band",
        f"Mean residual against predicted {prediction}; {bins.outside} of {len(x)} bins lie outside"
        " the band.",
        Curves(series, Axis(capitalised(f"predicted {prediction}")), Axis("Observed − predicted")),
    )


DIAGNOSTICS = Chapter(
    key="diagnostics",
    title="Diagnostics",
    description="Non-linearity, collinearity, residuals and influential rows",
    position=150,
    develop=develop,
    requires=is_regression,
)
