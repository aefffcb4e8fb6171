"""The banner that offers back the work of a window that did not close cleanly."""

from functools import partial

from PySide6.QtWidgets import QWidget

from logitcheck.gui.shell.projects import ProjectManager
from logitcheck.gui.state.recovery import Abandoned
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.findings import callout
from logitcheck.gui.widgets.layout import Holder, line
from logitcheck.gui.widgets.text import Label


class RecoveryOffer(Holder):
    """One at a time, the newest first."""

    def __init__(self, projects: ProjectManager) -> None:
        super().__init__()
        self._projects = projects
        projects.recovery.changed.connect(self._redraw)
        projects.recovery.look()

    def _redraw(self) -> None:
        abandoned = self._projects.recovery.abandoned
        self.hold(self._view(abandoned[0]) if abandoned else None)

    def _view(self, work: Abandoned) -> QWidget:
        words = Label(f"Logitcheck stopped before your work on {work.about.name} was saved.")
        recover = button("Recover my work", partial(self._projects.recover, work), "primary")
        discard = button("Discard it", partial(self._discard, work))
        return callout("note", "Unsaved work was found", line(words, discard, recover))

    def _discard(self, work: Abandoned) -> None:
        if dialogs.confirm(self, f"Discard the unsaved work on {work.about.name} for good?", "Discard"):
            self._projects.recovery.dismiss(work)
