"""What the reader must know about how the model was estimated, whichever sections are chosen."""

from logitcheck.analysis.formats import fixed, listed, p_value
from logitcheck.analysis.results import Finding
from logitcheck.analysis.sections.context import Context
from logitcheck.analysis.statistics.dispersion import TOLERATED_RATIO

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
    if inference.overdispersed and (found := inference.dispersion):
        text = (
            f"The counts are overdispersed: they vary {fixed(found.ratio)} times as much as a Poisson model"
            f" allows ({p_value(found.p)}; tolerance {TOLERATED_RATIO}, this product’s own). Intervals and"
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
            f"Rows are repeated within {outcome.independent:,} subjects, so intervals and tests are"
            " cluster-robust and resampling keeps each subject’s rows together."
        )
        advice = f"With fewer than {FEW_SUBJECTS} subjects such intervals can be too narrow." * few
        findings.append(Finding("repeated_subjects", "too_little_data" if few else "note", text, advice))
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
