"""What the panels need to know about a column, cheaply enough to ask on every change."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import as_category, find_level, recoded
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.study.choices import Label, Study
from logitcheck.analysis.study.columns import treated_as
from logitcheck.gui.state.document import Document

MOST_LEVELS = 300  # more cannot usefully be listed


def column_choices(dataset: Dataset) -> dict[str, str]:
    return {name: name for name in dataset.frame.columns.tolist()}


def can_recode(study: Study, name: str) -> bool:
    """A model made elsewhere takes its predictors as they are in the file."""
    return study.task == "development" or name in (study.model.outcome, study.subgroups.column)


class Columns:
    """Answers for one table. A column that the table lacks has no kind and no levels."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._dataset = document.table
        self._counts: dict[str, tuple[object, dict[str, int]]] = {}
        self.names: list[str] = document.column_names

    def kind_as_read(self, name: str) -> str | None:
        frame = self._document.table.frame
        return type_of(frame[name]) if name in frame else None

    def kind(self, name: str) -> str | None:
        """As the model will treat it."""
        study, as_read = self._document.study, self.kind_as_read(name)
        if as_read is None:
            return None
        if study.recoding(name).merge:
            return "category"
        by_treatment = {"cut": "category", "categorical": "category", "numeric": "number"}
        return by_treatment.get(treated_as(study, name), as_read)

    def counts(self, name: str) -> dict[str, int]:
        """The rows at each level, in order. Empty where the levels are too many or cannot be made."""
        study, dataset = self._document.study, self._document.table
        if dataset is not self._dataset:
            self._dataset, self._counts = dataset, {}
        basis = study.recoding(name), treated_as(study, name)
        if name not in self._counts or self._counts[name][0] != basis:
            self._counts[name] = basis, _counts(dataset, study, name)
        return self._counts[name][1]

    def level_choices(self, name: str) -> dict[str | None, str]:
        return {level: level for level in self.counts(name)}

    def level(self, name: str, typed: Label | None) -> str | None:
        """The listed level for what a study file says, such as "1" for 1."""
        if typed is None:
            return None
        with suppress(InputError):
            return find_level(list(self.counts(name)), typed, name)
        return label(typed)


def _counts(dataset: Dataset, study: Study, name: str) -> dict[str, int]:
    rows = None
    try:
        if study.recoding(name).cut is None:
            # Recoding each distinct value once is quick enough for the window's thread on a million rows.
            if (rows := _tally(dataset.column(name))) is None:
                return {}
            dataset = replace(dataset, frame=rows.index.to_frame(index=False))
        column = as_category(recoded(dataset, study, name))
    except InputError:  # the checks before fitting say why
        return {}
    codes, levels = column.cat.codes.to_numpy(), column.cat.categories
    counts = np.bincount(codes.astype(int) + 1, rows, len(levels) + 1)[1:]
    return dict(zip(levels, counts.astype(int).tolist(), strict=True))


def _tally(column: pd.Series) -> pd.Series | None:
    """The rows at each value, unless the values are too many."""
    if column.head(5000).nunique() > MOST_LEVELS:
        return None
    rows = column.value_counts(sort=False)
    return rows if len(rows) <= MOST_LEVELS else None
