"""From a column as the file stores it to one of numbers, dates or levels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning import levels
from logitcheck.analysis.data.cleaning.cells import Interpreter
from logitcheck.analysis.data.notices import offering_missing
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import (
    Cleaning,
    first_few,
    quoted,
    rows_named,
)

_MOST_UNLABELLED = 10  # with more, the labels only annotate a measurement
_MOST_TEXT_CODES = 20  # up to this, digits stored as text were meant as codes


@dataclass(frozen=True)
class Stored:
    """One column. Strings have yet to be interpreted; a dictionary array is a ready category."""

    name: str
    values: pa.Array | pa.ChunkedArray
    label: str = ""
    value_labels: dict[Any, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Typed:
    values: np.ndarray | pd.Categorical
    notices: list[Statement]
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


def distinct_names(names: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """A name of its own for every column, and what each that was renamed was called before."""
    tidy = [" ".join(name.split()) for name in levels.cleaned(pa.array(names, pa.string())).to_pylist()]
    taken, seen = set(tidy), set()
    result, former = [], {}
    for position, name in enumerate(tidy, 1):
        new = name
        if not name or name in seen:
            new = unused_name(name or f"Column {position}", taken)
            former[new] = name
        seen.add(name)
        taken.add(new)
        result.append(new)
    return result, former


def renaming(former: Mapping[str, str]) -> Statement:
    changes = [
        Cleaning.repeated_name(old=old, new=new) if old else Cleaning.blank_name(new=new)
        for new, old in former.items()
    ]
    return Cleaning.columns_renamed(changes=first_few(changes, 6))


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
        cells.notices.append(Cleaning.not_finite(column=cells.name, count=len(rows), rows=rows_named(rows)))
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
    remedy = offering_missing(cells.name, [label(code) for code in codes[has_label]])
    return Typed(
        numbers, [*cells.notices, Cleaning.labelled_numbers(remedy, column=cells.name, codes=meanings)]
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
