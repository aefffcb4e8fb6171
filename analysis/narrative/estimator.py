"""What the reader must know about how the model was estimated, whichever sections are chosen."""

import numpy as np

from logitcheck.analysis.design.outcome import FEWEST_CLUSTERS
from logitcheck.analysis.fitting.dispersion import TOLERATED_RATIO, weighted_excess
from logitcheck.analysis.formats import fixed, listed, p_value
from logitcheck.analysis.results import Finding
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.task import Context

FEW_SUBJECTS = 40


def fit_findings(context: Context) -> list[Finding]:
    if context.study.existing:
        return []
    inference, outcome, findings = context.inference, context.sample.outcome, []
    if cause := context.fit.separation or context.candidate.fit.separation:
        which = "The model" if context.fit.separation else "The model with every candidate"
        text = (
            f"The data are separated: {cause}. The usual estimate of the {context.family.ratio} would be zero"
            f" or infinite. {which} was therefore fitted by Firth’s method, which keeps it finite."
        )
        advice = (
            "Rely on the interval rather than the estimate. Check for a predictor that gives the outcome"
            " away, or merge rare levels."
        )
        findings.append(Finding("separation", "concern", text, advice))
    if inference.dispersion and (found := inference.dispersion.shown).matters:
        text = (
            f"The counts are overdispersed: they vary {fixed(found.factor)} times as much as a Poisson model"
            f" allows ({p_value(found.p)}; tolerance {TOLERATED_RATIO}, Logitcheck’s own). Intervals and"
            " tests allow for it."
        )
        advice = (
            "Look for missing predictors. Predicted averages hold, but Poisson probabilities of single counts"
            " do not."
        )
        findings.append(Finding("overdispersion", "concern", text, advice))
    if inference.clustered:
        few = outcome.independent < FEW_SUBJECTS
        text = (
            f"Observations are related within {outcome.independent:,} {context.sample.clusters}, so intervals"
            " and tests are cluster-robust and resampling keeps related ones together."
        )
        advice = (
            f"With fewer than {FEW_SUBJECTS}, intervals can be too narrow and tests have little power." * few
        )
        findings.append(Finding("repeated_subjects", "too_little_data" if few else "note", text, advice))
    findings += _related_trials(context)
    if context.backward:
        design = context.prepared.design
        gone = [
            design.formula.title(term)
            for term, kept in zip(design.terms, context.selection[0], strict=True)
            if not kept
        ]
        text = (
            f"Backward selection removed {listed(gone) or 'nothing'}. Intervals of the terms that remain are"
            " optimistic."
        )
        findings.append(
            Finding(
                "selection",
                "note",
                text,
                "Judge the model by its validated figures, which repeat the selection.",
            )
        )
    return findings


def _related_trials(context: Context) -> list[Finding]:
    """Only the user knows whether rows differ through a predictor left out, or because each is a litter."""
    model, outcome, fit = context.study.model, context.sample.outcome, context.fit
    if not model.trials or model.weights or context.inference.clustered:
        return []
    residual, variance, leverage = (
        np.bincount(outcome.line, outcome.count * each)
        for each in (
            outcome.events - fit.expected,
            fit.expected * (1 - fit.expected),
            context.inference.leverage,
        )
    )
    found = weighted_excess(residual**2, variance, np.ones(len(variance)), leverage)
    if len(variance) < FEWEST_CLUSTERS or not found.matters:
        return []
    text = (
        f"The rows’ events vary {fixed(found.factor, 1)} times as much as independent trials would"
        f" ({p_value(found.p)}), so intervals and p-values may be too small."
    )
    advice = (
        "If each row is one litter, plot or clinic, treat its trials as related. Otherwise a term is missing."
    )
    remedy = Remedy("Treat each row’s trials as related", edits.SetOption("model.related_trials", True))
    return [Finding("related_trials", "concern", text, advice, remedy)]
