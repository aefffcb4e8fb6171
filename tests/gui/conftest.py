"""A user who finds controls by their accessible names and works them with mouse and keyboard."""

import gc
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QToolButton,
    QWidget,
)

from logitcheck.analysis.study import edits
from logitcheck.gui.shell.garbage import collect_garbage_here
from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import dialogs, theme
from logitcheck.gui.workers.pool import Worker, pool

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 90_000


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.answers = []  # for the next file choosers and name prompts
        self.replies, self.questions = [], []  # buttons to press in the next questions, and those asked
        self.windows = []
        self.launch()

    def launch(self):
        self.window = Window()
        self.windows.append(self.window)
        self.qtbot.addWidget(self.window)
        self.window.resize(1366, 768)
        self.window.show()

    def reply(self, parent, title, question, answers):
        self.questions.append(question)
        return self.replies.pop(0) if self.replies else "Don’t save"

    def press(self, keys):
        """A shortcut, sent to whatever has the focus."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def menu(self, *captions):
        menu = self.window.menuBar()
        for caption in captions:
            (action,) = [each for each in menu.actions() if each.iconText().startswith(caption)]
            if menu := QMenu.menuInAction(action):
                menu.aboutToShow.emit()
        assert action.isEnabled()
        action.trigger()
        self.settle()

    @property
    def study(self):
        return self.window.document.study

    @property
    def text(self):
        """Every label in sight."""
        labels = [label.text() for label in self.window.findChildren(QLabel) if label.isVisible()]
        return "\n".join(labels).replace("\u200b", "")

    @property
    def message(self):
        (box,) = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        words = box.text()
        box.accept()
        return words

    def all(self, name, kind=QWidget):
        QApplication.processEvents()
        return [w for w in self.window.findChildren(kind) if w.accessibleName() == name and w.isVisible()]

    def find(self, name, kind=QWidget):
        found = self.all(name, kind)
        assert found, f"Nothing called {name} is showing in:\n{self.text}"
        return found[-1]

    def settle(self):
        workers = self.window.findChildren
        self.qtbot.waitUntil(lambda: not any(worker.busy for worker in workers(Worker)), timeout=PATIENCE)
        QApplication.processEvents()

    def click(self, name, wait=True):
        control = self.find(name, QAbstractButton)
        assert control.isEnabled(), f"{name} is unavailable:\n{self.text}"
        self.qtbot.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        if wait:
            self.settle()

    def go(self, step):
        self.click(f"{step} step")

    def choose(self, name, caption):
        combo = self.find(name)
        assert combo.findText(caption) >= 0, [combo.itemText(index) for index in range(combo.count())]
        combo.setCurrentIndex(combo.findText(caption))
        combo.textActivated.emit(caption)  # as a click in its list does
        self.settle()

    def type(self, name, words):
        box = self.find(name)
        line = box if isinstance(box, QLineEdit) else box.findChild(QLineEdit)
        line.selectAll()
        line.insert(words)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def _point(self, view, caption):
        model = view.model()
        (index,) = [i for row in range(model.rowCount()) if (i := model.index(row, 0)).data() == caption]
        view.scrollTo(index)
        return view.visualRect(index)

    def select(self, name, *captions):
        view = self.find(name)
        view.clearSelection()
        for caption in captions:
            place = self._point(view, caption).center()
            self.qtbot.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, place)
        QApplication.processEvents()

    def tick(self, *columns):
        view = self.find("Columns")
        for column in columns:
            cell = self._point(view, column)
            self.qtbot.mouseClick(view.viewport(), LEFT, pos=QPoint(cell.left() + 12, cell.center().y()))
        self.settle()

    def unfold(self):
        for each in self.window.findChildren(QToolButton):
            if each.property("role") == "fold":
                each.setChecked(True)

    def paste(self, text, button):
        QApplication.clipboard().setText(text)
        self.click(button)
        QApplication.clipboard().clear()

    def fill(self, name, row, column, words):
        """A cell of a table."""
        view = self.find(name)
        place = view.visualRect(view.model().index(row, column)).center()
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=place)
        (box,) = [each for each in view.findChildren(QLineEdit) if each.isVisible()]
        box.selectAll()
        box.insert(words)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        QApplication.processEvents()
        self.settle()

    def give(self, path, button):
        """Presses a button that asks for a file."""
        self.answers.append(path)
        self.click(button)

    def validate(self, frame):
        self.give(self.save(frame), "Open data to validate on…")
        self.click("Next: choose variables")
        self.choose("Outcome", "ill")

    def read(self, section):
        view = self.find("Sections")
        captions = [view.item(row).text() for row in range(view.count())]
        (caption,) = [caption for caption in captions if caption.split("\n")[0] == section]
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=self._point(view, caption).center())
        QApplication.processEvents()

    def save(self, frame, name="cohort.csv"):
        frame.to_csv(self.folder / name, index=False)
        return self.folder / name

    def open(self, path):
        self.answers.append(path)
        self.go("Data")
        self.click("Open another file…" if self.window.document.dataset else "Open a data file…")

    def map(self, frame, outcome="ill", predictors=("age", "smoker")):
        self.open(self.save(frame))
        self.click("Next: choose variables")
        self.choose("Outcome", outcome)
        self.tick(*predictors)

    def run(self, *sections):
        """Only the model and the sections named, to keep tests quick."""
        self.window.document.change(
            edits.SetOption("sections", ["coefficients", *sections]), edits.SetOption("splits.repeats", 20)
        )
        self.click("Run")

    def metrics(self, section):
        return next(each.metrics for each in self.window.runner.results.sections if each.id == section)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings and recovery copies go here, never to the real user's folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LOGITCHECK_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGITCHECK_HOME", str(tmp_path_factory.mktemp("home")))
        theme.install(qapp)


@pytest.fixture(autouse=True)
def collected_on_the_windows_thread(qapp):
    timer = collect_garbage_here(qapp)
    yield
    timer.stop()
    gc.enable()


@pytest.fixture
def user(qtbot, themed, home, tmp_path, monkeypatch):
    user = User(qtbot, tmp_path)
    monkeypatch.setattr(dialogs, "_ask", user.reply)
    for question in ("file_to_open", "file_to_save", "ask_name"):
        monkeypatch.setattr(dialogs, question, lambda *arguments: user.answers.pop(0))
    yield user
    assert pool().waitForDone(PATIENCE)


@pytest.fixture
def cohort():
    random, rows = np.random.default_rng(4), 400
    age, smoker = random.normal(55, 10, rows).round(), random.random(rows) < 0.4
    years = random.uniform(0.5, 6, rows).round(2)
    risk = 1 / (1 + np.exp(3.8 - 0.05 * age - 0.8 * smoker))
    return pd.DataFrame(
        {
            "id": [f"{number:04}" for number in range(rows)],
            "ill": np.where(random.random(rows) < risk, "Yes", "No"),
            "status": random.choice(["Alive", "Dead"], rows),
            "age": age,
            "smoker": np.where(smoker, "Yes", "No"),
            "region": random.integers(1, 4, rows),
            "stage": random.choice(["early", "middle", "late"], rows),
            "years": years,
            "visits": random.poisson(years * np.exp(0.3 * smoker - 1)),
        }
    )


class Gate:
    """Holds a function at its start, so that a test can act while the work is under way."""

    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.reached, self.opened = threading.Event(), threading.Event()
        self.jobs = []

    def guard(self, module, name, job_at):
        real = getattr(module, name)

        def held(*arguments):
            self.jobs.append(arguments[job_at])
            self.reached.set()
            self.opened.wait(PATIENCE / 1000)
            return real(*arguments)

        self.monkeypatch.setattr(module, name, held)

    def release(self):
        self.opened.set()
        assert pool().waitForDone(PATIENCE)
        QApplication.processEvents()


@pytest.fixture
def gate(user, monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.opened.set()
