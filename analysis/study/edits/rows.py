"""Edits of which rows take part."""

from msgspec.structs import replace

from logitcheck.analysis.study.choices import Condition, Study
from logitcheck.analysis.study.edits.base import Edit, with_data


class KeepRows(Edit, frozen=True):
    """Adds a condition that rows must meet."""

    condition: Condition

    def edited(self, study: Study) -> Study:
        return with_data(study, keep=tuple(dict.fromkeys([*study.data.keep, self.condition])))


class RemoveCondition(Edit, frozen=True):
    condition: Condition

    def edited(self, study: Study) -> Study:
        return with_data(study, keep=tuple(each for each in study.data.keep if each != self.condition))


class OmitRow(Edit, frozen=True):
    number: int  # in the file

    def edited(self, study: Study) -> Study:
        return with_data(study, omit_rows=tuple(dict.fromkeys([*study.data.omit_rows, self.number])))


class ShareConditions(Edit, frozen=True):
    """Holds the new data to the conditions that the development data meet."""

    def edited(self, study: Study) -> Study:
        return replace(study, external=replace(study.external, keep=study.data.keep))
