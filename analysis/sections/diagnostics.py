"""Checks of the model's shape and of its dependence on single rows. Each finding offers its remedy."""

import numpy as np

from logitcheck.analysis.design.formula import spline_bends
from logitcheck.analysis.design.predictors import removal
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import capitalised, fixed, listed, p_value
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, Z, holm
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.results import Axis, Column, Curves, Finding, Series
from logitcheck.analysis.statistics.fit_tests import pearson
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.task import Context

HIGH_INFLATION = 10
HIGH_COOK = 0.5
_TRIAL_KNOTS = 4
_FEWEST_VALUES = 10
_ROWS_SHOWN = 5


def build(context: Context, draft: Draft) -> None:
    if not context.design.terms:
        draft.lead("The model has no predictors to diagnose.")
        return
    remarks = [_shape(context, draft), _collinearity(context, draft), _influence(context, draft)]
    _binned_residuals(context, draft)
    draft.lead(" ".join(filter(None, remarks)))
    draft.guide(
        "A small p for non-linearity means that a straight line does not describe that predictor. Inflation"
        " says how much overlap with other predictors enlarges a term’s variance. Cook’s distance says how"
        " far one row moves the fit. About 19 in 20 binned residuals should lie inside the band, with no"
        " pattern."
    )


def _shape(context: Context, draft: Draft) -> str:
    design, inference = context.design, context.inference
    variables = design.formula.variables

    def trial(name: str) -> ChiSquare | None:
        variable = variables[name]
        if variable.knots:
            return inference.compare_columns(~design.bends_of(name), context.job).test
        tally = Tally.of(variable.scaled(design.values[name]), context.sample.outcome.count)
        if len(tally.values) < _FEWEST_VALUES:
            return None
        x = variable.scaled(design.pattern_values(name))[:, None]
        return inference.score_test(spline_bends(x, tally.knots(_TRIAL_KNOTS)), context.job)

    numbers = [name for name, variable in variables.items() if not variable.levels]
    tests = {
        name: test
        for name, test in zip(numbers, context.job.map(trial, numbers), strict=True)
        if test and test.df
    }
    if not tests:
        return ""
    straight = [name for name in tests if not variables[name].knots]
    adjusted = dict(zip(straight, holm([tests[name].p for name in straight]), strict=True))
    bent = {name: p for name, p in adjusted.items() if p is not None and p < ALPHA}
    for name, p in bent.items():
        remedy = Remedy(f"Use a spline for {name}", edits.SetSpline(name, _TRIAL_KNOTS))
        text = f"{variables[name].name} looks non-linear ({p_value(p)}, allowing for the predictors checked)."
        draft.find(
            Finding("non_linear", "concern", text, "Use a spline, which lets its effect bend.", remedy)
        )
    draft.table(
        "non_linearity",
        "Tests of non-linearity",
        [Column("Predictor"), Column("Modelled as"), CHI2, DF, P],
        (
            (
                variables[name].name,
                f"spline, {len(variables[name].knots)} knots" if variables[name].knots else "straight line",
                test.chi2,
                test.df,
                test.p,
            )
            for name, test in tests.items()
        ),
        "A spline is tested against a straight line by likelihood ratio; a line by a score test of"
        f" {_TRIAL_KNOTS} knots.",
    )
    draft.method("Linearity was checked against restricted cubic splines.", Reference.HARRELL)
    if bent:
        return f"A straight line does not suit {listed(variables[name].name for name in bent)}."
    return "No predictor modelled as a straight line was found to bend." * bool(straight)


