"""The window shows at once, and alone."""

import json
import subprocess
import sys

from PySide6.QtCore import QEvent, QObject

from logitcheck.gui.shell.window import Window

# Only a fresh interpreter can say what is imported, and by which thread.
LAUNCH = """
import json, sys, threading
from PySide6.QtWidgets import QCheckBox
from logitcheck.gui.shell import app
from logitcheck.gui.workers.pool import Worker, pool

SLOW = {"numpy", "pandas", "scipy", "matplotlib", "logitcheck.gui.steps.run.sections"}
importers = {}

def note(event, arguments):
    if event == "import" and arguments[0] in SLOW:
        importers.setdefault(arguments[0], threading.current_thread() is threading.main_thread())

sys.addaudithook(note)
qt, window = app.application(), app.Window()
window.show()
for step in sys.argv[1:]:
    window.steps.go(step)
    qt.processEvents()
while any(worker.busy for worker in window.findChildren(Worker)):
    qt.processEvents()
pool().waitForDone()
ticks = len(window.findChildren(QCheckBox))
print(json.dumps([sorted(SLOW & set(sys.modules)), [it for it, main in importers.items() if main], ticks]))
"""


def visit(*steps):
    """The slow modules imported, those that the window's thread imported, and the check boxes built."""
    done = subprocess.run([sys.executable, "-c", LAUNCH, *steps], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_first_screen_and_the_empty_steps_import_no_scientific_library():
    imported, _, _ = visit("Data", "Variables", "Results")
    assert imported == []


def test_the_run_step_is_imported_in_the_pool():
    imported, by_the_window, check_boxes = visit("Run")
    assert "logitcheck.gui.steps.run.sections" in imported and check_boxes > 10
    assert by_the_window == []


def test_no_panel_flashes_up_as_a_window_of_its_own(user, cohort, qapp):
    windows = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                windows.append(type(watched).__name__)
            return False

    qapp.installEventFilter(watcher := Watcher())
    user.qtbot.addWidget(Window())
    user.map(cohort)
    user.run()
    qapp.removeEventFilter(watcher)
    assert windows == []
