"""How a table is read and which of its rows and values count, folded away until wanted."""

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.data.dataset import Origin
from logitcheck.gui.state.columns import column_choices
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.data.conditions import Conditions
from logitcheck.gui.steps.data.link import LinkPanel
from logitcheck.gui.steps.data.missing_codes import missing_codes
from logitcheck.gui.steps.data.reading import has_options, reading_fold
from logitcheck.gui.widgets.findings import Findings
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import Fold, Holder, card, stack
from logitcheck.gui.widgets.properties import reveal
from logitcheck.gui.widgets.text import Label


class DataChoices(QWidget):
    """With what the reader noticed beneath them."""

    def __init__(self, document: Document, advice: str = "", every_row: bool = False) -> None:
        super().__init__()
        self._document = document
        self._notices = Findings(document.apply_remedy)
        self._reading = reading_fold("How the file is read", document, self._origin)
        self._column, codes = Combo("Column with missing codes"), Holder()
        self._column.setPlaceholderText("Choose a column…")
        self._column.picked.connect(lambda name: codes.hold(Form(document, [missing_codes(name)])))
        document.loaded.connect(codes.hide)
        missing = Fold("Codes that mean missing", self._column, codes)
        self._keep = Fold("Keep only some rows", Conditions(document))
        reveal(self._keep, not every_row)
        link = LinkPanel(document)
        choices = card("Check the data", Label(advice, "muted"), self._reading, missing, self._keep, link)
        self.setLayout(stack(choices, self._notices, gap=10))
        document.loaded.connect(self._renew)
        document.changed.connect(self._redraw)
        self._renew()
        self._redraw()

    def _origin(self) -> Origin:
        return self._document.table.origin

    def _renew(self) -> None:
        data = self._document.study.data
        wanted = {
            self._reading: len(self._origin().tables) > 1,
            self._keep: data.keep or data.omit_rows,
        }
        for fold in filter(wanted.get, wanted):
            fold.unfold()
        self._column.offer(column_choices(self._document.table), None)

    def _redraw(self) -> None:
        dataset = self._document.table
        self._reading.setVisible(has_options(dataset.origin))
        self._notices.present(notice.finding for notice in dataset.notices)
