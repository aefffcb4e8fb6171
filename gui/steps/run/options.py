"""The options of the Run step. Each appears under the section that its key begins with."""

from dataclasses import replace

from logitcheck.gui.widgets.controls import ColumnDropDown, Option, TextArea
from logitcheck.gui.widgets.file_controls import ImageChooser

SECTION_OPTIONS = [
    Option(
        "sample_size.cox_snell",
        "Expected R²",
        "Cox–Snell R² from earlier studies.",
        hint="Automatic",
        task="development",
    ),
    Option(
        "coefficients.intervals",
        "Intervals",
        "Profile-likelihood intervals are more accurate in small samples. SPSS and Stata print Wald's.",
        {"profile": "Profile likelihood", "wald": "Wald"},
    ),
    Option("lrt.holm", "Adjust p-values for testing many terms (Holm)"),
    Option("goodness_of_fit.groups", "Risk groups", "The number of groups in the Hosmer–Lemeshow test."),
    Option(
        "goodness_of_fit.rule",
        "Grouping rule",
        "Programs cut the groups a little differently. Choose the one whose figures you want to match.",
        {"sas": "As in SAS", "stata": "As in Stata", "r": "As in R"},
        family="logistic",
    ),
    Option("splits.repeats", "Repeats", "How many times the rows are split and the model refitted."),
    Option("splits.fitting_share", "Fitting share", "The share of rows used to fit; the rest validate."),
    Option("splits.hosmer_lemeshow", "Add the Hosmer–Lemeshow test of both parts", family="logistic"),
    Option("bootstrap.repeats", "Draws", "How many samples are drawn and the model refitted."),
    Option("cross_validation.folds", "Folds"),
    Option("cross_validation.repeats", "Rounds", "How many times the rows are dealt into folds."),
    Option(
        "cross_validation.site", "Site", "Each of its levels is left out in turn.", control=ColumnDropDown
    ),
    Option("cross_validation.date", "Date", "Earlier rows fit, and later rows test.", control=ColumnDropDown),
    Option("cross_validation.earlier_share", "Earlier share", when=lambda study: study.cross_validation.date),
    Option("decision.thresholds", "Thresholds", "The risks at which you would act.", hint="Such as 0.1, 0.2"),
    Option("subgroups.column", "Subgroups by", control=ColumnDropDown),
]

SEED = Option("seed", "Seed", "Where the random draws start. The same seed gives the same numbers.")


def options_of(section: str) -> list[Option]:
    if section == "external":  # a model made elsewhere has a back-test by risk group, and no tests of fit
        return [replace(option, task="validation") for option in options_of("goodness_of_fit")]
    return [option for option in SECTION_OPTIONS if option.path[0] == section]


REPORT_OPTIONS = [
    Option("title", "Title", hint="Made from the outcome if left empty"),
    Option("report.author", "Author"),
    Option("report.organisation", "Organisation"),
    Option("report.logo", "Logo", control=ImageChooser),
    Option("report.notes", "Notes", hint="Anything else that a reader should know", control=TextArea),
    Option("report.paper", "Paper", choices={"A4": "A4", "Letter": "US Letter"}),
]
