"""The Study: every choice that a user makes. The window edits it and the command line reads it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

# A level as someone would type it in a study file: "Yes", 1 or true.
Label = str | int | float | bool
Names = tuple[str, ...]
Share = Annotated[float, Meta(gt=0, lt=1)]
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
    related_trials: bool = False  # each row's trials belong together, like a litter
    weights: str | None = None
    exposure: str | None = None
    subject: str | None = None  # an ID that ties together the rows of one person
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
    estimator: str = "automatic"  # declared in fitting/learners
    selection: Literal["none", "backward"] = "none"
    selection_p: Share | None = None  # None stops by AIC
    pinned: Names = ()
    known_beforehand: Names = ()  # predictors that nearly give the outcome away, and are no leak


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


class Bootstrap(Choices, frozen=True):
    repeats: Annotated[int, Meta(ge=20, le=100_000)] = 500


class CrossValidation(Choices, frozen=True):
    folds: Annotated[int, Meta(ge=2, le=50)] = 10
    repeats: Annotated[int, Meta(ge=1, le=1000)] = 10
    site: str | None = None  # leave out one of this column's levels at a time
    date: str | None = None  # fit on the earlier rows by this column, and test on the later
    earlier_share: Annotated[float, Meta(ge=0.1, le=0.95)] = 0.67


class Decision(Choices, frozen=True):
    thresholds: Annotated[tuple[Share, ...], Meta(max_length=12)] = ()  # empty: around the overall risk


class SampleSize(Choices, frozen=True):
    cox_snell: Share | None = None  # the R² to expect, from earlier studies


class Subgroups(Choices, frozen=True):
    column: str | None = None


class Matching(Choices, frozen=True):
    """Where a file names things otherwise than a model does. Both are keyed by the model's column."""

    columns: dict[str, str] = {}  # to the file's column
    levels: dict[str, dict[str, str]] = {}  # from the file's level to the model's


class External(Data, frozen=True):
    """New data, to which the fitted model is applied as it stands."""

    match: Matching = Matching()


class Existing(Choices, frozen=True):
    """A model made elsewhere: a model file, typed coefficients or a column of predictions."""

    file: str | None = None
    intercept: float | None = None
    coefficients: dict[str, float] = {}
    ratios: bool = False  # the coefficients are odds or rate ratios; the intercept never is
    predictions: str | None = None
    percent: bool = False  # columns of predictions run from 0 to 100
    compare: str | None = None  # a second column of predictions
    match: Matching = Matching()


class Words(Choices, frozen=True):
    """How the report speaks. No number depends on it."""

    row: Annotated[str, Meta(max_length=30)] = ""  # what one subject is, such as "patient"
    action: Annotated[str, Meta(max_length=30)] = ""  # what is done to one who is flagged, such as "treating"
    tripod: bool | None = None  # whether the appendix lists TRIPOD+AI; None goes by the row


class Report(Choices, frozen=True):
    author: str = ""
    organisation: str = ""
    logo: str | None = None  # an image file
    notes: str = ""
    paper: Literal["A4", "Letter"] = "A4"


class Study(Choices, frozen=True):
    title: str = ""
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 1
    sections: Names | None = None  # None is the standard set
    data: Data = Data()
    columns: dict[str, Recoding] = {}
    model: Model = Model()
    coefficients: Coefficients = Coefficients()
    lrt: Lrt = Lrt()
    splits: Splits = Splits()
    goodness_of_fit: GoodnessOfFit = GoodnessOfFit()
    bootstrap: Bootstrap = Bootstrap()
    cross_validation: CrossValidation = CrossValidation()
    decision: Decision = Decision()
    sample_size: SampleSize = SampleSize()
    subgroups: Subgroups = Subgroups()
    external: External = External()
    existing: Existing | None = None  # set when the task is to validate a model, not to fit one
    words: Words = Words()
    report: Report = Report()

    @property
    def task(self) -> Literal["development", "validation"]:
        """Whether a model is fitted here, or one made elsewhere is checked."""
        return "development" if self.existing is None else "validation"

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
