"""Whether the fitted values agree with the data, and which test applies (Kleinbaum and Klein, ch. 9)."""

from typing import Any

import numpy as np

from logitcheck.analysis.drafting import count_fit
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.formats import counted, fixed, label, listed, p_value
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, two_sided
from logitcheck.analysis.results import Axis, Column, Curves, Finding, Series
from logitcheck.analysis.statistics import fit_tests
from logitcheck.analysis.statistics.hosmer_lemeshow import RULE_NAMES, RiskGroups, risk_groups
from logitcheck.analysis.tasks.task import Context

_MOST_PATTERNS_SHOWN = 24
_MOST_PREDICTORS_SHOWN = 5
_FURTHER = {
    "sum_of_squares": "le Cessie–van Houwelingen sum of squares",
    "stukel": "Stukel",
    "link_test": "Link test",
    "osius_rojek": "Osius–Rojek",
}
RESHAPE = "Look for a missing interaction, or a predictor that needs a spline (see Diagnostics)."


def build(context: Context, draft: Draft) -> None:
    if not context.family.binary:
        count_fit.build(context, draft)
        return
    fit, design, options = context.fit, context.design, context.study.goodness_of_fit
    patterns, subjects = len(design.size), context.sample.outcome.subjects
    by_pattern = design.family.deviance(design.events, design.size, fit.eta).sum()
    deviance = ChiSquare(by_pattern, patterns - fit.parameters)
    pearson = ChiSquare(
        fit_tests.pearson(design.family, design.events, design.size, fit.mean).sum(), deviance.df
    )
    groups = risk_groups(design.family, context.ranked, options.groups, options.rule)
    grouped, clustered = groups.hosmer_lemeshow(), context.inference.clustered
    if clustered and grouped.df:
        # Hosmer–Lemeshow assumes independent rows; a score test of the same groups does not.
        grouped = context.inference.score_test(
            np.eye(len(groups.size))[groups.group[design.example]], context.job
        )
    replicated = (
        fit_tests.well_replicated(design.size * fit.mean * (1 - fit.mean), deviance.df) and not clustered
    )
    draft.measure(patterns=patterns, deviance_by_subject=fit.deviance, deviance_by_pattern=deviance.chi2)
    draft.measure(pearson=pearson.chi2, pattern_df=deviance.df, deviance_p=deviance.p if replicated else None)
    draft.measure(hosmer_lemeshow=grouped.chi2, hosmer_lemeshow_df=grouped.df, hosmer_lemeshow_p=grouped.p)
    draft.lead(
        f"The {counted(subjects, context.sample.unit)} fall into {counted(patterns, 'covariate pattern')}"
        " (distinct combinations of predictor values), and the model has"
        f" {counted(fit.parameters, 'parameter')} with its intercept."
        f" {_which_test(context, deviance, grouped, replicated)}"
    )
    if replicated and deviance.rejects:
        text = (
            "The observed events depart from the model’s by more than chance would allow (deviance"
            f" {deviance})."
        )
        draft.find(Finding("lack_of_fit", "concern", text, RESHAPE))
    why_not = (
        "no df left" if not deviance.df else "rows not independent" if clustered else "too few per pattern"
    )
    rows: list[list[Any]] = [
        ["Deviance by subject (−2 log-likelihood)", fit.deviance, subjects - fit.parameters, "not a test"],
        ["Deviance by covariate pattern", deviance.chi2, deviance.df, deviance.p if replicated else why_not],
        ["Pearson χ² by covariate pattern", pearson.chi2, pearson.df, pearson.p if replicated else why_not],
        [
            f"Hosmer–Lemeshow, {counted(len(groups.size), 'group')}{' (robust score test)' * clustered}",
            grouped.chi2,
            grouped.df,
            grouped.p if grouped.df else "no df left",
        ],
        *_further_tests(context, draft),
    ]
    heads = [Column("Test"), Column("χ² or z", CHI2.kind, CHI2.help), DF, P]
    draft.table("fit_tests", "Goodness-of-fit tests", heads, rows, _r_squared(fit, draft))
    _hosmer_lemeshow(context, draft, groups, grouped)
    if patterns <= _MOST_PATTERNS_SHOWN and 0 < len(design.formula.variables) <= _MOST_PREDICTORS_SHOWN:
        _pattern_table(fit, draft)
    draft.guide(
        "A small p is evidence that the model’s form is wrong somewhere. A large p does not show that it is"
        " right, and in very large samples a trivial departure gives a small p. Hosmer–Lemeshow changes with"
        " the number of groups and Osius–Rojek gives false alarms on weak models, so neither decides a"
        " verdict."
    )
    ways = ["the deviance over covariate patterns"] if replicated else []
    if grouped.df:
        ways.append(
            f"{'a robust score form of ' if clustered else ''}the Hosmer–Lemeshow test with"
            f" {counted(len(groups.size), 'group')} formed as in {RULE_NAMES[options.rule]}"
        )
    draft.method(
        f"Fit was examined by {' and by '.join(ways)}." if ways else "No test of fit applied to these data.",
        Reference.KLEINBAUM,
    )


