"""Codes that stand for a missing value: those the user declares, and those worth asking about."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import structs

from logitcheck.analysis.data.cleaning import dates, numerals
from logitcheck.analysis.data.cleaning.cells import MISSING_WORDS
from logitcheck.analysis.data.cleaning.levels import folded
from logitcheck.analysis.data.dataset import Dataset, Notice, type_of
from logitcheck.analysis.data.notices import notice, offering_missing
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import (
    Cleaning,
    quoted,
)
from logitcheck.analysis.study.choices import Label

_CODE = re.compile(r"-?(9+[6-9]|9|88+|77+|99+\.9+)|-[1-8]")
_SUSPECTED = Cleaning.suspected_number.kind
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
        hit = _holds(column, declared, codes.get(name, {}))
        notices = [kept for old in notices if (kept := _unanswered(old, name, declared, codes.get(name, {})))]
        if not hit.any():
            continue
        frame[name] = _without(column, hit, codes.get(name, {}), decimal)
        if name in codes and type_of(frame[name]) == "category":
            codes[name] = {level: codes[name][level] for level in frame[name].cat.categories}
        else:
            codes.pop(name, None)
        notices = [old for old in notices if (old.finding.kind, old.columns) != (_SUSPECTED, (name,))]
        applied = Cleaning.missing_by_study(column=name, codes=quoted(map(label, declared)), count=hit.sum())
        notices += map(notice, [applied, *suspected_codes(name, frame[name], codes.get(name, {}))])
    return replace(dataset, frame=frame, codes=codes, notices=tuple(notices))


def without_declared(
    name: str, values: pa.Array, ranges: Sequence[tuple[Any, Any]], value_labels: Mapping[Any, str]
) -> tuple[pa.Array, list[Statement]]:
    """A stored column without the ranges of codes that its own file declares missing."""
    if not ranges:
        return values, []
    within = [pc.and_(pc.greater_equal(values, low), pc.less_equal(values, high)) for low, high in ranges]
    hit = np.any([numerals.flags(each) for each in within], axis=0)
    found = values.filter(hit).unique().sort().to_pylist()
    meanings = [
        f"{label(code)} = {value_labels[code]}" if code in value_labels else label(code) for code in found
    ]
    applied = Cleaning.missing_by_file(column=name, codes=quoted(meanings), count=hit.sum())
    return pc.if_else(hit, None, values), [applied] if found else []


def suspected_codes(name: str, column: pd.Series, codes: Mapping[str, float]) -> list[Statement]:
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
    if type_of(column) != "number":
        message = Cleaning.suspected_level
    elif max(map(abs, suspects)) > 8:
        message = Cleaning.suspected_number
    else:  # −1 to −8 are as often real
        message = Cleaning.suspected_small_number
    return [message(offering_missing(name, values), column=name, codes=quoted(values), count=count)]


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


def _holds(column: pd.Series, declared: Sequence[Label], codes: Mapping[str, float]) -> pd.Series:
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
    """The notice, offering only the codes that are not yet declared, or None if all are."""
    if not old.values or old.columns != (name,):
        return old
    answered = _among(old.values, declared, codes)
    left = [value for value in old.values if value not in answered]
    if not left:
        return None
    finding = structs.replace(old.finding, remedy=offering_missing(name, left))
    return replace(old, finding=finding, values=tuple(left))
