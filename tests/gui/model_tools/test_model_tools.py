"""The threshold slider, the calculator and the scoring of a file."""

from functools import partial

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QLocale, Qt

from logitcheck.analysis.formats import percent
from logitcheck.analysis.study import edits
from logitcheck.gui.model_tools import scoring
from logitcheck.gui.widgets.controls import number


@pytest.fixture
def reference(cohort):
    return smf.logit("y ~ age + stage", cohort.assign(y=1 * (cohort.ill == "Yes"))).fit(disp=False)


@pytest.fixture
def fitted(user, cohort):
    """As a project that was saved and opened, with no run in this window."""
    user.map(cohort, predictors=["age", "stage"])
    user.run()
    user.give(user.folder / "work.logitcheck", "Save project")
    user.launch()
    user.give(user.folder / "work.logitcheck", "Open a saved project…")
    return user


def test_the_figures_follow_the_slider_and_a_click_adopts_the_threshold(user, cohort, reference):
    user.map(cohort, predictors=["age", "stage"])
    user.run("decision")
    user.read("Usefulness")
    before = user.text
    user.qtbot.keyClick(user.find("Threshold"), Qt.Key.Key_PageUp)
    tried = user.text
    user.click("Use this threshold")
    (threshold,) = user.study.decision.thresholds
    flagged = percent((reference.predict()[cohort.ill == "Yes"] >= threshold).mean())
    assert f"Sensitivity\n{flagged}" in tried and f"Sensitivity\n{flagged}" not in before
    assert f"risk of {percent(threshold)} or more" in user.text and user.window.runner.current


def test_the_calculator_follows_what_is_typed(fitted, reference):
    fitted.menu("Model", "Calculator")
    fitted.choose("stage", "late")
    fitted.type("age", "61.5")
    (risk,) = reference.predict(pd.DataFrame({"age": [61.5], "stage": ["late"]}))
    assert fitted.find("Prediction").text().startswith(f"{percent(risk)} (95% CI")
    fitted.type("age", "61,5")
    assert "“age” needs a number, not “61,5”" in fitted.text and "%" not in fitted.find("Prediction").text()
    fitted.type("age", "615")
    assert "Check the value and its unit" in fitted.text


@pytest.mark.parametrize(
    ("locale", "typed", "read"),
    [
        ("en_US", "1,5", "1,5"),
        ("en_US", "1,500", "1,500"),
        ("de_DE", "1,5", 1.5),
        ("de_DE", "1.500,5", "1.500,5"),
    ],
)
def test_a_comma_is_a_decimal_mark_or_refused(locale, typed, read, request):
    request.addfinalizer(partial(QLocale.setDefault, QLocale()))
    QLocale.setDefault(QLocale(locale))
    assert number(typed) == read


def test_a_file_is_matched_and_scored_and_never_overwritten(fitted, cohort, reference):
    people = cohort[["id", "age", "stage"]].head(50).copy()
    people.loc[0, "stage"], people.loc[1, "age"] = "unknown", None
    path = fitted.save(people.rename(columns={"age": "years"}), "people.csv")
    content = path.read_bytes()
    fitted.give(path, "Score a file…")
    assert not fitted.find("Save as CSV…").isEnabled()
    fitted.choose("Column for age", "years")
    fitted.give(path, "Save as CSV…")
    assert "Choose another name" in fitted.text and path.read_bytes() == content
    read_excel = partial(pd.read_excel, engine="openpyxl")
    for name, button, read in [("a.csv", "CSV", pd.read_csv), ("a.xlsx", "Excel", read_excel)]:
        fitted.give(fitted.folder / name, f"Save as {button}…")
        assert "Scored 48 of 50 rows." in fitted.text and "years is missing (1 row)" in fitted.text
        assert read(fitted.folder / name).iloc[2:, 3].tolist() == pytest.approx(reference.predict()[2:50])


def test_cancelled_scoring_writes_nothing(fitted, gate):
    fitted.give(fitted.folder / "cohort.csv", "Score a file…")
    gate.guard(scoring, "score_file", 3)
    fitted.answers.append(fitted.folder / "scores.csv")
    fitted.click("Save as CSV…", wait=False)
    fitted.qtbot.waitUntil(gate.reached.is_set)
    fitted.click("Cancel")
    gate.release()
    assert not (fitted.folder / "scores.csv").exists() and fitted.find("Save as CSV…").isEnabled()


def test_a_report_never_replaces_the_data(user, cohort):
    path = user.folder / "cohort.xlsx"
    cohort.to_excel(path, index=False)
    content = path.read_bytes()
    user.open(path)
    user.window.document.change(edits.AssignRole("outcome", "ill"), edits.AddPredictors(("age",)))
    user.go("Run")
    user.run()
    user.answers.append(path)
    user.menu("File", "Export the report as", "Excel")
    assert "Choose another name" in user.message and path.read_bytes() == content
