"""A number for each row that is the same in any file that holds it, whatever its order, names and format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.formula import Values
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.results import Plain

Keys = NDArray[np.uint64]

SIZE = ""  # as a column's name: the row's trials or exposure
_FINENESS = (3, 6, 9, 12, 15, 22)  # a column's spread is cut into two to the power of so many cells
_OFF_ROUND_NUMBERS = 0.381966  # so that no value that people write lies on the edge of a cell
_RARELY = 0.01  # the share of rows that may be left with another's key
_TRIED_ROWS = 30_000


class Cell(Plain, frozen=True):
    """A column counts only to the nearest `width`, so that a loss of digits seldom changes a key."""

    column: str
    width: float

    def added(self, keys: Keys, values: Array) -> Keys:
        with np.errstate(over="ignore"):
            cells = np.floor(values / self.width + _OFF_ROUND_NUMBERS)
        return joined(keys, np.where(np.isnan(cells), 0.5, cells))


def joined(keys: Keys, values: Array) -> Keys:
    return pd.util.hash_array(keys + pd.util.hash_array(values + 0.0))  # −0 + 0 is 0


@dataclass(frozen=True)
class Lines:
    """The rows of a file that a model met, one by one: a row of trials is one line, not two records."""

    sample: Sample
    values: Values  # of the model's predictors, for each record
    others: Mapping[str, str] = field(default_factory=dict)  # further columns, to the file's names for them

    def __len__(self) -> int:
        return len(self.subjects)

    @cached_property
    def subjects(self) -> Array:
        return np.bincount(self.sample.outcome.line, self.sample.outcome.count)

    @cached_property
    def record(self) -> Integers:
        """One record of each line."""
        line = self.sample.outcome.line
        record = np.empty(len(self), np.int64)
        record[line] = np.arange(len(line))
        return record

    @cached_property
    def size(self) -> Array:
        if trials := self.sample.study.model.trials:
            return self._in_file(trials)
        return self.sample.outcome.size[self.record]

    @cached_property
    def events(self) -> Array:
        model = self.sample.study.model
        events = self._in_file(model.outcome) if model.trials else self.sample.outcome.events[self.record]
        return np.rint(events)

    def column(self, name: str, lines: slice = slice(None)) -> Array:
        if name in self.values:
            return self.values[name][self.record[lines]].astype(float)
        return self.size[lines] if name == SIZE else self._in_file(self.others[name], lines)

    def _in_file(self, name: str, lines: slice = slice(None)) -> Array:
        column = self.sample.dataset.frame[name].iloc[self.sample.positions[self.record[lines]]]
        if type_of(column) == "category":
            levels = pd.util.hash_array(np.array([each.casefold() for each in column.cat.categories], object))
            return np.append(levels.astype(float), np.nan)[column.cat.codes]
        if type_of(column) == "date":
            return (column - pd.Timestamp(0)).dt.total_seconds().to_numpy()
        return column.to_numpy(float)

    def keys(self, cells: Sequence[Cell]) -> Keys:
        """Without the outcome."""
        keys = np.zeros(len(self), np.uint64)
        for cell in cells:
            keys = cell.added(keys, self.column(cell.column))
        return keys

    def chance(self, rows: Keys) -> float:
        """How often a stranger's key is among these, by Good and Turing's count of the unique."""
        subjects, cluster = self.subjects, self.sample.outcome.cluster
        if cluster is not None and not self.sample.study.model.trials:  # to repeat oneself is no coincidence
            first = ~pd.Index(joined(rows, cluster[self.record] * 1.0)).duplicated()
            rows, subjects = rows[first], subjects[first]
        ordered = np.sort(np.append(rows, rows[subjects > 1]))
        differs = np.concatenate([[True], ordered[1:] != ordered[:-1], [True]])
        unique = np.count_nonzero(differs[1:] & differs[:-1])
        return float(1 - unique / (subjects.sum() + 2))


def telling_cells(lines: Lines, *choices: Sequence[str]) -> list[Cell]:
    """Few and wide cells that tell the lines apart. A later choice of columns serves only if it must."""
    tried = slice(None, None, ceil(len(lines) / _TRIED_ROWS))
    outcomes = joined(np.zeros(len(lines.events[tried]), np.uint64), lines.events[tried])
    enough = len(outcomes) * (1 - _RARELY / 2 * len(outcomes) / len(lines))
    best: list[Cell] = []
    most = 0
    for names in choices:
        columns = {name: lines.column(name, tried) for name in names}
        spreads = {name: _spread(values) for name, values in columns.items()}
        varied = sorted(names, key=lambda name: -len(distinct(columns[name])))
        before = 0
        for fineness in _FINENESS:
            cells: list[Cell] = []
            keys, told = outcomes, 0
            for name in varied:
                cell = Cell(name, spreads[name] / 2**fineness)
                finer = cell.added(keys, columns[name])
                if (count := len(distinct(finer))) > told:
                    cells, keys, told = [*cells, cell], finer, count
                if told >= enough:
                    return cells
            if told > most:
                best, most = cells, told
            if told <= before:
                break
            before = told
    return best


def distinct(values: np.ndarray) -> np.ndarray:
    """In order. For keys this is several times faster than np.unique, which hashes them again."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])


def _spread(values: Array) -> float:
    """As a power of two, which tells of no one's value."""
    known = np.sort(values[np.isfinite(values)])
    gaps = np.abs(known - known[len(known) // 2 :][:1])
    return float(2 ** np.floor(np.log2(np.median(gaps[gaps > 0])))) if gaps.any() else 1.0
