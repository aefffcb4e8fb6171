"""The sections in report order. Each is built by the module of the same name."""

from collections.abc import Callable
from dataclasses import dataclass

from logitcheck.analysis.study import SectionId, Study

Test = Callable[[Study], object]


def _always(study: Study) -> bool:
    return True


def _fitting(study: Study) -> bool:
    return study.existing is None


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    applies: Test = _always
    standard: Test = _always  # whether it joins when the study does not list its sections


SECTIONS: dict[SectionId, Entry] = {
    "data": Entry("Data", "Rows used and left out, and characteristics by outcome"),
    "sample_size": Entry("Sample size", "How much data this takes, against how much there is"),
    "coefficients": Entry("Model", "Odds or rate ratios, effect curves and the equation", _fitting),
    "lrt": Entry("Likelihood-ratio tests", "What the model and each predictor contribute", _fitting),
    "goodness_of_fit": Entry(
        "Goodness of fit", "Deviance, Pearson, Hosmer–Lemeshow and further tests", _fitting
    ),
    "discrimination": Entry("Discrimination", "How well predictions rank: ROC curve and AUC, or Gini"),
    "splits": Entry("Repeated splits", "Performance on rows held out from fitting, as box plots", _fitting),
    "bootstrap": Entry("Bootstrap validation", "Performance corrected for overfitting", _fitting),
    "cross_validation": Entry(
        "Cross-validation",
        "Performance by folds, by site or over time",
        _fitting,
        lambda study: study.cross_validation.site or study.cross_validation.date,
    ),
    "calibration": Entry("Calibration", "Whether predictions match what happened"),
    "decision": Entry(
        "Usefulness",
        "Net benefit, sensitivity and specificity at your thresholds",
        lambda study: study.model.family == "logistic",
    ),
    "stability": Entry(
        "Stability", "How far one prediction moves between samples", _fitting, lambda study: False
    ),
    "subgroups": Entry(
        "Subgroups",
        "Performance within the levels of a column",
        standard=lambda study: study.subgroups.column,
    ),
    "external": Entry(
        "Validation on new data",
        "The model as it stands, on data that had no part in making it",
        standard=lambda study: study.external.file or study.existing,
    ),
    "diagnostics": Entry(
        "Diagnostics", "Non-linearity, collinearity, residuals and influential rows", _fitting
    ),
}


def chosen(study: Study) -> list[SectionId]:
    return [
        name
        for name, entry in SECTIONS.items()
        if entry.applies(study)
        and (entry.standard(study) if study.sections is None else name in study.sections)
    ]
