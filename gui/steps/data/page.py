"""A table under its name and size, with panels beside it."""

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.formats import counted
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.data.preview import Preview
from logitcheck.gui.widgets.layout import line, panel, row, scrolled, stack
from logitcheck.gui.widgets.text import Label


class DataPage(QWidget):
    def __init__(self, document: Document, opener: QWidget, *panels: QWidget, width: int = 380) -> None:
        super().__init__()
        self._document = document
        self._name, self._size = Label(role="title"), Label(role="muted")
        head = line(stack(self._name, self._size, gap=0), opener)
        side = scrolled("Checks of the data", panel(*panels, None, gap=10), width)
        self.setLayout(row(stack(head, Preview(document), gap=10), side, gap=14))
        document.changed.connect(self._redraw)

    def _redraw(self) -> None:
        dataset = self._document.table
        rows, columns = dataset.frame.shape
        self._name.say(dataset.origin.name)
        self._size.say(f"{counted(rows, 'row')}, {counted(columns, 'column')}")
