"""Validation on a second file, and of a model made elsewhere."""

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import External

PAPER = "Term\tB\nConstant\t−3,8\nAge\t0,05\nsmoker = Current\t0,8\n"


def risks(cohort):
    return 1 / (1 + np.exp(3.8 - 0.05 * cohort.age - 0.8 * (cohort.smoker == "Yes")))


def brier(cohort):
    return pytest.approx(((risks(cohort) - (cohort.ill == "Yes")) ** 2).mean())


@pytest.fixture
def elsewhere(cohort):
    """The same people, as another hospital would record them."""
    stages = cohort.stage.replace({"late": "IV"})
    return cohort.assign(stage=stages).rename(columns={"age": "<b>years old"})


def test_new_data_are_matched_before_the_run(user, cohort, elsewhere):
    user.map(cohort, predictors=["age", "stage"])
    user.run("discrimination")
    user.give(user.save(elsewhere, "other.csv"), "Validate on new data…")
    assert "Not matched yet: age. Values that the model does not know, in: stage." in user.text
    assert not user.find("Run with this file").isEnabled()
    user.choose("Column for age", "<b>years old")
    user.choose("stage: IV means", "late")
    assert "The file has all that the model needs." in user.text
    user.click("Run with this file")
    assert user.metrics("external")["auc"] == pytest.approx(user.metrics("discrimination")["auc"])

    user.go("Run")
    assert "also tested on other.csv (400 rows)" in user.text
    user.click("Validate on new data…")
    assert user.find("Column for age").currentText() == "<b>years old"
    user.click("Do not use this file")
    assert user.study.external == External() and "external" not in user.study.sections
    user.press("Ctrl+Z")
    assert user.window.runner.current


def test_the_rows_of_the_new_data_are_chosen_apart_from_the_first(user, cohort):
    user.map(cohort)
    user.go("Run")
    user.give(
        user.save(cohort.assign(age=cohort.age.mask(cohort.index < 7, 999)), "b.csv"), "Validate on new data…"
    )
    assert user.study.sections is None
    user.click("Codes that mean missing")
    user.choose("Column with missing codes", "age")
    user.type("Missing codes", "999")
    user.click("Keep only some rows")
    user.type("Leave out rows", "100, 101")
    user.click("Close")
    user.run("external")
    assert (user.metrics("external")["n"], user.metrics("coefficients")["n"]) == (391, 400)


def test_new_data_need_both_values_of_the_outcome(user, cohort):
    user.map(cohort)
    coded = cohort.assign(ill=cohort.ill.map({"Yes": "case", "No": "well"}))
    user.give(user.save(coded, "b.csv"), "Validate on new data…")
    user.choose("ill: case means", "Yes")
    assert "Say which value of ill means No." in user.text
    assert not user.find("Run with this file").isEnabled()
    user.choose("ill: well means", "No")
    assert user.find("Run with this file").isEnabled()


def test_new_data_that_cannot_be_read_say_why(user, cohort):
    user.map(cohort)
    user.window.document.change(edits.SetOption("external.file", str(user.folder / "gone.csv")))
    user.settle()
    user.go("Run")
    assert "gone.csv could not be read" in user.text
    user.click("Validate on new data…")
    assert "Not opened" in user.text and not user.find("Run with this file").isEnabled()
    user.give(user.folder / "cohort.csv", "Choose another file…")
    assert user.window.document.new_data.origin.name == "cohort.csv"


def test_pasted_coefficients_are_matched_and_validated(user, cohort):
    user.validate(cohort)
    user.paste(PAPER, "Paste the coefficients")
    assert not user.find("Run").isEnabled()
    user.choose("smoker: Yes means", "Current")
    user.click("Run")
    assert user.metrics("external")["brier"] == brier(cohort)
    assert not user.all("Calculator…") and not user.all("Validate on new data…")
    user.go("Run")
    assert user.all("Calibration") and user.all("Options of Validation on new data")
    assert not any(map(user.all, ["Repeated splits", "Seed", "Options of Sample size"]))


def test_a_pasted_term_for_one_level_is_guided_to_a_run(user, cohort):
    user.validate(cohort)
    user.paste("Intercept -1\nLate disease 0.8", "Paste the coefficients")
    user.choose("Column for Late disease", "stage")
    assert "rewrite “Late disease” with its level" in user.text and "has all that" not in user.text
    user.fill("Coefficients", 0, 0, "stage = late")
    assert "with the coefficient 0, as in: stage = middle" in user.text
    user.fill("Coefficients", 1, 0, "stage = middle")
    user.fill("Coefficients", 1, 1, "0")
    assert "has all that the model needs" in user.text and user.find("Run").isEnabled()


