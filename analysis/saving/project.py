"""A project: the study, the data that it reads and its runs, as values in memory."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import replace

from logitcheck.analysis.results import Plain, Results
from logitcheck.analysis.study.choices import Data, Report, Study

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Dataset

SUFFIX = ".logitcheck"


@dataclass(frozen=True, eq=False)
class Work:
    """A study with its tables as they were read: before missing codes, so that these can be taken back."""

    study: Study = field(default_factory=Study)
    table: Dataset | None = None
    new_table: Dataset | None = None  # the external file
    pasted: str | None = None  # cells that stand in for the data file

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Work) and self.study == other.study and self.shares_tables(other)

    def shares_tables(self, other: Work) -> bool:
        return self.table is other.table and self.new_table is other.new_table

    @property
    def inputs(self) -> tuple[str, ...]:
        """The SHA-256 of each data file."""
        tables = filter(None, [self.table, self.new_table])
        return tuple(part.origin.sha256 for table in tables for part in (table, table.linked) if part)

    def is_asking(self, study: Study, inputs: tuple[str, ...]) -> bool:
        """Whether a run of that study on those files gives the numbers that this work asks for."""
        return (_question(study), inputs) == (_question(self.study), self.inputs)


class Run(Plain, frozen=True):
    results: Results
    inputs: tuple[str, ...]  # as Work.inputs
    name: str = ""  # given when the run is kept


@dataclass(frozen=True)
class Project:
    work: Work = field(default_factory=Work)
    latest: Run | None = None
    kept: tuple[Run, ...] = ()
    ignored: tuple[str, ...] = field(default=(), compare=False)  # choices that only a later version knows


def declared(table: Dataset | None, data: Data) -> Dataset | None:
    """A table as read, with the study's missing codes applied."""
    if table is None or not data.missing:
        return table
    from logitcheck.analysis.data.load import declare_missing

    # The checks before fitting name any column that is absent, and offer to forget it.
    return declare_missing(
        table, {name: codes for name, codes in data.missing.items() if name in table.frame}
    )


def _question(study: Study) -> Study:
    # Unticking a predictor and ticking it again moves it to the end, but the model is the same.
    model = replace(study.model, predictors=tuple(sorted(study.model.predictors)))
    return replace(study, title="", report=Report(), model=model)