def _collinearity(context: Context, draft: Draft) -> str:
    design = context.design
    if len(design.terms) < 2:
        return ""
    rows = design.basis.to_coefficients[1:]
    covariance = rows @ context.fit.covariance @ rows.T
    correlation = covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    inverse = np.linalg.pinv(correlation, 1e-16, hermitian=True)
    interacting = {name for term in design.terms if len(term) > 1 for name in term}
    table, inflation = [], {}
    for term in design.terms:
        own = np.flatnonzero([owner == term for owner in design.estimable_terms[1:]])
        gvif = np.exp(sum(np.linalg.slogdet(each[np.ix_(own, own)])[1] for each in (correlation, inverse)))
        table.append((design.formula.title(term), gvif, len(own), gvif ** (1 / (2 * len(own)))))
        # An interaction overlaps its own predictors by construction, and harmlessly.
        if interacting.isdisjoint(term):
            inflation[term[0]] = gvif ** (1 / len(own))
    heads = [
        Column("Term"),
        Column(
            "GVIF", "number", "Generalised variance inflation factor; 1 means no overlap with other terms"
        ),
        DF,
        Column("Inflation of the SE", "number", "GVIF^(1 / (2 df)), comparable across terms"),
    ]
    draft.table("gvif", "Collinearity", heads, table)
    draft.method("Collinearity was measured by generalised variance inflation factors.", Reference.FOX)
    if high := [name for name, value in inflation.items() if value > HIGH_INFLATION]:
        draft.find(
            Finding(
                "collinear",
                "concern",
                "Overlap with other predictors inflates the variance of"
                f" {listed(map(context.sample.name, high))} up to {fixed(max(inflation.values()), 0)} times"
                f" (tolerance {HIGH_INFLATION}, a convention).",
                "Predictions are unharmed, but the separate effects are unreliable. Keep one of those that"
                " overlap.",
                removal(high[-1]),
            )
        )
    return f"The largest variance inflation is {fixed(max(inflation.values()), 1)}." if inflation else ""


def _influence(context: Context, draft: Draft) -> str:
    fit, sample, family = context.fit, context.sample, context.family
    outcome, pattern = sample.outcome, fit.design.pattern
    leverage = context.inference.leverage
    squares = pearson(family, outcome.events, outcome.size, fit.mean[pattern]) / context.inference.scale
    # A row with a parameter to itself has no residual, and no distance.
    cook = (
        np.where(leverage < 1 - 1e-8, squares * leverage / np.maximum(1 - leverage, 1e-8) ** 2, 0)
        / fit.parameters
    )
    candidates = np.flatnonzero(
        cook >= np.partition(cook, -min(_ROWS_SHOWN, len(cook)))[-min(_ROWS_SHOWN, len(cook))]
    )
    worst = candidates[np.argsort(-cook[candidates], kind="stable")[:_ROWS_SHOWN]]
    numbers = sample.columns.index[sample.positions[worst]].tolist()
    residuals = np.sign(outcome.events - fit.expected)[worst] * np.sqrt(squares[worst])
    draft.measure(largest_cook=cook.max(), largest_leverage=leverage.max())
    draft.table(
        "influence",
        "The most influential rows",
        [
            Column("Row in the file", "count"),
            Column("Residual", "fixed2", "Pearson’s: observed minus predicted, in standard deviations"),
            Column("Leverage", "brief", "How unusual the row’s predictors are, from 0 to 1"),
            Column("Cook’s distance", "brief", "How far the fit would move without the row"),
        ],
        zip(numbers, residuals, leverage[worst], cook[worst], strict=True),
        f"Figures are for one {sample.unit} of the row." * (sample.unit != "row"),
    )
    if cook.max() > HIGH_COOK:
        change = edits.OmitRow(numbers[0])
        draft.find(
            Finding(
                "influential",
                "concern",
                f"Row {numbers[0]} moves the fit a great deal (Cook’s distance {fixed(cook.max())}; tolerance"
                f" {HIGH_COOK}, a convention).",
                "Check it for a mistake. If it is right, report the results with and without it.",
                Remedy(f"Leave out row {numbers[0]}", change),
            )
        )
    return f"The most influential row is row {numbers[0]}, with Cook’s distance {fixed(cook.max(), 3)}."


def _binned_residuals(context: Context, draft: Draft) -> None:
    family = context.family
    bins = risk_groups(family, context.ranked, int(np.clip(np.sqrt(context.sample.outcome.subjects), 4, 30)))
    predicted = bins.expected / bins.size
    residual = bins.observed / bins.size - predicted
    inflation = context.predictions.inflation(bins.group) if context.inference.robust else 1
    reach = Z * np.sqrt(bins.size * family.variance(predicted) * inflation) / bins.size
    outside = int((np.abs(residual) > reach).sum())
    draft.measure(bins=len(reach), bins_outside=outside)
    x = predicted.tolist()
    series = [
        Series("95% band", x, [0.0] * len(x), "band", (-reach).tolist(), reach.tolist()),
        Series("Bins", x, residual.tolist(), "points"),
    ]
    draft.chart(
        "binned_residuals",
        f"Binned residuals: {outside} of {len(x)} lie outside the 95% band",
        f"Mean residual against predicted {family.prediction}; {outside} of {len(x)} bins lie outside the"
        " band.",
        Curves(series, Axis(capitalised(f"predicted {family.prediction}")), Axis("Observed − predicted")),
    )