def _which_test(context: Context, deviance: ChiSquare, grouped: ChiSquare, replicated: bool) -> str:
    if not deviance.df:
        return (
            "With one parameter for each pattern, the model is saturated for these patterns (fully"
            " parameterised): it reproduces each pattern’s observed share, so no test of fit can say"
            " anything. It is not saturated for subjects, which is why their deviance is above zero."
        )
    if replicated:
        return (
            f"Each pattern has enough data, so the deviance by pattern is the test that applies: {deviance}."
        )
    opening = "Patterns have too few events for the deviance and Pearson tests to be valid"
    if context.inference.clustered:
        opening = "Repeated rows make the deviance and Pearson tests invalid"
    if not grouped.df:
        return f"{opening}, and too few different risks for Hosmer–Lemeshow, so no test of fit applies."
    return f"{opening}, so Hosmer–Lemeshow is the test that applies: {grouped}."


def _further_tests(context: Context, draft: Draft) -> list[list[Any]]:
    fit, job, inference = context.fit, context.job, context.inference
    # Their distributions assume maximum likelihood and something left to explain.
    if fit.firth or len(fit.eta) == fit.parameters:
        return []
    found: dict[str, ChiSquare | float | None] = {}
    if len(context.ranked.eta) >= 3 and inference.clustered:
        extras = [1 - 2 * fit.mean[:, None], fit_tests.tails(fit.eta), fit.eta[:, None] ** 2]
        found = dict(zip(_FURTHER, (inference.score_test(extra, job) for extra in extras), strict=False))
    elif len(context.ranked.eta) >= 3:
        tests = [fit_tests.sum_of_squares(fit), fit_tests.stukel(fit, job), fit_tests.link_test(fit, job)]
        found = dict(zip(_FURTHER, tests, strict=False))
    if not inference.clustered:
        found["osius_rojek"] = fit_tests.osius_rojek(fit)
    rows: dict[str, list[Any]] = {}
    for name, test in found.items():
        if isinstance(test, float):
            draft.measure(**{f"{name}_z": test})
            rows[name] = [f"{_FURTHER[name]}, z", test, "", two_sided(test)]
        elif test and test.df:
            draft.measure(**{name: test.chi2, f"{name}_df": test.df})
            rows[name] = [
                f"{_FURTHER[name]}, {'robust score ' * inference.clustered}χ²",
                test.chi2,
                test.df,
                test.p,
            ]
    deciding = {name: row[-1] for name, row in rows.items() if name != "osius_rojek"}
    if failed := [
        f"{_FURTHER[name]}: {p_value(p)}"
        for name, p in deciding.items()
        if p is not None and p < ALPHA / len(deciding)
    ]:
        text = f"Risks do not follow the model’s logistic curve ({'; '.join(failed)})."
        draft.find(Finding("lack_of_fit", "concern", text, RESHAPE))
    if rows:
        draft.method(
            f"Further tests of fit were: {listed(_FURTHER[name] for name in rows)}.", Reference.HOSMER
        )
    return list(rows.values())


