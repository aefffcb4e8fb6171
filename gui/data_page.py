"""The open data, with what the reader noticed and the choices of rows and columns."""

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.data.dataset import Origin
from logitcheck.analysis.formats import counted
from logitcheck.gui.commands import Commands
from logitcheck.gui.conditions import Conditions
from logitcheck.gui.document import Document
from logitcheck.gui.findings import Findings
from logitcheck.gui.link import LinkPanel
from logitcheck.gui.preview import Preview
from logitcheck.gui.reading import has_options, reading_fold
from logitcheck.gui.widgets import Fold, Label, action_button, card, line, panel, row, scrolled, stack


class DataPage(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._name, self._size = Label(role="title"), Label(role="muted")
        self._notices = Findings(document.mend)
        self._reading = reading_fold("How the file is read", document, self._origin)
        self._keep = Fold("Keep only some rows", Conditions(document))
        self._link = Fold("Add columns from a second file", LinkPanel(document))
        head = line(stack(self._name, self._size, gap=0), action_button("Open another file…", commands.open))
        advice = Label("If the table looks right, go on to choose the variables.", "muted")
        choices = card("Check the data", advice, self._reading, self._keep, self._link)
        side = scrolled("Checks of the data", panel(choices, self._notices, None, gap=10), 380)
        self.setLayout(row(stack(head, Preview(document), gap=10), side, gap=14))
        document.loaded.connect(self._unfold)
        document.changed.connect(self._redraw)
        self._unfold()

    def _origin(self) -> Origin:
        return self._document.table.origin

    def _unfold(self) -> None:
        data = self._document.study.data
        wanted = {
            self._reading: len(self._origin().tables) > 1,
            self._keep: data.keep or data.omit_rows,
            self._link: data.link,
        }
        for fold in filter(wanted.get, wanted):
            fold.unfold()

    def _redraw(self) -> None:
        dataset = self._document.table
        rows, columns = dataset.frame.shape
        self._name.say(dataset.origin.name)
        self._size.say(f"{counted(rows, 'row')}, {counted(columns, 'column')}")
        self._reading.setVisible(has_options(dataset.origin))
        self._notices.present(notice.finding for notice in dataset.notices)
