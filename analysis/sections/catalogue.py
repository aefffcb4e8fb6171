"""The sections in report order. Each is built by the module of the same name."""

from dataclasses import dataclass

from logitcheck.analysis.study import SectionId, Study


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    standard: bool = True


SECTIONS: dict[SectionId, Entry] = {
    "data": Entry("Data", "Rows used and left out, and characteristics by outcome"),
    "coefficients": Entry("Model", "Odds or rate ratios, effect curves and the equation"),
    "lrt": Entry("Likelihood-ratio tests", "What the model and each predictor contribute"),
    "goodness_of_fit": Entry("Goodness of fit", "Deviance, Pearson, Hosmer–Lemeshow and further tests"),
    "discrimination": Entry("Discrimination", "How well predictions rank: ROC curve and AUC, or Gini"),
    "splits": Entry("Repeated splits", "Performance on rows held out from fitting, as box plots"),
    "diagnostics": Entry("Diagnostics", "Non-linearity, collinearity, residuals and influential rows"),
}


def chosen(study: Study) -> list[SectionId]:
    if study.sections is None:
        return [name for name, entry in SECTIONS.items() if entry.standard]
    return [name for name in SECTIONS if name in study.sections]