def _r_squared(fit: Fit, draft: Draft) -> str:
    design, subjects = fit.design, fit.design.sample.outcome.subjects
    cox_snell = -np.expm1(2 * (fit.null_log_likelihood - fit.log_likelihood) / subjects)
    values = {
        "McFadden": 1 - fit.log_likelihood / fit.null_log_likelihood,
        "Cox–Snell": cox_snell,
        "Nagelkerke": cox_snell / -np.expm1(2 * fit.null_log_likelihood / subjects),
        "Tjur": (
            np.average(fit.mean, weights=design.events)
            - np.average(fit.mean, weights=design.size - design.events)
        ),
    }
    draft.measure(**{f"r2_{name.lower().replace('–', '_')}": value for name, value in values.items()})
    shown = ", ".join(f"{name} {fixed(value, 4)}" for name, value in values.items())
    return f"Pseudo-R², which are not shares of variance explained: {shown}."


def _hosmer_lemeshow(context: Context, draft: Draft, groups: RiskGroups, test: ChiSquare) -> None:
    asked, formed = context.study.goodness_of_fit.groups, len(groups.size)
    if not test.df:
        text = f"Hosmer–Lemeshow needs three groups of risk, and these predictions give only {formed}."
        draft.find(Finding("hl_not_available", "note", text))
    elif formed < asked:
        text = f"Hosmer–Lemeshow has {formed} groups rather than {asked}, since equal risks stay together."
        draft.find(Finding("fewer_hl_groups", "note", text))
    if test.rejects:
        text = f"Hosmer–Lemeshow suggests that observed and expected events differ ({test})."
        draft.find(
            Finding("hosmer_lemeshow", "note", text, "See in its table where they differ, and by how much.")
        )
    draft.table(
        "hosmer_lemeshow",
        "Observed and expected events in the Hosmer–Lemeshow groups",
        [
            Column("Group", "count"),
            Column("Risk from", "fixed3", "The lowest predicted risk in the group"),
            Column("to", "fixed3", "The highest predicted risk in the group"),
            *_COUNT_COLUMNS,
        ],
        zip(
            range(1, formed + 1),
            groups.lowest,
            groups.highest,
            *_counts(groups.size, groups.observed, groups.expected),
            strict=True,
        ),
    )
    top = 1.08 * float(max(groups.observed.max(), groups.expected.max()))
    series = [
        Series("Groups", groups.expected.tolist(), groups.observed.tolist(), "points"),
        Series("Agreement", [0, top], [0, top], "reference"),
    ]
    draft.chart(
        "observed_expected",
        "Observed against expected events in each group",
        f"{formed} points of observed against expected events, around the line of agreement.",
        Curves(series, Axis("Expected events", (0, top)), Axis("Observed events", (0, top)), square=True),
    )


_COUNT_COLUMNS = [
    Column("n", "count", "Subjects"),
    Column("Events", "count", "Events observed"),
    Column("expected", "fixed2", "The sum of the predicted risks"),
    Column("Non-events", "count", "Subjects without the event"),
    Column("expected", "fixed2", "Subjects minus expected events"),
]


def _counts(size: Array, observed: Array, expected: Array) -> list[Array]:
    return [size, observed, expected, size - observed, size - expected]


def _pattern_table(fit: Fit, draft: Draft) -> None:
    design, variables = fit.design, fit.design.formula.variables
    settings = [
        [variable.levels[value] if variable.levels else label(value) for value in design.pattern_values(name)]
        for name, variable in variables.items()
    ]
    draft.table(
        "patterns",
        f"Observed and expected events in each of {len(design.size)} covariate patterns",
        [*(Column(variable.name) for variable in variables.values()), *_COUNT_COLUMNS[:3]],
        zip(*settings, design.size, design.events, design.size * fit.mean, strict=True),
    )
