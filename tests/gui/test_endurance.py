"""Many runs in one window, and a user who clicks at random while they go on."""

import gc
import random
import threading
import weakref

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QListWidget, QTreeView, QWidget

from logitcheck.analysis import run as running
from logitcheck.analysis.study import edits
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.workers.pool import pool


def test_a_new_option_reruns_only_the_section_that_it_belongs_to(user, cohort, monkeypatch):
    user.map(cohort)
    user.run("goodness_of_fit", "splits")
    drafted, draft = [], running._draft
    monkeypatch.setattr(running, "_draft", lambda shared, name: drafted.append(name) or draft(shared, name))
    prepared = user.window.checks.prepared
    user.go("Run")
    user.click("Options of Goodness of fit")
    user.type("Risk groups", "6")
    user.click("Run")
    assert user.window.checks.prepared is prepared
    assert [chapter.key for chapter in drafted] == ["goodness_of_fit"]
    assert user.metrics("goodness_of_fit")["hosmer_lemeshow_df"] == 4


def test_a_run_leaves_nothing_of_the_one_before(user, cohort):
    user.map(cohort)
    models, widgets = [], []
    for _ in range(4):
        user.go("Variables")
        user.tick("stage")
        user.run("discrimination")
        user.read("Discrimination")
        user.qtbot.waitUntil(
            lambda: user.window.projects.recovery.up_to_date and not pool().activeThreadCount()
        )
        user.read("Summary")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        models.append(weakref.ref(user.window.checks.prepared))
        widgets.append(len(user.window.findChildren(QWidget)))
    gc.collect()
    assert [each() is None for each in models] == [True, True, True, False]
    assert widgets[2:] == widgets[:2]


def poke(user, chance):
    window = QApplication.activeModalWidget() or user.window
    kinds = (QAbstractButton, QComboBox, QListWidget, QTreeView)
    found = [each for each in window.findChildren(QWidget) if isinstance(each, kinds)]
    usable = [each for each in found if each.isVisible() and each.isEnabled()]
    # A button with a menu would wait for a choice, and the manual is a window of its own.
    control = chance.choice(
        [each for each in usable if not getattr(each, "menu", bool)() and "Help" not in each.accessibleName()]
    )
    if isinstance(control, QComboBox):
        control.setCurrentIndex(chance.randrange(max(control.count(), 1)))
    elif isinstance(control, QAbstractButton):
        control.click()
    else:
        place = QPoint(12, chance.randrange(min(control.height(), 220)))
        user.qtbot.mouseClick(control.viewport(), Qt.MouseButton.LeftButton, pos=place)


@pytest.mark.parametrize("seed", range(3))
def test_random_clicks_during_runs_end_in_results_or_a_reason(user, cohort, monkeypatch, seed):
    """pytest-qt fails the test on any exception in the window."""
    chance, window = random.Random(seed), user.window
    user.map(cohort)
    window.document.change(edits.SetOption("splits.repeats", 50), edits.SetOption("bootstrap.repeats", 50))
    monkeypatch.setattr(dialogs, "file_to_open", lambda *arguments: user.folder / "cohort.csv")
    monkeypatch.setattr(dialogs, "file_to_save", lambda *arguments: None)
    monkeypatch.setattr(dialogs, "ask_name", lambda *arguments: "A name")
    for _ in range(120):
        if not QApplication.activeModalWidget() and chance.random() < 0.15:
            window.commands.run.trigger()
            window.steps.go(chance.choice(window.steps.titles))
        poke(user, chance)
        user.qtbot.wait(chance.choice([1, 1, 20]))
    while dialog := QApplication.activeModalWidget():
        dialog.close()
    user.settle()
    window.commands.run.trigger()
    user.settle()
    if problem := window.checks.problem or window.runner.problem:
        assert problem.kind != "unexpected" and str(problem) in user.text
    else:
        findings = [each.kind for section in window.runner.current.sections for each in section.findings]
        assert "section_failed" not in findings


def test_cycles_are_freed_on_the_windows_thread_however_much_a_worker_allocates(qtbot):
    freed_on, kept = [], []

    class Cycle:
        def __del__(self):
            freed_on.append(threading.current_thread())

    def work():
        cycle = Cycle()
        cycle.itself = cycle
        del cycle
        kept.extend([] for _ in range(50_000))

    worker = threading.Thread(target=work)
    worker.start()
    worker.join()
    qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]
