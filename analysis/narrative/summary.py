"""Page one: what was predicted, how well, and what to worry about."""

import re
from typing import Any

from logitcheck.analysis.drafting.catalogue import SECTIONS
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.formats import counted, fixed, listed, percent
from logitcheck.analysis.narrative.estimator import fit_findings
from logitcheck.analysis.narrative.verdicts import FEWEST_TO_JUDGE
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import VERDICT_WORDS, Column, Finding, Section
from logitcheck.analysis.study.choices import SectionId
from logitcheck.analysis.tasks.task import Context

# Section, metric and title; {} stands for AUC or Gini. Later lines are the stronger evidence.
_HEADLINES = [
    ("discrimination", "{}", "{} on the rows fitted"),
    ("splits", "{}_validation_median", "{} on held-out rows, median of the splits"),
    ("cross_validation", "{}", "{} by cross-validation"),
    ("bootstrap", "{}_corrected", "{} corrected for overfitting"),
    ("bootstrap", "slope_corrected", "Calibration slope corrected for overfitting (ideal: 1)"),
    ("external", "{}", "{} on new data"),
    ("external", "calibration_slope", "Calibration slope on new data (ideal: 1)"),
    ("external", "observed_over_expected", "Observed / expected on new data (ideal: 1)"),
]
# These matter only beside their own table.
_DETAILS = {"fewer_hl_groups", "hl_not_available", "dummy_columns"}
_FAULT = re.compile("The model (shows no ability to predict|ranks backwards)")
_UNASSESSED: dict[SectionId, str] = {
    "calibration": "calibration",
    "decision": "usefulness for decisions",
    "subgroups": "performance in subgroups",
    "external": "performance on new data from elsewhere",
}


def summary(context: Context, sections: list[Section]) -> Section:
    draft, metrics = Draft(), {section.id: section.metrics for section in sections}
    findings = _findings(context, sections)
    headlines = _headlines(context, metrics)
    draft.lead(f"{_what(context)} {_how_well(context, headlines, findings)}".strip())
    if headlines:
        heads = [Column("Measure"), Column("Value", "fixed3"), *limits()]
        draft.table(
            "headlines", "Headline figures", heads, ([title, *found] for title, found in headlines.items())
        )
    draft.blocks += findings
    missing = [
        words
        for name, words in _UNASSESSED.items()
        if name not in metrics and SECTIONS[name].applies(context.study)
    ]
    if not context.study.existing and metrics.keys().isdisjoint(["splits", "bootstrap", "cross_validation"]):
        missing.insert(0, "overfitting")
    missing.append("whether the sample and its measurements suit the question")
    draft.text(f"Not assessed: {listed(missing)}.")
    return draft.section("summary", "Summary")


def _what(context: Context) -> str:
    sample = context.sample
    where = f"{sample.dataset.origin.name} ({sample.extent()})"
    if context.study.existing:
        return f"A model made elsewhere was tested on its predictions of {sample.target} in {where}."
    names = [variable.name for variable in context.design.formula.variables.values()]
    source = listed(names, 8) if 0 < len(listed(names, 8)) < 200 else counted(len(names), "predictor")
    return f"A {context.family.name} model predicts {sample.target} from {source}, in {where}."


def _headlines(context: Context, metrics: dict[str, dict[str, Any]]) -> dict[str, Interval]:
    key, name = ("auc", "AUC") if context.family.binary else ("gini", "Gini")
    found = {}
    for section, metric, title in _HEADLINES:
        values = [
            metrics.get(section, {}).get(metric.format(key) + suffix) for suffix in ("", "_low", "_high")
        ]
        if context.study.existing:
            title = title.replace("on the rows fitted", "on new data")
        if values[0] is not None:
            found[title.format(name)] = Interval(
                *(float("nan") if value is None else value for value in values)
            )
    return found


def _how_well(context: Context, headlines: dict[str, Interval], findings: list[Finding]) -> str:
    if context.predictions.fewest < FEWEST_TO_JUDGE:
        return "There are too few events or non-events to say how well it predicts."
    for kind, subject in {"ranking": "The model", "new_ranking": "On the new data, the model"}.items():
        for finding in findings:
            if finding.kind == kind and (fault := _FAULT.match(finding.text)):
                return f"{subject} {fault[1]}."
    ranking = [(title, found) for title, found in headlines.items() if title.startswith(("AUC", "Gini"))]
    if not ranking:
        return ""
    title, found = ranking[-1]
    measure, _, setting = title.partition(" ")
    text = f"Its {measure}, {setting}, is {fixed(found.value)}"
    if context.family.binary:
        text += f": it gives the higher risk to the one with the event in {percent(found.value, 0)} of pairs"
    else:
        text += ": this measures how well it sorts high rates from low, and chance would give 0"
    slopes = [found.value for title, found in headlines.items() if title.startswith("Calibration slope")]
    return f"{text}." + (
        f" Its calibration slope is {fixed(slopes[-1])}: 1 is ideal, and below 1 the predictions are too"
        " extreme."
        if slopes
        else ""
    )


def _findings(context: Context, sections: list[Section]) -> list[Finding]:
    """Worst first. Where several sections judge one thing, one of them speaks."""
    severity = list(VERDICT_WORDS).index
    found = [
        *context.prepared.findings,
        *fit_findings(context),
        *(each for part in sections for each in part.findings),
    ]
    chosen: dict[str, Finding] = {}
    for finding in found:
        key = (
            finding.kind
            if finding.kind in ("ranking", "sample_size", "difficult_resamples")
            else finding.text
        )
        # Riley's criteria overrule the rule of thumb; otherwise the worse verdict stands, or the later.
        if (
            key not in chosen
            or key == "sample_size"
            or severity(finding.verdict) <= severity(chosen[key].verdict)
        ):
            chosen[key] = finding
    return sorted(
        (each for each in chosen.values() if each.kind not in _DETAILS),
        key=lambda each: severity(each.verdict),
    )
