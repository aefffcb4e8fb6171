"""The sections in report order. Each is built by the module of the same name."""

from collections.abc import Callable
from dataclasses import dataclass

from logitcheck.analysis.study.choices import SectionId, Study

Reading = Callable[[Study], object]


def _fitting(study: Study) -> bool:
    return study.existing is None


def split_options(study: Study) -> object:
    return study.seed, study.splits, study.splits.hosmer_lemeshow and study.goodness_of_fit


def bootstrap_options(study: Study) -> object:
    return study.seed, study.bootstrap


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    options: Reading = lambda study: None  # all that it depends on besides the data and the model
    applies: Reading = lambda study: True
    standard: Reading = lambda study: True  # whether it joins when the study does not list its sections


SECTIONS: dict[SectionId, Entry] = {
    "data": Entry("Data", "Rows used and left out, and characteristics by outcome"),
    "sample_size": Entry(
        "Sample size", "How much data this takes, against how much there is", lambda study: study.sample_size
    ),
    "coefficients": Entry(
        "Model",
        "Odds or rate ratios, effect curves and the equation",
        lambda study: study.coefficients,
        _fitting,
    ),
    "lrt": Entry(
        "Likelihood-ratio tests",
        "What the model and each predictor contribute",
        lambda study: (study.lrt, study.model.added_value and split_options(study)),
        _fitting,
    ),
    "goodness_of_fit": Entry(
        "Goodness of fit",
        "Deviance, Pearson, Hosmer–Lemeshow and further tests",
        lambda study: study.goodness_of_fit,
        _fitting,
    ),
    "discrimination": Entry("Discrimination", "How well predictions rank: ROC curve and AUC, or Gini"),
    "splits": Entry(
        "Repeated splits", "Performance on rows held out from fitting, as box plots", split_options, _fitting
    ),
    "bootstrap": Entry(
        "Bootstrap validation", "Performance corrected for overfitting", bootstrap_options, _fitting
    ),
    "cross_validation": Entry(
        "Cross-validation",
        "Performance by folds, by site or over time",
        lambda study: (study.seed, study.cross_validation),
        _fitting,
        lambda study: study.cross_validation.site or study.cross_validation.date,
    ),
    "calibration": Entry("Calibration", "Whether predictions match what happened", bootstrap_options),
    "decision": Entry(
        "Usefulness",
        "Net benefit, sensitivity and specificity at your thresholds",
        lambda study: (study.decision, bootstrap_options(study)),
        lambda study: study.model.family == "logistic",
    ),
    "stability": Entry(
        "Stability",
        "How far one prediction moves between samples",
        lambda study: (study.decision, bootstrap_options(study)),
        _fitting,
        lambda study: False,
    ),
    "subgroups": Entry(
        "Subgroups",
        "Performance within the levels of a column",
        lambda study: study.subgroups,
        standard=lambda study: study.subgroups.column,
    ),
    "external": Entry(
        "Validation on new data",
        "The model as it stands, on data that had no part in making it",
        lambda study: object(),  # equal to nothing, since the second file may have changed
        standard=lambda study: study.external.file or study.existing,
    ),
    "diagnostics": Entry(
        "Diagnostics", "Non-linearity, collinearity, residuals and influential rows", applies=_fitting
    ),
}


def chosen(study: Study) -> list[SectionId]:
    return [
        name
        for name, entry in SECTIONS.items()
        if entry.applies(study)
        and (entry.standard(study) if study.sections is None else name in study.sections)
    ]
