"""The options of the Run step. Each appears under the section that its key begins with."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from logitcheck.analysis.study.choices import SectionId, Study
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.controls import AnyColumn, Control, Option, Paragraph
from logitcheck.gui.widgets.layout import row
from logitcheck.gui.widgets.text import Label


def logistic(study: Study) -> bool:
    return study.model.family == "logistic"


SECTION_OPTIONS = [
    Option(
        "sample_size.cox_snell",
        "Expected R²",
        "Cox–Snell R² from earlier studies.",
        hint="Automatic",
        when=lambda study: not study.existing,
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
        when=logistic,
    ),
    Option("splits.repeats", "Repeats", "How many times the rows are split and the model refitted."),
    Option("splits.fitting_share", "Fitting share", "The share of rows used to fit; the rest validate."),
    Option("splits.hosmer_lemeshow", "Add the Hosmer–Lemeshow test of both parts", when=logistic),
    Option("bootstrap.repeats", "Draws", "How many samples are drawn and the model refitted."),
    Option("cross_validation.folds", "Folds"),
    Option("cross_validation.repeats", "Rounds", "How many times the rows are dealt into folds."),
    Option("cross_validation.site", "Site", "Each of its levels is left out in turn.", control=AnyColumn),
    Option("cross_validation.date", "Date", "Earlier rows fit, and later rows test.", control=AnyColumn),
    Option("cross_validation.earlier_share", "Earlier share", when=lambda study: study.cross_validation.date),
    Option("decision.thresholds", "Thresholds", "The risks at which you would act.", hint="Such as 0.1, 0.2"),
    Option("subgroups.column", "Subgroups by", control=AnyColumn),
]

SEED = Option("seed", "Seed", "Where the random draws start. The same seed gives the same numbers.")


def options_of(section: SectionId) -> list[Option]:
    if section == "external":  # a model made elsewhere has a back-test by risk group, and no tests of fit
        return [_if_validating(option) for option in options_of("goodness_of_fit")]
    return [option for option in SECTION_OPTIONS if option.path[0] == section]


def _if_validating(option: Option) -> Option:
    return replace(option, when=lambda study: study.existing and option.when(study))


def missing_codes(column: str) -> Option:
    help = "Values that mean “not known”, with commas between them."
    return Option(("data", "missing", column), "Missing codes", help, hint="Such as 999, -99")


class _File(Control):
    """A file, chosen in a file dialog."""

    caption: str
    suffixes: tuple[str, ...]
    _remove: QPushButton

    def build(self) -> QWidget:
        self._name = Label(role="muted")
        self._remove = button("Remove", lambda: self.enter(None), "link")
        line = row(button(f"{self.caption}…", self._choose), self._remove, None)
        line.insertWidget(1, self._name, 100)
        box = QWidget()
        box.setLayout(line)
        return box

    def show(self, value: str | None) -> None:
        self._name.say(Path(value).name if value else "")
        self._remove.setVisible(bool(value))

    def _choose(self) -> None:
        if path := dialogs.file_to_open(self.widget, self.caption, f"{self.option.label}s", self.suffixes):
            self.enter(str(path))


class Picture(_File):
    caption, suffixes = "Choose an image", (".png", ".jpg", ".jpeg")


class ModelFile(_File):
    caption, suffixes = "Choose the model file", (".json",)


REPORT_OPTIONS = [
    Option("title", "Title", hint="Made from the outcome if left empty"),
    Option("report.author", "Author"),
    Option("report.organisation", "Organisation"),
    Option("report.logo", "Logo", control=Picture),
    Option("report.notes", "Notes", hint="Anything else that a reader should know", control=Paragraph),
    Option("report.paper", "Paper", choices={"A4": "A4", "Letter": "US Letter"}),
]
