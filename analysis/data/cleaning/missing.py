"""Codes that stand for a missing value: those the user declares, and those worth asking about."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning import dates, numerals
from logitcheck.analysis.data.cleaning.cells import MISSING_WORDS
from logitcheck.analysis.data.cleaning.levels import folded
from logitcheck.analysis.data.dataset import Dataset, Notice, type_of
from logitcheck.analysis.data.notices import notice, offering_missing, quoted
from logitcheck.analysis.formats import counted, label
from logitcheck.analysis.results import Verdict
from logitcheck.analysis.study.choices import Label

_CODE = re.compile(r"-?(9+[6-9]|9|88+|77+|99+\.9+)|-[1-8]")
_SUSPECTED = "suspected_missing_code"
_WITHIN_RANGE = (999, 9999, 99999, -999, -9999)


def declare_missing(dataset: Dataset, missing: Mapping[str, Sequence[Label]]) -> Dataset:
    """The dataset with these codes as missing values, and without the notices that this answers."""
    frame, codes, notices = dataset.frame.copy(deep=False), dict(dataset.codes), list(dataset.notices)
    for name, declared in missing.items():
        column = dataset.column(name)
        if not declared:
            continue
        linked = dataset.linked if dataset.linked and name in dataset.linked.columns else None
        decimal = (linked or dataset).origin.reading.decimal or "."
        hit = _holds(column, declared, codes.get(name, {}), decimal)
        notices = [kept for old in notices if (kept := _unanswered(old, name, declared, codes.get(name, {})))]
        if not hit.any():
            continue
        frame[name] = _without(column, hit, codes.get(name, {}), decimal)
        if name in codes and type_of(frame[name]) == "category":
            codes[name] = {level: codes[name][level] for level in frame[name].cat.categories}
        else:
            codes.pop(name, None)
        notices = [old for old in notices if (old.finding.kind, old.columns) != (_SUSPECTED, (name,))]
        notices.append(_declared(name, map(label, declared), hit.sum(), "The study"))
        for new in suspected_codes(name, frame[name], codes.get(name, {})):
            notices.append(offering_missing(new, new.values, declared))
    return replace(dataset, frame=frame, codes=codes, notices=tuple(notices))


def without_declared(
    name: str, values: pa.Array, ranges: Sequence[tuple[Any, Any]], value_labels: Mapping[Any, str]
) -> tuple[pa.Array, list[Notice]]:
    """A stored column without the ranges of codes that its own file declares missing."""
    if not ranges:
        return values, []
    within = [pc.and_(pc.greater_equal(values, low), pc.less_equal(values, high)) for low, high in ranges]
    hit = np.any([numerals.flags(each) for each in within], axis=0)
    found = values.filter(hit).unique().sort().to_pylist()
    meanings = [
        f"{label(code)} = {value_labels[code]}" if code in value_labels else label(code) for code in found
    ]
    return pc.if_else(hit, None, values), [_declared(name, meanings, hit.sum(), "The file")] if found else []


def _declared(name: str, codes: Iterable[str], rows: int, whose: str) -> Notice:
    text = f"{whose} declares {quoted(codes)} missing in “{name}”, which applies to {counted(rows, 'row')}."
    return notice("declared_missing", "note", text, "Check that these codes all mean a missing value.", name)


def suspected_codes(name: str, column: pd.Series, codes: Mapping[str, float]) -> list[Notice]:
    """They are only pointed out, since 99 may be somebody's age."""
    if type_of(column) == "date":
        return []
    if type_of(column) == "number":
        suspects = _outlying_codes(column.to_numpy())
        values, count = [label(code) for code in suspects], column.isin(suspects).sum() if suspects else 0
    else:
        levels = column.cat.categories
        suspects = _outlying_codes(column.map(codes).to_numpy(float)) if codes else []
        values = list(levels[levels.str.lower().isin(MISSING_WORDS)])
        values += [level for level in codes if codes[level] in suspects and level not in values]
        # Beside "+" a dash is a test result.
        values = [value for value in values if value != "-" or "+" not in levels]
        count = column.isin(values).sum() if values else 0
    if not values:
        return []
    text = (
        f"“{name}” holds {quoted(values)} in {counted(count, 'row')}. That often stands for a missing value, "
        f"but here it counts as {'a real number' if type_of(column) == 'number' else 'a level'}."
    )
    step = "If it means that the value is unknown, treat it as missing."
    verdict: Verdict = "concern" if type_of(column) == "number" and max(map(abs, suspects)) > 8 else "note"
    return [offering_missing(notice(_SUSPECTED, verdict, text, step, name), values)]


