"""From a file to a report, checked against statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication, QScrollArea, QTableView, QWidget
from sklearn.metrics import roc_auc_score

from logitcheck.analysis.catalogue import chosen
from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.gui.widgets.canvas import ChartView


def test_a_csv_file_becomes_a_pdf_with_the_right_numbers(user, cohort):
    user.map(cohort)
    assert f"Predicting ill = Yes: {(cohort.ill == 'Yes').sum()} of 400 rows, 2 parameters" in user.text
    user.click("Run")
    contents = user.find("Sections")
    assert contents.count() == len(chosen(user.study)) + 2
    assert contents.currentItem().text().startswith(user.window.runner.results.summary.title)
    for section in user.window.runner.results.parts:
        assert "section_failed" not in [finding.kind for finding in section.findings]
        user.read(section.title)
        tables = [block for block in section.blocks if type(block).__name__ == "Table"]
        assert all(user.all(table.title, QTableView) for table in tables)

    user.answers.append(user.folder / "report.pdf")
    user.click("Export PDF…")
    assert "Saved report.pdf" in user.text
    printed = "".join(page.extract_text() for page in PdfReader(user.folder / "report.pdf").pages)
    cohort["y"] = (cohort.ill == "Yes").astype(int)
    fit = smf.logit("y ~ age + smoker", cohort).fit(disp=0)
    assert f"{roc_auc_score(cohort.y, fit.predict()):.4f}" in printed
    assert f"{np.exp(fit.params['smoker[T.Yes]']):.3f}" in printed
    assert f"{fit.aic:.2f}" in printed
    assert f"{fit.llr:.2f}" in printed


def test_a_poisson_model_with_exposure(user, cohort):
    user.map(cohort, "visits", ["smoker"])
    user.choose("It records", "A count or rate (Poisson)")
    user.choose("Exposure", "years")
    assert not user.all("The event is")
    user.run()
    fit = smf.glm("visits ~ smoker", cohort, family=sm.families.Poisson(), exposure=cohort.years).fit()
    assert user.metrics("coefficients")["log_likelihood"] == pytest.approx(fit.llf)


def test_events_out_of_trials_count_subjects(user):
    doses = pd.DataFrame({"dose": [1, 2, 3, 4, 5], "dead": [2, 5, 9, 14, 18], "n": [20, 21, 19, 20, 22]})
    user.map(doses, "dead", ["dose"])
    user.click("Grouped or repeated rows")
    user.choose("Out of (trials)", "n")
    user.run()
    shares = np.column_stack([doses.dead, doses.n - doses.dead])
    risk = sm.GLM(shares, sm.add_constant(doses.dose), sm.families.Binomial()).fit().predict()
    by_subject = (shares * np.log(np.column_stack([risk, 1 - risk]))).sum()
    metrics = user.metrics("coefficients")
    assert (metrics["n"], metrics["events"], metrics["log_likelihood"]) == (
        102,
        48,
        pytest.approx(by_subject),
    )


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_is_ready_to_run(user, example):
    user.click(example.name)
    user.go("Variables")
    assert user.study == example.study
    assert user.find("Outcome").currentText() == example.study.model.outcome
    assert user.find("Run").isEnabled()


def test_a_saved_study_brings_every_choice_back(user, cohort):
    user.map(cohort)
    user.go("Run")
    user.click("Diagnostics")
    user.type("Seed", "7")
    user.type("Author", "The registry")
    saved = user.study
    user.answers.append(user.folder / "study.toml")
    user.window.commands.export_study.trigger()
    user.open(user.save(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), "other.csv"))
    assert user.study.model.outcome == ""

    user.open(user.folder / "study.toml")
    user.go("Run")
    assert user.study == saved
    assert (user.find("Seed").value(), user.find("Diagnostics").isChecked()) == (7, False)


def test_other_formats_carry_details_changed_after_the_run(user, cohort):
    user.map(cohort)
    user.run()
    user.click("Report details…")
    user.type("Title", "Illness by age")
    user.click("Close")
    assert "Out of date" not in user.text
    user.answers.append(user.folder / "results.json")
    (action,) = [each for each in user.find("Other formats").menu().actions() if "JSON" in each.text()]
    action.trigger()
    user.settle()
    assert json.loads((user.folder / "results.json").read_text("utf-8"))["title"] == "Illness by age"


def test_tables_and_charts_can_be_copied_and_saved(user, cohort):
    user.map(cohort)
    user.run("discrimination")
    blocks = [(part, block) for part in user.window.runner.results.sections for block in part.blocks]
    part, table = next(pair for pair in blocks if type(pair[1]).__name__ == "Table")
    user.read(part.title)
    user.click(f"Copy {table.title}")
    assert table.columns[1].title in QApplication.clipboard().text()
    assert "<table" in QApplication.clipboard().mimeData().html()

    part, chart = next(pair for pair in blocks if type(pair[1]).__name__ == "Chart")
    user.read(part.title)
    user.click(f"Copy {chart.title}")
    assert QApplication.clipboard().image().width() > 600
    user.answers.append(user.folder / "chart.svg")
    user.find(f"Save {chart.title}").menu().actions()[1].trigger()
    assert "<svg" in (user.folder / "chart.svg").read_text("utf-8")
    QApplication.clipboard().clear()


def test_a_chart_is_drawn_when_it_scrolls_into_sight_and_fits_a_narrow_window(user, cohort):
    user.map(cohort)
    user.run()
    user.window.resize(1000, 480)
    user.read("Model")
    chart = user.window.findChildren(ChartView)[-1]
    assert chart.findChild(QWidget) is None
    user.find("Model", QScrollArea).ensureWidgetVisible(chart)
    user.qtbot.waitUntil(lambda: chart.findChild(QWidget) is not None)
    assert chart.rect().contains(chart.findChild(QWidget).geometry())
