"""A table of typed columns, with what the reader learnt on the way."""

from dataclasses import dataclass, field

import pandas as pd

from logitcheck.analysis.errors import InputError, suggestion
from logitcheck.analysis.results import Finding
from logitcheck.analysis.study.choices import DataFile


@dataclass(frozen=True)
class Origin:
    name: str  # without its folder, since it is printed in reports
    sha256: str
    reading: DataFile  # the options in force, proposals included; None where the format has no such option
    tables: tuple[str, ...] = ()  # the sheets or R objects to choose from


@dataclass(frozen=True)
class Notice:
    """A finding from reading. It reaches the report if it names no column, or one that the study uses."""

    finding: Finding
    columns: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # declaring these missing, in its one column, answers the notice


@dataclass(frozen=True)
class Linked:
    origin: Origin
    columns: tuple[str, ...]  # those that the second file added
    matched: pd.Series  # for each row, whether its key was found


@dataclass(frozen=True)
class Dataset:
    """Columns are float64, categories of str, or datetime64. The index is the row number in the file."""

    frame: pd.DataFrame
    origin: Origin
    labels: dict[str, str] = field(default_factory=dict)  # variable labels
    codes: dict[str, dict[str, float]] = field(default_factory=dict)  # the number behind each value label
    notices: tuple[Notice, ...] = ()
    linked: Linked | None = None

    def column(self, name: str) -> pd.Series:
        if name not in self.frame:
            raise InputError(
                f"{self.origin.name} has no column called “{name}”.{suggestion(name, self.frame.columns)}",
                "unknown_column",
            )
        return self.frame[name]


def type_of(column: pd.Series) -> str:
    """One of "number", "category" and "date"."""
    return {"f": "number", "M": "date"}.get(column.dtype.kind, "category")
