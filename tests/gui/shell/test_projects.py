"""Saving, opening, undoing, reloading and keeping runs."""

import errno
import json
import os

import pandas as pd
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QTableView

from logitcheck.analysis import run as running
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Conclusion
from logitcheck.analysis.saving import project_file
from logitcheck.analysis.study import edits
from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.dialogs import _ask


def save(user, name="work.logitcheck"):
    user.answers.append(user.folder / name)
    user.press("Ctrl+S")
    return user.folder / name


def seed_in(path):
    return project_file.read_project(path, path.parent, Job()).work.study.seed


def test_a_project_opens_elsewhere_with_its_results_and_no_source_file(user, cohort, monkeypatch):
    user.map(cohort)
    user.run("discrimination")
    assert user.window.isWindowModified()
    path, auc = save(user), user.metrics("discrimination")["auc"]
    assert "It contains your data" in user.text and not user.window.isWindowModified()
    (user.folder / "cohort.csv").unlink()
    (user.folder / "elsewhere").mkdir()
    user.launch()
    with monkeypatch.context() as patch:
        patch.delattr(running, "run")
        user.open(path.rename(user.folder / "elsewhere" / path.name))
    user.read("Discrimination")
    assert "Out of date" not in user.text and not user.window.isWindowModified()
    assert user.metrics("discrimination")["auc"] == auc
    user.answers.append(user.folder / "out.json")
    user.menu("File", "Export the report", "JSON")
    assert (
        json.loads((user.folder / "out.json").read_bytes())["title"] == user.window.runner.results.usual_title
    )
    user.go("Variables")
    user.tick("stage")
    user.click("Run")
    assert user.metrics("discrimination")["auc"] != auc
    user.answers.append(user.folder / "study.toml")
    user.menu("File", "Export the study")
    assert "correct its path to cohort.csv" in user.text


