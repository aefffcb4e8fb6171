"""What a model needs from a file, and how far a file supplies it."""

from dataclasses import dataclass, field

import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import as_number, proposed_event
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.scoring.matching import file_levels, proposed_column, proposed_levels
from logitcheck.analysis.scoring.saved import SavedModel, read_model
from logitcheck.analysis.scoring.typed import typed_terms
from logitcheck.analysis.study.choices import Existing, Matching, Recoding, Study
from logitcheck.analysis.tasks.prepare import Prepared
from logitcheck.gui.state.edits import ROLES

_MOST_UNSEEN = 40  # beyond that it is the wrong column, rather than other spellings


@dataclass(frozen=True)
class Need:
    """One of a model's columns."""

    levels: tuple[str, ...] = ()
    recoding: Recoding = field(default_factory=Recoding)
    numeric: bool = False
    optional: bool = False
    spare_level: bool = False  # typed coefficients may leave out the reference
    outcome: bool = False


Needs = dict[str, Need]


@dataclass(frozen=True)
class Supply:
    """The file's answer to a need."""

    need: Need
    column: str | None
    levels: dict[str, str | None] = field(default_factory=dict)  # from the file's to the model's
    fault: str = ""

    @property
    def unseen(self) -> list[str]:
        unmatched = [level for level, ours in self.levels.items() if ours is None]
        all_named = set(self.need.levels) <= set(self.levels.values())
        return [] if self.need.spare_level and len(unmatched) == 1 and all_named else unmatched


def of_saved(saved: SavedModel) -> Needs:
    return {
        name: Need(each.levels, saved.recodings.get(name, Recoding()), numeric=not each.levels)
        for name, each in saved.formula.variables.items()
    }


def of_study(study: Study, prepared: Prepared) -> Needs:
    """For validation on new data, before the model is fitted."""
    model, outcomes = study.model, prepared.sample.outcome.levels or ()
    needs = {
        name: Need(numeric=role != "subject", optional=role != "exposure")
        for role in ROLES
        if (name := getattr(model, role))
    }
    needs[model.outcome] = Need(outcomes, study.recoding(model.outcome), numeric=not outcomes, outcome=True)
    return needs | {
        # Selection may yet remove a predictor.
        name: Need(each.levels, study.recoding(name), not each.levels, model.selection != "none")
        for name, each in prepared.design.formula.variables.items()
    }


def of_existing(existing: Existing, dataset: Dataset) -> Needs:
    if existing.file:
        return of_saved(read_model(existing.file))
    levels: dict[str, list[str | None]] = {}
    for factors in typed_terms(existing, dataset).values():
        for factor in factors:
            levels.setdefault(factor.column, []).append(factor.level)
    return {
        name: Need(tuple(dict.fromkeys(filter(None, named))), spare_level=True)
        for name, named in levels.items()
    }


def supplies(needs: Needs, dataset: Dataset, match: Matching) -> dict[str, Supply]:
    return {name: _supply(name, need, dataset, match) for name, need in needs.items()}


def _supply(name: str, need: Need, dataset: Dataset, match: Matching) -> Supply:
    column = proposed_column(dataset, match, name)
    if column is None:
        return Supply(need, None, fault="" if need.optional else f"Choose the column that holds {name}.")
    try:
        values = as_number(dataset, column) if need.numeric else dataset.column(column)
        if not need.levels:
            if need.spare_level and type_of(values) == "category":
                _check_yes_or_no(name, column, list(values.cat.categories))
            return Supply(need, column)
        if need.recoding.cut is None:
            known = len(need.levels) + sum(map(len, need.recoding.merge.values()))
            if (count := values.nunique()) > known + _MOST_UNSEEN:
                raise InputError(f"“{column}” has {count:,} different values. Choose a column of categories.")
        theirs = list(file_levels(dataset, column, need.recoding).cat.categories)
    except InputError as error:
        return Supply(need, column, fault=str(error))
    levels = proposed_levels(theirs, need.levels, need.recoding, match.levels.get(name, {}))
    return Supply(need, column, levels, _level_fault(name, need, values, levels))


def _check_yes_or_no(name: str, column: str, levels: list[str]) -> None:
    """A typed term that names no level can stand for a category only if one level plainly means yes."""
    if not proposed_event(levels):
        raise InputError(
            f"“{column}” is a category. In the table of coefficients, rewrite “{name}” with its level, in"
            f" the form: {column} = level"
        )


def _level_fault(name: str, need: Need, values: pd.Series, levels: dict[str, str | None]) -> str:
    if not any(levels.values()):
        return f"Say what the values of {values.name} stand for."
    absent = [level for level in need.levels if level not in levels.values()]
    if need.outcome and absent:  # nothing can be validated on one outcome alone
        return f"Say which value of {values.name} means {absent[0]}."
    unnamed = [level for level, ours in levels.items() if ours is None]
    # With a number, as in "births = 0", all the other values may be the reference.
    if need.spare_level and len(unnamed) > 1 and not absent and type_of(values) == "category":
        return (
            "Only one value can be the reference. If others share it, add each as a term with the"
            f" coefficient 0, as in: {name} = {unnamed[-1]}"
        )
    return ""
