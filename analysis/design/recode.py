"""A column as the study wants it: merged, ordered, cut in two or filtered. The file never changes."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label, listed
from logitcheck.analysis.study.choices import Condition, Label, Study

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NO_AND_YES = [("0", "1"), ("no", "yes"), ("n", "y"), ("false", "true")]


def recoded(dataset: Dataset, study: Study, name: str) -> pd.Series:
    column, recoding = dataset.column(name), study.recoding(name)
    if name in study.model.numeric or recoding.cut is not None:
        column = as_number(dataset, name)
    if recoding.cut is not None:
        column = cut_in_two(column, recoding.cut)
    elif name in study.model.categorical or recoding.merge:
        column = as_category(column)
    if type_of(column) != "category":
        return column
    levels = list(column.cat.categories)
    merged = {find_level(levels, old, name): new for new, olds in recoding.merge.items() for old in olds}
    renamed = [merged.get(level, level) for level in levels]
    first = [find_level(list(dict.fromkeys(renamed)), level, name) for level in recoding.order]
    order = pd.Index(list(dict.fromkeys(first + renamed)))
    codes = np.append(order.get_indexer(renamed), -1)[column.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, order), column.index, name=name)


def cut_in_two(column: pd.Series, cut: float) -> pd.Series:
    codes = np.where(column.isna(), -1, column >= cut)
    levels = [f"< {label(cut)}", f"≥ {label(cut)}"]
    return pd.Series(pd.Categorical.from_codes(codes, levels), column.index, name=column.name)


def as_category(column: pd.Series) -> pd.Series:
    if type_of(column) == "category":
        return column
    codes, values = pd.factorize(column, sort=True)
    names = values.astype(str) if type_of(column) == "date" else [label(value) for value in values]
    # Numbers that differ only by rounding error share a name, and so a level.
    same, levels = pd.factorize(pd.Index(names, dtype=str))
    return pd.Series(
        pd.Categorical.from_codes(np.append(same, -1)[codes], levels), column.index, name=column.name
    )


def as_number(dataset: Dataset, name: str) -> pd.Series:
    column = dataset.column(name)
    if type_of(column) == "number":
        return column
    if name in dataset.codes:
        return column.map(dataset.codes[name]).astype(float)
    raise InputError(
        f"“{name}” must hold numbers, but it holds {listed(map(str, column.dropna().unique()[:3]))}. "
        "Choose another column, or correct this one in the file.",
        "not_a_number",
    )


def find_level(levels: Sequence[str], typed: Label, column: str) -> str:
    """The level that the user means, whatever the letter case."""
    wanted = label(typed)
    alike = (level for level in levels if level.casefold() == wanted.strip().casefold())
    found = wanted if wanted in levels else next(alike, None)
    if found is None:
        raise InputError(
            f"“{column}” has no value “{wanted}”. Choose among {listed(levels, 10)}.", "unknown_level"
        )
    return found


def proposed_event(levels: Sequence[str]) -> str | None:
    """The level that plainly is the event. With 1/2 or Alive/Dead only the user can know."""
    spelling = {level.casefold(): level for level in levels}
    return next((spelling[yes] for no, yes in _NO_AND_YES if spelling.keys() == {no, yes}), None)


def display_name(dataset: Dataset, study: Study, name: str) -> str:
    return study.recoding(name).label or dataset.labels.get(name) or name


def meets(dataset: Dataset, condition: Condition) -> pd.Series:
    """Which rows meet a condition on the file's own values. A missing value meets none."""
    name, column = condition.column, dataset.column(condition.column)
    values = condition.value if isinstance(condition.value, tuple) else (condition.value,)
    if condition.rule in _COMPARISONS:
        column = column if type_of(column) == "date" else as_number(dataset, name)
        if len(values) != 1:
            raise InputError(f"The condition “{name} {condition.rule}” takes one value.", "bad_condition")
        return _COMPARISONS[condition.rule](column, _comparable(column, values[0]))
    among = column.isin([_comparable(column, value) for value in values])
    return among if condition.rule == "is" else column.notna() & ~among


def described(condition: Condition) -> str:
    values = condition.value if isinstance(condition.value, tuple) else (condition.value,)
    rule = {"<=": "≤", ">=": "≥"}.get(condition.rule, condition.rule)
    return f"{condition.column} {rule} {' or '.join(map(label, values))}"


def _comparable(column: pd.Series, typed: Label) -> Any:
    if type_of(column) == "category":
        return find_level(list(column.cat.categories), typed, column.name)
    try:
        return float(typed) if type_of(column) == "number" else pd.to_datetime(label(typed), format="ISO8601")
    except ValueError:
        example = "a number such as 18.5" if type_of(column) == "number" else "a date such as 2024-12-31"
        raise InputError(
            f"The condition on “{column.name}” needs {example}, not “{label(typed)}”.", "bad_condition"
        ) from None
