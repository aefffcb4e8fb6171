"""A dialog that reads another file and matches it to a model."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.scoring.matching import with_missing_codes
from logitcheck.analysis.study.choices import Data, Study
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.data.choices import DataChoices
from logitcheck.gui.steps.data.page import DataPage
from logitcheck.gui.steps.data.reading import RefusalBanner
from logitcheck.gui.steps.variables.matching import MatchingPanel
from logitcheck.gui.steps.variables.requirements import ColumnMatch, Requirements, column_matches
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Holder, Item, panel, row, stack
from logitcheck.gui.widgets.progress import Progress
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.loading import Request
from logitcheck.gui.workers.pool import cancel_all


class OtherFileDialog(QDialog):
    """The file has a document of its own, so the panels of the Data step serve it as they are.

    That document's `data` says how the file is read, and its `external.match` how it is matched.
    """

    changed = Signal()

    def __init__(
        self,
        parent: QWidget,
        title: str,
        purpose: str,
        requirements: Requirements,
        development: Data,
        every_row: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.file = file = Document(self)
        self._requirements, self._development, self._every_row = requirements, development, every_row
        self._matching = MatchingPanel(file, "external", self._survey)
        self._matching.setParent(self)  # it is placed once there are data
        self._page = Holder()
        self._page.hold(panel(row(self._opener(), None), None))
        self._layout = stack(
            Label(purpose), RefusalBanner(file), self._page, Progress(file.loading), margin=16
        )
        self._layout.setStretch(2, 1)
        self.setLayout(self._layout)
        self.resize(1120, 640)
        self.setFocus()
        file.loaded.connect(self._show_data)
        file.loading.changed.connect(self.changed)
        self._matching.changed.connect(self.changed)

    @property
    def matched(self) -> bool:
        return self._matching.complete and not self.file.loading.busy

    def read(self, path: Path) -> None:
        self.file.load(Request(Study(data=Data(file=str(path.absolute()))), purpose="new"))

    def end_with(self, *items: Item) -> None:
        self._layout.addLayout(stack(*items))

    def usable(self, study: Study, dataset: Dataset) -> Dataset:
        return with_missing_codes(dataset, study.external.match, self._development)

    def done(self, result: int) -> None:
        cancel_all(self)
        super().done(result)

    def _survey(self, study: Study, dataset: Dataset) -> dict[str, ColumnMatch]:
        return column_matches(self._requirements, self.usable(study, dataset), study.external.match)

    def _opener(self) -> QWidget:
        return button("Choose another file…", self._choose)

    def _choose(self) -> None:
        if path := dialogs.data_file(self, self.windowTitle()):
            self.read(path)

    def _show_data(self) -> None:
        self.file.loaded.disconnect(self._show_data)
        choices = DataChoices(self.file, every_row=self._every_row)
        self._page.hold(DataPage(self.file, self._opener(), self._matching, choices, width=480))
