"""Which of a file's columns and levels stand for those of a model. Nothing unmatched is guessed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcheck.analysis.data.cleaning.missing import declare_missing
from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.recode import as_category, as_number, cut_in_two, proposed_event
from logitcheck.analysis.errors import InputError, suggestion
from logitcheck.analysis.formats import label
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.study.choices import Data, Matching, Recoding


@dataclass(frozen=True)
class Translated:
    """A file's predictors in a saved model's terms."""

    names: dict[str, str]  # from the model's column to the file's, by which the others are keyed
    columns: dict[str, pd.Series]
    unseen: dict[str, pd.Series]  # the values that are none of the model's levels


def translated(saved: SavedModel, dataset: Dataset, match: Matching) -> Translated:
    variables, columns, unseen = saved.formula.variables, {}, {}
    names = {name: matched_column(dataset, match, name) for name in variables}
    for name, own in names.items():
        if levels := variables[name].levels:
            recoding = saved.recodings.get(name, Recoding())
            columns[own], unseen[own] = in_model_levels(
                file_levels(dataset, own, recoding), levels, recoding, match.levels.get(name, {})
            )
        else:
            columns[own] = as_number(dataset, own)
    return Translated(names, columns, unseen)


def with_missing_codes(dataset: Dataset, match: Matching, development: Data) -> Dataset:
    """A code that means missing in one file means it in the other."""
    codes = {
        own: codes
        for name, codes in development.missing.items()
        if (own := proposed_column(dataset, match, name))
    }
    return declare_missing(dataset, codes)


def proposed_column(dataset: Dataset, match: Matching, name: str) -> str | None:
    """The user's choice, or else the column of that name in any letter case."""
    if name in match.columns or name in dataset.frame:
        return match.columns.get(name, name)
    return next((own for own in dataset.frame if own.casefold() == name.casefold()), None)


def matched_column(dataset: Dataset, match: Matching, name: str) -> str:
    if (found := proposed_column(dataset, match, name)) is None:
        raise InputError(
            f"The model needs “{name}”, and {dataset.origin.name} has no such column. Match it to one of that"
            f" file’s columns.{suggestion(name, dataset.frame.columns)}",
            "unmatched_column",
        )
    return found


def file_levels(dataset: Dataset, column: str, recoding: Recoding) -> pd.Series:
    return as_category(
        dataset.column(column)
        if recoding.cut is None
        else cut_in_two(as_number(dataset, column), recoding.cut)
    )


def proposed_levels(
    theirs: Sequence[str], ours: Sequence[str], recoding: Recoding, chosen: dict[str, str]
) -> dict[str, str | None]:
    """For each of the file's levels, the model's level; None where the model has not seen it."""
    known = {level.casefold(): level for level in ours}
    known |= {
        label(old).casefold(): new for new, olds in recoding.merge.items() for old in olds if new in ours
    }
    # 0/1, no/yes and false/true are one thing spelt three ways.
    if (their_yes := proposed_event(theirs)) and (our_yes := proposed_event(ours)):
        known |= {
            level.casefold(): next(own for own in ours if (own == our_yes) == (level == their_yes))
            for level in theirs
        }
    spelt = {
        level: level if level in ours and not recoding.merge else known.get(level.casefold())
        for level in theirs
    }
    return {
        level: known.get(chosen[level].casefold()) if level in chosen else spelt[level] for level in theirs
    }


def in_model_levels(
    column: pd.Series, ours: Sequence[str], recoding: Recoding, chosen: dict[str, str]
) -> tuple[pd.Series, pd.Series]:
    """The column with the model's levels, and the values that are none of them."""
    matched = proposed_levels(list(column.cat.categories), ours, recoding, chosen)
    codes = np.array([*(ours.index(level) if level else -1 for level in matched.values()), -1])[
        column.cat.codes
    ]
    translated = pd.Series(pd.Categorical.from_codes(codes, list(ours)), column.index, name=column.name)
    return translated, column.where(codes < 0).cat.remove_unused_categories()
