"""Several runs side by side, with a likelihood-ratio test wherever one model contains another."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.messages.model import Comparing
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.results import Column, Conclusion, Results, Section

Metrics = dict[str, dict[str, float | None]]  # by section
Validated = tuple[float | None, float | None, str]  # the AUC or Gini, the slope and their method

# For runs from a project of format 1, the strongest evidence first; {} stands for auc or gini.
_VALIDATED = [
    ("external", "{}", "new data"),
    ("bootstrap", "{}_corrected", "bootstrap"),
    ("cross_validation", "{}", "cross-validation"),
    ("splits", "{}_validation_median", "splits"),
]
_SLOPES = {
    "new data": ("external", "calibration_slope"),
    "bootstrap": ("bootstrap", "slope_corrected"),
    "cross-validation": ("cross_validation", "calibration_slope"),
}


def compare(runs: dict[str, Results]) -> Section:
    draft = Draft()
    samples = list(
        dict.fromkeys(results.likelihood.sample for results in runs.values() if results.likelihood)
    )
    conclusions = [
        [name, block.words]
        for name, results in runs.items()
        for block in results.summary.blocks
        if isinstance(block, Conclusion)
    ]
    if conclusions:  # a run from a project of format 1 has none
        draft.table("conclusions", "Their conclusions", [Column("Run"), Column("Conclusion")], conclusions)
    heads = [
        Column("Run"),
        Column("n", "count"),
        Column("Parameters", "count", "Without the intercept"),
        Column("AIC", "fixed2", "Lower is better, among models of the same rows and outcome"),
        Column("Apparent AUC or Gini", "fixed3", "On the rows fitted"),
        Column(
            "To expect",
            "fixed3",
            "The AUC or Gini on rows that the model had not seen, or corrected for overfitting",
        ),
        Column("Calibration slope", "fixed2", "By the same method; 1 is ideal"),
        Column("Estimated by"),
    ]
    draft.table(
        "runs", "The runs side by side", heads, ([name, *_figures(results)] for name, results in runs.items())
    )
    if len(samples) > 1:
        draft.find(Comparing.different_rows())
    if tests := list(_nested_tests(runs)):
        draft.table(
            "nested",
            "Likelihood-ratio tests of nested models",
            [Column("Larger model"), Column("Smaller model"), CHI2, DF, P],
            tests,
        )
    else:
        draft.text(Comparing.not_nested())
    draft.guide(Comparing.guide())
    return draft.section("comparison", "Comparison of runs")


def _figures(results: Results) -> list[Any]:
    metrics = {section.id: section.metrics for section in results.parts}
    key, fitted = FAMILIES[results.study.model.family].concordance, results.likelihood
    size = (
        [fitted.subjects, fitted.parameters - 1, 2 * fitted.parameters - 2 * fitted.value]
        if fitted
        else [metrics.get("external", {}).get("n"), None, None]
    )
    validated = _headline(metrics, key) if results.conclusion else _strongest(metrics, key)
    return [*size, metrics.get("discrimination", {}).get(key) if fitted else None, *validated]


def _headline(metrics: Metrics, key: str) -> Validated:
    """Page one's figures. It has none for a model that met only its own rows."""
    value = metrics["summary"].get(key)
    if value is None:
        return None, None, ""
    method = "new data" if value == metrics.get("external", {}).get(key) else "cross-validation"
    return value, metrics["summary"].get("calibration_slope"), method


def _strongest(metrics: Metrics, key: str) -> Validated:
    validated = (
        (metrics.get(section, {}).get(metric.format(key)), method) for section, metric, method in _VALIDATED
    )
    value, method = next(((value, method) for value, method in validated if value is not None), (None, ""))
    section, slope = _SLOPES.get(method, ("", ""))
    return value, metrics.get(section, {}).get(slope), method


def _nested_tests(runs: dict[str, Results]) -> Iterator[list[Any]]:
    plain = {
        name: fitted for name, results in runs.items() if (fitted := results.likelihood) and fitted.testable
    }
    for (larger, big), (smaller, small) in permutations(plain.items(), 2):
        if (
            big.sample == small.sample
            and set(small.terms) <= set(big.terms)
            and small.parameters < big.parameters
        ):
            test = ChiSquare(max(2 * (big.value - small.value), 0), big.parameters - small.parameters)
            yield [larger, smaller, test.chi2, test.df, test.p]
