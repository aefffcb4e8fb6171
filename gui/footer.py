"""The foot of the window: what the model is or why there is none, work in progress, and what to press."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from logitcheck.analysis.formats import counted
from logitcheck.gui.checks import Checks
from logitcheck.gui.findings import remedy_row
from logitcheck.gui.tasks import Task
from logitcheck.gui.widgets import Holder, Item, Label, button, line, named, panel, row, styled, tip
from logitcheck.report.export import MODEL_FILE


def time_left(share: float, elapsed: float) -> str:
    if share < 0.03 or elapsed < 1:  # too early to tell
        return ""
    seconds = max(elapsed * (1 - share) / share, 1)
    if seconds > 90:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {counted(5 * round(seconds / 5) if seconds > 15 else round(seconds), 'second')} left"


def opener(caption: str, path: Path) -> QWidget:
    return button(caption, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))


class Progress(QWidget):
    """Shows itself while its task is busy."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self._bar = named(QProgressBar(textVisible=False), task.doing)
        self._left = Label(" ", "muted", wrap=False)
        self._left.setMinimumWidth(self._left.fontMetrics().horizontalAdvance("about 00 seconds left"))
        doing = Label(f"{task.doing}…", "strong", wrap=False)
        self.setLayout(row(doing, self._bar, self._left, button("Cancel", task.cancel), gap=12))
        task.changed.connect(self._redraw)
        task.ticked.connect(self._redraw)
        self.hide()

    def _redraw(self) -> None:
        task = self._task
        self.setVisible(task.busy)
        self._bar.setMaximum(1000 if task.share else 0)
        self._bar.setValue(round(1000 * task.share))
        self._left.setText(time_left(task.share, task.elapsed))


class Status(Holder):
    """The live sentence, the reason why Run is unavailable, or the file just written."""

    def __init__(self, checks: Checks, show_checks: Callable[[], None]) -> None:
        super().__init__()
        self._checks, self._show_checks = checks, show_checks
        checks.changed.connect(self.redraw)
        self.redraw()

    def redraw(self) -> None:
        prepared, problem = self._checks.prepared, self._checks.problem
        if not self._checks.settled and problem:
            self._say("Checking…", "muted")
        elif problem:
            self._say(str(problem), "too_little_data_word", *remedy_row(problem.remedy, self._checks.mend))
        elif prepared:
            concerns = sum(each.verdict in ("concern", "too_little_data") for each in prepared.findings)
            warning = f"{counted(concerns, 'warning')} in the checks before fitting"
            role = "strong" if self._checks.settled else "muted"
            links = [button(f"⚠ {warning}", self._show_checks, "link")] if concerns else []
            self._say(prepared.sentence, role, *links)

    def announce(self, path: Path) -> None:
        if path.name.lower().endswith(MODEL_FILE):
            self.confirm(f"Saved {path.name}. It holds the model, and no rows of your data.")
        else:
            self._say(f"Saved {path.name}", "no_concern_word", opener("Open the report", path))

    def confirm(self, words: str) -> None:
        self._say(words, "no_concern_word")

    def _say(self, words: str, role: str, *more: Item) -> None:
        label = named(Label(words, role), "Status")
        label.setAccessibleDescription(words)
        label.setToolTip(tip(words))
        label.setMaximumHeight(4 * label.fontMetrics().lineSpacing())
        self.hold(panel(line(label, *more)))


class Footer(QFrame):
    def __init__(self, status: Status, tasks: list[Task], buttons: QWidget) -> None:
        super().__init__()
        self._tasks = tasks
        self._status = panel(status)
        layout = row(self._status, *map(Progress, tasks), gap=20)
        for index in range(layout.count()):
            layout.setStretch(index, 1)
        layout.addWidget(buttons)
        layout.setContentsMargins(16, 10, 16, 10)
        styled(self, "bottom").setLayout(layout)
        for task in tasks:
            task.changed.connect(self._make_room)

    def _make_room(self) -> None:
        self._status.setVisible(not any(task.busy for task in self._tasks))
