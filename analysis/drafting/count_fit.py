"""Goodness of fit for a Poisson model: dispersion, and actual against expected events."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcheck.analysis.design.groups import groups_of
from logitcheck.analysis.drafting.draft import DF, Draft, P, limits
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.fitting.dispersion import TOLERATED_RATIO, ratio_limits
from logitcheck.analysis.fitting.regression import standard_errors
from logitcheck.analysis.formats import counted, fixed, number, p_value
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare
from logitcheck.analysis.numerics.matrices import gram
from logitcheck.analysis.results import Axis, Column, Curves, Finding, Series
from logitcheck.analysis.statistics.fit_tests import pearson, well_replicated
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.tasks.task import Context

_MOST_FACTORS = 12


def build(context: Context, draft: Draft) -> None:
    fit, outcome, found = context.fit, context.sample.outcome, context.inference.dispersion
    deviance = ChiSquare(fit.deviance, outcome.subjects - fit.parameters)
    squares = pearson(context.family, outcome.events, outcome.size, fit.mean[fit.design.pattern])
    chi2 = ChiSquare(float(outcome.count @ squares), deviance.df)
    draft.measure(
        deviance=deviance.chi2, pearson=chi2.chi2, df=deviance.df, deviance_explained=fit.deviance_explained
    )
    if not found:
        draft.lead(
            "With one parameter for each row the model is saturated: it reproduces every count, so no test of"
            " fit can say anything."
        )
        return
    replicated = well_replicated(fit.expected, deviance.df, outcome.count) and not context.inference.clustered
    draft.measure(
        dispersion=chi2.chi2 / chi2.df, variance_ratio=found.ratio.factor, cameron_trivedi_z=found.z
    )
    why_not = "rows not independent" if context.inference.clustered else "counts too small"
    draft.lead(
        f"The counts vary {fixed(found.shown.factor)} times as much around the model as Poisson counts would "
        f"({p_value(found.shown.p)}). "
        + (
            f"Expected counts are large enough for the deviance test: {deviance}."
            if replicated
            else f"The deviance and Pearson tests do not apply ({why_not}), so compare actual with expected."
        )
    )
    if not found.shown.matters:
        slight = "The excess variation is too slight to matter"
        opening = slight if min(found.ratio.p, found.weighted.p) < ALPHA else "No overdispersion was found"
        text = f"{opening} (tolerance: a variance ratio of {TOLERATED_RATIO}, Logitcheck’s own)."
        draft.find(Finding("overdispersion", "no_concern", text))
    if replicated and deviance.rejects and not found.shown.matters:
        text = f"The counts depart from the model’s by more than chance would allow (deviance {deviance})."
        draft.find(Finding("lack_of_fit", "note", text, "See where actual and expected events differ."))
    draft.table(
        "fit_tests",
        "Goodness of fit and dispersion",
        [Column("Measure"), Column("Value", "fixed4"), DF, P],
        [
            ["Deviance", deviance.chi2, deviance.df, deviance.p if replicated else why_not],
            ["Pearson χ²", chi2.chi2, chi2.df, chi2.p if replicated else why_not],
            ["Deviance / df", deviance.chi2 / deviance.df, "", ""],
            ["Dispersion: Pearson χ² / df", chi2.chi2 / chi2.df, "", ""],
            ["Variance ratio: Σ(actual − expected)² / Σ expected", found.ratio.factor, "", ""],
            ["Cameron and Trivedi z", found.z, "", found.ratio.p],
            [
                "Dispersion, with tiny expected counts weighted down",
                found.weighted.factor,
                "",
                found.weighted.p,
            ],
            ["Deviance explained", fit.deviance_explained, "", ""],
        ],
    )
    _by_band(context, draft)
    _by_factor(context, draft)
    _errors(context, draft, chi2.chi2 / chi2.df)
    draft.guide(
        "Actual / expected should be near 1 in every band. For a category that is in the model it is 1 by"
        " construction. Variation well above Poisson’s means missing predictors or events that come in"
        " clusters."
    )
    draft.method(
        "Overdispersion was judged by Cameron and Trivedi’s test with the variance ratio, and by a weighted"
        " Pearson statistic.",
        Reference.CAMERON,
    )


def _heads(context: Context) -> list[Column]:
    return [
        Column("Exposure" if context.study.model.exposure else "Rows", "brief"),
        Column("Actual", "count", "Events observed"),
        Column("Expected", "fixed1", "Events that the model predicts"),
        Column("Actual / expected", "fixed3", "Above 1 where the model predicts too few"),
        *limits(),
    ]


def _cells(context: Context, group: Integers, size: Array, actual: Array, expected: Array) -> list[Array]:
    inflation = context.predictions.inflation(group) if context.inference.robust else 1.0
    return [size, actual, expected, actual / expected, *ratio_limits(actual, expected, inflation)]


def _by_band(context: Context, draft: Draft) -> None:
    bands = risk_groups(context.family, context.ranked, context.study.goodness_of_fit.groups)
    cells = _cells(context, bands.group, bands.size, bands.observed, bands.expected)
    names = [
        f"{number(low, 3)} to {number(high, 3)}"
        for low, high in zip(bands.lowest, bands.highest, strict=True)
    ]
    title = f"Actual against expected events in {counted(len(names), 'band')} of predicted rate"
    draft.table("bands", title, [Column("Predicted rate"), *_heads(context)], zip(names, *cells, strict=True))
    predicted = bands.expected / bands.size
    observed, low, high = ((each * predicted).tolist() for each in cells[3:])
    ends = [float(predicted.min()), float(predicted.max())]
    series = [
        Series("Bands", predicted.tolist(), observed, "points", low, high),
        Series("Agreement", ends, ends, "reference"),
    ]
    plot = Curves(series, Axis("Expected rate"), Axis("Actual rate"))
    draft.chart("observed_expected", "Actual against expected rate in each band", f"{title}.", plot)


def _by_factor(context: Context, draft: Draft) -> None:
    outcome, predictors = context.sample.outcome, context.study.model.predictors

    def rows(name: str) -> Iterator[list[Any]]:
        titles, group = groups_of(context.sample.column(name), outcome.count, most=4)
        totals = (
            np.bincount(group, outcome.count * each)
            for each in (outcome.size, outcome.events, context.fit.expected)
        )
        for title, *cells in zip(titles, *_cells(context, group, *totals), strict=True):
            yield [f"{context.sample.name(name)}: {title}", *cells]

    draft.table(
        "factors",
        "Actual against expected events by predictor",
        [Column("Predictor"), *_heads(context)],
        (row for name in predictors[:_MOST_FACTORS] for row in rows(name)),
        f"The first {_MOST_FACTORS} predictors are shown." * (len(predictors) > _MOST_FACTORS),
    )


def _errors(context: Context, draft: Draft, pearson_dispersion: float) -> None:
    fit, design, outcome = context.fit, context.design, context.sample.outcome
    squares = np.bincount(design.pattern, outcome.count * (outcome.events - fit.expected) ** 2)
    sandwich = fit.covariance @ gram(design.basis.x, squares, context.job) @ fit.covariance
    plain, white = (
        standard_errors(design.basis.to_coefficients, each) for each in (fit.covariance, sandwich)
    )
    heads = {
        "Poisson": "Assumes that the variance equals the mean",
        "Quasi-Poisson": "Scaled by Pearson’s dispersion",
        "Sandwich (HC0)": "Assumes nothing about the variance, but is unsteady for rare levels",
    }
    draft.table(
        "standard_errors",
        "Standard errors of the coefficients as other programs give them",
        [Column("Term"), *(Column(title, "number", meaning) for title, meaning in heads.items())],
        zip(design.column_names, plain, plain * np.sqrt(pearson_dispersion), white, strict=True),
    )