def _outlying_codes(numbers: np.ndarray) -> list[float]:
    """Customary codes that stand apart from the other values, or are far commoner than they."""
    ends = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if not any(map(_is_code, ends)) and all((numbers == code).sum() < 3 for code in _WITHIN_RANGE):
        return []
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    low, high = 0, len(values) - 1
    while low < high and values[low] < 0 and _is_code(values[low]):
        low += 1
    while low < high and values[high] > 0 and _is_code(values[high]):
        high -= 1
    least, most = float(values[low]), float(values[high])
    suspects = []
    for at in sorted(
        {*range(low), *range(high + 1, len(values)), *np.flatnonzero(np.isin(values, _WITHIN_RANGE))}
    ):
        code = float(values[at])
        gap = max(least - code, code - most)
        apart = gap > 2 and gap >= (most - least) * (0.25 if abs(code) > 100 else 1)
        neighbours = np.delete(counts[max(at - 5, 0) : at + 6], min(at, 5))
        heaped = len(neighbours) > 4 and counts[at] >= 3 * np.median(neighbours) + 1 and abs(code) > 9
        # A scale from −3 to 3 has every step, and as many below zero as above.
        on_a_scale = -low <= code < 0 and most <= 2 * low
        if not on_a_scale and (apart or heaped or code < 0 <= least):
            suspects.append(code)
    return suspects


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(label(value)))


def _numbers(texts: Sequence[str], decimal: str) -> np.ndarray:
    return numerals.parse(pa.array(texts, pa.string()), decimal).values


def _holds(
    column: pd.Series, declared: Sequence[Label], codes: Mapping[str, float], decimal: str
) -> pd.Series:
    texts = [label(code).strip() for code in declared]
    if type_of(column) == "date":
        days = dates.parse(pa.array(texts))
        return column.notna() & column.isin([] if days is None else days)
    numbers = _numbers(texts, ".")
    if type_of(column) == "number":
        return column.notna() & column.isin(numbers)
    return column.isin(_among(column.cat.categories.tolist(), declared, codes))


def _among(values: Iterable[str], declared: Sequence[Label], codes: Mapping[str, float]) -> list[str]:
    """The values that are declared missing, by their text or by the number behind it."""
    wanted = {folded(label(code)) for code in declared}
    return [
        value
        for value in values
        if folded(value) in wanted or (value in codes and label(codes[value]) in wanted)
    ]


def _without(column: pd.Series, hit: pd.Series, codes: Mapping[str, float], decimal: str) -> pd.Series:
    """A column that was a category only on account of the missing codes turns into numbers."""
    rest = column.mask(hit)
    if type_of(column) != "category":
        return rest
    rest = rest.cat.remove_unused_categories()
    levels = list(rest.cat.categories)
    words = np.isnan(_numbers(list(column[hit].unique()), decimal)).any()
    numbers = _numbers(levels, "." if codes else decimal)
    blank = np.array([level.lower() in MISSING_WORDS for level in levels], bool)
    unlabelled = all(level == label(codes[level]) for level in levels if level in codes)
    if words and unlabelled and not blank.all() and (np.isfinite(numbers) | blank).all():
        return pd.Series(np.append(numbers, np.nan)[rest.cat.codes], rest.index)
    return rest


def _unanswered(
    old: Notice, name: str, declared: Sequence[Label], codes: Mapping[str, float]
) -> Notice | None:
    if not old.values or old.columns != (name,):
        return old
    answered = _among(old.values, declared, codes)
    left = [value for value in old.values if value not in answered]
    return offering_missing(old, left, declared) if left else None
