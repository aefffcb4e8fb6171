"""Step 1: the first screen until there are data, and then the data."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.steps.data.reading import RefusalBanner
from logitcheck.gui.steps.data.welcome import welcome
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.layout import Holder, stack


class DataStep(QWidget):
    def __init__(self, document: Document, commands: StepCommands) -> None:
        super().__init__()
        self._document, self._commands = document, commands
        self._page = Holder()
        self._page.hold(welcome(commands))
        layout = stack(RefusalBanner(document), self._page, margin=14, gap=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        document.loaded.connect(self._show_data)

    def _show_data(self) -> None:
        from logitcheck.gui.steps.data.choices import DataChoices  # these need pandas, which is now loaded
        from logitcheck.gui.steps.data.page import DataPage

        self._document.loaded.disconnect(self._show_data)
        advice, choices = "If the table looks right, go on to choose the variables.", Holder()
        opener = action_button("Open another file…", self._commands.open)
        self._page.hold(DataPage(self._document, opener, choices))
        # In a turn of its own: both at once would be a pause that can be felt.
        QTimer.singleShot(0, self, lambda: choices.hold(DataChoices(self._document, advice)))
