"""Results as plain data. Every output shows these blocks and knows no statistics."""

from typing import Any, Literal

import msgspec

from logitcheck.analysis.formats import Cell, Kind
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.remedy import Remedy

Verdict = Literal["concern", "too_little_data", "note", "no_concern"]
# Worst first.
VERDICT_WORDS: dict[Verdict, str] = {
    "concern": "Concern",
    "too_little_data": "Too little data",
    "note": "Note",
    "no_concern": "No concern found",
}
ConclusionCode = Literal["do_not_use", "needs_work", "too_little_data", "promising", "held_up"]
# Page one's seven, in their order; and the one that a study may put before them.
Question = Literal[
    "data", "size", "predictors", "ranking", "calibration", "usefulness", "elsewhere", "added_value"
]


class Plain(msgspec.Struct, frozen=True):
    """Immutable data that round-trips through JSON."""


class Tagged(Plain, frozen=True, tag=str.lower):
    """One of several alternatives, told apart in JSON by "type"."""


class Text(Tagged, frozen=True):
    """A paragraph. A lead opens its section with the finding, and a guide says how to read it."""

    text: str
    role: Literal["lead", "body", "guide", "heading", "equation"] = "body"


class Brief(Plain, frozen=True):
    """A finding as page one gives it, with no statistics in its sentence."""

    question: Question
    sentence: str
    figure: str = ""
    fault: str = ""  # for the conclusion, such as "it overfits"
    fatal: bool = False  # the model must not be used
    on_new_data: bool = False


class Finding(Tagged, frozen=True):
    """Code goes by the kind, the code and the values. The sentences are for the reader alone."""

    kind: str  # the cause, such as "separation"
    verdict: Verdict
    text: str
    next_step: str = ""
    remedy: Remedy | None = None
    code: str = ""  # of its message in the catalogue, such as "ranking.backwards"
    values: dict[str, Any] = {}
    brief: Brief | None = None


class Column(Plain, frozen=True):
    title: str
    kind: Kind = "text"
    help: str = ""


class Table(Tagged, frozen=True):
    """Unrounded values. A cell may be empty, and a number column may hold a word such as "reference"."""

    id: str
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    note: str = ""
    scan: list[list[Cell]] = []  # the same columns at fine steps of the first, for a slider in the window


class Axis(Plain, frozen=True):
    label: str = ""
    limits: tuple[float, float] | None = None
    scale: Literal["linear", "log", "percent"] = "linear"  # percent shows 0.2 as 20%


class Mark(Plain, frozen=True):
    """A reference line across the value axis."""

    value: float
    label: str = ""


class Box(Plain, frozen=True):
    label: str
    quartiles: list[float]  # minimum, lower quartile, median, upper quartile, maximum


class Boxes(Tagged, frozen=True):
    """Upright box plots side by side, with whiskers to the extremes."""

    boxes: list[Box]
    axis: Axis
    mark: Mark | None = None
    title: str = ""


class Series(Plain, frozen=True):
    """Low and high make a band around a line, error bars on points, or a band alone."""

    label: str  # empty keeps it out of the legend
    x: list[float]
    y: list[float]
    style: Literal["line", "points", "reference", "histogram", "band"] = "line"
    low: list[float] | None = None
    high: list[float] | None = None


class Curves(Tagged, frozen=True):
    series: list[Series]
    x: Axis
    y: Axis
    square: bool = False
    title: str = ""


class Estimate(Plain, frozen=True):
    label: str
    value: float
    low: float | None = None
    high: float | None = None


class Forest(Tagged, frozen=True):
    """One labelled line for each estimate, from the top down."""

    estimates: list[Estimate]
    axis: Axis
    mark: Mark | None = None
    title: str = ""


class Bars(Tagged, frozen=True):
    """Horizontal bars from the top down, with one bar from each series beside every label."""

    labels: list[str]
    series: dict[str, list[float]]
    axis: Axis
    title: str = ""


Plot = Boxes | Curves | Forest | Bars


class Chart(Tagged, frozen=True):
    id: str
    title: str
    alt: str
    plots: list[Plot]  # up to six, laid out in a grid


class Conclusion(Tagged, frozen=True):
    """Whether the model can be used. It is page one's only large patch of colour."""

    code: ConclusionCode
    words: str
    text: str


class Answer(Plain, frozen=True):
    key: Question
    question: str
    verdict: Verdict | None  # None if it was not assessed
    word: str  # such as "Yes"
    sentence: str
    figure: str = ""
    section: str = ""  # the id of the one with the evidence


class Answers(Tagged, frozen=True):
    answers: list[Answer]


class NextStep(Plain, frozen=True):
    text: str
    remedy: Remedy | None = None
    section: str = ""
    command: Literal["new_data"] | None = None  # what the window opens for a step that is no edit


class NextSteps(Tagged, frozen=True):
    steps: list[NextStep]


Block = Text | Finding | Table | Chart | Conclusion | Answers | NextSteps


class Section(Plain, frozen=True):
    id: str
    title: str
    metrics: dict[str, float | None]
    blocks: list[Block]

    @property
    def findings(self) -> list[Finding]:
        return [block for block in self.blocks if isinstance(block, Finding)]


class Fingerprint(Plain, frozen=True):
    """A fitted model's likelihood, with what tells whether another can be tested against it."""

    value: float
    parameters: int
    subjects: int
    sample: str  # a digest of the rows and their outcomes
    terms: list[str]  # a digest of each term
    testable: bool


class Results(Plain, frozen=True):
    title: str
    date: str  # ISO 8601
    study: Study
    summary: Section
    sections: list[Section]
    appendix: Section
    model: dict[str, Any] | None = None  # the content of a model file, if the study fitted one
    likelihood: Fingerprint | None = None
    # Runs that a project of format 1 holds have none of these.
    conclusion: ConclusionCode | None = None
    answers: dict[Question, Verdict | None] = {}
    usual_title: str = ""  # for when the study gives none

    @property
    def parts(self) -> list[Section]:
        return [self.summary, *self.sections, self.appendix]
