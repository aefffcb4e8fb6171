"""Goodness of fit for a logistic model, and which of its tests applies."""

from typing import Any

from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.formats import counted, fixed, label
from logitcheck.analysis.messages.fit import RiskFit
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, two_sided
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics import fit_tests
from logitcheck.analysis.statistics.goodness_of_fit import Discrepancy, grouped_test, ungrouped_tests
from logitcheck.analysis.statistics.hosmer_lemeshow import RULE_NAMES, RiskGroups, risk_groups
from logitcheck.analysis.tasks.development import Development

_MOST_PATTERNS_SHOWN = 24
_MOST_PREDICTORS_SHOWN = 5
_FURTHER = {
    "sum_of_squares": "le Cessie–van Houwelingen sum of squares",
    "stukel": "Stukel",
    "link_test": "Link test",
    "osius_rojek": "Osius–Rojek",
}


def write(task: Development, draft: Draft) -> None:
    inference, fit, options = task.inference, task.fit, task.study.goodness_of_fit
    patterns, subjects = len(fit.eta), task.sample.outcome.subjects
    found = Discrepancy.by_pattern(inference)
    deviance, pearson = found.deviance, found.pearson
    groups = risk_groups(task.family, task.predictions.ranked, options.groups, options.rule)
    grouped = grouped_test(inference, groups, task.job)
    draft.record(patterns=patterns, deviance_by_subject=fit.deviance, deviance_by_pattern=deviance.chi2)
    draft.record(
        pearson=pearson.chi2, pattern_df=deviance.df, deviance_p=deviance.p if found.large_enough else None
    )
    draft.record(hosmer_lemeshow=grouped.chi2, hosmer_lemeshow_df=grouped.df, hosmer_lemeshow_p=grouped.p)
    why_not = "rows not independent" if inference.clustered else "too few per pattern"

    def line(title: str, test: ChiSquare, holds: bool) -> list[Any]:
        return [title, test.chi2, test.df, "no df left" if not test.df else test.p if holds else why_not]

    title = f"Hosmer–Lemeshow, {counted(len(groups.size), 'group')}"
    rows = [
        ["Deviance by subject (−2 log-likelihood)", fit.deviance, subjects - fit.parameters, "not a test"],
        line("Deviance by covariate pattern", deviance, found.large_enough),
        line("Pearson χ² by covariate pattern", pearson, found.large_enough),
        line(f"{title} (robust score test)" if inference.clustered else title, grouped, True),
        *_further_tests(task, draft),
    ]
    draft.lead(
        RiskFit.patterns(subjects=subjects, patterns=patterns, parameters=fit.parameters),
        _which_test(found, grouped, inference.clustered),
        RiskFit.small_p() if any(isinstance(p, float) and p < ALPHA for *_, p in rows) else None,
    )
    heads = [Column("Test"), Column("χ² or z", CHI2.kind, CHI2.help), DF, P]
    draft.table("fit_tests", "Goodness-of-fit tests", heads, rows, _r_squared(fit, draft))
    _hosmer_lemeshow(draft, groups, grouped, options.groups)
    if patterns <= _MOST_PATTERNS_SHOWN and 0 < len(fit.design.formula.variables) <= _MOST_PREDICTORS_SHOWN:
        _pattern_table(fit, draft)
    draft.guide(RiskFit.guide())
    ways = [RiskFit.deviance_way()] if found.large_enough else []
    if grouped.df:
        way = RiskFit.robust_way if inference.clustered else RiskFit.grouped_way
        ways.append(way(groups=len(groups.size), program=RULE_NAMES[options.rule]))
    draft.method(RiskFit.methods(ways=ways) if ways else RiskFit.no_methods())


def _which_test(found: Discrepancy, grouped: ChiSquare, clustered: bool) -> Statement:
    if not found.deviance.df:
        return RiskFit.saturated()
    if found.large_enough:
        return RiskFit.by_deviance(test=found.deviance)
    reason = RiskFit.related() if clustered else RiskFit.sparse()
    return RiskFit.by_groups(reason=reason, test=grouped) if grouped.df else RiskFit.no_test(reason=reason)


def _further_tests(task: Development, draft: Draft) -> list[list[Any]]:
    rows: dict[str, list[Any]] = {}
    statistic = "robust score χ²" if task.inference.clustered else "χ²"
    for name, test in ungrouped_tests(task.inference, task.predictions.ranked, task.job).items():
        if isinstance(test, ChiSquare):
            draft.record(**{name: test.chi2, f"{name}_df": test.df})
            rows[name] = [f"{_FURTHER[name]}, {statistic}", test.chi2, test.df, test.p]
        else:
            draft.record(**{f"{name}_z": test})
            rows[name] = [f"{_FURTHER[name]}, z", test, "", two_sided(test)]
    if rows:
        draft.method(RiskFit.further(tests=[_FURTHER[name] for name in rows]))
    return list(rows.values())


def _r_squared(fit: Fit, draft: Draft) -> Statement:
    values = fit_tests.pseudo_r_squared(fit)
    draft.record(**{f"r2_{name.lower().replace('–', '_')}": value for name, value in values.items()})
    return RiskFit.r_squared(values=", ".join(f"{name} {fixed(value, 4)}" for name, value in values.items()))


def _hosmer_lemeshow(draft: Draft, groups: RiskGroups, test: ChiSquare, asked: int) -> None:
    formed = len(groups.size)
    if not test.df:
        draft.find(RiskFit.hl_not_available(formed=formed))
    elif formed < asked:
        draft.find(RiskFit.fewer_hl_groups(formed=formed, asked=asked))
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
