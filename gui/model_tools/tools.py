"""What a model is put to: new data, one case, a file to score, and a model file for others.

The dialogs need pandas, so they are imported when asked for. The pool has loaded them by then.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.gui.state.checks import Checks
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.workers.exporter import Exporter
from logitcheck.report.export import MODEL_FILE

if TYPE_CHECKING:
    from logitcheck.analysis.scoring.saved import SavedModel


@dataclass(frozen=True)
class ModelTools:
    window: QWidget
    document: Document
    checks: Checks
    runner: Runner
    exporter: Exporter

    @property
    def can_validate(self) -> bool:
        return self.checks.settled and self.checks.prepared is not None and not self.runner.worker.busy

    @property
    def can_have_model(self) -> bool:
        """Typed coefficients and a column of predictions give no intervals, so the tools cannot use them."""
        return self.document.study.task == "development" or self._model_file is not None

    @property
    def has_model(self) -> bool:
        return bool(self._model_file or self._fitted)

    @property
    def _model_file(self) -> str | None:
        existing = self.document.study.existing
        return existing.file if existing and existing.file else None

    @property
    def _fitted(self) -> object:
        results = self.runner.current
        return results.model if results and self.document.study.task == "development" else None

    def validate(self, run: QAction) -> None:
        chosen = self.document.study.external.file
        path = None if chosen else dialogs.data_file(self.window, "Choose the new data")
        if self.can_validate and self.checks.prepared and (chosen or path):
            from logitcheck.gui.model_tools.new_data import NewDataDialog

            dialog = NewDataDialog(self.window, self.document, self.checks.prepared, run)
            if path:
                dialog.read(path)
            dialog.open()

    def calculate(self) -> None:
        from logitcheck.gui.model_tools.calculator import Calculator

        if saved := self._model():
            dialogs.show_sheet(self.window, "Calculator", Calculator(saved), width=560)

    def score(self) -> None:
        from logitcheck.gui.model_tools.scoring import ScoringDialog

        if (saved := self._model()) and (path := dialogs.data_file(self.window, "Choose the file to score")):
            dialog = ScoringDialog(self.window, saved, self.document.study)
            dialog.read(path)
            dialog.open()

    def save_model(self) -> None:
        if results := self.runner.current:
            choose = partial(
                dialogs.file_with_suffix, self.window, "Save the model", results.title, MODEL_FILE
            )
            self.exporter.start(results, ".json", choose)

    def _model(self) -> SavedModel | None:
        from logitcheck.analysis.scoring.saved import SavedModel, read_model

        if not self._model_file:
            return msgspec.convert(self._fitted, SavedModel) if self._fitted else None
        try:
            return read_model(self._model_file)
        except InputError as error:
            dialogs.tell(self.window, "No model", str(error))
            return None
