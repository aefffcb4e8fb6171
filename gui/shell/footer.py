"""The foot of the window: what the model is or why there is none, work in progress, and what to press."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFrame, QWidget

from logitcheck.analysis.formats import counted
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.widgets.buttons import button, file_button
from logitcheck.gui.widgets.findings import remedy_row
from logitcheck.gui.widgets.layout import Holder, Item, line, panel, row
from logitcheck.gui.widgets.progress import Progress
from logitcheck.gui.widgets.properties import named, styled
from logitcheck.gui.widgets.text import Label, tip
from logitcheck.gui.workers.pool import Worker
from logitcheck.report.export import MODEL_FILE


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
            self._say(
                str(problem), "too_little_data_word", *remedy_row(problem.remedy, self._checks.apply_remedy)
            )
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
            self._say(f"Saved {path.name}", "no_concern_word", file_button("Open the report", path))

    def confirm(self, words: str) -> None:
        self._say(words, "no_concern_word")

    def _say(self, words: str, role: str, *more: Item) -> None:
        label = named(Label(words, role), "Status")
        label.setAccessibleDescription(words)
        label.setToolTip(tip(words))
        label.setMaximumHeight(4 * label.fontMetrics().lineSpacing())
        self.hold(panel(line(label, *more)))


class Footer(QFrame):
    def __init__(self, status: Status, workers: list[Worker], buttons: QWidget) -> None:
        super().__init__()
        self._workers = workers
        self._status = panel(status)
        layout = row(self._status, *map(Progress, workers), gap=20)
        for index in range(layout.count()):
            layout.setStretch(index, 1)
        layout.addWidget(buttons)
        layout.setContentsMargins(16, 10, 16, 10)
        styled(self, "bottom").setLayout(layout)
        for worker in workers:
            worker.changed.connect(self._make_room)

    def _make_room(self) -> None:
        self._status.setVisible(not any(worker.busy for worker in self._workers))