def test_a_look_at_the_other_task_keeps_the_coefficients_but_other_work_does_not(user, cohort):
    user.validate(cohort)
    user.paste(PAPER, "Paste the coefficients")
    user.choose("smoker: Yes means", "Current")
    typed = user.study.existing
    user.choose("Task", "Fit and check a model")
    assert user.study.existing is None
    user.choose("Task", "Validate a model made elsewhere")
    assert user.study.existing == typed

    user.choose("Task", "Fit and check a model")
    user.open(user.save(cohort.drop(columns="ill"), "other.csv"))
    user.go("Variables")
    user.choose("Task", "Validate a model made elsewhere")
    assert not user.study.existing.coefficients


def test_typed_ratios_keep_their_order_and_survive_bad_input(user, cohort):
    user.validate(cohort)
    for row, (term, ratio) in enumerate([("years", np.exp(0.05)), ("smoker", np.exp(0.8))]):
        user.fill("Coefficients", row, 0, term)
        user.fill("Coefficients", row, 1, str(ratio))
    user.fill("Coefficients", 0, 0, "age")
    typed = user.study.existing
    assert list(typed.coefficients) == ["age", "smoker"]
    for row, column, words, complaint in [
        (0, 1, "1,500", "“age” needs a number, not “1,500”"),
        (1, 0, "age", "listed already"),
        (2, 1, "3", "Type the term first"),
    ]:
        user.fill("Coefficients", row, column, words)
        assert complaint in user.text and user.study.existing == typed
    user.paste("nothing of use\nat all", "Paste the coefficients")
    assert "Nothing was pasted" in user.text
    user.click("A model file")
    assert not user.study.existing.coefficients
    user.click("Coefficients")
    user.type("Intercept", "-3.8")
    (ratios,) = [each for each in user.window.findChildren(QAbstractButton) if "ratios" in each.text()]
    user.click(ratios.accessibleName())
    user.click("Run")
    assert user.metrics("external")["brier"] == brier(cohort)


def test_two_columns_of_percentages_are_compared_and_forgotten_once_gone(user, cohort):
    user.validate(cohort.assign(score=100 * risks(cohort), rival=cohort.age / 2))
    user.click("A column of predictions")
    user.choose("Predictions", "score")
    user.click("They are percentages")
    user.click("Compare with other predictions")
    user.choose("Compare with", "rival")
    user.click("Run")
    assert user.metrics("external")["brier"] == brier(cohort)
    user.read("Validation on new data")
    assert "rival" in user.text
    user.save(cohort.assign(score=100 * risks(cohort)))
    user.press("F5")
    assert "“rival”" in user.message
    user.click("Forget those columns")
    assert (user.study.existing.predictions, user.study.existing.compare) == ("score", None)


def test_a_saved_model_file_is_validated_and_used_elsewhere(user, cohort, elsewhere):
    user.map(cohort, predictors=["age", "stage"])
    user.run("discrimination")
    auc = user.metrics("discrimination")["auc"]
    user.give(user.folder / "risk 1.2", "Save the model file…")
    assert "no rows of your data" in user.text
    user.launch()
    user.validate(elsewhere)
    user.click("A model file")
    user.give(user.folder / "risk 1.2.model.json", "Choose the model file…")
    user.choose("Column for age", "<b>years old")
    user.choose("stage: IV means", "late")
    user.click("Run")
    assert user.metrics("external")["auc"] == pytest.approx(auc)
    user.click("Calculator…")
    assert "95% CI" in user.find("Prediction").text()


def test_switching_the_task_keeps_the_predictors(user, cohort):
    user.map(cohort)
    before = user.study
    user.choose("Task", "Validate a model made elsewhere")
    assert user.all("Paste the coefficients") and not user.all("Predictors")
    user.choose("Task", "Fit and check a model")
    assert user.study == before and user.all("Predictors")


def test_closing_on_new_data_that_are_not_matched_keeps_the_results(user, cohort, elsewhere):
    user.map(cohort, predictors=["age", "stage"])
    user.run("discrimination")
    user.give(user.save(elsewhere, "other.csv"), "Validate on new data…")
    user.click("Close")
    assert user.study.external == External() and user.window.runner.current


def test_opening_data_to_validate_on_brings_that_tasks_standard_sections(user, cohort):
    user.map(cohort)
    user.window.document.change(edits.SetOption("sections", ["coefficients"]))
    user.answers.append(user.save(cohort, "other.csv"))
    user.menu("File", "Validate a model made elsewhere")
    assert (user.study.task, user.study.sections, user.study.model.outcome) == ("validation", None, "ill")
