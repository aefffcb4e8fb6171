"""What a crash leaves behind, and how it is offered back."""

import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

CRASHES = Path(__file__).parents[3] / "benchmarks" / "crashes.py"


def protected(user):
    user.qtbot.waitUntil(lambda: user.window.projects.recovery.up_to_date, timeout=60_000)


def crash(user, home):
    """Leaves the folder as a killed window would, and starts again."""
    protected(user)
    (folder,) = (home / "recovery").glob("*/")
    left = shutil.copytree(folder, folder.with_name(f"{folder.name}-left"))
    user.window.close()
    user.launch()
    return left


def test_a_process_killed_while_it_saves_or_runs_loses_nothing():
    done = subprocess.run([sys.executable, CRASHES, "1"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("nothing lost")) == (0, 2), done.stderr


def test_choices_and_results_are_recovered_even_after_a_second_crash(user, cohort, home):
    user.map(cohort)
    protected(user)
    user.run()
    study, metrics = user.study, user.metrics("coefficients")
    (user.folder / "cohort.csv").unlink()
    for _ in range(2):
        crash(user, home)
        assert "your work on cohort.csv" in user.text
        user.click("Recover my work")
        assert (user.study, user.metrics("coefficients")) == (study, metrics)
        assert user.window.isWindowModified() and "Unsaved work was found" not in user.text


def test_an_offer_that_is_ignored_comes_again_until_it_is_discarded(user, cohort, home):
    user.map(cohort)
    left = crash(user, home)
    user.window.close()
    user.launch()
    user.replies.append("Discard")
    user.click("Discard it")
    assert not left.exists() and not user.all("Recover my work")


def test_a_living_window_is_left_alone_and_a_clean_close_leaves_no_data(user, cohort, home):
    user.map(cohort)
    protected(user)
    user.launch()
    assert not user.all("Recover my work") and list(home.glob("recovery/*/*.data"))
    user.windows[0].close()
    assert not list(home.glob("recovery/*"))


def test_a_copy_that_cannot_be_written_is_reported_and_work_goes_on(user, cohort, home):
    (home / "recovery").write_text("in the way")
    user.map(cohort)
    user.qtbot.waitUntil(lambda: user.window.findChild(QMessageBox) is not None, timeout=60_000)
    assert "save often" in user.message
    user.tick("stage")
    assert user.study.model.predictors == ("age", "smoker", "stage")
