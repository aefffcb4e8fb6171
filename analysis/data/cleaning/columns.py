"""From a column as the file stores it to one of numbers, dates or levels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning import levels
from logitcheck.analysis.data.cleaning.cells import Interpreter
from logitcheck.analysis.data.dataset import Notice
from logitcheck.analysis.data.notices import notice, offering_missing, quoted, rows_named
from logitcheck.analysis.data.readers.reader import Stored
from logitcheck.analysis.formats import counted, label, listed

_MOST_UNLABELLED = 10  # with more, the labels only annotate a measurement
_MOST_TEXT_CODES = 20  # up to this, digits stored as text were meant as codes


@dataclass(frozen=True)
class Typed:
    values: np.ndarray | pd.Categorical
    notices: list[Notice]
    codes: dict[str, float] = field(default_factory=dict)


def typed(stored: Stored, cells: Interpreter, as_text: bool, declared_type: bool) -> Typed:
    values = pa.chunked_array([stored.values]) if isinstance(stored.values, pa.Array) else stored.values
    if pa.types.is_boolean(values.type):
        values = pc.if_else(values, label(True), label(False))
    if as_text:
        return Typed(cells.verbatim(_as_text(values)), cells.notices)
    if pa.types.is_timestamp(values.type):
        return Typed(values.to_numpy(), [])
    if pa.types.is_dictionary(values.type):
        return Typed(cells.as_category(values), cells.notices)
    if not pa.types.is_string(values.type):
        return _labelled(stored, _finite(values.cast(pa.float64(), safe=False).to_numpy(), cells), cells)
    if stored.value_labels:
        plain = cells.verbatim(values)
        return Typed(plain.rename_categories(_level_names(list(plain.categories), stored)), cells.notices)
    if declared_type and pc.count_distinct(values).as_py() <= _MOST_TEXT_CODES:
        return Typed(cells.as_category(values), cells.notices)
    read = cells.interpret(values)
    return Typed(_finite(read, cells) if read.dtype == float else read, cells.notices)


def distinct_names(names: Sequence[str]) -> tuple[list[str], list[Notice]]:
    """A name of its own for every column."""
    tidy = [" ".join(name.split()) for name in levels.cleaned(pa.array(names, pa.string())).to_pylist()]
    taken, seen = set(tidy), set()
    result, changes = [], {}
    for position, name in enumerate(tidy, 1):
        new = name
        if not name or name in seen:
            new = unused_name(name or f"Column {position}", taken)
            changes[new] = f"another “{name}” is now “{new}”" if name else f"one without is “{new}”"
        seen.add(name)
        taken.add(new)
        result.append(new)
    if not changes:
        return result, []
    text = f"Every column needs a name of its own, so {listed(changes.values())}."
    repeated = [name for name, uses in Counter(tidy).items() if name and uses > 1]
    step = "Check that you are using the column that you mean."
    return result, [notice("columns_renamed", "note", text, step, *repeated, *changes)]


def unused_name(name: str, taken: set[str]) -> str:
    return next(new for n in count(1) if (new := name if n == 1 else f"{name} ({n})") not in taken)


def _as_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_floating(values.type):
        return values.cast(pa.string())
    # Arrow would write a long whole number with an exponent.
    whole = pc.and_(pc.equal(values, pc.floor(values)), pc.less(pc.abs(values), 2.0**63))
    digits = pc.if_else(whole, values, 0).cast(pa.int64()).cast(pa.string())
    return pc.if_else(pc.is_nan(values), None, pc.if_else(whole, digits, values.cast(pa.string())))


def _finite(numbers: np.ndarray, cells: Interpreter) -> np.ndarray:
    """Every kind of NaN, such as the one R uses for NA, becomes the ordinary one."""
    if len(rows := cells.rows[np.isinf(numbers)]):
        found = counted(len(rows), "infinite value")
        text = f"“{cells.name}” has {found}, read as missing ({rows_named(rows)})."
        step = "Infinity often comes from dividing by zero. Check how the column was worked out."
        cells.notices.append(notice("not_finite", "concern", text, step, cells.name))
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _labelled(stored: Stored, numbers: np.ndarray, cells: Interpreter) -> Typed:
    if not stored.value_labels:
        return Typed(numbers, cells.notices)
    positions, codes = pd.factorize(numbers, sort=True)
    has_label = np.array([code in stored.value_labels for code in codes], bool)
    if not has_label.any():
        return Typed(numbers, cells.notices)
    if (~has_label).sum() <= _MOST_UNLABELLED:
        names = _level_names(codes.tolist(), stored)
        category = pd.Categorical.from_codes(positions, pd.Index(names, dtype=str))
        return Typed(category, cells.notices, dict(zip(names, codes.tolist(), strict=True)))
    meanings = quoted(f"{label(code)} = {stored.value_labels[code]}" for code in codes[has_label])
    text = f"“{cells.name}” is used as a number, including the values that have a label: {meanings}."
    step = "If they stand for a missing answer, treat them as missing."
    plain = notice("labelled_numbers", "note", text, step, cells.name)
    return Typed(
        numbers, [*cells.notices, offering_missing(plain, [label(code) for code in codes[has_label]])]
    )


def _level_names(codes: Sequence[float | str], stored: Stored) -> list[str]:
    """Codes that share a label stay apart."""
    names = [stored.value_labels.get(code, "").strip() or label(code) for code in codes]
    uses = Counter(map(levels.folded, names))
    result: list[str] = []
    taken: set[str] = set()
    for name, code in zip(names, codes, strict=True):
        result.append(
            unused_name(name if uses[levels.folded(name)] == 1 else f"{name} ({label(code)})", taken)
        )
        taken.add(result[-1])
    return result
