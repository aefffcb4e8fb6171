"""The fitted model: its effects, its coefficients and its equation."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.drafting.draft import Draft, P, limits
from logitcheck.analysis.drafting.effects import effect_curves
from logitcheck.analysis.drafting.equation import equation
from logitcheck.analysis.fitting.profile import coefficient_tests, profile_limits
from logitcheck.analysis.fitting.regression import standard_errors
from logitcheck.analysis.formats import capitalised, counted, fixed, listed, number
from logitcheck.analysis.narrative.estimator import fit_findings
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.results import Axis, Column, Estimate, Forest, Mark
from logitcheck.analysis.tasks.task import Context

_MOST_IN_FOREST = 60
_LARGEST_LOG_RATIO = 230


@dataclass(frozen=True)
class Coefficient:
    name: str
    term: Term
    estimate: float
    error: float
    low: float
    high: float
    p: float | None

    @property
    def ratios(self) -> list[float | None]:
        logs = (self.estimate, self.low, self.high)
        return [float(np.exp(log)) if abs(log) < _LARGEST_LOG_RATIO else None for log in logs]


def build(context: Context, draft: Draft) -> None:
    fit, outcome, family = context.fit, context.sample.outcome, context.family
    coefficients, kind = _coefficients(context)
    aic = 2 * fit.parameters - 2 * fit.log_likelihood
    bic = np.log(outcome.subjects) * fit.parameters - 2 * fit.log_likelihood
    draft.measure(n=outcome.subjects, events=round(outcome.total_events), parameters=fit.parameters)
    draft.measure(
        log_likelihood=fit.log_likelihood, null_log_likelihood=fit.null_log_likelihood, aic=aic, bic=bic
    )
    variables = fit.design.formula.variables
    # A spline's coefficients mean nothing one at a time; its curve shows the effect.
    effects = [each for each in coefficients[1:] if not any(variables[name].knots for name in each.term)]
    draft.lead(_lead(context, effects))
    for finding in fit_findings(context):
        draft.find(finding)
    if effects:
        _ratios(context, draft, effects, kind)
    effect_curves(context, draft)
    reach, robust = context.inference.multiplier * np.array([-1, 1]), context.inference.robust
    plain_errors = standard_errors(fit.design.basis.to_coefficients, fit.covariance)
    draft.table(
        "coefficients",
        f"Coefficients on the {family.scale} scale",
        [
            Column("Term"),
            Column("Estimate", "number", f"The change in the {family.scale} for one step of the term"),
            Column(
                "SE", "number", "Standard error: the estimate’s typical chance variation, if the model holds"
            ),
            *[Column("Robust SE", "number", "Allows for more variation; z, p and the interval use it")]
            * robust,
            Column("z", "fixed2", "The estimate divided by its standard error"),
            P,
            Column("Wald 95% CI from", "number", "The symmetric interval that SPSS, Stata and SAS print"),
            Column("to", "number", "The upper limit of the Wald interval"),
        ],
        (
            (
                each.name,
                each.estimate,
                plain,
                *[each.error] * robust,
                each.estimate / each.error,
                each.p,
                *each.estimate + reach * each.error,
            )
            for each, plain in zip(coefficients, plain_errors, strict=True)
        ),
        f"Log-likelihood {fixed(fit.log_likelihood, 4)} (no predictors: {fixed(fit.null_log_likelihood, 4)});"
        f" AIC {fixed(aic, 4)}; BIC {fixed(bic, 4)}; {counted(fit.parameters, 'parameter')} with the"
        " intercept."
        + (" The p-values are from penalised likelihood-ratio tests." if _penalised_tests(context) else ""),
    )
    draft.blocks += equation(fit)
    measured = "odds of the event" if family.binary else "rate of events"
    draft.guide(
        f"A ratio above 1 means higher {measured}, and below 1 lower, with the other predictors held equal."
        " An interval that includes 1 leaves the direction uncertain. These are associations, not causes"
        + (", and an odds ratio is not a ratio of risks." if family.binary else ".")
    )
    draft.method(f"{capitalised(family.ratio)}s are given with 95% {kind} intervals.")


def _penalised_tests(context: Context) -> bool:
    return context.fit.firth and not context.inference.robust


def _coefficients(context: Context) -> tuple[list[Coefficient], str]:
    fit, inference, design = context.fit, context.inference, context.design
    estimates, errors = fit.coefficients, inference.errors(design.basis.to_coefficients)
    bounds: tuple[Array, Array] = (
        estimates - inference.multiplier * errors,
        estimates + inference.multiplier * errors,
    )
    kind = "robust" if inference.robust else "Wald"
    tests = [ChiSquare(z**2, 1, inference.residual_df) for z in estimates / errors]
    if _penalised_tests(context):
        # Under separation the likelihood is far from symmetric, so Wald's intervals are never offered.
        bounds, kind = profile_limits(fit, context.job), "penalised profile-likelihood"
        tests = coefficient_tests(fit, context.job)
    elif not inference.robust and context.study.coefficients.intervals == "profile":
        bounds, kind = profile_limits(fit, context.job), "profile-likelihood"
    columns = zip(
        design.column_names,
        design.estimable_terms,
        estimates,
        errors,
        *bounds,
        [test.p for test in tests],
        strict=True,
    )
    return [Coefficient(*column) for column in columns], kind


def _lead(context: Context, effects: list[Coefficient]) -> str:
    design = context.design
    if not design.terms:
        return f"No predictor was kept, so the model gives everyone the same {context.family.prediction}."
    interacting = {name for term in design.terms if len(term) > 1 for name in term}
    plain = [each for each in effects if interacting.isdisjoint(each.term) and None not in each.ratios]
    clear = [each for each in plain if each.low * each.high > 0]
    opening = (
        f"The model predicts {context.sample.target} from"
        f" {counted(len(design.formula.variables), 'predictor')}."
    )
    every = len(plain) == design.basis.rank - 1
    if not clear:
        return opening + (f" Every {context.family.ratio}’s interval includes 1." if every else "")
    best = min(clear, key=lambda each: (each.p or 0, -abs(each.estimate / each.error)))
    value, low, high = (number(ratio or 0, 3) for ratio in best.ratios)
    variable = design.formula.variables[best.term[0]]
    against = f" against {variable.levels[variable.reference]}" if variable.levels else ""
    return (
        f"{opening} {'The' if every else 'Splines and interactions aside, the'} clearest association is with"
        f" {best.name}{against}: {context.family.ratio} {value} (95% CI {low} to {high})."
    )


def _ratios(context: Context, draft: Draft, effects: list[Coefficient], kind: str) -> None:
    design, ratio = context.design, capitalised(context.family.ratio)
    rows: list[list[Any]] = []
    seen: Counter[Term] = Counter()
    for each in effects:
        variable = design.formula.variables[each.term[0]]
        if len(each.term) == 1 and variable.levels and not seen[each.term]:
            rows.append([f"{variable.name} = {variable.levels[variable.reference]}", "reference", "", "", ""])
        seen[each.term] += 1
        rows.append([each.name, *each.ratios, each.p])
    notes = [
        f"{capitalised(kind)} intervals. A number’s ratio is for a rise of 1 unless another step is named."
    ]
    if interacting := [design.formula.title(term) for term in design.terms if len(term) > 1]:
        notes.append(
            f"Because of {listed(interacting, 3)}, the ratios of the predictors involved hold only where"
            " their partners are zero or at the reference level."
        )
    if context.backward:
        notes.append(
            "These terms were chosen from the same data, so the intervals and p-values are optimistic."
        )
    if any(None in each.ratios or abs(each.estimate) < 5e-4 > each.error for each in effects):
        notes.append("Where a ratio is unreadably small or large, give its predictor a more suitable step.")
    heads = [Column("Term"), Column(ratio, "number", "Above 1 raises the prediction, below 1 lowers it")]
    draft.table("ratios", f"{ratio}s", [*heads, *limits("number"), P], rows, " ".join(notes))
    drawn = [each for each in effects if None not in each.ratios]
    title = f"{ratio}s with 95% intervals"
    if len(drawn) > _MOST_IN_FOREST:
        drawn, title = drawn[:_MOST_IN_FOREST], f"{title}: the first {_MOST_IN_FOREST}"
    if drawn:
        estimates = [Estimate(each.name, *np.exp([each.estimate, each.low, each.high])) for each in drawn]
        alt = f"Forest plot of {counted(len(drawn), context.family.ratio)} around a line at 1."
        draft.chart("forest", title, alt, Forest(estimates, Axis(ratio, scale="log"), Mark(1)))
