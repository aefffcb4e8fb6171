"""Edits of which files are read, and how."""

from msgspec.structs import replace

from logitcheck.analysis.study.choices import External, Link, Names, Study
from logitcheck.analysis.study.edits.base import Edit, with_data
from logitcheck.analysis.study.edits.columns import ForgetColumns

READING_OPTIONS = ("header_row", "delimiter", "decimal", "encoding")  # the reader proposes these


class UseProposedReading(Edit, frozen=True):
    def edited(self, study: Study) -> Study:
        return with_data(study, **dict.fromkeys(READING_OPTIONS))


class ChooseTable(Edit, frozen=True):
    """The options that suited one sheet say nothing about another."""

    table: str

    def edited(self, study: Study) -> Study:
        return with_data(UseProposedReading().edited(study), table=self.table)


class LinkFile(Edit, frozen=True):
    link: Link

    def edited(self, study: Study) -> Study:
        return with_data(study, link=self.link)


class UnlinkFile(Edit, frozen=True):
    columns: Names  # those that the second file added

    def edited(self, study: Study) -> Study:
        return with_data(ForgetColumns(self.columns).edited(study), link=None)


class UseNewData(Edit, frozen=True):
    external: External

    def edited(self, study: Study) -> Study:
        return replace(study, external=self.external)


class RemoveNewData(Edit, frozen=True):
    def edited(self, study: Study) -> Study:
        return replace(study, external=External())
