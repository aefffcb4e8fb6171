"""Edits of how one column is read and recoded."""

from typing import Literal

from msgspec.structs import replace

from logitcheck.analysis.formats import label
from logitcheck.analysis.study.choices import Label, Names, Study
from logitcheck.analysis.study.columns import ROLES, treated_as, without_columns
from logitcheck.analysis.study.edits.base import (
    Edit,
    with_data,
    with_entry,
    with_member,
    with_model,
    with_recoding,
)
from logitcheck.analysis.study.edits.outcome import AssignRole
from logitcheck.analysis.study.edits.predictors import RemovePredictors


class DeclareMissing(Edit, frozen=True):
    """Adds to the codes that mean missing."""

    column: str
    codes: tuple[Label, ...]

    def edited(self, study: Study) -> Study:
        codes = dict.fromkeys([*study.data.missing.get(self.column, ()), *self.codes])
        return with_data(study, missing=study.data.missing | {self.column: tuple(codes)})


class MergeLevels(Edit, frozen=True):
    """Puts present levels under new names. A level that already has such a name joins them."""

    column: str
    merges: dict[str, Names]

    def edited(self, study: Study) -> Study:
        recoding, model = study.recoding(self.column), study.model
        renamed = {new: new for new in self.merges if new in recoding.merge}
        renamed |= {level: new for new, levels in self.merges.items() for level in levels}

        def followed(level: Label) -> Label:
            return renamed.get(label(level), level)

        merge = {level: members for level, members in recoding.merge.items() if level not in renamed}
        for level, new in renamed.items():
            # A merge lists the file's own levels, so earlier merges are opened up.
            merge[new] = (*merge.get(new, ()), *recoding.merge.get(level, [level]))
        order = tuple(dict.fromkeys(map(followed, recoding.order)))
        study = with_recoding(study, self.column, merge=merge, order=order)
        if self.column in model.reference:
            reference = followed(model.reference[self.column])
            study = with_model(study, reference=model.reference | {self.column: reference})
        if self.column == model.outcome and model.event is not None:
            study = with_model(study, event=followed(model.event))
        return study


class OrderLevels(Edit, frozen=True):
    column: str
    levels: Names

    def edited(self, study: Study) -> Study:
        return with_recoding(study, self.column, order=self.levels)


class TreatAs(Edit, frozen=True):
    """The column's levels and scale change, so every choice that was made about them goes."""

    column: str
    kind: Literal["as_read", "categorical", "numeric"]

    def edited(self, study: Study) -> Study:
        column, model = self.column, study.model
        study = with_recoding(study, column, cut=None, merge={}, order=(), log=False, per=1)
        return with_model(
            study,
            categorical=with_member(model.categorical, column, self.kind == "categorical"),
            numeric=with_member(model.numeric, column, self.kind == "numeric"),
            splines=with_entry(model.splines, column, None),
            reference=with_entry(model.reference, column, None),
            event=None if column == model.outcome else model.event,
        )


class CutInTwo(Edit, frozen=True):
    column: str
    at: float | None  # None leaves the column as it was read

    def edited(self, study: Study) -> Study:
        return with_recoding(TreatAs(self.column, "as_read").edited(study), self.column, cut=self.at)


class ResetColumn(Edit, frozen=True):
    """Back to the column as it was read. It keeps its role."""

    column: str

    def edited(self, study: Study) -> Study:
        column = self.column
        reset = TreatAs(column, "as_read").edited(study)
        if treated_as(study, column) == "as_read" and not study.recoding(column).merge:
            reset = with_model(reset, event=study.model.event)  # the levels stay as they are
        reset = with_data(reset, missing=with_entry(study.data.missing, column, None))
        return replace(reset, columns=with_entry(study.columns, column, None))


class ForgetColumns(Edit, frozen=True):
    """Removes every mention of these columns, and whatever relied on them."""

    names: Names

    def edited(self, study: Study) -> Study:
        for role in ROLES:
            if getattr(study.model, role) in self.names:
                study = AssignRole(role, None).edited(study)
        return without_columns(RemovePredictors(self.names).edited(study), self.names)
