"""A worker's progress, its time left and its Cancel button."""

from PySide6.QtWidgets import QProgressBar, QWidget

from logitcheck.analysis.formats import counted
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import row
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.pool import Worker


def time_left(share: float, elapsed: float) -> str:
    if share < 0.03 or elapsed < 1:  # too early to tell
        return ""
    seconds = max(elapsed * (1 - share) / share, 1)
    if seconds > 90:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {counted(5 * round(seconds / 5) if seconds > 15 else round(seconds), 'second')} left"


class Progress(QWidget):
    """Shows itself while its worker is busy."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._bar = named(QProgressBar(textVisible=False), worker.doing)
        self._left = Label(" ", "muted", wrap=False)
        self._left.setMinimumWidth(self._left.fontMetrics().horizontalAdvance("about 00 seconds left"))
        doing = Label(f"{worker.doing}…", "strong", wrap=False)
        self.setLayout(row(doing, self._bar, self._left, button("Cancel", worker.cancel), gap=12))
        worker.changed.connect(self._redraw)
        worker.ticked.connect(self._redraw)
        self.hide()

    def _redraw(self) -> None:
        worker = self._worker
        self.setVisible(worker.busy)
        self._bar.setMaximum(1000 if worker.share else 0)
        self._bar.setValue(round(1000 * worker.share))
        self._left.setText(time_left(worker.share, worker.elapsed))
