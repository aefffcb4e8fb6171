"""The Study: every choice that a user makes. The window edits it and the command line reads it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

# A level as someone would type it in a study file: "Yes", 1 or true.
Label = str | int | float | bool
Names = tuple[str, ...]
SectionId = Literal[
    "data", "coefficients", "lrt", "goodness_of_fit", "discrimination", "splits", "diagnostics"
]
Rule = Literal["is", "is not", "<", "<=", ">", ">="]
GroupingRule = Literal["sas", "stata", "r"]


class Choices(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """An immutable group of settings."""


class DataFile(Choices, frozen=True):
    """A file and how to read it. The reader proposes whatever is None."""

    file: str = ""
    table: str | None = None
    encoding: str | None = None
    delimiter: Annotated[str, Meta(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Annotated[int, Meta(ge=1)] | None = None


class Link(DataFile, frozen=True):
    key: str = ""
    linked_key: str | None = None  # where the second file calls the key something else


class Condition(Choices, frozen=True):
    column: str
    rule: Rule
    value: Label | tuple[Label, ...]  # several levels go with "is" and "is not"


class Data(DataFile, frozen=True):
    missing: dict[str, tuple[Label, ...]] = {}
    link: Link | None = None
    keep: tuple[Condition, ...] = ()
    omit_rows: tuple[int, ...] = ()  # by their number in the file


class Recoding(Choices, frozen=True):
    """How one column is named and transformed."""

    label: str | None = None
    unit: str | None = None
    per: Annotated[float, Meta(ge=1e-100, le=1e100)] = 1
    log: bool = False
    cut: float | None = None  # turns a number into two levels: below, and at or above
    merge: dict[str, tuple[Label, ...]] = {}
    order: tuple[Label, ...] = ()


class Model(Choices, frozen=True):
    family: Literal["logistic", "poisson"] = "logistic"
    outcome: str = ""
    event: Label | None = None
    trials: str | None = None
    weights: str | None = None
    exposure: str | None = None
    rate: bool = False
    rate_per: Annotated[float, Meta(gt=0, le=1e12)] = 1
    predictors: Names = ()
    categorical: Names = ()
    numeric: Names = ()  # labelled codes to use as numbers
    reference: dict[str, Label] = {}
    interactions: tuple[Annotated[Names, Meta(min_length=2, max_length=4)], ...] = ()
    splines: dict[str, Annotated[int, Meta(ge=3, le=7)]] = {}
    groups: dict[str, Names] = {}
    added_value: Names = ()  # the block of predictors whose worth beyond the rest is in question
    estimator: Literal["automatic", "firth"] = "automatic"
    selection: Literal["none", "backward"] = "none"
    selection_p: Annotated[float, Meta(gt=0, lt=1)] | None = None  # None stops by AIC
    pinned: Names = ()

    def without(self, *names: str) -> dict[str, Any]:
        """The change to a study that removes these predictors and whatever relies on them."""

        def rest(members: Names) -> list[str]:
            return [member for member in members if member not in names]

        return {
            "model": {
                "predictors": rest(self.predictors),
                "pinned": rest(self.pinned),
                "added_value": rest(self.added_value),
                "interactions": [term for term in self.interactions if set(term).isdisjoint(names)],
                "groups": {group: rest(members) or None for group, members in self.groups.items()},
                "splines": dict.fromkeys(names),
            }
        }


class Coefficients(Choices, frozen=True):
    intervals: Literal["profile", "wald"] = "profile"


class Lrt(Choices, frozen=True):
    holm: bool = False


class Splits(Choices, frozen=True):
    repeats: Annotated[int, Meta(ge=10, le=100_000)] = 1000
    fitting_share: Annotated[float, Meta(ge=0.1, le=0.95)] = 0.75
    hosmer_lemeshow: bool = False


class GoodnessOfFit(Choices, frozen=True):
    groups: Annotated[int, Meta(ge=3, le=1000)] = 10
    rule: GroupingRule = "sas"


class Report(Choices, frozen=True):
    author: str = ""
    organisation: str = ""
    logo: str | None = None  # an image file
    notes: str = ""
    paper: Literal["A4", "Letter"] = "A4"


class Study(Choices, frozen=True):
    title: str = ""
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 1
    sections: tuple[SectionId, ...] | None = None  # None is the standard set
    data: Data = Data()
    columns: dict[str, Recoding] = {}
    model: Model = Model()
    coefficients: Coefficients = Coefficients()
    lrt: Lrt = Lrt()
    splits: Splits = Splits()
    goodness_of_fit: GoodnessOfFit = GoodnessOfFit()
    report: Report = Report()

    def changed(self, change: dict[str, Any]) -> "Study":
        """A validated copy. Dictionaries in the change merge, and None restores a default."""
        return msgspec.convert(_merged(msgspec.to_builtins(self), change), Study)

    def recoding(self, column: str) -> Recoding:
        return self.columns.get(column, Recoding())


def _merged(old: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    new = old | {
        key: _merged(old.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in change.items()
    }
    return {key: value for key, value in new.items() if value is not None}
