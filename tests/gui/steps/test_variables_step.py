"""Mapping columns to the model."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Recoding, Words
from logitcheck.analysis.study.edits import ConfirmKnownBeforehand

PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def test_the_event_is_proposed_only_when_it_is_plain(user, cohort):
    user.map(cohort)
    assert user.find("The event is").currentText() == "Yes"
    user.choose("The event is", "No")
    user.choose("Outcome", "status")
    assert (user.study.model.event, user.find("The event is").currentIndex()) == (None, -1)
    assert not user.find("Run").isEnabled()
    user.choose("The event is", "Dead")
    assert "Predicting status = Dead" in user.text


@pytest.mark.parametrize(("outcome", "cause"), [("same", "Yes"), ("stage", "middle")])
def test_an_outcome_with_one_or_three_values_is_explained(user, cohort, outcome, cause):
    user.map(cohort.assign(same="Yes"), outcome)
    reason = user.find("Status").text()
    assert outcome in reason and cause in reason
    assert not user.find("Run").isEnabled()
    assert user.study.model.predictors == ("age", "smoker")


def test_merging_levels_or_cutting_a_number_gives_a_binary_outcome(user, cohort):
    user.map(cohort, "stage")
    user.select("Columns", "stage")
    for levels, name in [(["middle"], "later"), (["later", "late"], "advanced")]:
        user.select("Levels", *levels)
        user.answers.append(name)
        user.click("Merge or rename…")
    assert {new: set(old) for new, old in user.study.recoding("stage").merge.items()} == {
        "advanced": {"middle", "late"}
    }
    user.choose("The event is", "advanced")
    assert f"advanced: {(cohort.stage != 'early').sum()} of 400" in user.text

    user.choose("Outcome", "years")
    user.choose("Treat as", "Two groups, cut at a value")
    user.type("Cut at", "4")
    user.choose("The event is", "≥ 4")
    assert f"{(cohort.years >= 4).sum()} of 400" in user.text


def test_an_outcome_of_whole_numbers_becomes_a_count_in_one_click(user, cohort):
    user.map(cohort)
    assert not user.all("Model it as a count")
    user.choose("Outcome", "visits")
    user.click("Model it as a count")
    assert user.study.model.family == "poisson" and user.find("Run").isEnabled()


def test_one_level_is_set_against_all_the_others(user, cohort):
    user.map(cohort, "region")
    user.choose("The event is", "3")
    user.click("Count every other value as no event")
    assert f"region = 3: {(cohort.region == 3).sum()} of 400" in user.text


def test_a_number_is_named_scaled_and_bent_and_then_restored(user, cohort):
    user.map(cohort)
    before = user.study
    user.select("Predictors", "age")
    user.type("Name in report", "Age at entry")
    user.type("Unit", "years")
    user.type("Effect per", "10")
    user.click("Use its logarithm")
    user.choose("Shape", "Curve (spline, 4 knots)")
    user.type("Effect per", "-1")
    assert "needs a number above 0" in user.text
    assert user.study.recoding("age") == Recoding(label="Age at entry", unit="years", per=10, log=True)
    assert user.study.model.splines == {"age": 4}
    user.click("Undo the changes to this column")
    assert user.study == before


def test_codes_become_ordered_categories_with_a_reference(user, cohort):
    user.map(cohort, predictors=[])
    user.select("Columns", "stage")
    user.tick("region")  # which also brings up its details
    user.choose("Treat as", "Categories")
    assert "2 parameters" in user.text
    user.choose("Reference", "2")
    user.select("Levels", "3")
    user.click("Move the level up")
    user.click("Move the level up")
    assert (user.study.recoding("region").order, user.study.model.reference) == (
        ("3", "1", "2"),
        {"region": "2"},
    )


def test_removing_a_predictor_removes_the_terms_that_rely_on_it(user, cohort):
    user.map(cohort)
    user.click("Estimation and selection")
    user.choose("Selection", "Remove weak predictors (backward)")
    user.click("Never remove in selection")
    user.click("Interactions, groups and added value")
    user.select("Predictors", "age", "smoker")
    user.click("Add their interaction")
    user.answers.append("habits")
    user.click("Test them as a group…")
    model = user.study.model
    assert (model.interactions, model.groups) == ((("age", "smoker"),), {"habits": ("age", "smoker")})
    assert model.pinned == ("smoker",)
    user.select("Predictors", "smoker")
    user.qtbot.keyClick(user.find("Predictors"), Qt.Key.Key_Delete)
    model = user.study.model
    assert (model.predictors, model.interactions, model.pinned) == (("age",), (), ())


def test_search_and_enter_add_from_hundreds_of_columns(user, cohort):
    wide = pd.concat([cohort.head(20), pd.DataFrame({f"m{n}": range(n, n + 20) for n in range(500)})], axis=1)
    user.map(wide, predictors=[])
    user.type("Search the columns", "M49")
    user.qtbot.keyClick(user.find("Columns"), Qt.Key.Key_Return)
    assert user.study.model.predictors == ("m49", *(f"m49{digit}" for digit in range(10)))


def test_columns_can_be_dragged_to_their_roles(user, cohort):
    user.map(cohort, predictors=["smoker"])
    for column, target in [("age", "Predictors"), ("smoker", "Outcome")]:
        user.select("Columns", column)
        view, zone = user.find("Columns"), user.find(target).parent()
        content = view.model().mimeData(view.selectedIndexes())
        while not zone.acceptDrops():
            zone = zone.parent()
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(zone, kind(QPointF(5, 5), Qt.DropAction.CopyAction, content, *PLAIN))
    assert (user.study.model.outcome, user.study.model.predictors) == ("smoker", ("age",))


def test_the_remedy_of_a_check_is_one_click(user, cohort):
    user.map(cohort, predictors=["age", "id"])
    checks = user.window.checks
    remedies = [checks.problem.remedy] if checks.problem else [f.remedy for f in checks.prepared.findings]
    user.click(next(remedy.label for remedy in remedies if remedy and "id" in remedy.label))
    assert user.study.model.predictors == ("age",)
    assert user.find("Predictors").names == ["age"]


def test_the_wheel_and_the_arrow_keys_change_no_choice_in_passing(user, cohort):
    user.map(cohort)
    down = QPoint(0, -120)
    turn = QWheelEvent(QPointF(5, 5), QPointF(5, 5), down, down, *PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(user.find("Outcome"), turn)
    user.qtbot.keyClick(user.find("Outcome"), Qt.Key.Key_Down)
    assert user.study.model.outcome == "ill"
    assert user.find("Outcome").view().isVisible()
    user.find("Outcome").hidePopup()


def test_names_stay_text(user, cohort):
    name = "<b>R&D</b> $x$ 年龄 عمر"
    user.map(cohort.rename(columns={"ill": name, "id": "A&B"}), name, ["age", "A&B"])
    user.select("Columns", name)
    showing = [label for label in user.window.findChildren(QLabel) if name in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    captions = [each.text() for each in user.window.findChildren(QAbstractButton) if "A&" in each.text()]
    assert captions and all("A&&B" in caption for caption in captions)
    tooltip = QTextDocument()
    tooltip.setHtml(user.find("Columns").model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole))
    assert tooltip.toPlainText() == name


def test_every_box_has_an_accessible_name(user, cohort):
    user.map(cohort)
    user.go("Run")
    user.unfold()
    boxes = user.window.findChildren(QComboBox) + user.window.findChildren(QLineEdit)
    assert len(boxes) > 20
    assert all(box.accessibleName() or box.parent().accessibleName() for box in boxes)


def test_a_choice_of_the_other_family_shows_until_it_is_cleared(user, cohort):
    user.map(cohort)
    assert not user.all("Exposure")
    user.window.document.change(edits.SetOption("model.exposure", "years"))  # as a study file might
    user.choose("Exposure", "None")
    assert user.study.model.exposure is None and not user.all("Exposure")


def test_the_word_for_a_row_brings_its_action_and_only_an_own_word_asks_about_tripod(user, cohort):
    tripod = "It is health research: list the TRIPOD+AI items"
    user.map(cohort)
    user.choose("Each row is a", "loan")
    assert (user.study.words.row, user.find("Acting on one is").placeholderText()) == ("loan", "declining")
    assert not user.all(tripod)
    user.type("Each row is a", "pol")
    assert (user.study.words.row, user.find("Acting on one is").placeholderText()) == ("pol", "acting on")
    user.type("Acting on one is", "felling" * 5)
    user.click(tripod)
    assert user.study.words == Words("pol", ("felling" * 5)[:30], tripod=False)
    for _ in range(3):
        user.press("Ctrl+Z")
    assert user.find("Each row is a").currentText() == user.study.words.row == "loan"
    user.type("Each row is a", "")
    assert user.study.words == Words()


def test_a_confirmed_predictor_has_a_tick_until_it_is_cleared(user, cohort):
    user.map(cohort)
    user.select("Columns", "age")
    assert not user.all("Known before the outcome")
    user.window.document.change(ConfirmKnownBeforehand("age"))
    assert user.find("Known before the outcome").isChecked()
    user.click("Known before the outcome")
    assert user.study.model.known_beforehand == ()
    assert not user.all("Known before the outcome")
