"""Goodness of fit for a Poisson model: dispersion, and actual against expected events."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcheck.analysis.design.groups import groups_of
from logitcheck.analysis.drafting.draft import DF, Draft, P, limits
from logitcheck.analysis.fitting.auxiliary import standard_errors
from logitcheck.analysis.fitting.dispersion import TOLERATED_RATIO, ratio_limits
from logitcheck.analysis.formats import counted, number
from logitcheck.analysis.messages.fit import CountFit
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ALPHA
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics.goodness_of_fit import Discrepancy, white_errors
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.tasks.development import Development

_MOST_FACTORS = 12


def write(task: Development, draft: Draft) -> None:
    fit, found, discrepancy = task.fit, task.inference.dispersion, Discrepancy.by_subject(task.inference)
    deviance, chi2, replicated = discrepancy.deviance, discrepancy.pearson, discrepancy.large_enough
    draft.record(
        deviance=deviance.chi2, pearson=chi2.chi2, df=deviance.df, deviance_explained=fit.deviance_explained
    )
    if not found:
        draft.lead(CountFit.saturated())
        return
    draft.record(dispersion=chi2.chi2 / chi2.df, variance_ratio=found.ratio.factor, cameron_trivedi_z=found.z)
    why_not = "rows not independent" if task.inference.clustered else "counts too small"
    draft.lead(
        CountFit.lead(factor=found.shown.factor, p=found.shown.p),
        CountFit.by_deviance(test=deviance) if replicated else CountFit.no_test(reason=why_not),
    )
    if not found.shown.matters:
        significant = min(found.ratio.p, found.weighted.p) < ALPHA
        draft.find((CountFit.slight_excess if significant else CountFit.no_excess)(tolerance=TOLERATED_RATIO))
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
    _by_band(task, draft)
    _by_factor(task, draft)
    _errors(task, draft)
    draft.guide(CountFit.guide())
    draft.method(CountFit.methods())


def _heads(task: Development) -> list[Column]:
    return [
        Column("Exposure" if task.study.model.exposure else "Rows", "brief"),
        Column("Actual", "count", "Events observed"),
        Column("Expected", "fixed1", "Events that the model predicts"),
        Column("Actual / expected", "fixed3", "Above 1 where the model predicts too few"),
        *limits(),
    ]


def _cells(task: Development, group: Integers, size: Array, actual: Array, expected: Array) -> list[Array]:
    inflation = task.predictions.inflation(group) if task.inference.robust else 1.0
    return [size, actual, expected, actual / expected, *ratio_limits(actual, expected, inflation)]


def _by_band(task: Development, draft: Draft) -> None:
    bands = risk_groups(task.family, task.predictions.ranked, task.study.goodness_of_fit.groups)
    cells = _cells(task, bands.group, bands.size, bands.observed, bands.expected)
    names = [
        f"{number(low, 3)} to {number(high, 3)}"
        for low, high in zip(bands.lowest, bands.highest, strict=True)
    ]
    title = f"Actual against expected events in {counted(len(names), 'band')} of predicted rate"
    draft.table("bands", title, [Column("Predicted rate"), *_heads(task)], zip(names, *cells, strict=True))
    predicted = bands.expected / bands.size
    observed, low, high = ((each * predicted).tolist() for each in cells[3:])
    ends = [float(predicted.min()), float(predicted.max())]
    series = [
        Series("Bands", predicted.tolist(), observed, "points", low, high),
        Series("Agreement", ends, ends, "reference"),
    ]
    plot = Curves(series, Axis("Expected rate"), Axis("Actual rate"))
    draft.chart("observed_expected", "Actual against expected rate in each band", f"{title}.", plot)


def _by_factor(task: Development, draft: Draft) -> None:
    outcome, predictors = task.sample.outcome, task.study.model.predictors

    def rows(name: str) -> Iterator[list[Any]]:
        titles, group = groups_of(task.sample.column(name), outcome.count, most=4)
        totals = (
            np.bincount(group, outcome.count * each)
            for each in (outcome.size, outcome.events, task.fit.expected)
        )
        for title, *cells in zip(titles, *_cells(task, group, *totals), strict=True):
            yield [f"{task.sample.name(name)}: {title}", *cells]

    draft.table(
        "factors",
        "Actual against expected events by predictor",
        [Column("Predictor"), *_heads(task)],
        (row for name in predictors[:_MOST_FACTORS] for row in rows(name)),
        CountFit.first_predictors(count=_MOST_FACTORS) if len(predictors) > _MOST_FACTORS else None,
    )


def _errors(task: Development, draft: Draft) -> None:
    pearson = Discrepancy.by_subject(task.inference.full).pearson
    fit = task.inference.full.fit
    design = fit.design
    plain, white = standard_errors(design.basis.to_coefficients, fit.covariance), white_errors(fit, task.job)
    heads = {
        "Poisson": "Assumes that the variance equals the mean",
        "Quasi-Poisson": "Scaled by Pearson’s dispersion",
        "Sandwich (HC0)": "Assumes nothing about the variance, but is unsteady for rare levels",
    }
    draft.table(
        "standard_errors",
        "Standard errors of the coefficients as other programs give them",
        [Column("Term"), *(Column(title, "number", meaning) for title, meaning in heads.items())],
        zip(
            design.column_names, plain, plain * np.sqrt(pearson.chi2 / max(pearson.df, 1)), white, strict=True
        ),
    )
