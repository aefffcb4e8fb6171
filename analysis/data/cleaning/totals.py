"""Rows that sum up or annotate a table, and would be taken for one more subject."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning.cells import MISSING_WORDS
from logitcheck.analysis.data.cleaning.numerals import flags, looks_numeric, matches, parse
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import (
    Cleaning,
    quoted,
    rows_named,
)

_TOTAL = (
    "(grand |sub-? ?)?total[se]?|totaal|totalt|sum|summe|suma|somme|gesamt|razem"
    "|итого|всего|合计|总计|合計|합계"
)
_STATISTIC = (
    r"mean|average|median|m(in|ax)(imum)?|sd|std\.?( ?dev\.?)?|standard deviation|count|overall"
    "|mittelwert|moyenne"
)
_SUMMARY = re.compile(rf"(?i)({_TOTAL}|{_STATISTIC}) ?(:|\(.*\))?")
_SOME_TOTAL = rf"(?i)^(.+ )?({_TOTAL})([ :].*)?$"
_MOST_FOOT_ROWS = 30
_LABEL_COLUMNS = 3
_LONGEST_GROUP = 20_000


def summary_rows(columns: Sequence[pa.ChunkedArray], rows: np.ndarray) -> tuple[list[int], list[Statement]]:
    """The positions of labelled totals, and of the notes at the foot."""
    totals: dict[int, str] = {}
    notes: list[int] = []
    for position in range(len(rows) - 1, max(len(rows) - 1 - _MOST_FOOT_ROWS, 0), -1):
        cells = [(column, cell) for column in columns if (cell := column[position].as_py())]
        words = [(column, cell) for column, cell in cells if not looks_numeric(cell)]
        # "Total" may be a kind of operation, and "Average" a rating, but then other rows share a word.
        if any(pc.index(column[:position], cell).as_py() >= 0 for column, cell in words):
            break
        label = words[0][1] if words else ""
        apart = rows[position] > rows[position - 1] + 1
        if _SUMMARY.fullmatch(label) or (re.match(_SOME_TOTAL, label) and len(cells) < len(columns)):
            totals[position] = label
        elif _is_note([cell for _, cell in cells], len(columns), apart):
            notes.append(position)
        else:
            break
    totals |= _subtotals(columns, [*totals, *notes])
    notices = []
    if totals:
        labels = quoted(sorted(set(totals.values())))
        notices.append(Cleaning.labelled_totals(rows=rows_named(rows[sorted(totals)]), labels=labels))
    if notes:
        notices.append(Cleaning.notes_below(rows=rows_named(rows[notes[::-1]])))
    return [*totals, *notes], notices


def fresh_starts(columns: Sequence[pa.ChunkedArray], rows: np.ndarray) -> list[Statement]:
    """Words where numbers belong, after an empty row, begin a second table or only a new part of this one."""
    starts = []
    for position in np.flatnonzero(np.diff(rows) > 1)[-_MOST_FOOT_ROWS:]:
        pairs = [column[position : position + 2].to_pylist() for column in columns]
        below_numbers = [below for above, below in pairs if looks_numeric(above)]
        words = [
            cell
            for cell in below_numbers
            if cell and not looks_numeric(cell) and cell.lower() not in MISSING_WORDS
        ]
        if words or (below_numbers and len(pairs) > 2 and sum(bool(below) for _, below in pairs) == 1):
            starts.append(rows[position + 1])
    return [Cleaning.second_table(rows=rows_named(starts))] if starts else []


def unlabelled_total(frame: pd.DataFrame) -> list[Statement]:
    """A notice if the last row is the sum of the others in two columns, or in one and otherwise empty."""
    sums = sum(_adds_up(column.to_numpy(), 4) for _, column in frame.items() if column.dtype == float)
    if sums >= 2 or (sums == 1 and frame.iloc[-1].count() == 1):
        return [Cleaning.unlabelled_total(rows=rows_named(frame.index[-1:]))]
    return []


def _is_note(cells: list[str], width: int, apart: bool) -> bool:
    if looks_numeric(cells[0]):
        return len(cells) == 1 and width > 2 and apart
    if len(cells) == 1:
        return width > 1 and (apart or bool(re.search(r"[\s:]|^\W+$", cells[0])))
    # In a text file, a comma splits a sentence over several cells.
    return len(cells) < width and bool(
        re.match(r"[^\W\d]+: |[*†]" + (r"|\S+ \S+ " if apart else ""), cells[0])
    )


def _subtotals(columns: Sequence[pa.ChunkedArray], known: list[int]) -> dict[int, str]:
    """Rows anywhere that speak of a total and leave empty a column that the others fill, if they add up."""
    for column in columns[:_LABEL_COLUMNS]:
        if not matches(column[:_LONGEST_GROUP], _SOME_TOTAL).any():
            continue
        labelled = matches(column, _SOME_TOTAL)
        others = ~labelled
        others[known] = False
        first = int(labelled.argmax())
        empties = (flags(pc.equal(other, "")) for other in columns)
        if any(empty[labelled].all() and not empty[others].any() for empty in empties) and any(
            _adds_up(parse(other[: first + 1].combine_chunks(), mark).values, 2)
            for other in columns
            for mark in ".,"
        ):
            return {int(at): column[at].as_py() for at in np.flatnonzero(labelled)}
    return {}


def _adds_up(numbers: np.ndarray, least_terms: int) -> bool:
    """Whether the last number is the sum of the others."""
    last, rest = numbers[-1], numbers[:-1]
    with np.errstate(over="ignore", invalid="ignore"):
        is_largest = len(rest) > 0 and last > np.fmax.reduce(rest)
        return bool(
            is_largest and (rest > 0).sum() >= least_terms and np.isclose(last, np.nansum(rest), atol=0)
        )
