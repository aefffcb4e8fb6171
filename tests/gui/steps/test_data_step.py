"""Opening, reading options, refusals, conditions and the second file."""

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QTableView

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Condition


def head(user, column):
    return user.find("Data preview").model().headerData(column, Qt.Orientation.Horizontal).split("\n")


def test_the_first_screen_says_what_to_do(user):
    assert "Start with your data" in user.text
    user.go("Run")
    assert not user.find("Run").isEnabled()
    assert "Open a data file" in user.text


def test_the_preview_shows_types_missing_counts_and_the_rows_of_the_file(user):
    frame = pd.DataFrame({"x": [1.5, None, 3], "g": ["None", "b", "b"], "day": ["2024-01-31"] * 3})
    user.open(user.save(frame))
    rows = user.find("Data preview").model()
    assert (head(user, 0), head(user, 1)) == (["x", "Number", "1 missing"], ["g", "Category", "0 missing"])
    assert [rows.index(0, column).data() for column in range(3)] == ["1.5", "None", "2024-01-31"]
    assert rows.headerData(0, Qt.Orientation.Vertical) == "2"


def test_a_dropped_file_opens(user, cohort):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(user.save(cohort))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, *buttons))
    user.settle()
    assert "400 rows, 9 columns" in user.text


def test_pasted_cells_open_and_can_be_read_again(user):
    QApplication.clipboard().setText("dose\tdead\n1.500\tyes\n2.250\tno\n")
    user.click("Paste cells from a spreadsheet")
    QApplication.clipboard().clear()
    assert user.find("Data preview").model().index(0, 0).data() == "1.5"
    user.click("How the file is read")
    user.choose("Decimal mark", "Comma (1,5)")
    assert user.find("Data preview").model().index(0, 0).data() == "1500"
    user.window.commands.export_study.trigger()
    assert "pasted cells have none" in user.message


def test_another_sheet_can_be_chosen_and_absent_columns_forgotten(user, cohort):
    with pd.ExcelWriter(user.folder / "book.xlsx") as book:
        cohort.to_excel(book, sheet_name="All", index=False)
        cohort.head(50).drop(columns="age").to_excel(book, sheet_name="Pilot", index=False)
    user.open(user.folder / "book.xlsx")
    user.window.document.change(edits.AssignRole("outcome", "ill"), edits.AddPredictors(("age", "smoker")))
    user.choose("Sheet or table", "Pilot")
    assert "50 rows, 8 columns" in user.text
    assert user.study.model.predictors == ("age", "smoker")
    user.click("Forget those columns")
    assert user.study.model.predictors == ("smoker",)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("heads.csv", b"ill,age\n", "no rows"),
        ("broken.xlsx", b"PK\x03\x04 not a workbook", "broken.xlsx"),
        ("gone.csv", None, "gone.csv"),
        ("study.toml", b"[modle]\n", "model"),
    ],
)
def test_a_refused_file_names_the_cause_and_loses_nothing(user, cohort, name, content, cause):
    user.map(cohort)
    study, dataset = user.study, user.window.document.dataset
    if content:
        (user.folder / name).write_bytes(content)
    user.open(user.folder / name)
    assert cause in str(user.window.document.refusal.error)
    assert str(user.window.document.refusal.error) in user.text
    assert (user.study, user.window.document.dataset) == (study, dataset)
    user.click("Dismiss")
    assert "Not opened" not in user.text


def test_a_newer_file_with_the_same_columns_keeps_the_choices_and_outdates_the_results(user, cohort):
    user.map(cohort)
    user.run()
    user.open(user.save(cohort.head(300)))
    assert user.study.model.predictors == ("age", "smoker")
    user.go("Results")
    assert "Out of date" in user.text


def test_a_suspected_missing_code_is_settled_in_one_click_and_can_be_taken_back(user, cohort):
    cohort.loc[:11, "age"] = 999
    user.open(user.save(cohort))
    (remedy,) = [n.finding.remedy for n in user.window.document.dataset.notices if n.finding.remedy]
    user.click(remedy.label)
    assert head(user, 3)[2] == "12 missing"
    user.go("Variables")
    user.select("Columns", "age")
    assert user.find("Missing codes").text() == "999"
    user.type("Missing codes", "")
    assert "400 values, 0 missing" in user.text


def test_conditions_keep_rows(user, cohort):
    user.map(cohort)
    user.go("Data")
    user.click("Keep only some rows")
    user.choose("Column of the condition", "age")
    user.choose("Rule", "is at least")
    user.type("Value", "fifty")
    assert "needs a number" in user.text
    user.type("Value", "50")
    user.choose("Column of the condition", "stage")
    user.select("Values", "early", "late")
    user.click("Add the condition")
    assert f"of {((cohort.age >= 50) & (cohort.stage != 'middle')).sum()} rows" in user.text
    user.click("Remove age ≥ 50")
    assert user.study.data.keep == (Condition(column="stage", rule="is", value=("early", "late")),)
    kept = cohort.index[cohort.stage != "middle"]
    user.type("Leave out rows", f"{kept[0] + 2}, {kept[1] + 2}")
    assert f"of {len(kept) - 2} rows" in user.find("Status").text()


def begin_link(user, frame):
    user.go("Data")
    user.answers.append(user.save(frame, "vendor.csv"))
    user.click("Link a second file…")


def test_a_second_file_is_linked_compared_tested_and_unlinked(user, cohort):
    user.map(cohort)
    begin_link(user, pd.DataFrame({"patient": cohort.id[:300], "score": cohort.years[:300] ** 2}))
    assert not user.find("Link the files").isEnabled()
    user.choose("Key in your data", "id")
    user.choose("Key in the second file", "patient")
    user.click("Link the files")
    assert "300 of 400 rows (75.0%)" in user.text
    user.click("Compare matched and unmatched rows…")
    assert len([view for view in user.window.findChildren(QTableView) if view.isVisible()]) == 2
    user.click("Close")

    user.go("Variables")
    user.click("Interactions, groups and added value")
    user.click("Test the added value of the second file")
    assert (user.study.model.added_value, user.study.model.predictors[-1]) == (("score",), "score")
    user.go("Data")
    user.click("Unlink")
    assert (user.study.data.link, user.study.model.predictors) == (None, ("age", "smoker"))


def test_duplicate_keys_are_refused_in_the_dialog(user, cohort):
    user.map(cohort)
    begin_link(user, pd.DataFrame({"id": ["0007", "0007", "0008"], "score": [1, 2, 3]}))
    user.click("Link the files")
    assert "0007" in user.text
    assert user.study.data.link is None
    assert user.find("Link the files").isEnabled()
