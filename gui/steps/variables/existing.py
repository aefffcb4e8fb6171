"""A model made elsewhere: where it comes from, and how it meets the data."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Existing, Study
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.variables import requirements
from logitcheck.gui.steps.variables.coefficients import Coefficients
from logitcheck.gui.steps.variables.matching import MatchingPanel
from logitcheck.gui.widgets.controls import ColumnDropDown, Option
from logitcheck.gui.widgets.file_controls import ModelFileChooser
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, card, row, stack
from logitcheck.gui.widgets.properties import named, reveal

_SOURCES = {"coefficients": "Coefficients", "predictions": "A column of predictions", "file": "A model file"}
_PREDICTIONS = Option(
    "existing.predictions", "Predictions", "The column of predicted risks or rates.", control=ColumnDropDown
)
_FILE = Option("existing.file", "Model file", "One that Logitcheck saved.", control=ModelFileChooser)
_COMPARE = Option(
    "existing.compare", "Compare with", "A column of another model’s predictions.", control=ColumnDropDown
)
_PERCENT = Option(
    "existing.percent",
    "The predictions are percentages, from 0 to 100",
    when=lambda study: (it := study.existing) and (it.predictions or it.compare or it.percent),
)


class ExistingPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._source = "coefficients"
        self._aside: dict[str, Existing] = {}  # so that a look at another source loses nothing
        self._radios = {key: named(QRadioButton(words), words) for key, words in _SOURCES.items()}
        self._pages = {
            "coefficients": Coefficients(document),
            "predictions": Form(document, [_PREDICTIONS]),
            "file": Form(document, [_FILE]),
        }
        rival = Fold("Compare with other predictions", Form(document, [_COMPARE]))
        if _COMPARE.value(document.study):
            rival.unfold()
        sources = row(*self._radios.values(), None, gap=16)
        model = card(
            "The model to validate", sources, *self._pages.values(), Form(document, [_PERCENT]), rival
        )
        self.setLayout(stack(model))
        for key, radio in self._radios.items():
            radio.clicked.connect(partial(self._turn_to, key))
        document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        existing = self._document.study.existing
        self._source = next((key for key in _SOURCES if getattr(existing, key, None)), self._source)
        self._radios[self._source].setChecked(True)
        for key, page in self._pages.items():
            reveal(page, key == self._source)

    def _turn_to(self, source: str) -> None:
        if source != self._source:
            self._aside[self._source] = self._document.study.existing or Existing()
            self._source = source
            self._document.change(edits.ReplaceExisting(self._aside.get(source, Existing())))


def existing_matching(document: Document) -> QWidget:
    return MatchingPanel(document, "existing", _survey)


def _survey(study: Study, dataset: Dataset) -> dict[str, requirements.ColumnMatch]:
    existing = study.existing or Existing()
    return requirements.column_matches(requirements.of_existing(existing, dataset), dataset, existing.match)
