"""Columns from a second file, joined to the first on a key. No row is added, lost or moved."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from msgspec import structs

from logitcheck.analysis.data.cleaning.columns import unused_name
from logitcheck.analysis.data.cleaning.levels import without_unused_levels
from logitcheck.analysis.data.dataset import Dataset, Linked, Notice
from logitcheck.analysis.data.notices import notice
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import (
    Linking,
    quoted,
    rows_named,
)
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

_NO_KEY = ["NA", "N/A", "NaN", "nan", "NULL", "."]  # how programs write a blank
_GOOD_RATE = 0.9


def link(first: Dataset, second: Dataset, key: str, linked_key: str) -> Dataset:
    """Both keys have been read as text."""
    left, right = _keys(first, key), _keys(second, linked_key)
    _refuse_duplicates(right, second, linked_key)
    positions, by_number = _positions(left, right), _positions_by_number(left, right)
    notices: list[Notice] = []
    near_miss: dict[str, Any] = {}  # two keys that are the same number, written differently
    if (gained := (by_number >= 0) & (positions < 0)).any():
        example: dict[str, Any] = {
            "first": quoted([left[gained].iloc[0]]),
            "second": quoted([right.iloc[by_number[gained][0]]]),
        }
        if _lost_its_zeros(first, left) or _lost_its_zeros(second, right):
            positions = by_number
            notices.append(notice(Linking.keys_as_numbers(**example)))
        else:
            near_miss = example
    matched = pd.Series(positions >= 0, first.frame.index)
    if not matched.any():
        advice = "Choose the columns that identify a subject in both files."
        if near_miss:
            advice = (
                f"Keys such as {near_miss['first']} and {near_miss['second']} differ. "
                "If they are one subject, write them alike in both files."
            )
        raise InputError(
            f"No value of “{key}” in {first.origin.name} ({_examples(left)}) is found in "
            f"“{linked_key}” of {second.origin.name} ({_examples(right)}). {advice}",
            "no_match",
        )
    names = _new_names(first, second, linked_key)
    added = second.frame[list(names)].reset_index(drop=True).reindex(positions).rename(columns=names)
    added = without_unused_levels(added.set_axis(first.frame.index))
    matching = [_match_rate(matched, key, second)]
    if blank := left.isna().sum():
        matching.append(Linking.blank_keys(key=key, count=blank))
    if near_miss:
        matching.append(Linking.keys_differ(**near_miss))
    notices += [notice(statement, names.values()) for statement in matching]
    notices += _clash_notices(names, second)
    notices += [_moved(old, names) for old in second.notices if old.columns != (linked_key,)]
    codes = {
        new: {level: second.codes[old][level] for level in added[new].cat.categories}
        for old, new in names.items()
        if old in second.codes
    }
    return Dataset(
        pd.concat([first.frame, added], axis=1),
        first.origin,
        first.labels | {new: second.labels[old] for old, new in names.items() if old in second.labels},
        first.codes | codes,
        (*first.notices, *notices),
        Linked(second.origin, tuple(names.values()), matched),
    )


def _keys(dataset: Dataset, name: str) -> pd.Series:
    keys = dataset.column(name).astype(str)
    # NA among words may be Namibia, but among numbered keys it is a blank.
    blank = keys.isin(_NO_KEY)
    return keys.mask(blank) if keys[~blank].str.contains(r"\d").any() else keys


def _examples(keys: pd.Series) -> str:
    return f"such as {quoted(keys.dropna().iloc[:2])}" if keys.count() else "which is empty"


def _refuse_duplicates(keys: pd.Series, second: Dataset, name: str) -> None:
    repeated = keys[keys.notna() & keys.duplicated(keep=False)]
    if len(repeated):
        examples = listed(
            f"{quoted([key])} ({rows_named(repeated.index[repeated == key])})"
            for key in repeated.unique()[:3]
        )
        raise InputError(
            f"“{name}” in {second.origin.name} has {counted(repeated.nunique(), 'key')} on more than one "
            f"row, such as {examples}, so it is unclear which row to use. "
            "Keep one row for each key, or choose another key.",
            "duplicate_keys",
        )


def _positions(left: pd.Series, right: pd.Series) -> np.ndarray:
    """For each key on the left, the position of its row on the right, or −1."""
    filled = np.flatnonzero(right.notna())
    return np.append(filled, -1)[pd.Index(right.iloc[filled]).get_indexer(left)]


def _positions_by_number(left: pd.Series, right: pd.Series) -> np.ndarray:
    """As if 007 and 7.0 were 7, unless that would confuse two keys of one file."""
    bare = [keys.str.replace(r"^0*(\d+?)(?:[.,]0+)?$", r"\1", regex=True) for keys in (left, right)]
    if bare[0].nunique() < left.nunique() or bare[1].nunique() < right.nunique():
        return np.full(len(left), -1)
    return _positions(*bare)


def _lost_its_zeros(dataset: Dataset, keys: pd.Series) -> bool:
    """Whether the keys were stored as numbers, or were written out from decimals."""
    is_text_file = dataset.origin.reading.delimiter is not None
    return bool(keys.dropna().str.fullmatch(r"(0|[1-9]\d*)" + (r"[.,]0+" if is_text_file else "")).all())


def _new_names(first: Dataset, second: Dataset, linked_key: str) -> dict[str, str]:
    taken = {*first.frame, *second.frame}
    stem = second.origin.name.rsplit(".", 1)[0]
    return {
        name: unused_name(f"{name} ({stem})", taken) if name in first.frame else name
        for name in second.frame
        if name != linked_key
    }


def _match_rate(matched: pd.Series, key: str, second: Dataset) -> Statement:
    share = matched.mean()
    if matched.all():
        message = Linking.all_matched
    else:
        message = Linking.most_matched if share >= _GOOD_RATE else Linking.many_unmatched
    return message(matched=matched.sum(), count=len(matched), share=share, key=key, file=second.origin.name)


def _clash_notices(names: Mapping[str, str], second: Dataset) -> list[Notice]:
    clashes = {old: new for old, new in names.items() if old != new}
    if not clashes:
        return []
    renamed = Linking.columns_renamed(
        old=quoted(clashes), file=second.origin.name, new=quoted(clashes.values())
    )
    return [notice(renamed, [*clashes, *clashes.values()])]


def _moved(old: Notice, names: Mapping[str, str]) -> Notice:
    """A notice about the second file, whose remedy must reach that file and the columns' new names."""
    remedy = old.finding.remedy
    match remedy:
        case Remedy(label, edits.SetOption(str(key), value)):
            remedy = Remedy(label, edits.SetOption(key.replace("data.", "data.link."), value))
        case Remedy(label, edits.MergeLevels(column) | edits.DeclareMissing(column) as edit):
            remedy = Remedy(label, structs.replace(edit, column=names[column]))
    columns = tuple(names[name] for name in old.columns if name in names)
    return replace(old, finding=structs.replace(old.finding, remedy=remedy), columns=columns)
