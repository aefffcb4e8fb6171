"""What a model needs from a file, and how far a file supplies it."""

from dataclasses import dataclass, field

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.frozen.matching import file_levels, proposed_column, proposed_levels
from logitcheck.analysis.frozen.saved import SavedModel, read_model
from logitcheck.analysis.frozen.typed import factors
from logitcheck.analysis.model.prepare import Prepared
from logitcheck.analysis.model.recode import as_number
from logitcheck.analysis.study import Existing, Matching, Recoding, Study
from logitcheck.gui.edits import ROLES

_MOST_UNSEEN = 40  # beyond that it is the wrong column, rather than other spellings


@dataclass(frozen=True)
class Need:
    """One of a model's columns."""

    levels: tuple[str, ...] = ()
    recoding: Recoding = field(default_factory=Recoding)
    numeric: bool = False
    optional: bool = False
    spare_level: bool = False  # typed coefficients may leave out the reference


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
    needs[model.outcome] = Need(outcomes, study.recoding(model.outcome), numeric=not outcomes)
    return needs | {
        # Selection may yet remove a predictor.
        name: Need(each.levels, study.recoding(name), not each.levels, model.selection != "none")
        for name, each in prepared.design.formula.variables.items()
    }


def of_existing(existing: Existing, dataset: Dataset) -> Needs:
    if existing.file:
        return of_saved(read_model(existing.file))
    known = {*dataset.frame, *existing.match.columns}
    levels: dict[str, list[str | None]] = {}
    for term in existing.coefficients:
        for factor in factors(term, known):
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
            return Supply(need, column)
        if need.recoding.cut is None:
            known = len(need.levels) + sum(map(len, need.recoding.merge.values()))
            if (count := values.nunique()) > known + _MOST_UNSEEN:
                raise InputError(f"“{column}” has {count:,} different values. Choose a column of categories.")
        theirs = list(file_levels(dataset, column, need.recoding).cat.categories)
    except InputError as error:
        return Supply(need, column, fault=str(error))
    levels = proposed_levels(theirs, need.levels, need.recoding, match.levels.get(name, {}))
    return Supply(
        need, column, levels, "" if any(levels.values()) else f"Say what the values of {column} stand for."
    )
