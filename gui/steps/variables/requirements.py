"""What a model needs from a file, and how far a file meets that."""

from dataclasses import dataclass, field

import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import as_number, proposed_event
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.scoring.matching import file_levels, proposed_column, proposed_levels
from logitcheck.analysis.scoring.saved import SavedModel, read_model
from logitcheck.analysis.scoring.typed import typed_terms
from logitcheck.analysis.study.choices import Existing, Matching, Recoding, Study
from logitcheck.analysis.study.columns import ROLES
from logitcheck.analysis.tasks.task import Prepared

_MOST_UNSEEN = 40  # beyond that it is the wrong column, rather than other spellings


@dataclass(frozen=True)
class Requirement:
    """One of a model's columns."""

    levels: tuple[str, ...] = ()
    recoding: Recoding = field(default_factory=Recoding)
    numeric: bool = False
    optional: bool = False
    spare_level: bool = False  # typed coefficients may leave out the reference
    outcome: bool = False


Requirements = dict[str, Requirement]


@dataclass(frozen=True)
class ColumnMatch:
    """The file's column for one of the model's, with its levels and what is wrong with it."""

    required: Requirement
    column: str | None
    levels: dict[str, str | None] = field(default_factory=dict)  # from the file's to the model's
    fault: str = ""

    @property
    def unseen(self) -> list[str]:
        unmatched = [level for level, ours in self.levels.items() if ours is None]
        all_named = set(self.required.levels) <= set(self.levels.values())
        return [] if self.required.spare_level and len(unmatched) == 1 and all_named else unmatched


def of_saved(saved: SavedModel) -> Requirements:
    return {
        name: Requirement(each.levels, saved.recodings.get(name, Recoding()), numeric=not each.levels)
        for name, each in saved.formula.variables.items()
    }


def of_study(study: Study, prepared: Prepared) -> Requirements:
    """For validation on new data, before the model is fitted."""
    model, outcomes = study.model, prepared.sample.outcome.levels or ()
    requirements = {
        name: Requirement(numeric=role != "subject", optional=role != "exposure")
        for role in ROLES
        if (name := getattr(model, role))
    }
    requirements[model.outcome] = Requirement(
        outcomes, study.recoding(model.outcome), numeric=not outcomes, outcome=True
    )
    return requirements | {
        # Selection may yet remove a predictor.
        name: Requirement(each.levels, study.recoding(name), not each.levels, model.selection != "none")
        for name, each in prepared.model.formula.variables.items()
    }


def of_existing(existing: Existing, dataset: Dataset) -> Requirements:
    if existing.file:
        return of_saved(read_model(existing.file))
    levels: dict[str, list[str | None]] = {}
    for factors in typed_terms(existing, dataset).values():
        for factor in factors:
            levels.setdefault(factor.column, []).append(factor.level)
    return {
        name: Requirement(tuple(dict.fromkeys(filter(None, named))), spare_level=True)
        for name, named in levels.items()
    }


def column_matches(requirements: Requirements, dataset: Dataset, match: Matching) -> dict[str, ColumnMatch]:
    return {name: _column_match(name, required, dataset, match) for name, required in requirements.items()}


def _column_match(name: str, required: Requirement, dataset: Dataset, match: Matching) -> ColumnMatch:
    column = proposed_column(dataset, match, name)
    if column is None:
        return ColumnMatch(
            required, None, fault="" if required.optional else f"Choose the column that holds {name}."
        )
    try:
        values = as_number(dataset, column) if required.numeric else dataset.column(column)
        if not required.levels:
            if required.spare_level and type_of(values) == "category":
                _check_yes_or_no(name, column, list(values.cat.categories))
            return ColumnMatch(required, column)
        if required.recoding.cut is None:
            known = len(required.levels) + sum(map(len, required.recoding.merge.values()))
            if (count := values.nunique()) > known + _MOST_UNSEEN:
                raise InputError(f"“{column}” has {count:,} different values. Choose a column of categories.")
        theirs = list(file_levels(dataset, column, required.recoding).cat.categories)
    except InputError as error:
        return ColumnMatch(required, column, fault=str(error))
    levels = proposed_levels(theirs, required.levels, required.recoding, match.levels.get(name, {}))
    return ColumnMatch(required, column, levels, _level_fault(name, required, values, levels))


def _check_yes_or_no(name: str, column: str, levels: list[str]) -> None:
    """A typed term that names no level can stand for a category only if one level plainly means yes."""
    if not proposed_event(levels):
        raise InputError(
            f"“{column}” is a category. In the table of coefficients, rewrite “{name}” with its level, in"
            f" the form: {column} = level"
        )


def _level_fault(name: str, required: Requirement, values: pd.Series, levels: dict[str, str | None]) -> str:
    if not any(levels.values()):
        return f"Say what the values of {values.name} stand for."
    absent = [level for level in required.levels if level not in levels.values()]
    if required.outcome and absent:  # nothing can be validated on one outcome alone
        return f"Say which value of {values.name} means {absent[0]}."
    unnamed = [level for level, ours in levels.items() if ours is None]
    # With a number, as in "births = 0", all the other values may be the reference.
    if required.spare_level and len(unnamed) > 1 and not absent and type_of(values) == "category":
        return (
            "Only one value can be the reference. If others share it, add each as a term with the"
            f" coefficient 0, as in: {name} = {unnamed[-1]}"
        )
    return ""
