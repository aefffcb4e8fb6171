"""Rows that sum up or annotate a table, and would be taken for one more subject."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.dataset import Notice
from logitcheck.analysis.data.notices import notice, quoted, rows_named
from logitcheck.analysis.data.numerals import flags, looks_numeric, matches

_TOTAL = "(grand |sub-? ?)?total[se]?|totaal|totalt|sum|summe|suma|somme|gesamt|razem|итого|всего|合计|总计|合計|합계"
_STATISTIC = r"mean|average|median|m(in|ax)(imum)?|sd|std\.?( ?dev\.?)?|standard deviation|count|overall|mittelwert|moyenne"
_SUMMARY = re.compile(rf"(?i)({_TOTAL}|{_STATISTIC}) ?(:|\(.*\))?")
_SUBTOTAL = rf"(?i)^(.+ )?({_TOTAL})([ :].*)?$"
_MOST_FOOT_ROWS = 30
_LABEL_COLUMNS = 3


def summary_rows(columns: Sequence[pa.ChunkedArray], rows: np.ndarray) -> tuple[list[int], list[Notice]]:
    """The positions of labelled totals, and of the notes at the foot."""
    totals: dict[int, str] = {}
    notes: list[int] = []
    end = len(rows)
    for position in range(len(rows) - 1, max(len(rows) - 1 - _MOST_FOOT_ROWS, 0), -1):
        cells = [(column, cell) for column in columns if (cell := column[position].as_py())]
        words = [(column, cell) for column, cell in cells if not looks_numeric(cell)]
        # "Total" may be a kind of operation, and "Average" a rating, but then other rows say so too.
        label = words[0][1] if words and not _occurs(*words[0], position) else ""
        apart = rows[position] > rows[position - 1] + 1
        if _SUMMARY.fullmatch(label) and not any(_occurs(*word, position) for word in words):
            totals[position] = label
        elif re.fullmatch(_SUBTOTAL, words[0][1] if words else "") and len(cells) > 1:
            continue  # for _subtotals to judge
        elif len(cells) == 1 and (len(columns) > 2 or label) and (apart or re.search(r"[\s:]|^\W+$", label)):
            notes.append(position)
        else:
            break
        end = position if end == position + 1 else end
    totals |= _subtotals(columns, end, {*totals, *notes})
    notices = (
        [_total_notice(rows[sorted(totals)], f"labelled {quoted(dict.fromkeys(totals.values()))}")]
        if totals
        else []
    )
    if notes:
        text = f"Text below the table is left out ({rows_named(rows[notes[::-1]])})."
        notices.append(notice("notes_below", "note", text, "Check that no data are among it."))
    return [*totals, *notes], notices


def unlabelled_total(frame: pd.DataFrame) -> list[Notice]:
    """A notice if the last row is the sum of the others in two columns, or in one and otherwise empty."""
    sums = 0
    for _, column in frame.items():
        if column.dtype.kind == "f" and len(column) > 4:
            last, rest = column.iloc[-1], column.to_numpy()[:-1]
            if last > np.fmax.reduce(rest) > 0 and np.count_nonzero(rest > 0) > 3:
                with np.errstate(over="ignore", invalid="ignore"):
                    sums += bool(np.isclose(last, np.nansum(rest), rtol=1e-5, atol=0))
    if sums >= 2 or (sums == 1 and frame.iloc[-1].count() == 1):
        return [_total_notice(frame.index[-1:].to_numpy(), "the sum of the rows above")]
    return []


def _total_notice(rows: np.ndarray, reason: str) -> Notice:
    text = f"Totals are left out of the data: {rows_named(rows)}, {reason}."
    return notice("total_row", "note", text, "Check that no subject's data are among them.")


def _occurs(column: pa.ChunkedArray, cell: str, before: int) -> bool:
    return pc.index(column[:before], cell).as_py() >= 0


def _subtotals(columns: Sequence[pa.ChunkedArray], end: int, known: set[int]) -> dict[int, str]:
    """Rows anywhere that speak of a total and all leave empty a column that the others all fill."""
    found: dict[int, str] = {}
    for column in columns[:_LABEL_COLUMNS]:
        # The search for a plain word is much the quicker, and most columns fail it.
        distinct = column[:end].unique() if end < 100_000 else column[:1000].unique()
        labels = distinct.filter(matches(distinct, _SUBTOTAL))
        if not len(labels):
            continue
        labelled, others = matches(column, _SUBTOTAL), np.ones(len(column), bool)
        others[list(known)] = False
        labelled = labelled & others
        others &= ~labelled
        empties = (flags(pc.equal(other, "")) for other in columns)
        if labelled.sum() < others.sum() and any(
            empty[labelled].all() and not empty[others].any() for empty in empties
        ):
            found |= {int(at): column[at].as_py() for at in np.flatnonzero(labelled)}
    return found
