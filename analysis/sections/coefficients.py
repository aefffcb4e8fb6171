"""The fitted model: its effects, its coefficients and its equation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, P, limits
from logitcheck.analysis.drafting.effects import effect_curves
from logitcheck.analysis.drafting.equation import equation
from logitcheck.analysis.drafting.estimation import estimation_findings
from logitcheck.analysis.fitting.auxiliary import standard_errors
from logitcheck.analysis.fitting.coefficients import (
    Coefficient,
    IntervalMethod,
    coefficients,
    interval_method,
)
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.formats import capitalised, counted
from logitcheck.analysis.messages.coefficients import Coefficients
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.results import Axis, Column, Estimate, Forest, Mark
from logitcheck.analysis.tasks.development import Development, is_regression

_MOST_IN_FOREST = 60


def develop(task: Development, draft: Draft) -> None:
    inference, fit, outcome = task.inference, task.fit, task.sample.outcome
    method = interval_method(inference, profile=task.study.coefficients.intervals == "profile")
    estimates = coefficients(inference, method, task.job)
    draft.record(n=outcome.subjects, events=round(outcome.total_events), parameters=fit.parameters)
    draft.record(log_likelihood=fit.log_likelihood, null_log_likelihood=fit.null_log_likelihood)
    draft.record(aic=fit.aic, bic=fit.bic)
    variables = fit.design.formula.variables
    # A spline's coefficients mean nothing one at a time; its curve shows the effect.
    effects = [each for each in estimates[1:] if not any(variables[name].knots for name in each.term)]
    draft.lead(*_lead(fit.design, effects))
    for finding in estimation_findings(task.regression):
        draft.find(finding)
    if effects:
        _ratios(task, draft, effects, method)
        _forest(draft, effects, task.family.ratio)
    effect_curves(inference, draft, task.job)
    _table(draft, inference, estimates, method)
    draft.blocks += equation(fit)
    draft.guide(Coefficients.guide())
    draft.method(Coefficients.methods(intervals=method))


def _lead(design: Design, effects: list[Coefficient]) -> Iterator[Statement]:
    if not design.terms:
        yield Coefficients.empty()
        return
    yield Coefficients.lead(count=len(design.formula.variables))
    plain = [
        each
        for each in effects
        if design.formula.interacting.isdisjoint(each.term) and None not in each.ratios
    ]
    every = len(plain) == design.basis.rank - 1
    if clear := [each for each in plain if each.low * each.high > 0]:
        best = min(clear, key=lambda each: (each.p or 0, -abs(each.estimate / each.error)))
        variable, (value, low, high) = design.formula.variables[best.term[0]], best.ratios
        term: Any = best.name
        if variable.levels:
            term = Coefficients.against(term=term, reference=variable.levels[variable.reference])
        message = Coefficients.clearest if every else Coefficients.clearest_plain
        yield message(term=term, value=value, low=low, high=high)
    elif every:
        yield Coefficients.none_clear()


def _ratios(task: Development, draft: Draft, effects: list[Coefficient], method: IntervalMethod) -> None:
    formula, ratio = task.fit.design.formula, capitalised(task.family.ratio)
    rows: list[list[Any]] = []
    for earlier, each in zip([None, *effects], effects, strict=False):
        variable = formula.variables[each.term[0]]
        if len(each.term) == 1 and variable.levels and not (earlier and earlier.term == each.term):
            rows.append([f"{variable.name} = {variable.levels[variable.reference]}", "reference", "", "", ""])
        rows.append([each.name, *each.ratios, each.p])
    interactions = [formula.title(term) for term in formula.terms if len(term) > 1]
    unreadable = any(None in each.ratios or max(abs(each.estimate), each.error) < 5e-4 for each in effects)
    heads = [Column("Term"), Column(ratio, "number", "Above 1 raises the prediction, below 1 lowers it")]
    draft.table(
        "ratios",
        f"{ratio}s",
        [*heads, *limits("number"), P],
        rows,
        Coefficients.steps(intervals=method),
        Coefficients.interactions(terms=interactions) if interactions else None,
        Coefficients.selected() if task.regression.backward else None,
        Coefficients.unreadable() if unreadable else None,
    )


def _forest(draft: Draft, effects: list[Coefficient], ratio: str) -> None:
    drawn = [each for each in effects if None not in each.ratios]
    title = f"{capitalised(ratio)}s with 95% intervals"
    if len(drawn) > _MOST_IN_FOREST:
        drawn, title = drawn[:_MOST_IN_FOREST], f"{title}: the first {_MOST_IN_FOREST}"
    if drawn:
        estimates = [Estimate(each.name, *np.exp([each.estimate, each.low, each.high])) for each in drawn]
        alt = f"Forest plot of {counted(len(drawn), ratio)} around a line at 1."
        draft.chart("forest", title, alt, Forest(estimates, Axis(capitalised(ratio), scale="log"), Mark(1)))


def _table(draft: Draft, inference: Inference, estimates: list[Coefficient], method: IntervalMethod) -> None:
    fit, scale = inference.fit, inference.fit.design.family.scale
    values, errors = fit.coefficients, np.array([each.error for each in estimates])
    columns: dict[Column, Any] = {
        Column("Term"): [each.name for each in estimates],
        Column("Estimate", "number", f"The change in the {scale} for one step of the term"): values,
        Column(
            "SE", "number", "Standard error: the estimate’s typical chance variation, if the model holds"
        ): (standard_errors(fit.design.basis.to_coefficients, fit.covariance)),
    }
    if inference.robust:
        columns[Column("Robust SE", "number", "Allows for more variation; z, p and the interval use it")] = (
            errors
        )
    margin = inference.multiplier * errors
    columns |= {
        Column("z", "fixed2", "The estimate divided by its standard error"): values / errors,
        P: [each.p for each in estimates],
        Column("Wald 95% CI from", "number", "The symmetric interval that SPSS, Stata and SAS print"): values
        - margin,
        Column("to", "number", "The upper limit of the Wald interval"): values + margin,
    }
    draft.table(
        "coefficients",
        f"Coefficients on the {scale} scale",
        list(columns),
        zip(*columns.values(), strict=True),
        Coefficients.likelihood(
            value=fit.log_likelihood,
            null=fit.null_log_likelihood,
            aic=fit.aic,
            bic=fit.bic,
            parameters=fit.parameters,
        ),
        Coefficients.penalised() if method == "penalised profile-likelihood" else None,
    )


COEFFICIENTS = Chapter(
    key="coefficients",
    title="Model",
    description="Odds or rate ratios, effect curves and the equation",
    position=30,
    develop=develop,
    requires=is_regression,
    options=lambda study: study.coefficients,
    effort=lambda study: 20,
    tripod=("12g, 22",),
)
