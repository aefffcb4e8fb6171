"""The sections to run, and their options."""

from msgspec import inspect
from PySide6.QtWidgets import QAbstractButton

from logitcheck.analysis.catalogue import chapters
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.steps.run.options import REPORT_OPTIONS, SECTION_OPTIONS


def test_every_option_of_a_section_or_the_report_has_a_control():
    groups = [field for field in inspect.type_info(Study).fields if field.name in [*chapters(), "report"]]
    keys = {
        f"{group.name}.{each.name}"
        for group in groups
        if group.name not in ("data", "external")
        for each in group.type.fields
    }
    assert keys <= {option.key for option in SECTION_OPTIONS + REPORT_OPTIONS}


def test_run_options_take_their_limits_from_the_study(user):
    user.go("Run")
    user.click("Options of Repeated splits")
    assert (user.find("Repeats").minimum(), user.find("Repeats").value()) == (10, 1000)
    user.type("Fitting share", "75")
    assert "at least 0.1 and at most 0.95" in user.text
    user.type("Fitting share", "0.8")
    assert user.study.splits.fitting_share == 0.8


def test_options_that_take_a_column_or_several_numbers(user, cohort):
    user.map(cohort)
    user.go("Run")
    user.click("Options of Subgroups")
    user.choose("Subgroups by", "stage")
    assert user.find("Subgroups", QAbstractButton).isChecked()
    user.click("Options of Usefulness")
    user.type("Thresholds", "10, 20")
    assert "numbers above 0 and below 1" in user.text
    user.type("Thresholds", "0.1, 0.2")
    assert (user.study.subgroups.column, user.study.decision.thresholds) == ("stage", (0.1, 0.2))


def test_a_section_unticked_and_ticked_again_restores_the_standard_list(user, cohort):
    user.map(cohort)
    user.go("Run")
    user.click("Calibration")
    assert "calibration" not in user.study.sections and "discrimination" in user.study.sections
    user.click("Calibration")
    assert user.study.sections is None


def test_an_option_shows_only_for_its_task_and_family(user, cohort):
    def showing():
        user.unfold()
        return {name for name in ("Expected R²", "Risk groups", "Grouping rule") if user.all(name)}

    user.map(cohort)
    user.go("Run")
    assert showing() == {"Expected R²", "Risk groups", "Grouping rule"}
    user.window.document.change(edits.SetFamily("poisson"))
    assert showing() == {"Expected R²", "Risk groups"}
    user.window.document.change(edits.ValidateModel())
    assert showing() == {"Risk groups"}