def test_a_full_disk_loses_neither_the_saved_project_nor_the_open_work(user, cohort, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.map(cohort)
    path = save(user)
    user.window.projects.recovery.end()  # its own warning is tested apart
    user.window.document.change(edits.SetOption("seed", 5))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.replies.append("Save")
        user.window.close()
        user.settle()
    assert "the disk is full" in user.message
    assert user.window.isVisible() and user.window.isWindowModified()
    assert (seed_in(path), len(list(user.folder.iterdir()))) == (1, 2)
    user.press("Ctrl+S")
    assert seed_in(path) == 5 and user.window.isVisible()


def test_a_damaged_project_is_refused_and_the_open_work_stays(user, cohort):
    user.map(cohort)
    path = save(user)
    path.write_bytes(path.read_bytes()[:900])
    user.open(path)
    assert "work.logitcheck is damaged" in user.text
    assert user.study.model.outcome == "ill"


@pytest.mark.parametrize(
    ("reply", "stays", "seed"), [("Cancel", True, 1), ("Don’t save", False, 1), ("Save", False, 5)]
)
def test_closing_asks_about_unsaved_work(user, cohort, reply, stays, seed):
    user.map(cohort)
    path = save(user)
    user.window.document.change(edits.SetOption("seed", 5))
    user.replies.append(reply)
    user.press("Ctrl+W")
    assert "Save your work on work.logitcheck?" in user.questions[0]
    assert (user.window.isVisible(), seed_in(path)) == (stays, seed)


def test_closing_waits_for_a_save_under_way(user, cohort, gate):
    user.map(cohort)
    user.window.projects.recovery.end()
    gate.guard(project_file, "packed", 2)
    user.answers.append(user.folder / "work.logitcheck")
    user.click("Save project", wait=False)
    assert not user.window.close()
    gate.release()
    user.settle()
    assert (user.window.isVisible(), seed_in(user.folder / "work.logitcheck"), user.questions) == (
        False,
        1,
        [],
    )


@pytest.mark.parametrize(("key", "answer"), [(Qt.Key.Key_Return, "save"), (Qt.Key.Key_Escape, "cancel")])
def test_no_key_pressed_in_haste_discards_work(user, monkeypatch, key, answer):
    with monkeypatch.context() as patch:
        patch.setattr(dialogs, "_ask", _ask)
        QTimer.singleShot(0, lambda: user.qtbot.keyClick(QApplication.activeModalWidget(), key))
        assert dialogs.ask_unsaved(user.window, "cohort.csv") == answer


def test_other_work_replaces_the_open_work_only_after_a_question(user, cohort):
    user.menu("File", "Open an example", "Smoking")
    user.map(cohort)
    assert not user.questions  # the example was untouched
    user.replies.append("Cancel")
    user.open(user.save(pd.DataFrame({"a": [1, 2]}), "other.csv"))
    assert (len(user.questions), user.study.model.outcome) == (1, "ill")


def test_another_data_file_does_not_overwrite_the_project_unasked(user, cohort):
    user.map(cohort)
    first = save(user)
    before = first.read_bytes()
    user.open(user.save(cohort.head(200), "later.csv"))
    assert save(user, "later.logitcheck").exists() and first.read_bytes() == before


def test_a_name_with_another_ending_still_makes_a_project_and_spares_the_data_file(user, cohort):
    user.map(cohort)
    assert pd.read_csv(save(user, "cohort.csv")).shape == cohort.shape
    assert seed_in(user.folder / "cohort.csv.logitcheck") == 1


def test_recent_files_are_on_the_first_screen_and_in_the_menu(user, cohort):
    user.map(cohort)
    save(user)
    user.launch()
    user.click("work.logitcheck")
    assert user.study.model.outcome == "ill"
    user.launch()
    user.menu("File", "Open recent", "cohort.csv")
    assert "400 rows" in user.text


def test_every_choice_is_undone_and_redone_even_from_inside_a_box(user, cohort):
    user.open(user.save(cohort))
    assert not user.find("Undo").isEnabled()
    user.click("How the file is read")
    deeds = [
        lambda: user.choose("Decimal mark", "Comma (1,5)"),
        lambda: (user.go("Variables"), user.choose("Outcome", "ill")),
        lambda: user.tick("age"),
        lambda: user.type("Missing codes", "55"),
    ]
    states = [(user.study, user.window.document.table.frame)]
    for deed in deeds:
        deed()
        states.append((user.study, user.window.document.table.frame))
    (user.folder / "cohort.csv").unlink()
    user.find("Missing codes").setFocus()
    for keys, expected in (("Ctrl+Z", states[-2::-1]), ("Ctrl+Shift+Z", states[1:])):
        for study, frame in expected:
            user.press(keys)
            assert user.study == study and user.window.document.table.frame.equals(frame)
    user.click("Undo")
    user.tick("smoker")
    assert not user.find("Redo").isEnabled()


def test_notes_are_undone_as_one(user, cohort):
    user.map(cohort)
    before = user.study
    user.go("Run")
    user.qtbot.keyClicks(user.find("Notes"), "A pilot")
    user.click("Undo")
    assert user.study == before


def test_reloading_keeps_the_choices_and_says_what_no_longer_fits(user, cohort):
    user.map(cohort)
    user.run()
    study = user.study
    user.press("F5")
    assert "has not changed" in user.message and user.window.runner.current
    user.save(cohort.head(300).rename(columns={"age": "years_old"}))
    user.press("F5")
    message = user.message
    assert "300 rows; it had 400" in message and "New: years_old" in message
    problem = user.window.checks.problem
    assert problem.kind == "unknown_column" and str(problem) in message
    assert problem.remedy.edit == edits.ForgetColumns(("age",))
    assert user.study == study and "Out of date" in user.text
    user.click("Undo")
    assert user.window.runner.current


def test_kept_runs_are_compared_saved_and_returned_to(user, cohort):
    user.map(cohort, predictors=["age"])
    user.run()
    small = user.window.runner.results
    user.answers.append("<b>Age</b>")
    user.click("Keep this run…")
    user.go("Variables")
    user.tick("smoker")
    user.click("Run")
    gain = 2 * (user.window.runner.results.likelihood.value - small.likelihood.value)
    path = save(user)
    user.launch()
    user.open(path)
    user.click("Compare…")
    user.answers.append("<b>Age</b>")
    user.click("Keep… Latest run (not kept)")
    (test,) = user.find("Likelihood-ratio tests of nested models", QTableView).table.rows
    assert test[:4] == ["<b>Age</b> (2)", "<b>Age</b>", pytest.approx(gain), 1]
    (conclusion,) = [block for block in small.summary.blocks if isinstance(block, Conclusion)]
    assert user.find("Their conclusions", QTableView).table.rows[0] == ["<b>Age</b>", conclusion.words]
    figures = user.find("The runs side by side", QTableView).table.rows[0]
    headline = small.summary.metrics
    assert figures[5:] == [headline["auc"], headline["calibration_slope"], "cross-validation"]
    user.replies.append("Remove")
    user.click("Remove <b>Age</b> (2)")
    user.click("Go back to it <b>Age</b>")
    assert user.study.model.predictors == ("age",)
    assert user.window.runner.current.likelihood == small.likelihood
    assert [run.name for run in user.window.runner.kept] == ["<b>Age</b>"]


def test_a_new_window_starts_afresh(user, cohort):
    user.map(cohort)
    user.press("Ctrl+N")
    showing = [
        each for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.isVisible()
    ]
    (other,) = set(showing) - {user.window}
    assert other.document.dataset is None and other.close()
    assert user.study.model.outcome == "ill"
