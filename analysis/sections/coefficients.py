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
    ratio_of,
)
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.formats import capitalised, counted
from logitcheck.analysis.messages.coefficients import Coefficients
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.results import Axis, Column, Estimate, Forest, Mark
from logitcheck.analysis.tasks.development import Development, is_regression

_MOST_IN_FOREST = 60


def develop(task: Development, draft: Draft) -> None:
    fit, full, outcome = task.fit, task.inference.full, task.sample.outcome
    selected = fit if task.inference.before_selection else None
    method = interval_method(full, profile=task.study.coefficients.intervals == "profile")
    estimates = coefficients(full, method, task.job)
    draft.record(n=outcome.subjects, events=round(outcome.total_events), parameters=fit.parameters)
    draft.record(log_likelihood=fit.log_likelihood, null_log_likelihood=fit.null_log_likelihood)
    draft.record(aic=fit.aic, bic=fit.bic)
    variables = full.fit.design.formula.variables
    # A spline's coefficients mean nothing one at a time; its curve shows the effect.
    effects = [each for each in estimates[1:] if not any(variables[name].knots for name in each.term)]
    count = len(fit.design.formula.variables)
    draft.lead(
        Coefficients.lead(count=count) if count else Coefficients.empty(),
        Coefficients.from_full(count=len(variables)) if selected else None,
        _clearest(full.fit.design, effects),
    )
    for finding in estimation_findings(task.regression):
        draft.find(finding)
    if full.precautionary:
        draft.find(Coefficients.precaution())
    if effects:
        _ratios(draft, full.fit.design, effects, method, selected)
        _forest(draft, effects, task.family.ratio, selected)
    effect_curves(task.inference, draft, task.job)
    if selected:
        _selected_table(draft, selected)
    _table(draft, full, estimates, method, selected)
    draft.blocks += equation(fit)
    draft.guide(Coefficients.guide())
    draft.method((Coefficients.methods_full if selected else Coefficients.methods)(intervals=method))
    if fit.firth:
        draft.method(Coefficients.methods_intercept())


def _clearest(design: Design, effects: list[Coefficient]) -> Statement | None:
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
        return message(term=term, value=value, low=low, high=high)
    return Coefficients.none_clear() if plain and every else None


def _ratios(
    draft: Draft, design: Design, effects: list[Coefficient], method: IntervalMethod, selected: Fit | None
) -> None:
    formula, ratio = design.formula, capitalised(design.family.ratio)
    rows: list[list[Any]] = []
    for earlier, each in zip([None, *effects], effects, strict=False):
        variable = formula.variables[each.term[0]]
        if len(each.term) == 1 and variable.levels and not (earlier and earlier.term == each.term):
            reference = [f"{variable.name} = {variable.levels[variable.reference]}", "reference", "", "", ""]
            rows.append([*reference, ""] if selected else reference)
        row = [each.name, *each.ratios, each.p]
        rows.append([*row, _selected_ratio(selected, each)] if selected else row)
    interactions = [formula.title(term) for term in formula.terms if len(term) > 1]
    unreadable = any(None in each.ratios or max(abs(each.estimate), each.error) < 5e-4 for each in effects)
    title = f"{ratio}, full model" if selected else ratio
    heads = [Column("Term"), Column(title, "number", "Above 1 raises the prediction, below 1 lowers it")]
    heads += [*limits("number"), P]
    if selected:
        heads.append(Column(f"{ratio}, selected model", "number", "The one that makes the predictions"))
    draft.table(
        "ratios",
        f"{ratio}s",
        heads,
        rows,
        Coefficients.steps(intervals=method),
        Coefficients.interactions(terms=interactions) if interactions else None,
        Coefficients.selected() if selected else None,
        Coefficients.unreadable() if unreadable else None,
    )


def _selected_ratio(selected: Fit, effect: Coefficient) -> float | str | None:
    columns = zip(
        selected.design.estimable_terms, selected.design.column_names, selected.coefficients, strict=True
    )
    for term, name, estimate in columns:
        if (term, name) == (effect.term, effect.name):
            return ratio_of(estimate)
    return "removed"


def _forest(draft: Draft, effects: list[Coefficient], ratio: str, selected: Fit | None) -> None:
    drawn = [each for each in effects if None not in each.ratios]
    title = f"{capitalised(ratio)}s with 95% intervals"
    if selected:
        title += ", from the full model"
    if len(drawn) > _MOST_IN_FOREST:
        drawn, title = drawn[:_MOST_IN_FOREST], f"{title}: the first {_MOST_IN_FOREST}"
    if drawn:
        estimates = [Estimate(each.name, *np.exp([each.estimate, each.low, each.high])) for each in drawn]
        alt = f"Forest plot of {counted(len(drawn), ratio)} around a line at 1."
        draft.chart("forest", title, alt, Forest(estimates, Axis(capitalised(ratio), scale="log"), Mark(1)))


def _estimates(fit: Fit) -> dict[Column, Any]:
    meaning = f"The change in the {fit.design.family.scale} for one step of the term"
    return {Column("Term"): fit.design.column_names, Column("Estimate", "number", meaning): fit.coefficients}


def _notes(fit: Fit) -> Iterator[Statement]:
    yield Coefficients.likelihood(
        value=fit.log_likelihood,
        null=fit.null_log_likelihood,
        aic=fit.aic,
        bic=fit.bic,
        parameters=fit.parameters,
    )
    if fit.firth:
        yield Coefficients.own_intercept(predicting=fit.predicting_coefficients[0])


def _selected_table(draft: Draft, fit: Fit) -> None:
    columns = _estimates(fit)
    title = f"Coefficients of the selected model, on the {fit.design.family.scale} scale"
    draft.table("coefficients", title, list(columns), zip(*columns.values(), strict=True), *_notes(fit))


def _table(
    draft: Draft,
    inference: Inference,
    estimates: list[Coefficient],
    method: IntervalMethod,
    selected: Fit | None,
) -> None:
    fit, scale = inference.fit, inference.fit.design.family.scale
    values, errors = fit.coefficients, np.array([each.error for each in estimates])
    columns = _estimates(fit) | {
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
        "full_coefficients" if selected else "coefficients",
        f"Coefficients of the full model, on the {scale} scale"
        if selected
        else f"Coefficients on the {scale} scale",
        list(columns),
        zip(*columns.values(), strict=True),
        *_notes(fit),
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
